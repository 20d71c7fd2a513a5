import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import defer * as net from 'node:net';
import { endianness, uptime } from 'node:os';
import type { RunningProcess } from '../../core/running.ts';
import { attempt } from '../files.ts';
import { type Connection, marksIn, type Process, type ProcessTable } from './process.ts';

/** Linux reports times in hundredths of a second, whatever its own clock rate. */
const TICK_MS = 10;
/** Places in `/proc/PID/stat`, counted from the field after the name. */
const FIELDS = { state: 0, parent: 1, group: 2, leader: 3, terminal: 4, threads: 17, start: 19 };
/** Where Claude Code sends a command's output. */
const TASK_FILE = /\/claude-\d+\/[^/]+\/([^/]+)\/tasks\/[^/]+\.output(?: \(deleted\))?$/;
export const SOCKET_TABLES = { tcp: 'tcp', tcp6: 'tcp', udp: 'udp', udp6: 'udp' } as const;

interface Boot {
  readonly id: string;
  /** Milliseconds since 1970. */
  readonly time: number;
}

interface Stat extends RunningProcess {
  readonly state: string;
  field(name: keyof typeof FIELDS): number;
}

export const linuxTable: ProcessTable = {
  read: async (pids) => readProcesses(pids),

  async connections(pid) {
    const open = new Set(attempt(() => readdirSync(`/proc/${pid}/fd`))?.map((file) => openFile(pid, file)));
    return Object.entries(SOCKET_TABLES).flatMap(([table, protocol]) =>
      (textOf(`${pid}/net/${table}`) ?? '').split('\n').flatMap((row): Connection[] => {
        const [, local = '', remote = '', ...rest] = row.trim().split(/\s+/);
        if (!open.has(`socket:[${rest[6]}]`)) return [];
        return [{ protocol, local: endpoint(local), remote: remote.endsWith(':0000') ? undefined : endpoint(remote) }];
      }),
    );
  },
};

/** All process ids, newest first, since the newest are the most likely to exit before they are read. */
export function processIds(): number[] {
  return readdirSync('/proc').map(Number).filter(Number.isInteger).reverse();
}

export function readProcesses(pids: readonly number[] = processIds()): Process[] {
  const boot = readBoot();
  return pids.flatMap((pid) => readProcess(pid, boot) ?? []);
}

/** `undefined` if it has ended. */
export function readStat(pid: number): Stat | undefined {
  const stat = textOf(`${pid}/stat`);
  if (!stat) return undefined;
  // The name stands in parentheses, and may hold any character.
  const nameEnd = stat.lastIndexOf(')');
  const name = stat.slice(stat.indexOf('(') + 1, nameEnd);
  const fields = stat.slice(nameEnd + 2).split(' ');
  const field: Stat['field'] = (wanted) => Number(fields[FIELDS[wanted]]);
  const state = fields[FIELDS.state] ?? '';
  // A process whose first thread has ended shows as a zombie while its others run on.
  if (/[ZX]/.test(state) && field('threads') <= 1) return undefined;
  const line = textOf(`${pid}/cmdline`)?.replace(/\0+$/, '');
  return { pid, parent: field('parent'), name, args: line ? line.split('\0') : [name], state, field };
}

function readProcess(pid: number, boot: Boot): Process | undefined {
  const marks = marksIn(textOf(`${pid}/environ`)?.split('\0') ?? []);
  const stat = readStat(pid);
  if (!stat) return undefined;
  const { parent, args, state, field } = stat;
  return {
    pid,
    start: `${boot.id}/${field('start')}`,
    startedAt: boot.time + field('start') * TICK_MS,
    parent,
    group: field('group'),
    leader: field('leader'),
    isStopped: /[TtZ]/.test(state),
    hasTerminal: field('terminal') !== 0,
    args,
    marks,
    outputMark: ['1', '2'].map((file) => openFile(pid, file)?.match(TASK_FILE)?.[1]).find(Boolean),
  };
}

function readBoot(): Boot {
  // A pause between reading the two clocks makes a sample late, so the earliest sample is the most accurate.
  const samples = Array.from({ length: 3 }, () => Math.round(-uptime() * 1000 + Date.now()));
  return { id: textOf('sys/kernel/random/boot_id')?.trim() ?? '', time: Math.min(...samples) };
}

export function textOf(path: string): string | undefined {
  return attempt(() => readFileSync(`/proc/${path}`, 'utf8'));
}

export function openFile(pid: number, descriptor: string): string | undefined {
  return attempt(() => readlinkSync(`/proc/${pid}/fd/${descriptor}`));
}

/** The kernel prints an address as 32-bit words of hex in the machine's byte order. */
function endpoint(text: string): string {
  const [hex = '', hexPort = ''] = text.split(':');
  const port = Number.parseInt(hexPort, 16);
  const bytes = Buffer.from(hex, 'hex');
  if (endianness() === 'LE') bytes.swap32();
  if (bytes.length === 4) return `${bytes.join('.')}:${port}`;
  const address = bytes.toString('hex').replace(/.{4}(?!$)/g, '$&:');
  return `[${new net.SocketAddress({ address, family: 'ipv6' }).address}]:${port}`;
}
