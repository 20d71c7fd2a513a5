import type { Call, Site } from '../../src/core/call.ts';
import { DEFAULT_POLICY, type Policy } from '../../src/core/policy/policy.ts';
import { render } from '../../src/core/render.ts';
import { judge } from '../../src/gate/judge.ts';
import { createMachine } from '../../src/platform/machine.ts';

/** A workspace that does not exist, and so cannot be inspected. */
export const NOWHERE: Site = {
  home: '/home/nobody-here',
  workspace: '/home/nobody-here/project',
  cwd: '/home/nobody-here/project',
  platform: 'linux',
};

export const WINDOWS: Site = {
  home: '/c/Users/dev',
  workspace: '/c/Users/dev/project',
  cwd: '/c/Users/dev/project',
  platform: 'win32',
};

/** Judges a shell command, or any other call, against the real file system. Nothing is run. */
export function verdictOf(
  call: string | Pick<Call, 'tool' | 'input'>,
  site: Site = NOWHERE,
  policy: Partial<Policy> = {},
) {
  const whole = { ...site, ...(typeof call === 'string' ? { tool: 'Bash', input: { command: call } } : call) };
  return render(judge(whole, { ...DEFAULT_POLICY, ...policy }, createMachine(site)).verdict);
}

/** `{ allow: [a, b], deny: [c] }` as rows for `test.each`. */
export function rowsOf<Case>(table: Partial<Record<string, readonly Case[]>>) {
  return Object.entries(table).flatMap(([decision, cases]) => (cases ?? []).map((each) => [decision, each] as const));
}
