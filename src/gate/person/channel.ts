import defer * as timers from 'node:timers/promises';
import type { AlertEvent } from '../../core/alert.ts';
import { type Effect, isReversible } from '../../core/effect.ts';
import { effectsIdentity } from '../../core/ladder/identity.ts';
import { LIMITS } from '../../core/limits.ts';
import { canPrompt } from '../../core/presence.ts';
import { render } from '../../core/render.ts';
import { isLiteral } from '../../core/text/holes.ts';
import { MINUTE_MS } from '../../core/text/units.ts';
import { once } from '../../core/util/memo.ts';
import { isStopped, needsOnlyLastStep, type Verdict } from '../../core/verdict.ts';
import { attempt } from '../../platform/files.ts';
import { isAway } from '../../state/approvals/away.ts';
import { type ApprovalHistory, openApprovalHistory } from '../../state/approvals/history.ts';
import { type ApprovalRequest, idOf, keyFor, openRequests, PENDING_MS } from '../../state/approvals/requests.ts';
import { storedSubject, toRecord } from '../../state/ledger/record.ts';
import { createRedactor } from '../../state/redaction/redact.ts';
import type { Origin } from '../interface.ts';
import { eventsOf } from '../recovery/alerts/alert.ts';
import { raiseAlert } from '../recovery/alerts/raise.ts';
import type { CallUnderReview } from '../review.ts';
import { putRequest, spellingOf } from './follow-up.ts';
import defer * as matching from './matching.ts';
import defer * as openPrompt from './open-prompt.ts';
import { answeredAtOnce, approved, confirmed, prompted, rejected, unanswered } from './verdicts.ts';

/** A call whose `verdict` the person can change: an ask, or a model's deny. */
interface StoppedCall extends CallUnderReview {
  readonly origin: Origin;
}

/** A block is a model's deny. After this many, further blocks become prompts. */
export const BLOCK_LIMITS = { inRow: 3, inAll: 20 };
const POLL_MS = 200;
/** After this long, a prompt counts as left open. */
const UNANSWERED_MS = 10_000;

/** Applies the person's answers to an ask or a block, and holds the call for them if it cannot be put to them now. */
export async function consultPerson(judged: CallUnderReview, origin: Origin, verdict: Verdict): Promise<Verdict> {
  const { home, call } = judged;
  const history = call.session === undefined ? undefined : openApprovalHistory(home, call.session);
  const isAppealable = verdict.decision === 'ask' || (verdict.decision === 'deny' && verdict.layer === 'classifier');
  const result = isAppealable ? await findAnswer({ ...judged, origin, verdict }, history) : verdict;
  if (!isStopped(result)) history?.endRow();
  return result;
}

/** A call has run. If the gate had asked about it, somebody said yes at the host's prompt. */
export function noteConsent(home: string, session?: string, callId?: string): void {
  if (session !== undefined && callId !== undefined)
    attempt(() => openApprovalHistory(home, session).noteResult(callId));
}

/** Tries in turn: an answer already given, the host's prompt, the adapter's own prompt, and `gatehouse approve`. */
async function findAnswer(stopped: StoppedCall, history?: ApprovalHistory): Promise<Verdict> {
  const { home, call, origin, verdict } = stopped;
  const requests = openRequests(home);
  const bare = stopped.bare();
  const identity = matching.boundIdentity(bare);
  const unbound = once(() => matching.unboundIdentity(bare));
  const key = keyFor(identity, call.session);
  const sameEffects = once(() => effectsIdentity(bare, bare.unsettled));
  const confirms = isConfirmable(stopped) ? sameEffects() : undefined;

  const request = (): ApprovalRequest => ({ ...requestFor(stopped, key), identity, confirms });

  /** An answer to this very call comes before the rejection of another with the same effects. */
  const answered = async (): Promise<Verdict | undefined> => {
    const isSame = (each: ApprovalRequest): boolean =>
      each.identity === undefined ? each.key === unbound() : each.identity === identity;
    const covers = (each: ApprovalRequest): boolean =>
      each.state === 'rejected' && matching.coversEffects(each, bare, verdict);
    const answers = requests.list(origin.delivery).filter(({ state }) => state !== 'pending');
    const related = [...answers.filter(isSame), ...answers.filter((each) => !isSame(each) && covers(each))];
    for (const answer of await matching.usableBy(home, call.session, related)) {
      if (answer.state === 'rejected') return rejected(verdict, idOf(answer.key));
      if (!requests.spend(answer.key, origin.delivery)) continue;
      for (const each of [key, answer.key]) requests.take(each, 'pending');
      if (confirms) attempt(() => history?.confirm(confirms, answer.record.subject));
      return approved(verdict, idOf(answer.key), call.planning);
    }
    return undefined;
  };
  const answer = await answered();
  if (answer) return answer;
  if (confirms && history?.isConfirmed(confirms)) return confirmed(verdict);

  const isBlock = verdict.refusedBy === 'classifier';
  const subject = (): string => storedSubject(call, render(verdict));
  const current = isBlock ? countBlock(stopped, sameEffects(), history) : verdict;
  const mayAsk = current.decision === 'ask' && !isAway(home);
  if (mayAsk && (await canPrompt(origin))) {
    const { callId } = origin;
    attempt(() => putRequest(home, { ...request(), atPrompt: true }));
    if (callId) attempt(() => history?.noteAsk(callId, confirms, subject()));
    return current;
  }
  // A model's outage is neither an ask nor a block: there is nothing to approve yet.
  if (current.refusedBy === 'gate') return current;

  const agreed = mayAsk ? await askAtOnce({ ...stopped, verdict: current }, request) : undefined;
  if (agreed !== undefined) requests.take(key, 'pending');
  if (agreed && confirms) attempt(() => history?.confirm(confirms, subject()));
  if (agreed !== undefined) return answeredAtOnce(current, agreed);

  putRequest(home, request());
  const held = isBlock ? { ...verdict, approval: idOf(key) } : unanswered(verdict, idOf(key));
  // The person is told now, while the call may still be waiting for them.
  if (!isBlock) alert(stopped, held);
  const late = current.decision === 'ask' ? await waitFor(answered, stopped) : undefined;
  return late ?? held;
}

