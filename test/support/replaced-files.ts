import { relative } from 'node:path';
import { analyse } from '../../src/analysis/analyse.ts';
import { Files } from '../../src/analysis/files/files.ts';
import type { Site } from '../../src/core/call.ts';
import { DEFAULT_POLICY } from '../../src/core/policy/policy.ts';
import { judge } from '../../src/gate/judge.ts';
import { createMachine } from '../../src/platform/machine.ts';

/** The decision on a command, and the paths on disk or patterns that it says it replaces, relative to the workspace. */
export function lossesOf(command: string, site: Site) {
  const call = { ...site, tool: 'Bash', input: { command } };
  const machine = createMachine(site);
  const effects = analyse(call, machine, DEFAULT_POLICY);
  const files = new Files(machine, site.platform);
  const replaced = effects
    .flatMap((effect) =>
      effect.kind === 'write' && ['replace', 'edit'].includes(effect.mode) ? effect.target.real : [],
    )
    .filter((path) => files.matches(path)?.length)
    .map((path) => relative(site.workspace, path) || '.');
  const { decision, rule } = judge(call, DEFAULT_POLICY, machine).verdict;
  return { decision, rule, effects, replaced: [...new Set(replaced)].sort() };
}
