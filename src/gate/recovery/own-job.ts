import type { Call } from '../../core/call.ts';
import type { Running } from '../../core/running.ts';
import { once } from '../../core/util/memo.ts';
import { PLATFORM } from '../../platform/locations.ts';
import { GATE_PROGRAM } from '../../platform/processes/agents.ts';
import { readProcesses } from '../../platform/processes/linux.ts';
import { isSame, lineOf, type Process } from '../../platform/processes/process.ts';
import { linuxRunning } from '../../platform/processes/running.ts';
import { readHookParents } from '../../state/recovery/hook-parents.ts';
import { isPrompt, membersOf, type ProcessSnapshot } from './attribution.ts';

/** The system gives a process's start, and the time since boot, in hundredths of a second. */
const CLOCK_ERROR_MS = 30;

/** What runs where a call is made. Only Linux tells that without starting a program. */
export function runningAt(home: string, { session, platform }: Call): Running | undefined {
  if (platform !== 'linux' || PLATFORM !== 'linux') return undefined;
  const snapshot = (): ProcessSnapshot => ({
    processes: readProcesses(),
    hookParents: readHookParents(home),
    self: process.pid,
    now: Date.now(),
  });
  const own = once(() => (session === undefined ? [] : ownJobs(session, snapshot())));
  return linuxRunning((pid) => own().some((job) => job.pid === pid));
}

/** The processes that a session's calls started, beyond doubt. A halt ends more: all that may be the session's. */
function ownJobs(session: string, snapshot: ProcessSnapshot): Process[] {
  const { processes, hookParents } = snapshot;
  const members = membersOf(session, snapshot);
  const abovePrompts = new Set(
    processes.filter(isPrompt).flatMap((shell) => lineOf(shell.pid, processes).map(({ pid }) => pid)),
  );

  return members.filter((member) => {
    const line = lineOf(member.pid, members);
    const first = line.at(-1) ?? member;
    if (member.spared || line.some(isPrompt) || abovePrompts.has(member.pid)) return false;
    if (member.args.slice(0, 2).some((word) => GATE_PROGRAM.test(word))) return false;
    const parent = processes.find(({ pid }) => pid === first.parent);
    const sessions = hookParents.filter((hookParent) => hookParent.isAgent && parent && isSame(hookParent, parent));
    // On a terminal, only its descent tells it from what the person typed there.
    if (sessions.length === 0) return !member.hasTerminal;
    // What the agent started before the session's first call, such as an MCP server, is the agent's.
    const begun = sessions.filter(({ time }) => Date.parse(time) <= first.startedAt + CLOCK_ERROR_MS);
    if (!begun.some((hookParent) => hookParent.session === session)) return false;
    // Where one agent runs several sessions, only a mark tells them apart.
    return (
      begun.length === 1 || line.some(({ marks, outputMark }) => marks.includes(session) || outputMark === session)
    );
  });
}
