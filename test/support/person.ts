import { expect } from 'vitest';
import { hookHome, POLICY } from './hook.ts';
import { jsonLines } from './scratch-home.ts';

export const ABSENT = { CLAUDE_CODE_SESSION_ATTENDED: '0' };
export const PRESENT = { CLAUDE_CODE_SESSION_ATTENDED: '1' };
export const PUSH = 'git push --force origin main';

/** A scratch home in which an agent makes calls through the hook, and a person answers from a terminal. */
export function personHome(policy: object = {}, files: Record<string, string | object> = {}) {
  return personTools(hookHome({ [POLICY]: policy, ...files }));
}

export function personTools(scratch: ReturnType<typeof hookHome>) {
  /** The hook's reply, with the rule and the approval id that it names. */
  function call(command: string, env: Record<string, string> = ABSENT, fields: object = {}) {
    const { decision = 'pass', reason = '' } = scratch.hook(scratch.bash(command, fields), env) ?? {};
    const [rule, id] = [/, rule ([\w.-]+)/, /gatehouse approve (\w+)/].map((pattern) => reason.match(pattern)?.[1]);
    return { decision, reason, rule, id };
  }

  function agree(...args: string[]) {
    const { status, stdout } = scratch.runOnTerminal(args, { input: 'y\n', env: { NO_COLOR: '1' } });
    expect(status, stdout).toBe(0);
    return stdout;
  }

  return { ...scratch, call, agree, json: (...args: string[]) => jsonLines(scratch.run([...args, '--json']).stdout) };
}
