import defer * as timers from 'node:timers/promises';
import type { AlertEvent } from '../../core/alert.ts';
import type { Call } from '../../core/call.ts';
import { type Effect, isReversible } from '../../core/effect.ts';
import { callIdentity, effectsIdentity } from '../../core/ladder/identity.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Machine } from '../../core/machine.ts';
import type { Policy } from '../../core/policy/policy.ts';
import { canPrompt, type Presence } from '../../core/presence.ts';
import { isLiteral } from '../../core/text/holes.ts';
import { MINUTE_MS } from '../../core/text/units.ts';
import { once } from '../../core/util/memo.ts';
import type { Verdict } from '../../core/verdict.ts';
import { attempt } from '../../platform/files.ts';
import { openStanding, type Standing } from '../../state/approvals/block-history.ts';
import { type Delivery, idOf, openRequests, PENDING_MS, type Request } from '../../state/approvals/requests.ts';
import { type Judged, storedSubject, toRecord } from '../../state/ledger/record.ts';
import { createRedactor } from '../../state/redaction/redact.ts';
import defer * as bareCalls from '../bare-call.ts';
import type { Judgement } from '../judge.ts';
import {
  answeredAtOnce,
  approvable,
  approved,
  confirmed,
  isBlock,
  prompted,
  rejected,
  unanswered,
} from './verdicts.ts';

/** A call that the ladder has judged, and all that the person's channel needs to know of it. */
interface Hearing extends Judgement {
  readonly home: string;
  readonly call: Call;
  readonly origin: Presence &
    Pick<Judged, 'host' | 'event' | 'subagent'> & { readonly callId?: string; readonly delivery?: Delivery };
  readonly policy: Policy;
  readonly machine: Machine;
  /** When the hook got the call, in milliseconds since 1970. A wait counts from then, as the host's timeout does. */
  readonly started: number;
  /** Alerts the person to what the final verdict would not tell, or would tell too late. */
  alert(verdict: Verdict, events?: readonly AlertEvent[]): void;
}

/** After this many blocks, blocks become prompts. */
export const BLOCK_LIMITS = { inRow: 3, inAll: 20 };
const POLL_MS = 200;

/** Applies the person's answers to an ask or a block, and holds the call for them if it cannot be put to them now. */
export async function consultPerson(hearing: Hearing): Promise<Verdict> {
  const { home, call, verdict } = hearing;
  const standing = call.session === undefined ? undefined : openStanding(home, call.session);
  const isOpen = verdict.decision === 'ask' || (verdict.decision === 'deny' && verdict.layer === 'classifier');
  const result = isOpen ? await settle(hearing, standing) : verdict;
  if (result.decision === 'allow' || result.decision === 'pass') standing?.endRow();
  return result;
}

/** A call has run. If the gate had asked about it, somebody said yes at the host's prompt. */
export function noteConsent(home: string, session?: string, callId?: string): void {
  if (session !== undefined && callId !== undefined) attempt(() => openStanding(home, session).noteResult(callId));
}

async function settle(hearing: Hearing, standing?: Standing): Promise<Verdict> {
  const { home, call, origin, policy, machine, verdict } = hearing;
  const requests = openRequests(home);
  const bare = bareCalls.bareCall(call, hearing, policy, machine);
  const key = callIdentity(bare);
  const sameEffects = once(() => effectsIdentity(bare, bare.unsettled));
  const confirms = isConfirmable(hearing) ? sameEffects() : undefined;

  const answered = (): Verdict | undefined => {
    if (requests.find(key, 'rejected')) return rejected(verdict, idOf(key));
    const approval = requests.spend(key, origin.delivery);
    if (!approval) return undefined;
    requests.take(key, 'pending');
    if (confirms) attempt(() => standing?.confirm(confirms, approval.record.subject));
    return approved(verdict, idOf(key), call.planning);
  };
  const answer = answered();
  if (answer) return answer;
  if (confirms && standing?.isConfirmed(confirms)) return confirmed(verdict);

  const current = isBlock(verdict) ? countBlock(hearing, sameEffects(), standing) : verdict;
  if (current.decision === 'ask' && (await canPrompt(origin))) {
    const { callId } = origin;
    if (callId) attempt(() => standing?.noteAsk(callId, confirms, storedSubject(call, verdict)));
    return current;
  }
  // A model's outage is neither an ask nor a block: there is nothing to approve yet.
  if (current.decision === 'deny' && !isBlock(current)) return current;

  const agreed = current.decision === 'ask' ? await origin.ask?.(current).catch(() => undefined) : undefined;
  if (agreed && confirms) attempt(() => standing?.confirm(confirms, storedSubject(call, verdict)));
  if (agreed !== undefined) return answeredAtOnce(current, agreed);

  requests.put({ ...requestFor(hearing, key, bare.call), confirms });
  if (!isBlock(verdict)) hearing.alert(unanswered(verdict, idOf(key)));
  const late = current.decision === 'ask' ? await waitFor(answered, hearing) : undefined;
  return late ?? (isBlock(verdict) ? approvable : unanswered)(verdict, idOf(key));
}

/** Whether the last step alone stops the call, and all that it stops can be undone. */
function isConfirmable({ call, verdict, unsettled }: Hearing): boolean {
  return (
    !call.planning &&
    verdict.layer === 'classifier' &&
    unsettled.every((effect) => isReversible(effect) && isSpeltOut(effect)) &&
    verdict.effects.every(({ decision, layer }) => decision === 'allow' || layer === 'classifier')
  );
}

/** Two effects with unknown parts can look the same and differ. What a write puts in a file is no part of its identity. */
function isSpeltOut(effect: Effect): boolean {
  return isLiteral(JSON.stringify({ ...effect, invocation: undefined, content: undefined }));
}

/** Counts a block, and gives it as a prompt if it is to be one. A block of the same effects counts once. */
function countBlock({ verdict, policy, alert }: Hearing, key: string, standing?: Standing): Verdict {
  const { inRow = 0, inAll = 0 } = standing?.blocks(key) ?? {};
  standing?.addBlock(key);
  if (inRow + 1 >= BLOCK_LIMITS.inRow || inAll + 1 >= BLOCK_LIMITS.inAll) alert(verdict, ['blocks']);
  if (policy.approvals.blocks === 'ask') return prompted(verdict, 'The policy makes each block a prompt');
  if (inAll >= BLOCK_LIMITS.inAll) return prompted(verdict, `This session has had ${BLOCK_LIMITS.inAll} blocks`);
  if (inRow >= BLOCK_LIMITS.inRow) return prompted(verdict, `There were ${BLOCK_LIMITS.inRow} blocks in a row`);
  return verdict;
}

function requestFor({ call, origin, verdict, effects, policy, started }: Hearing, key: string, bare: Call): Request {
  return {
    v: 1,
    key,
    state: 'pending',
    expires: Date.now() + PENDING_MS,
    validMs: policy.approvals.validMinutes * MINUTE_MS,
    session: call.session,
    record: toRecord({ ...origin, call, verdict, analysed: effects, durationMs: Date.now() - started }),
    input: createRedactor().input(bare, LIMITS.sourceBytes),
  };
}

async function waitFor(
  answered: () => Verdict | undefined,
  { policy, started }: Hearing,
): Promise<Verdict | undefined> {
  const deadline = started + policy.approvals.waitSeconds * 1000;
  while (Date.now() < deadline) {
    await timers.setTimeout(Math.min(POLL_MS, deadline - Date.now()));
    const answer = answered();
    if (answer) return answer;
  }
  return undefined;
}
