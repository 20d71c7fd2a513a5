import defer * as childProcess from 'node:child_process';
import { type Connection, marksIn, type Process, type ProcessTable } from './process.ts';

/** One `-o` for each column: according to the manual, everything after an equals sign is the column's title. */
const COLUMNS = ['pid', 'ppid', 'pgid', 'state', 'tty', 'lstart', 'command'].flatMap((name) => ['-o', `${name}=`]);
const ROW = /^ *(\d+) +(\d+) +(\d+) +(\S+) +(\S+) +(\w{3} \w{3} +\d+ [\d:]{8} \d{4}) +(.*)$/;
const OPTIONS = { env: { LC_ALL: 'C', TZ: 'UTC' }, maxBuffer: 2 ** 28, timeout: 10_000 };

export const macosTable: ProcessTable = {
  async read(pids) {
    if (pids?.length === 0) return [];
    const args = [...(pids ? ['-p', pids.join()] : ['-ax']), '-ww', ...COLUMNS];
    const [plain, withEnvironment] = await Promise.all([output('/bin/ps', args), output('/bin/ps', ['-E', ...args])]);
    const processes = parsePs(plain, withEnvironment);
    // A full listing includes at least this process. An empty one is a failure, and must not look like there is nothing
    // to end.
    if (!pids && processes.length === 0) throw new Error('/bin/ps gave no listing that can be read');
    return processes;
  },

  async connections(pid) {
    return parseLsof(await output('/usr/sbin/lsof', ['-nP', '-a', '-i', '-p', String(pid), '-F', 'Pn']));
  },
};

/** Both programs end with status 1 if they find nothing. */
function output(program: string, args: readonly string[]): Promise<string> {
  return new Promise((resolve, reject) => {
    childProcess.execFile(program, args, OPTIONS, (error, stdout) =>
      error && error.code !== 1 ? reject(error) : resolve(stdout),
    );
  });
}

/**
 * `ps -E` appends the environment to the command with no separator, so the plain listing is needed to tell where the
 * command ends. The system withholds the environment of its own restricted programs, such as `/bin/sh`.
 */
export function parsePs(plain: string, withEnvironment: string): Process[] {
  const longer = new Map(rowsOf(withEnvironment).map(({ pid, start, args }) => [`${pid} ${start}`, args]));
  return rowsOf(plain).map((row) => {
    const words = longer.get(`${row.pid} ${row.start}`) ?? [];
    const isSameCommand = row.args.every((word, index) => word === words[index]);
    return { ...row, marks: isSameCommand ? marksIn(words.slice(row.args.length)) : [] };
  });
}

function rowsOf(listing: string): Omit<Process, 'marks'>[] {
  return listing.split('\n').flatMap((line) => {
    const [, pid, parent, group, state = '', terminal, start, command = ''] = line.match(ROW) ?? [];
    if (!start || state.startsWith('Z')) return [];
    return {
      pid: Number(pid),
      start,
      startedAt: Date.parse(`${start} UTC`),
      parent: Number(parent),
      group: Number(group),
      leader: Number(group),
      isStopped: state.startsWith('T'),
      hasTerminal: terminal !== '??',
      args: command.trimEnd().split(' '),
    };
  });
}

/** `lsof -F` prints one field a line, after a letter that names it. */
export function parseLsof(listing: string): Connection[] {
  return [...listing.matchAll(/^P(TCP|UDP)\nn(.+?)(?:->(.+))?$/gm)].map(([, protocol, local = '', remote]) => ({
    protocol: protocol === 'TCP' ? 'tcp' : 'udp',
    local,
    remote,
  }));
}
