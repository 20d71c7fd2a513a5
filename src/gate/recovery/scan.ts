import { attempt } from '../../platform/files.ts';
import type { Identity } from '../../platform/processes/process.ts';
import { processTable } from '../../platform/processes/table.ts';
import { EVERY_SESSION, type HaltTarget } from '../../state/recovery/halted.ts';
import { readHookParents } from '../../state/recovery/hook-parents.ts';
import { readInterventions } from '../../state/recovery/interventions.ts';
import { listSessions } from '../../state/session/session.ts';
import { membersOf, type ProcessSnapshot, type SessionProcess } from './attribution.ts';

/** The sessions that this home's gate has seen, oldest first. The processes of any other are never touched. */
export function sessionsIn(home: string, target: HaltTarget): string[] {
  if (target !== EVERY_SESSION) return [target];
  const logged = (attempt(() => listSessions(home)) ?? []).map(({ id }) => id).reverse();
  return [...new Set([...logged, ...readHookParents(home).map(({ session }) => session)])];
}

export interface ProcessScan {
  readonly snapshot: ProcessSnapshot;
  /** A process of several sessions, as under an agent that another started, is listed for the oldest. */
  readonly members: readonly SessionProcess[];
}

/** Returns a function that scans for the sessions' processes. A process that one scan has attributed stays attributed. */
export function processScanner(home: string, sessions: readonly string[]): () => Promise<ProcessScan> {
  const hookParents = readHookParents(home);
  const recordedFor = (session: string): Identity[] =>
    readInterventions(home, session).flatMap(({ processes }) => processes.filter(({ spared }) => !spared));
  const known = new Map(sessions.map((session) => [session, recordedFor(session)]));

  return async () => {
    const snapshot = { processes: await processTable.read(), hookParents, self: process.pid, now: Date.now() };
    const members = new Map<number, SessionProcess>();
    for (const [session, recorded] of known) {
      for (const member of membersOf(session, snapshot, recorded)) {
        if (!members.has(member.pid)) members.set(member.pid, member);
        if (!member.spared) recorded.push(member);
      }
    }
    return { snapshot, members: [...members.values()] };
  };
}
