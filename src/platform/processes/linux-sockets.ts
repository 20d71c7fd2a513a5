import { readdirSync } from 'node:fs';
import type { OpenSocket } from '../../core/running.ts';
import { attempt } from '../files.ts';
import { openFile, SOCKET_TABLES, textOf } from './linux.ts';

const LISTENING = '0A';

interface Row extends Omit<OpenSocket, 'holders'> {
  readonly remotePort: number;
  /** The target of its link in `/proc/PID/fd`. */
  readonly link: string;
}

/** The sockets of this network namespace. Those that no process holds, as after a close, are left out. */
export function readSockets(): Row[] | undefined {
  const tables = Object.entries(SOCKET_TABLES).map(([table, protocol]) => ({ protocol, text: textOf(`net/${table}`) }));
  if (tables[0]?.text === undefined) return undefined;
  return tables.flatMap(({ protocol, text = '' }) =>
    text.split('\n').flatMap((row): Row[] => {
      const [, local = '', remote = '', state, ...rest] = row.trim().split(/\s+/);
      const inode = Number(rest[5]);
      if (!(inode > 0)) return [];
      const isListening = protocol === 'tcp' && state === LISTENING;
      return [
        { protocol, localPort: portOf(local), remotePort: portOf(remote), isListening, link: `socket:[${inode}]` },
      ];
    }),
  );
}

/** The sockets that a process holds. Another user's files cannot be listed. */
export function readHeld(pid: number): ReadonlySet<string | undefined> {
  const links = attempt(() => readdirSync(`/proc/${pid}/fd`))?.map((file) => openFile(pid, file));
  return new Set(links?.filter((link) => link?.startsWith('socket:')));
}

function portOf(endpoint: string): number {
  return Number.parseInt(endpoint.slice(-4), 16);
}
