import { attempt } from '../../platform/files.ts';
import type { Identity } from '../../platform/processes/process.ts';
import { processTable } from '../../platform/processes/table.ts';
import { readCallers } from '../../state/recovery/callers.ts';
import { EVERY_SESSION, type Scope } from '../../state/recovery/halted.ts';
import { readInterventions } from '../../state/recovery/history.ts';
import { listSessions } from '../../state/session/session.ts';
import { type Member, membersOf, type Scene } from './attribution.ts';

/** The sessions that this home's gate has met, oldest first. The processes of any other are never touched. */
export function sessionsIn(home: string, scope: Scope): string[] {
  if (scope !== EVERY_SESSION) return [scope];
  const logged = (attempt(() => listSessions(home)) ?? []).map(({ id }) => id).reverse();
  return [...new Set([...logged, ...readCallers(home).map(({ session }) => session)])];
}

export interface Survey {
  readonly scene: Scene;
  /** A process of several sessions, as under an agent that another started, is listed for the oldest. */
  readonly members: readonly Member[];
}

/** Gives a function that looks at the sessions' processes afresh. What it has once attributed stays attributed. */
export function surveyor(home: string, sessions: readonly string[]): () => Promise<Survey> {
  const callers = readCallers(home);
  const recordedFor = (session: string): Identity[] =>
    readInterventions(home, session).flatMap(({ processes }) => processes.filter(({ spared }) => !spared));
  const known = new Map(sessions.map((session) => [session, recordedFor(session)]));

  return async () => {
    const scene = { processes: await processTable.read(), callers, self: process.pid, now: Date.now() };
    const members = new Map<number, Member>();
    for (const [session, recorded] of known) {
      for (const member of membersOf(session, scene, recorded)) {
        if (!members.has(member.pid)) members.set(member.pid, member);
        if (!member.spared) recorded.push(member);
      }
    }
    return { scene, members: [...members.values()] };
  };
}
