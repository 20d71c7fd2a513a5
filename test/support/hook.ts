import { join } from 'node:path';
import { expect } from 'vitest';
import { scratchHome } from './scratch-home.ts';

export const SETTINGS = '.claude/settings.json';
export const POLICY = '.config/gatehouse/policy.jsonc';

/** A scratch home with ways to install the hook, and to call it as Claude Code does. */
export function hookHome(...args: Parameters<typeof scratchHome>) {
  const scratch = scratchHome(...args);
  const { project, run, read, spawn } = scratch;
  const settings = () => JSON.parse(read(SETTINGS));

  const payload = (fields: object) =>
    JSON.stringify({ session_id: 's1', cwd: project, hook_event_name: 'PreToolUse', ...fields });

  /** Checks that the hook ends well and prints nothing but its reply, and gives that. */
  function replyOf({ status, stdout, stderr }: ReturnType<typeof run>) {
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    if (stdout === '') return undefined;
    const reply = JSON.parse(stdout);
    const { permissionDecision, permissionDecisionReason } = reply.hookSpecificOutput ?? {};
    return { decision: permissionDecision, reason: permissionDecisionReason, ...reply };
  }

  return {
    ...scratch,
    settings,
    settingsFile: join(scratch.home, SETTINGS),
    payload,
    bash: (command: string, fields: object = {}) => payload({ tool_name: 'Bash', tool_input: { command }, ...fields }),
    install: () => expect(run(['install', 'claude', '--yes'])).toMatchObject({ status: 0 }),
    hook: (input: string | Buffer, env?: Record<string, string>) => replyOf(run(['hook', 'claude'], { input, env })),
    /** The hook that the settings hold now, ready to be called later. */
    installedHook(handler = settings().hooks.PreToolUse.at(-1).hooks[0]) {
      const words = handler.args.map((word: string) => word.replace('${CLAUDE_PROJECT_DIR}', () => project));
      return (input: string, env?: Record<string, string>) => replyOf(spawn(handler.command, words, { input, env }));
    },
  };
}
