import { readJsonObject, verdictOnFailure } from '../../core/read-call.ts';
import { messageFor } from '../../core/render.ts';
import { deniedByGate, type RenderedVerdict } from '../../core/verdict.ts';
import type { Gate, Origin, Outcome } from '../../gate/gate.ts';
import type { Adapter, HookContext, Payload, ReplyFormatter } from './adapter.ts';
import { foldersOnCommandLine } from './added-folders.ts';
import { text } from './protocol.ts';

/**
 * A key of the payload that marks a canary: a test call from `gatehouse canary`, which is judged and not recorded. An
 * agent cannot set it, because it writes only the tool's input.
 */
export const CANARY_KEY = 'gatehouse_canary';

/** Answers one hook event with the text for standard output. Any failure is answered with a deny. */
export async function answerHook(
  gate: Gate,
  adapter: Adapter,
  bytes: Uint8Array,
  context: HookContext,
): Promise<string> {
  const { host } = adapter;
  let reply = adapter.fallbackReply;
  try {
    const payload = readJsonObject(bytes);
    const event = adapter.read(payload, context);
    if (event.kind === 'other') return '';
    const findFolders = (): Promise<string[]> => foldersOnCommandLine(host, context.caller, event.origin.session);
    const origin = { ...event.origin, host, caller: context.caller, findFolders };
    if (event.kind === 'observation') return event.reply(await gate.observe(event.observation, origin));
    reply = event.reply;
    if (event.kind === 'unwiring')
      return answer(reply, await gate.refuse(deniedByGate({ kind: 'settings-change', detail: event.cause }), origin));
    if (event.kind === 'permission') return answerPermission(reply, await gate.check(event.call));
    if (payload[CANARY_KEY] === true) return answer(reply, { verdict: await gate.check(event.call) });
    return answer(reply, await gate.decide(event.call, { ...origin, delivery: deliveryOf(payload, origin, context) }));
  } catch (error) {
    return answer(reply, await gate.refuse(verdictOnFailure(error), { host }));
  }
}

/** Identifies this hook and this event. If a host gives its calls no id, the event's timestamp serves as one. */
function deliveryOf(payload: Payload, { host, session, callId }: Origin, { name }: HookContext): Origin['delivery'] {
  const mark = callId ?? text(payload.timestamp);
  return name && mark ? { hook: name, event: JSON.stringify([host, session, mark]) } : undefined;
}

function answer(reply: ReplyFormatter, outcome: Outcome): string {
  const warning = outcome.warning && `Gatehouse: ${outcome.warning}`;
  const { decision, effects } = outcome.verdict;
  const needsMasking =
    decision === 'allow' && effects.some(({ layer, tags }) => layer === 'routine' && tags?.includes('settings'));
  return reply({ decision, message: messageFor(outcome), warning, forAgent: outcome.forAgent, needsMasking });
}

/** Answers the host's own permission prompt. The person may have approved the call by now, so only the floor denies. */
function answerPermission(reply: ReplyFormatter, verdict: RenderedVerdict): string {
  return verdict.decision === 'allow' || verdict.layer === 'floor' ? answer(reply, { verdict }) : '';
}