/** Opens the adapter's own prompt, if it has one. One that stays open is listed, and raises an alert. */
async function askAtOnce(
  { home, origin, verdict }: StoppedCall,
  request: () => ApprovalRequest,
): Promise<boolean | undefined> {
  const noteWait = (): void => {
    const prompt = { ...request(), atPrompt: true };
    putRequest(home, prompt);
    // The ledger has no verdict on it yet.
    openPrompt.alertToPrompt(home, origin, { ...prompt.record, id: undefined });
  };
  const timer = setTimeout(() => attempt(noteWait), UNANSWERED_MS);
  return Promise.resolve(origin.ask?.(render(verdict)))
    .catch(() => undefined)
    .finally(() => clearTimeout(timer));
}

/** Whether one approval holds for the rest of the session: only the last step stops the call, and it can be undone. */
function isConfirmable({ call, verdict, unsettled }: StoppedCall): boolean {
  return (
    !call.planning &&
    verdict.layer === 'classifier' &&
    unsettled.every((effect) => isReversible(effect) && isSpeltOut(effect)) &&
    needsOnlyLastStep(verdict)
  );
}

/** Two effects with unknown parts can look the same and differ. What a write puts in a file is no part of its identity. */
function isSpeltOut(effect: Effect): boolean {
  return isLiteral(JSON.stringify({ ...effect, invocation: undefined, content: undefined }));
}

/** Counts a block, and gives it as a prompt if it is to be one. A block of the same effects counts once. */
function countBlock(stopped: StoppedCall, key: string, history?: ApprovalHistory): Verdict {
  const { verdict, policy } = stopped;
  const { inRow = 0, inAll = 0 } = history?.blocks(key) ?? {};
  history?.addBlock(key);
  if (inRow + 1 >= BLOCK_LIMITS.inRow || inAll + 1 >= BLOCK_LIMITS.inAll) alert(stopped, verdict, ['blocks']);
  if (policy.approvals.blocks === 'ask') return prompted(verdict, { by: 'policy' });
  if (inAll >= BLOCK_LIMITS.inAll) return prompted(verdict, { by: 'inAll', blocks: BLOCK_LIMITS.inAll });
  if (inRow >= BLOCK_LIMITS.inRow) return prompted(verdict, { by: 'inRow', blocks: BLOCK_LIMITS.inRow });
  return verdict;
}

function alert({ home, origin, call, effects }: StoppedCall, held: Verdict, events?: readonly AlertEvent[]): void {
  const verdict = render(held);
  raiseAlert(home, events ?? eventsOf(verdict), { ...origin, call, analysed: effects, verdict });
}

function requestFor(
  { call, bare, origin, verdict, effects, policy, started }: StoppedCall,
  key: string,
): ApprovalRequest {
  return {
    v: 1,
    key,
    spelling: spellingOf(call),
    objections: matching.objectionsTo(bare(), verdict),
    callId: origin.callId,
    proxy: origin.server && process.pid,
    state: 'pending',
    expires: Date.now() + PENDING_MS,
    validMs: policy.approvals.validMinutes * MINUTE_MS,
    session: call.session,
    record: toRecord({
      ...origin,
      call,
      verdict: render(verdict),
      analysed: effects,
      durationMs: Date.now() - started,
    }),
    input: createRedactor().input(bare().call, LIMITS.sourceBytes),
  };
}

async function waitFor(
  answered: () => Promise<Verdict | undefined>,
  { policy, started }: StoppedCall,
): Promise<Verdict | undefined> {
  const deadline = started + policy.approvals.waitSeconds * 1000;
  while (Date.now() < deadline) {
    await timers.setTimeout(Math.min(POLL_MS, deadline - Date.now()));
    const answer = await answered();
    if (answer) return answer;
  }
  return undefined;
}
