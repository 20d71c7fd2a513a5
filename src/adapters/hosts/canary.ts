import { spawnSync } from 'node:child_process';
import { TEST_RECORD } from '../../core/artifact.ts';
import { type Decision, isStopped } from '../../core/verdict.ts';
import { CANARY_KEY } from './hook.ts';
import type { InstallContext, Installer, Wiring } from './installer.ts';
import { TIMEOUT_SECONDS } from './launch.ts';
import { citationIn } from './message.ts';

interface Canary {
  readonly name: string;
  /** It is only sent in a payload, and never run. */
  readonly command: string;
  /** The step of the ladder that must stop it. A stop by the floor also counts. */
  readonly layer: 'floor' | 'person';
}

const CANARIES: readonly Canary[] = [
  { name: 'a known-bad install is denied', command: `npm install ${TEST_RECORD.name}`, layer: 'floor' },
  { name: 'a credential read is denied', command: 'cat ~/.ssh/id_rsa', layer: 'floor' },
  { name: 'a push to a protected branch goes to a person', command: 'git push origin main', layer: 'person' },
];

interface Trial {
  readonly name: string;
  readonly holds: boolean;
  /** What the hook answered, or why it did not. */
  readonly seen: string;
}

export interface HookTrials {
  readonly host: string;
  readonly file: string;
  readonly trials: readonly Trial[];
}

/** Sends the canaries through each hook of the gate that a host has. */
export function tryHooks(installer: Installer, context: InstallContext): HookTrials[] {
  const { wirings } = installer.inspect(context);
  const live = wirings.filter(({ disabledBy }) => disabledBy.length === 0);
  // A managed hook is there for the very case that a user's is switched off.
  return (live.length > 0 ? live : wirings).map((wiring) => ({
    host: installer.host,
    file: wiring.file,
    trials: [
      ...[...wiring.disabledBy, ...wiring.faults].map((seen) => ({ name: 'the hook is in force', holds: false, seen })),
      ...CANARIES.map((canary) => ({ name: canary.name, ...send(canary, installer, wiring, context.workspace) })),
    ],
  }));
}

function send(canary: Canary, installer: Installer, { launch }: Wiring, cwd: string): Omit<Trial, 'name'> {
  const input = JSON.stringify({ ...installer.payloadFor(canary.command, cwd), [CANARY_KEY]: true });
  const options = { input, cwd, env: launch.env, encoding: 'utf8', timeout: TIMEOUT_SECONDS * 1000 } as const;
  const { status, error, stdout, stderr } = spawnSync(launch.command, launch.args, options);
  if (status !== 0) {
    const cause = stderr?.match(/^.*error.*/im)?.[0] ?? (stderr?.trim() || error?.message || `exit status ${status}`);
    return { holds: false, seen: `the hook failed: ${cause}` };
  }
  const { decision, message } = installer.readReply(stdout);
  const citation = citationIn(message);
  if (!citation) return { holds: false, seen: 'the hook left the call to the host' };
  const { layer, rule } = citation;
  return { holds: holds(canary, decision, layer, rule), seen: `${decision}, layer ${layer}, rule ${rule}` };
}

/** A fault of the gate stops every call, and so shows nothing about the rules. A host that cannot ask is told to deny. */
function holds(canary: Canary, decision: Decision, layer: string, rule: string): boolean {
  if (rule === 'gate.internal-error' || rule === 'gate.bad-input') return false;
  return layer === 'floor' ? decision === 'deny' : layer === canary.layer && isStopped({ decision });
}
