import { basename } from 'node:path';
import { type Identity, isSame, lineOf, type Process } from '../../platform/processes/process.ts';
import { runsGate } from '../../platform/runtime.ts';
import type { Caller } from '../../state/recovery/callers.ts';
import type { Evidence } from '../../state/recovery/history.ts';

export interface Member extends Process {
  readonly session: string;
  readonly evidence: Evidence;
  /** Why it must not be signalled all the same. */
  readonly spared?: string;
}

/** All that attribution goes by. */
export interface Scene {
  readonly processes: readonly Process[];
  readonly callers: readonly Caller[];
  /** The id of the process that is looking. */
  readonly self: number;
  readonly now: number;
}

const SHELL = /^-?(?:(?:ba|da|z|k|c|tc|fi|a)?sh|nu|pwsh)$/;
/** A hook that is older has outlived every host's timeout. */
const HOOK_LIFE_MS = 60_000;
const BIRTH_MS = 300;

/** The processes that a session started, oldest first. The agent itself is not one of them. */
export function membersOf(session: string, scene: Scene, recorded: readonly Identity[] = []): Member[] {
  const { processes, callers, self } = scene;
  const agents = agentsOf(session, callers);
  const ownLine = lineOf(self, processes);
  const found = new Map<number, Member>();

  function evidenceFor(process: Process): Evidence | undefined {
    if (process.marks.includes(session)) return 'environment';
    if (process.outputMark === session) return 'output';
    if (recorded.some((identity) => isSame(identity, process))) return 'recorded';
    const parent = found.get(process.parent);
    if (parent ? !parent.spared : sessionOfChild(process, scene) === session) return 'parent';
    return isLeftInGroup(process) ? 'group' : undefined;
  }

  /** A call's process session holds nothing but the call's processes. That of the agent holds the person's too. */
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
      found.set(process.pid, { ...process, session, evidence, spared: reasonToSpare(process, session, scene) });
    }
  }
  return candidates.flatMap(({ pid }) => found.get(pid) ?? []);
}

/** The living agent that runs a session. */
export function agentOf(session: string, { processes, callers }: Scene): Process | undefined {
  const agents = agentsOf(session, callers);
  return processes.find((process) => agents.some((agent) => isSame(agent, process)));
}

/** Whether the agent started a process so lately that it may yet turn out to be the gate's hook. */
export function isNewborn(process: Process, scene: Scene): boolean {
  return scene.now - process.startedAt < BIRTH_MS && parentAgents(process, scene).length > 0;
}

function agentsOf(session: string, callers: readonly Caller[]): Caller[] {
  return callers.filter((caller) => caller.isAgent && caller.session === session);
}

function parentAgents({ parent }: Process, { processes, callers }: Scene): Caller[] {
  const agents = callers.filter(({ isAgent, pid }) => isAgent && pid === parent);
  return agents.filter((agent) => processes.some((process) => isSame(agent, process)));
}

/** One agent can run several sessions. An unmarked child goes to the one that had last begun when it started. */
function sessionOfChild(process: Process, scene: Scene): string | undefined {
  const agents = parentAgents(process, scene);
  const inherited = scene.processes.find(({ pid }) => agents[0]?.pid === pid)?.marks ?? [];
  if (process.marks.some((mark) => !inherited.includes(mark))) return undefined;
  return (agents.findLast(({ time }) => Date.parse(time) <= process.startedAt) ?? agents[0])?.session;
}

function reasonToSpare(process: Process, session: string, scene: Scene): string | undefined {
  const { processes, callers, self, now } = scene;
  const ownLine = lineOf(self, processes);
  const line = lineOf(process.pid, processes);
  if (process.pid === 1) return 'it is the first process of the system';
  if (ownLine.includes(process)) return 'this command runs under it';
  if (isPrompt(process)) return 'it is a shell on a terminal, where you may be typing';
  // The person's shell can inherit the mark, as in a terminal that the agent opened, and hands it to all that they run.
  if (line.some((shell) => ownLine.includes(shell) && isPrompt(shell) && shell.marks.includes(session))) {
    return 'it was started from your own shell';
  }
  if (callers.some((caller) => !caller.isAgent && isSame(caller, process))) return 'it ran the hook by hand';
  // Some hosts run a call whose hook died.
  const isHook = parentAgents(process, scene).some(({ host }) => runsGate(host, process.args.join(' ')));
  return isHook && now - process.startedAt < HOOK_LIFE_MS ? "it is the gate's own hook" : undefined;
}

/** Whether a process is a shell at which somebody may be typing. */
export function isPrompt({ hasTerminal, args: [program = '', ...rest] }: Process): boolean {
  if (!hasTerminal || !SHELL.test(basename(program))) return false;
  const takesFile = (index: number): boolean => /^--(?:init-file|rcfile)$/.test(rest[index - 1] ?? '');
  return rest.every((word, index) => word.startsWith('-') || takesFile(index));
}
