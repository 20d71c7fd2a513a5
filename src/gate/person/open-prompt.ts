import { MINUTE_MS } from '../../core/text/units.ts';
import { attempt } from '../../platform/files.ts';
import { keyFor, openRequests, PENDING_MS } from '../../state/approvals/requests.ts';
import { readVerdicts } from '../../state/ledger/ledger.ts';
import type { VerdictRecord } from '../../state/ledger/record.ts';
import type { AlertContext } from '../recovery/alerts/alert.ts';
import { raiseAlert } from '../recovery/alerts/raise.ts';

/** An older call is not taken for the one that waits. */
const LOOK_BACK_MS = 5 * MINUTE_MS;

/** Alerts the person to a prompt of the host that they have left unanswered. The host does not say for which call. */
export function noteOpenPrompt(home: string, { host, session }: AlertContext): void {
  const record = attempt(() => lastLeftToHost(home, session));
  if (!record) {
    raiseAlert(home, ['approval'], { host, session });
    return;
  }
  const { id, call, decision, layer, rule, effects } = record;
  // An ask is listed from the start. Whether the host would prompt for a pass was not known until now.
  if (decision === 'pass') attempt(() => listAsWaiting(home, record));
  const verdict = { decision, layer, rule, effects, reason: `Answer the agent's own prompt. ${record.reason}` };
  raiseAlert(home, ['approval'], { host, session, id, call, verdict });
}

function listAsWaiting(home: string, record: VerdictRecord): void {
  const { id, session, call } = record;
  const request = { key: keyFor(id, session), expires: Date.now() + PENDING_MS, validMs: 0, input: call?.input ?? {} };
  openRequests(home).put({ v: 1, ...request, state: 'pending', atPrompt: true, session, record });
}

function lastLeftToHost(home: string, session: string | undefined): VerdictRecord | undefined {
  for (const record of readVerdicts(home, { newestFirst: true })) {
    if (Date.now() - Date.parse(record.time) > LOOK_BACK_MS) break;
    if (record.session === session && (record.decision === 'ask' || record.decision === 'pass')) return record;
  }
  return undefined;
}
