import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'vitest';
import { hookHome } from './hook.ts';
import { skipWithout } from './prerequisites.ts';
import { BIN, jsonLines, SYSTEM_PATH } from './scratch-home.ts';

const PATH = `${SYSTEM_PATH}:/usr/sbin:/sbin`;
const UNSHARE = ['--map-root-user', '--net', '--pid', '--fork', '--kill-child', '--mount-proc'];

/** Skips a file's tests where there are no private namespaces, or fails them if `GATEHOUSE_E2E` is `required`. */
export function requireNamespaces() {
  const { status } = spawnSync('unshare', [...UNSHARE, 'ip', 'link', 'set', 'lo', 'up'], { env: { PATH } });
  skipWithout('Linux, unshare, ip and the right to make namespaces', status === 0);
}

const FUNCTIONS = `
gatehouse() { "$NODE" "$GATE" "$@"; }
# call SESSION COMMAND: the hook's reply. Whoever runs this is the hook's parent.
call() {
  printf '{"hook_event_name":"PreToolUse","session_id":"%s","cwd":"%s","tool_name":"Bash","tool_input":{"command":"%s"}}' \\
    "$1" "$PWD" "$2" > "payload.$BASHPID"
  gatehouse hook claude < "payload.$BASHPID"
}
# start SESSION COMMAND: runs a command as Claude Code does.
start() { CLAUDE_CODE_SESSION_ID=$1 setsid bash -c "$2" > /dev/null 2>&1; }
agent() { (exec -a claude bash -c "$1"); }
on_terminal() { script -qec "\\"$NODE\\" \\"$GATE\\" $*" /dev/null < /dev/null; }
await() { for _ in $(seq 400); do eval "$1" > /dev/null && return; sleep 0.05; done; echo "Never true: $1" >&2; exit 1; }
running() { await "pgrep -fx '$1'"; }
sleepers() { ps -eo state=,args= | awk '$2 == "sleep" && $3 >= 600 { print $3, ($1 == "T" ? "frozen" : "running") }' | sort; }
export -f gatehouse call start await running
`;

/** A scratch home whose scripts run in private process and network namespaces, which end with the script. */
export function isolatedHome(...args: Parameters<typeof hookHome>) {
  const scratch = hookHome(...args);
  const text = (name: string) => scratch.read(join('project', name));
  return {
    ...scratch,
    text,
    json: (name: string) => jsonLines(text(name)),
    runScript(script: string) {
      const file = scratch.write(
        'script.sh',
        `[ $$ = 1 ] || exit 1\nset -e\nip link set lo up\n${FUNCTIONS}\n${script}`,
      );
      const env = { PATH, NODE: process.execPath, GATE: BIN };
      const { status, stdout, stderr } = scratch.spawn(
        'timeout',
        ['-sKILL', '50', 'unshare', ...UNSHARE, 'bash', file],
        { env },
      );
      expect(status, stdout + stderr).toBe(0);
      return stdout;
    },
  };
}
