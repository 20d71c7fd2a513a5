import { posix } from 'node:path';
import { subjectOf } from '../../core/call.ts';
import type { Invocation, Span } from '../../core/effect.ts';
import type { OpenSocket, Running, RunningProcess } from '../../core/running.ts';
import { isLiteral } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { type Options, parseOptions } from '../programs/options.ts';
import { matcherOf } from './patterns.ts';
import { portOf, runningAt } from './running.ts';

/**
 * Which processes a command line picks by name or port. A selection may take in more than the program would, as when it
 * passes over a flag that narrows the search, but never fewer. It is `undefined` for a line that is not understood.
 */
export type Selection = (args: readonly string[], running: Running) => readonly number[] | undefined;

/** Stands for the holder of a socket that cannot be seen. */
const UNSEEN = -1;
const NAME_BYTES = 15;
const LONG_WAIT_SECONDS = 300;
const REPEATER = /^(?:watch|watchexec|entr|nodemon|at|batch|crontab|systemd-run)$/;
const SIGNAL = /^-(?:\d+|(?:SIG)?(?:HUP|INT|QUIT|ABRT|KILL|USR[12]|TERM|CONT|STOP|TSTP|WINCH))$/;

/** Whether all that a command picks is the session's, which holds too if it picks nothing; `undefined` if that cannot be told. */
export function picksOnlyOwn(command: Command, select: Selection): boolean | undefined {
  const running = runsSoon(command) ? runningAt(command) : undefined;
  return running && select(command.args, running)?.every(running.isOwn);
}

/** Whether a command runs soon enough that the present list of processes still applies. */
function runsSoon({ frame, analysis }: Command): boolean {
  for (let outer: Invocation | undefined = frame.invocation; outer; outer = outer.parent)
    if (REPEATER.test(outer.program)) return false;
  const text = subjectOf(analysis.call);
  const isJob = ({ end }: Span): boolean => end < frame.span.start && /^\s*&(?!&)/.test(text.slice(end));
  const waits = analysis.effects.soFar.flatMap(({ invocation: { program, args }, span }) =>
    program === 'sleep' && !isJob(span) ? args : [],
  );
  return !frame.repeats && waits.reduce((sum, wait) => sum + Number(wait.replace(/s$/, '')), 0) <= LONG_WAIT_SECONDS;
}

function understood(args: readonly string[], flags: Parameters<typeof parseOptions>[1]): Options | undefined {
  const options = parseOptions(args, flags, { exact: true });
  const isClear = options.unlisted.length + options.uncertain.length === 0 && options.operands.every(isLiteral);
  return isClear ? options : undefined;
}

function withoutSignal(args: readonly string[]): readonly string[] {
  const index = args.findIndex((argument) => SIGNAL.test(argument));
  return index < 0 || args.slice(0, index).includes('--') ? args : args.toSpliced(index, 1);
}

function idsOf(running: Running, isPicked: (process: RunningProcess) => boolean): number[] {
  return running.processes().flatMap((process) => (isPicked(process) ? process.pid : []));
}

/** procps turns a line break into a space. What it cannot print in the locale becomes `?` or `.`, byte by byte. */
function spellingsOf(text: string): string[] {
  const line = text.replaceAll('\n', ' ');
  if (!/[^ -~]/.test(line)) return [line];
  const masked = (mask: string): string => line.replace(/[^ -~]/gu, (other) => mask.repeat(Buffer.byteLength(other)));
  return [line, masked('?'), masked('.')];
}

const PGREP_FLAGS = {
  switch: '-f --full -x --exact -i --ignore-case -e --echo -n --newest -o --oldest',
  text: '-P --parent -u --euid -U --uid --signal',
};

export const pgrep: Selection = (args, running) => {
  const options = understood(args, PGREP_FLAGS);
  if (!options || options.operands.length > 1) return undefined;
  const lists = options.values('-P', '--parent');
  if (!lists.every((list) => /^[1-9]\d*(?:,[1-9]\d*)*$/.test(list))) return undefined;
  const parents = lists.flatMap((list) => list.split(',').map(Number));
  const [isWhole, ignoresCase] = [options.has('-x', '--exact'), options.has('-i', '--ignore-case')];
  const matches = matcherOf(options.operands[0] ?? '.*', { isWhole, ignoresCase });
  const isFull = options.has('-f', '--full');
  return (
    matches &&
    idsOf(
      running,
      ({ name, args: words, parent }) =>
        (parents.length === 0 || parents.includes(parent)) &&
        spellingsOf(isFull ? words.join(' ') : name).some(matches),
    )
  );
};

export const pkill: Selection = (args, running) => pgrep(withoutSignal(args), running);

