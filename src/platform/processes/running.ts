import { readFileSync, readlinkSync } from 'node:fs';
import { userInfo } from 'node:os';
import type { Running, RunningProcess } from '../../core/running.ts';
import { memoised, once } from '../../core/util/memo.ts';
import { attempt } from '../files.ts';
import { GATE_PROGRAM } from './agents.ts';
import { processIds, readStat, textOf } from './linux.ts';
import { readHeld, readSockets } from './linux-sockets.ts';

/**
 * What runs on Linux, for one call. Each table is read at most once. `undefined` if the system hides other users'
 * processes, as an empty search would then prove nothing.
 */
export function linuxRunning(isOwn: Running['isOwn']): Running | undefined {
  if (textOf('1/stat') === undefined) return undefined;
  const subcommand = ownSubcommand();
  // The sandbox of `gatehouse run` has its own network namespace, so the sockets here say nothing about it.
  const sockets = once(() => (subcommand === 'run' ? undefined : readSockets()));
  const [ids, users] = [once(processIds), once(readUsers)];
  const held = memoised((pid) => readHeld(Number(pid)));
  // Leave out `gatehouse check` itself. Its arguments contain the command being checked, and it will have exited by the
  // time that command runs.
  const isThisCheck = ({ pid }: RunningProcess): boolean => pid === process.pid && subcommand === 'check';
  return {
    isOwn,
    processes: once(() =>
      ids()
        .flatMap((pid) => readStat(pid) ?? [])
        .filter((found) => !isThisCheck(found)),
    ),
    process: readStat,
    executable: (pid) => attempt(() => readlinkSync(`/proc/${pid}/exe`).replace(/ \(deleted\)$/, '')),
    userName: (pid) => users().get(/^Uid:\s+\d+\s+(\d+)/m.exec(textOf(`${pid}/status`) ?? '')?.[1] ?? ''),
    sockets: (port, only) =>
      sockets()
        ?.filter(({ localPort, remotePort, isListening }) =>
          only ? isListening && localPort === port : localPort === port || remotePort === port,
        )
        .map((socket) => ({ ...socket, holders: ids().filter((pid) => held(String(pid)).has(socket.link)) })),
    listens(pid, port) {
      const own = held(String(pid));
      return (
        own.size > 0 &&
        (sockets() ?? []).some((socket) => socket.isListening && socket.localPort === port && own.has(socket.link))
      );
    },
  };
}

function ownSubcommand(): string | undefined {
  const [, program = '', subcommand] = process.argv;
  return GATE_PROGRAM.test(program) ? subcommand : undefined;
}

/** Names by user id. The gate's own user may come from a directory service. */
function readUsers(): Map<string, string> {
  const rows = attempt(() => readFileSync('/etc/passwd', 'utf8').split('\n')) ?? [];
  const users = new Map(rows.map((row) => row.split(':')).map(([name = '', , id = '']) => [id, name]));
  const self = attempt(() => userInfo());
  return self ? users.set(String(self.uid), self.username) : users;
}
