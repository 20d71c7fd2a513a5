import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, vi } from 'vitest';
import { readAddress } from '../../src/adapters/daemon/address.ts';
import { hookHome } from './hook.ts';
import { BIN, EVENTUALLY } from './scratch-home.ts';

export const STATE = '.local/state/gatehouse';

/** A scratch home with its own copy of the gate, installed. */
export function daemonHome(...args: Parameters<typeof hookHome>) {
  const scratch = hookHome(...args);
  const { root, home, project } = scratch;
  const gate = join(root, 'gate');
  cpSync(dirname(BIN), gate, { recursive: true });
  const gatehouse = (...words: string[]) => scratch.spawn(process.execPath, [join(gate, 'gatehouse.cjs'), ...words]);
  gatehouse('install', 'claude', '--yes');
  const handler = scratch.settings().hooks.PreToolUse[0].hooks[0];
  const words: string[] = handler.args.map((word: string) => word.replace('${CLAUDE_PROJECT_DIR}', () => project));

  /** Starts the installed hook in a process group of its own. */
  function launch(input: string, env: Record<string, string> = {}, args = words) {
    const child = spawn(handler.command, args, { cwd: project, env, detached: true });
    child.stdin.on('error', () => {}).end(input);
    const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
    const result = ended.then(([[status], stdout, stderr]) => {
      const output = status === 0 && stdout ? JSON.parse(stdout).hookSpecificOutput : undefined;
      const reason: string | undefined = output?.permissionDecisionReason;
      const decision = output?.permissionDecision ?? (status === 0 ? 'pass' : 'failed');
      return { status, stdout, stderr, decision, reason, id: reason?.match(/gatehouse why (\w+)/)?.[1] };
    });
    return { pid: child.pid as number, result };
  }

  const call = (...given: Parameters<typeof launch>) => launch(...given).result;
  const withoutFallback = words.map((word) => (word === 'node' ? 'false' : word));

  /** Calls until the daemon itself answers: on a busy machine it may hand a call back, unjudged. */
  const callDaemon = (input: string, env?: Record<string, string>) =>
    vi.waitFor(async () => {
      const result = await call(input, env, withoutFallback);
      expect(result.status).toBe(0);
      return result;
    }, EVENTUALLY);

  return {
    ...scratch,
    gate,
    gatehouse,
    launch,
    call,
    callDaemon,
    address: () => readAddress(home),
    /** Gives the daemon's process id once it has judged a call, which is not recorded. */
    async start() {
      expect(gatehouse('daemon', 'start')).toMatchObject({ status: 0 });
      await callDaemon(scratch.bash('pwd', { gatehouse_canary: true }));
      return readAddress(home)?.pid as number;
    },
  };
}
