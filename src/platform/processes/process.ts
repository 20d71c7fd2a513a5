/** Identifies one process uniquely: the system reuses ids, but never with the same start time. */
export interface Identity {
  readonly pid: number;
  /** The start time, in the system's own format. */
  readonly start: string;
}

export interface Process extends Identity {
  /** Milliseconds since 1970. */
  readonly startedAt: number;
  readonly parent: number;
  readonly group: number;
  /** The id of its session leader, or of its process group if the system does not report that. */
  readonly leader: number;
  readonly isStopped: boolean;
  readonly hasTerminal: boolean;
  readonly args: readonly string[];
  /** The ids of the agent sessions that its environment names. */
  readonly marks: readonly string[];
  /** The id of the agent session whose task file it writes its output to. */
  readonly outputMark?: string;
}

export interface Connection {
  readonly protocol: 'tcp' | 'udp';
  readonly local: string;
  /** Left out if it only listens. */
  readonly remote?: string;
}

/** One system's way to see its processes. */
export interface ProcessTable {
  /** The living processes with these ids, or all of them. */
  read(pids?: readonly number[]): Promise<Process[]>;
  connections(pid: number): Promise<Connection[]>;
}

/** The variables in which hosts, and users of the library, hand the session's id to every command that they start. */
const SESSION_VARIABLE =
  /^(?:CLAUDE_CODE_SESSION_ID|CODEX_THREAD_ID|COPILOT_AGENT_SESSION_ID|GATEHOUSE_SESSION_ID)=(.+)$/s;

/** The session ids among `NAME=value` words. */
export function marksIn(environment: readonly string[]): string[] {
  return environment.flatMap((entry) => entry.match(SESSION_VARIABLE)?.[1] ?? []);
}

export function isSame(a: Identity, b: Identity): boolean {
  return a.pid === b.pid && a.start === b.start;
}

/** A process and its ancestors, nearest first. */
export function lineOf(pid: number, processes: readonly Process[]): Process[] {
  const line: Process[] = [];
  const find = (id: number): Process | undefined => processes.find((other) => other.pid === id);
  for (let next = find(pid); next && !line.includes(next); next = find(next.parent)) line.push(next);
  return line;
}

export function describeConnection({ protocol, local, remote }: Connection): string {
  return remote ? `${protocol} ${local} -> ${remote}` : `${protocol} listening on ${local}`;
}
