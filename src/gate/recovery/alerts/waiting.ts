import { MINUTE_MS } from '../../../core/text/units.ts';
import { attempt } from '../../../platform/files.ts';
import { readVerdicts } from '../../../state/ledger/ledger.ts';
import type { VerdictRecord } from '../../../state/ledger/record.ts';
import { type AlertContext, eventsOf } from './alert.ts';
import { channelsOf, raiseAlert } from './raise.ts';

/** An older call is not taken for the one that waits. */
const LOOK_BACK_MS = 5 * MINUTE_MS;

/** Alerts the person to a prompt of the host that they have left unanswered. The host does not say for which call. */
export function raiseWaitingAlert(home: string, { host, session }: AlertContext): void {
  const record = attempt(() => (channelsOf(home).length > 0 ? lastLeftToHost(home, session) : undefined));
  if (!record) {
    raiseAlert(home, ['approval'], { host, session });
    return;
  }
  const { id, call, decision, layer, rule, effects } = record;
  const verdict = { decision, layer, rule, effects, reason: `Answer the agent's own prompt. ${record.reason}` };
  // A channel that was told of the call when it was judged takes this for a repeat.
  raiseAlert(home, [...eventsOf(verdict), 'approval'], { host, session, id, call, verdict });
}

function lastLeftToHost(home: string, session: string | undefined): VerdictRecord | undefined {
  for (const record of readVerdicts(home, { newestFirst: true })) {
    if (Date.now() - Date.parse(record.time) > LOOK_BACK_MS) break;
    if (record.session === session && (record.decision === 'ask' || record.decision === 'pass')) return record;
  }
  return undefined;
}
