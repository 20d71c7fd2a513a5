import { render } from '../core/render.ts';
import { messageOf } from '../core/util/errors.ts';
import type { Verdict } from '../core/verdict.ts';
import { recordVerdict } from '../state/ledger/ledger.ts';
import type { Judged } from '../state/ledger/record.ts';
import type { Origin, Outcome } from './interface.ts';
import { eventsOf } from './recovery/alerts/alert.ts';
import { raiseAlert } from './recovery/alerts/raise.ts';

/** Renders a verdict, writes it to the ledger and raises its alerts. A failure to write is only a warning. */
export function record(
  home: string,
  decided: Verdict,
  origin: Origin & Pick<Judged, 'call' | 'analysed'>,
  started?: number,
): Outcome {
  const verdict = render(decided);
  const judged = { ...origin, verdict, durationMs: started === undefined ? 0 : Date.now() - started };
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
