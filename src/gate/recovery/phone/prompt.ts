import { randomBytes } from 'node:crypto';
import { setTimeout as pause } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Call } from '../../../core/call.ts';
import { LIMITS } from '../../../core/limits.ts';
import type { Notice, PromptOpened } from '../../../core/observation.ts';
import { render } from '../../../core/render.ts';
import { attempt } from '../../../platform/files.ts';
import { type Button, readExchange } from '../../../state/alerts/phone.ts';
import { listPrompts, type OpenPrompt, removePrompt, savePrompt } from '../../../state/alerts/prompts.ts';
import { type ApprovalRequest, openRequests } from '../../../state/approvals/requests.ts';
import { toRecord } from '../../../state/ledger/record.ts';
import { loadHomePolicy } from '../../../state/policy/files.ts';
import { createRedactor } from '../../../state/redaction/redact.ts';
import type { GateContext } from '../../context.ts';
import type { Origin } from '../../interface.ts';
import { spellingOf } from '../../person/follow-up.ts';
import { boundIdentity } from '../../person/matching.ts';
import { answeredAtOnce } from '../../person/verdicts.ts';
import { record } from '../../record.ts';
import { type CallUnderReview, judgeInHost } from '../../review.ts';
import { haltedVerdict } from '../halted-verdict.ts';
import { answeringPhone } from './pairing.ts';

const POLL_MS = 500;
/** Prompts that open this close together are for calls that run side by side. */
const TOGETHER_MS = 2000;

/**
 * Waits for the phone's answer to a prompt that is open in the host. It gives none if no phone may answer, if the
 * person answers at the prompt, or if an approval no longer fits: the call has changed, or its session is halted.
 */
export async function awaitPhone(context: GateContext, event: PromptOpened, origin: Origin): Promise<Notice> {
  const { home } = context;
  if (!answeringPhone(home, loadHomePolicy(home))) return {};
  const { session, planning, mode } = origin;
  const call: Call = { ...context.read(event.call), session, planning, mode };
  const shown = await judgeInHost(context, call, origin, Date.now());
  if (shown.verdict.decision === 'deny') return {};

  const binding = bindingOf(shown);
  const request = requestFor(shown, origin, event.waitMs);
  const prompt: OpenPrompt = { v: 1, pid: process.pid, isUnattended: false, request };
  removeEarlier(home, request);
  savePrompt(home, prompt);
  const button = await waitForButton(home, request, origin.caller).finally(() => removePrompt(home, prompt));
  if (!button) return {};

  const current = await judgeInHost(context, call, origin, Date.now());
  const { verdict, effects } = current;
  const agreed = button === 'approve';
  if (agreed && haltedVerdict(home, call)) return {};
  if (agreed && !isDeepStrictEqual(bindingOf(current), binding))
    return { forPerson: 'Gatehouse: the call has changed since your phone showed it, so answer it here.' };
  const { warning } = record(home, answeredAtOnce(verdict, agreed), { ...origin, call, analysed: effects });
  const asked = askFor(home, call);
  if (asked && !agreed) openRequests(home).take(asked.key, asked.state);
  return { answer: agreed ? 'approved' : 'rejected', forPerson: warning };
}

/** What a held call's approval is bound to, and how the call is judged. It reads the files as they are now. */
function bindingOf({ verdict, bare }: CallUnderReview): unknown {
  return [boundIdentity(bare()), verdict.decision, render(verdict).effects];
}

function requestFor(judged: CallUnderReview, origin: Origin, waitMs: number): ApprovalRequest {
  const { home, call, verdict, effects, bare } = judged;
  const judgedNow = toRecord({ ...origin, call, verdict: render(verdict), analysed: effects, durationMs: 0 });
  // A model's reason is known only from the ask itself.
  const ownReason = verdict.decision === 'ask' ? judgedNow.reason : "The host's own rules ask about this call.";
  return {
    v: 1,
    key: randomBytes(16).toString('hex'),
    spelling: spellingOf(call),
    atPrompt: true,
    state: 'pending',
    expires: Date.now() + waitMs,
    validMs: 0,
    session: call.session,
    record: { ...judgedNow, reason: askFor(home, call)?.record.reason ?? ownReason },
    input: createRedactor().input(bare().call, LIMITS.sourceBytes),
  };
}

/** The request under which `gatehouse pending` lists the prompt, if the gate asked for it. */
function askFor(home: string, call: Call): ApprovalRequest | undefined {
  const requests = openRequests(home).ofSession(call.session);
  return requests.find(({ atPrompt, spelling }) => atPrompt && spelling === spellingOf(call));
}

/** The host does not report a No that comes with a message. Its main agent's next prompt shows that the last has closed. */
function removeEarlier(home: string, { session, record: { subagent } }: ApprovalRequest): void {
  if (subagent !== undefined) return;
  for (const prompt of listPrompts(home)) {
    const earlier = prompt.request.record;
    const isOver = earlier.subagent === undefined && Date.now() - Date.parse(earlier.time) > TOGETHER_MS;
    if (prompt.request.session === session && isOver) removePrompt(home, prompt);
  }
}

async function waitForButton(
  home: string,
  { key, expires }: ApprovalRequest,
  host?: number,
): Promise<Button | undefined> {
  while (Date.now() < expires && (!host || attempt(() => process.kill(host, 0)))) {
    if (!listPrompts(home).some(({ request }) => request.key === key)) break;
    const used = readExchange(home).offers.flatMap((offer) => (offer.request === key ? offer.used : []));
    const button = used.find((each) => each !== 'halt');
    if (button) return button;
    await pause(POLL_MS);
  }
  return undefined;
}
