import type { Call } from '../../core/call.ts';
import { deniedByGate, type Verdict } from '../../core/verdict.ts';
import { argumentFor, EVERY_SESSION, isHalted } from '../../state/recovery/halted.ts';
import { openSession } from '../../state/session/session.ts';

/** The verdict on every call of a halted session. It throws if that cannot be told. */
export function haltedVerdict(home: string, { session, workspace }: Call): Verdict | undefined {
  if (!isHalted(home, session ?? EVERY_SESSION)) return undefined;
  // A session that begins under a halt of all must be known, to be resumed on its own.
  if (session !== undefined) openSession(home, session, workspace);
  return deniedByGate({ kind: 'halted', isAll: isHalted(home, EVERY_SESSION), session: argumentFor(session) });
}
