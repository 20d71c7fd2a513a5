import { basename } from 'node:path';
import { type Identity, isSame, lineOf, type Process } from '../../platform/processes/process.ts';
import { runsGate } from '../../platform/runtime.ts';
import type { HookParent } from '../../state/recovery/hook-parents.ts';
import type { Attribution } from '../../state/recovery/interventions.ts';

export interface SessionProcess extends Process {
  readonly session: string;
  readonly evidence: Attribution;
  /** Why it must not be signalled all the same. */
  readonly spared?: string;
}

/** The machine's processes at one moment, and which of them have run a hook. */
export interface ProcessSnapshot {
  readonly processes: readonly Process[];
  readonly hookParents: readonly HookParent[];
  /** The id of the process that is looking. */
  readonly self: number;
  readonly now: number;
}

const SHELL = /^-?(?:(?:ba|da|z|k|c|tc|fi|a)?sh|nu|pwsh)$/;
/** A hook that is older has outlived every host's timeout. */
const HOOK_LIFE_MS = 60_000;
const STARTING_MS = 300;

/** The processes that a session started, oldest first. The agent itself is not one of them. */
export function membersOf(
  session: string,
  snapshot: ProcessSnapshot,
  recorded: readonly Identity[] = [],
): SessionProcess[] {
  const { processes, hookParents, self } = snapshot;
  const agents = agentsOf(session, hookParents);
  const ownLine = lineOf(self, processes);
  const found = new Map<number, SessionProcess>();

  function evidenceFor(process: Process): Attribution | undefined {
    if (process.marks.includes(session)) return 'environment';
    if (process.outputMark === session) return 'output';
    if (recorded.some((identity) => isSame(identity, process))) return 'recorded';
    const parent = found.get(process.parent);
    if (parent ? !parent.spared : sessionOfChild(process, snapshot) === session) return 'parent';
    return isLeftInGroup(process) ? 'group' : undefined;
  }

  /** A call's POSIX session (`setsid`) holds only the call's processes. The agent's holds the person's too. */
  function isLeftInGroup({ leader, marks, hasTerminal }: Process): boolean {
    if (agents.length === 0 || marks.length > 0 || hasTerminal || leader <= 1) return false;
    if ([...agents, ...ownLine].some((other) => other.leader === leader)) return false;
    if (!found.has(leader) && processes.some(({ pid }) => pid === leader)) return false;
    return [...found.values()].some((member) => member.leader === leader && !member.spared);
  }

  const candidates = processes
    .filter((process) => process.pid !== self && !agents.some((agent) => isSame(agent, process)))
    .sort((a, b) => a.startedAt - b.startedAt || a.pid - b.pid);
  for (let size = -1; size < found.size; ) {
    size = found.size;
    for (const process of candidates) {
      const evidence = found.has(process.pid) ? undefined : evidenceFor(process);
      if (!evidence) continue;
      found.set(process.pid, { ...process, session, evidence, spared: reasonToSpare(process, session, snapshot) });
    }
  }
  return candidates.flatMap(({ pid }) => found.get(pid) ?? []);
}

/** The living agent that runs a session. */
export function agentOf(session: string, { processes, hookParents }: ProcessSnapshot): Process | undefined {
  const agents = agentsOf(session, hookParents);
  return processes.find((process) => agents.some((agent) => isSame(agent, process)));
}

/** Whether the agent started a process so recently that it may yet turn out to be the gate's hook. */
export function hasJustStarted(process: Process, snapshot: ProcessSnapshot): boolean {
  return snapshot.now - process.startedAt < STARTING_MS && parentAgents(process, snapshot).length > 0;
}

function agentsOf(session: string, hookParents: readonly HookParent[]): HookParent[] {
  return hookParents.filter((hookParent) => hookParent.isAgent && hookParent.session === session);
}

function parentAgents({ parent }: Process, { processes, hookParents }: ProcessSnapshot): HookParent[] {
  const agents = hookParents.filter(({ isAgent, pid }) => isAgent && pid === parent);
  return agents.filter((agent) => processes.some((process) => isSame(agent, process)));
}

/** One agent can run several sessions. An unmarked child goes to the one that had last begun when it started. */
function sessionOfChild(process: Process, snapshot: ProcessSnapshot): string | undefined {
  const agents = parentAgents(process, snapshot);
  const inherited = snapshot.processes.find(({ pid }) => agents[0]?.pid === pid)?.marks ?? [];
  if (process.marks.some((mark) => !inherited.includes(mark))) return undefined;
  return (agents.findLast(({ time }) => Date.parse(time) <= process.startedAt) ?? agents[0])?.session;
}

function reasonToSpare(process: Process, session: string, snapshot: ProcessSnapshot): string | undefined {
  const { processes, hookParents, self, now } = snapshot;
  const ownLine = lineOf(self, processes);
  const line = lineOf(process.pid, processes);
  if (process.pid === 1) return 'it is the first process of the system';
  if (ownLine.includes(process)) return 'this command runs under it';
  if (isPrompt(process)) return 'it is a shell on a terminal, where you may be typing';
  // The person's shell can inherit the mark, as in a terminal that the agent opened, and hands it to all that they run.
  if (line.some((shell) => ownLine.includes(shell) && isPrompt(shell) && shell.marks.includes(session))) {
    return 'it was started from your own shell';
  }
  if (hookParents.some((hookParent) => !hookParent.isAgent && isSame(hookParent, process)))
    return 'it ran the hook by hand';
  // Some hosts run a call whose hook died.
  const isHook = parentAgents(process, snapshot).some(({ host }) => runsGate(host, process.args.join(' ')));
  return isHook && now - process.startedAt < HOOK_LIFE_MS ? "it is the gate's own hook" : undefined;
}

/** Whether a process is a shell at which somebody may be typing. */
export function isPrompt({ hasTerminal, args: [program = '', ...rest] }: Process): boolean {
  if (!hasTerminal || !SHELL.test(basename(program))) return false;
  const takesFile = (index: number): boolean => /^--(?:init-file|rcfile)$/.test(rest[index - 1] ?? '');
  return rest.every((word, index) => word.startsWith('-') || takesFile(index));
}
