import { attempt } from '../../platform/files.ts';
import { markUnattended } from '../../state/alerts/prompts.ts';
import { type ApprovalRequest, keyFor, openRequests, PENDING_MS } from '../../state/approvals/requests.ts';
import { readVerdicts } from '../../state/ledger/ledger.ts';
import type { VerdictRecord } from '../../state/ledger/record.ts';
import type { AlertContext } from '../recovery/alerts/alert.ts';
import { raiseAlert, startListener } from '../recovery/alerts/raise.ts';

/** Alerts the person to a prompt that they have left unanswered. Every hook of the gate hears of it, and one sends the alert. */
export function noteOpenPrompt(home: string, origin: AlertContext): void {
  const { host, session } = origin;
  const latest = attempt(() => latestCall(home, session));
  const record = latest && attempt(() => newlyWaiting(home, session, latest));
  if (record) alertToPrompt(home, origin, record);
  else if (!latest) raiseAlert(home, ['approval'], { host, session });
  // What looks like a repeat may be the next prompt of calls that were made together, which the phone has not had.
  else attempt(() => markUnattended(home, session) && startListener(home));
}

/** The call that waits, unless the person has been told of it. The host does not say which it is. */
function newlyWaiting(home: string, session: string | undefined, latest: VerdictRecord): VerdictRecord | undefined {
  const requests = openRequests(home);
  const guess = asPrompt(latest);
  const isFirstSinceCall = requests.announce({ ...guess, expires: 0 }, 'alerted');
  const listed = requests.ofSession(session).filter(({ atPrompt }) => atPrompt);
  const asked = listed.find((each) => each.spelling !== undefined && requests.announce(each, 'alerted'));
  if (asked) return latestCall(home, session, asked.record.subject) ?? asked.record;
  if (listed.length > 0 && !isFirstSinceCall) return undefined;
  attempt(() => requests.put(guess));
  return latest;
}

/** A prompt stops the agent, so there cannot be many, and none is dropped as a repeat. */
export function alertToPrompt(
  home: string,
  { host, session }: AlertContext,
  { id, call, decision, layer, rule, effects, reason }: Omit<VerdictRecord, 'id'> & { readonly id?: string },
): void {
  const verdict = { decision, layer, rule, effects, reason: `Answer the agent's own prompt. ${reason}` };
  raiseAlert(home, ['approval'], { host, session, id, call, verdict, isNews: true });
}

function asPrompt(record: VerdictRecord): ApprovalRequest {
  const { id, session, call } = record;
  const request = { key: keyFor(id, session), expires: Date.now() + PENDING_MS, validMs: 0, input: call?.input ?? {} };
  return { v: 1, ...request, state: 'pending', atPrompt: true, session, record };
}

/** The latest call of a session that reached the host, whose own rules may prompt even for an allow. */
function latestCall(home: string, session: string | undefined, subject?: string): VerdictRecord | undefined {
  for (const record of readVerdicts(home, { newestFirst: true })) {
    if (Date.now() - Date.parse(record.time) > PENDING_MS) break;
    const fits = subject === undefined || record.subject === subject;
    if (record.session === session && record.decision !== 'deny' && fits) return record;
  }
  return undefined;
}
