import { spawnSync } from 'node:child_process';
import { ownRuntime } from '../../platform/runtime.ts';
import { type Diagnosis, ok, warning } from './finding.ts';

const TOPIC = 'run';
const TIMEOUT_MS = 20_000;

/** Really starts one, in a process of its own: the runtime takes over the signals of whoever loads it. */
export function examineSandbox(): Diagnosis {
  const { node, program } = ownRuntime();
  const { status, stderr } = spawnSync(node, [program, 'run', '--check'], { encoding: 'utf8', timeout: TIMEOUT_MS });
  if (status === 0) return ok(TOPIC, '"gatehouse run" can start its sandbox.');
  const advice = stderr.replace(/^gatehouse: /, '').trim() || 'Run "gatehouse run --check" to see why.';
  return warning(TOPIC, '"gatehouse run" would refuse to start an agent.', advice);
}