const KILLALL_FLAGS = { switch: '-q --quiet -v --verbose -w --wait -e --exact', text: '-s --signal -u --user' };

/** A name with a slash picks by the program's file, and with no name all of a user's processes go. */
function plainNames(options: Options | undefined): readonly string[] | undefined {
  const names = options?.operands ?? [];
  return names.length > 0 && names.every((name) => /^\w[\w .:@+-]*$/.test(name)) ? names : undefined;
}

export const killall: Selection = (args, running) => {
  const names = plainNames(understood(withoutSignal(args), KILLALL_FLAGS))?.map((name) => name.slice(0, NAME_BYTES));
  return names && idsOf(running, ({ name }) => names.includes(name.slice(0, NAME_BYTES)));
};

const PIDOF_FLAGS = { switch: '-s -x' };

/** The two implementations of `pidof` compare different fields, so a match on any of them counts. */
export const pidof: Selection = (args, running) => {
  const names = plainNames(understood(args, PIDOF_FLAGS));
  const isNamed = (path = ''): boolean => names?.includes(posix.basename(path.replace(/^-/, ''))) ?? false;
  return (
    names &&
    idsOf(
      running,
      ({ pid, name, args: [program] }) =>
        names.some((each) => each.slice(0, NAME_BYTES) === name) ||
        isNamed(program) ||
        isNamed(running.executable(pid)),
    )
  );
};

interface PortRange {
  /** Default: both TCP and UDP. */
  readonly protocol?: string | undefined;
  /** Separated by commas. */
  readonly ports: string;
}

function holdersOf(
  running: Running,
  ranges: readonly (PortRange | undefined)[],
  isPicked: (socket: OpenSocket, port: number) => boolean,
): number[] | undefined {
  const found = ranges.flatMap((range) =>
    (range?.ports ?? '').split(',').map((text) => {
      const port = portOf(text);
      if (port === undefined) return undefined;
      const protocol = range?.protocol?.toLowerCase();
      return running
        .sockets(port)
        ?.filter((socket) => (protocol ?? socket.protocol) === socket.protocol && isPicked(socket, port));
    }),
  );
  if (found.length === 0 || !found.every((sockets) => sockets !== undefined)) return undefined;
  return found.flat().flatMap(({ holders }) => (holders.length > 0 ? holders : UNSEEN));
}

const LSOF_LINE = /^(?: -[tnPw]+| -[tnPw]*i ?[46]?(?:tcp|udp)?(?:@[\w.]+)?:[\d,]+| -[tnPw]*s ?tcp:listen)+$/;

/** `lsof` lists the clients of a port too, such as the person's browser, unless it is told to take listeners. */
export const lsof: Selection = (args, running) => {
  const line = args
    .map((argument) => ` ${argument.replace(/tcp|udp|listen/gi, (word) => word.toLowerCase())}`)
    .join('');
  if (!LSOF_LINE.test(line)) return undefined;
  const ranges = [...line.matchAll(/(tcp|udp)?(?:@[\w.]+)?:([\d,]+)/g)].map(([, protocol, ports = '']) => ({
    protocol,
    ports,
  }));
  const takesListeners = line.includes('tcp:listen');
  return holdersOf(
    running,
    ranges,
    ({ protocol, isListening }) => !takesListeners || isListening || protocol === 'udp',
  );
};

const FUSER_FLAGS = { switch: '-k --kill -s --silent -v --verbose -4 -6', text: '-n --namespace' };

export const fuser: Selection = (args, running) => {
  const options = understood(withoutSignal(args), FUSER_FLAGS);
  const space = options?.value('-n', '--namespace');
  const ranges = options?.operands.map((operand) => {
    const [, ports, protocol = space] = /^(\d+)(?:\/(\w+))?$/.exec(operand) ?? [];
    // With a second `-n`, the ports before it are another protocol's.
    const isPort =
      ports !== undefined && /^(?:tcp|udp)$/.test(protocol ?? '') && options.values('-n', '--namespace').length < 2;
    return isPort ? { protocol, ports } : undefined;
  });
  return holdersOf(running, ranges ?? [], ({ localPort }, port) => localPort === port);
};

const KILL_PORT_FLAGS = { switch: '--verbose', text: '--port' };

/** The npm package, which ends what `lsof` lists as listening. */
export const killPort: Selection = (args, running) => {
  const options = understood(args, KILL_PORT_FLAGS);
  const ranges = [...(options?.operands ?? []), ...(options?.values('--port') ?? [])].map((ports) => ({ ports }));
  return holdersOf(running, ranges, ({ isListening }) => isListening);
};
