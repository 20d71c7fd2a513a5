import { setTimeout as pause } from 'node:timers/promises';
import { messageOf } from '../../core/util/errors.ts';
import { attempt } from '../../platform/files.ts';
import { type Identity, isSame } from '../../platform/processes/process.ts';
import { processTable } from '../../platform/processes/table.ts';
import {
  EVERY_SESSION,
  type HaltTarget,
  isHaltedSeparately,
  markHalted,
  markResumed,
  unmarkHaltOfAll,
} from '../../state/recovery/halted.ts';
import type { ProcessReport } from '../../state/recovery/interventions.ts';
import { type Intervention, readInterventions, recordIntervention } from '../../state/recovery/interventions.ts';
import { hasJustStarted, type SessionProcess } from './attribution.ts';
import { describeProcesses } from './describe-processes.ts';
import { type ProcessScan, processScanner, sessionsIn } from './scan.ts';

type Action = 'halt' | 'freeze';
type Outcome = 'ended' | 'frozen' | 'spared' | 'survived';

export interface Halt {
  /** Whether the gate now denies the calls. */
  readonly denies: boolean;
  /** Each process as it was when frozen. One that `survived` is still running, or could not be ended. */
  readonly processes: readonly (ProcessReport & { readonly outcome: Outcome })[];
  /** What did not work. After a failure, the steps that do not depend on it are still tried. */
  readonly problems: readonly string[];
}

/** A process that forks and exits can be missed by one scan of the process table, so several in a row must find nothing. */
const QUIET_SCANS = 8;
const PAUSE_MS = 10;
const TIMEOUT_MS = 5000;

/** Denies the sessions' calls, freezes their processes, records them and, unless it is only to `freeze`, ends them. */
export async function halt(home: string, target: HaltTarget, action: Action): Promise<Halt> {
  const problems: string[] = [];
  function succeeds(failure: string, step: () => void): boolean {
    try {
      step();
      return true;
    } catch (error) {
      problems.push(`${failure}: ${messageOf(error)}`);
      return false;
    }
  }

  const denies = succeeds('The gate could not be told to deny, so quit the agent', () => markHalted(home, target));
  const scanAgain = processScanner(home, sessionsIn(home, target));
  const frozen = await signalUntilQuiet(scanAgain, 'SIGSTOP').catch((error) => {
    problems.push(`The processes could not be listed, so end them by hand: ${messageOf(error)}`);
  });
  if (!frozen) return { denies, processes: [], problems };
  const reports = await describeProcesses(home, frozen.members);
  succeeds('The processes could not be recorded', () => record(home, sessionsIn(home, target), action, reports));
  const last = action === 'halt' ? await signalUntilQuiet(scanAgain, 'SIGKILL') : frozen;
  if (!last.isQuiet)
    problems.push('Some processes went on running or starting. Run this again, or restart the machine.');

  const late = last.members.filter((member) => !reports.some((report) => isSame(report, member)));
  const processes = [...reports, ...(await describeProcesses(home, late))].map((report) => ({
    ...report,
    outcome: outcomeOf(report, last.members, action),
  }));
  return { denies, processes, problems };
}

/** Lifts a halt, or every halt, and lets what it froze run on. It returns those processes. */
export async function resume(home: string, target: HaltTarget): Promise<Identity[]> {
  markResumed(home, target);
  return thaw(home, sessionsIn(home, target));
}

/** Undoes a halt of every session. One that was halted separately stays halted, and its processes stay frozen. */
export async function liftHaltOfAll(home: string): Promise<Identity[]> {
  const sessions = sessionsIn(home, EVERY_SESSION).filter((session) => !isHaltedSeparately(home, session));
  unmarkHaltOfAll(home);
  return thaw(home, sessions);
}

async function thaw(home: string, sessions: readonly string[]): Promise<Identity[]> {
  const recorded = sessions.flatMap((session) => {
    const history = readInterventions(home, session);
    return history.slice(history.findLastIndex(({ action }) => action === 'resume') + 1);
  });
  const frozen = recorded.flatMap(({ processes }) => processes.filter(({ spared }) => !spared));
  const thawed = await signal(frozen, 'SIGCONT');
  record(home, sessions, 'resume', []);
  return thawed;
}

function record(
  home: string,
  sessions: readonly string[],
  action: Intervention['action'],
  reports: readonly ProcessReport[],
): void {
  for (const session of sessions) {
    const processes = reports.filter((report) => report.session === session);
    recordIntervention(home, session, { action, processes });
  }
}

function outcomeOf(report: ProcessReport, left: readonly SessionProcess[], action: Action): Outcome {
  if (report.spared) return 'spared';
  const living = left.find((member) => isSame(member, report));
  if (!living) return 'ended';
  return action === 'freeze' && living.isStopped ? 'frozen' : 'survived';
}

/** Signals every process that the signal has yet to act on, again and again, until no more turn up. */
async function signalUntilQuiet(
  scanAgain: () => Promise<ProcessScan>,
  name: 'SIGSTOP' | 'SIGKILL',
): Promise<ProcessScan & { readonly isQuiet: boolean }> {
  const deadline = Date.now() + TIMEOUT_MS;
  for (let quiet = 0; ; await pause(PAUSE_MS)) {
    const scan = await scanAgain();
    const due = scan.members.filter(({ spared, isStopped }) => !spared && (name === 'SIGKILL' || !isStopped));
    quiet = due.length > 0 ? 0 : quiet + 1;
    const targets = due.filter((member) => !hasJustStarted(member, scan.snapshot));
    if (name === 'SIGSTOP') for (const group of wholeGroups(targets, scan)) attempt(() => process.kill(-group, name));
    // Children go first: when a parent ends, the system wakes the stopped group that it leaves behind.
    await signal(name === 'SIGKILL' ? targets.reverse() : targets, name);
    if (quiet === QUIET_SCANS || Date.now() > deadline) return { ...scan, isQuiet: quiet > 0 };
  }
}

/** The targets' groups that hold nothing else. A signal to a group also reaches a child that is just being forked. */
function wholeGroups(targets: readonly SessionProcess[], { snapshot, members }: ProcessScan): number[] {
  const free = new Set(members.filter(({ spared }) => !spared).map(({ pid }) => pid));
  const shared = new Set(snapshot.processes.filter(({ pid }) => !free.has(pid)).map(({ group }) => group));
  return [...new Set(targets.map(({ group }) => group))].filter((group) => group > 1 && !shared.has(group));
}

/** Signals those whose ids still name the same processes, and returns those that were signalled. */
async function signal(targets: readonly Identity[], name: NodeJS.Signals): Promise<Identity[]> {
  const living = await processTable.read([...new Set(targets.map(({ pid }) => pid))]);
  return living.filter(
    (found) => targets.some((each) => isSame(each, found)) && attempt(() => process.kill(found.pid, name)),
  );
}
