import type { Call } from '../core/call.ts';
import { messageOf } from '../core/util/errors.ts';
import type { Verdict } from '../core/verdict.ts';
import { recordVerdict } from '../state/ledger/ledger.ts';
import type { Judged } from '../state/ledger/record.ts';
import type { Origin, Outcome } from './interface.ts';
import { eventsOf } from './recovery/alerts/alert.ts';
import { raiseAlert } from './recovery/alerts/raise.ts';

/** Writes a verdict to the ledger, and raises its alerts. A failure is a warning, and changes no verdict. */
export function record(
  home: string,
  verdict: Verdict,
  origin: Origin & Pick<Judged, 'analysed'>,
  call?: Call,
  durationMs = 0,
): Outcome {
  const judged = { ...origin, call, verdict, durationMs };
  let id: string | undefined;
  try {
    id = recordVerdict(home, judged);
    return { verdict, id };
  } catch (error) {
    return { verdict, warning: `The ledger cannot be written, so this verdict is not recorded: ${messageOf(error)}` };
  } finally {
    raiseAlert(home, eventsOf(verdict), { ...judged, id });
  }
}
