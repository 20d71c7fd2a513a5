import { render } from '../../../core/render.ts';
import { messageOf } from '../../../core/util/errors.ts';
import { deniedByGate } from '../../../core/verdict.ts';
import { attempt } from '../../../platform/files.ts';
import { type Offer, type Pairing, readExchange, saveOffer } from '../../../state/alerts/phone.ts';
import { idOf } from '../../../state/approvals/requests.ts';
import { recordVerdict } from '../../../state/ledger/ledger.ts';
import { loadHomePolicy } from '../../../state/policy/files.ts';
import { EVERY_SESSION, isHalted } from '../../../state/recovery/halted.ts';
import { answerRequest } from '../../person/answers.ts';
import { halt } from '../halt.ts';
import { type Press, verify } from './buttons.ts';
import { answerableRequests, isFor } from './offers.ts';
import { objectionToAnswers } from './pairing.ts';

/**
 * Acts on a message from the answer topic, and gives what to tell the phone; nothing, if the message is forged.
 * One that is not acted on is recorded, without its text.
 */
export async function takeAnswer(home: string, pairing: Pairing, text: string): Promise<string | undefined> {
  const press = verify(pairing, text);
  if (!press) {
    recordIgnored(home, 'it is forged, or meant for an earlier pairing.');
    return undefined;
  }
  const offer = readExchange(home).offers.find(({ id }) => id === press.id);
  try {
    return await actOn(home, press, offer);
  } catch (error) {
    const detail = `"${press.button}" for call ${idOf(press.request)}: ${messageOf(error)}`;
    recordIgnored(home, detail, offer?.session);
    return `Nothing came of ${detail}`;
  }
}

/** Approve and Reject are good once between them. Halt is good once, also after those. */
async function actOn(home: string, { button, expires }: Press, offer: Offer | undefined): Promise<string> {
  const objection = objectionToAnswers(loadHomePolicy(home));
  if (objection) throw new Error(`${objection}.`);
  if (!offer || Date.now() >= expires) throw new Error('it is late, as the button has expired.');
  if (offer.used.some((used) => (used === 'halt') === (button === 'halt')))
    throw new Error('it is replayed, as that answer has been given.');
  const target = offer.session ?? EVERY_SESSION;
  const used = [...offer.used, button];

  if (button === 'halt') {
    saveOffer(home, { ...offer, used });
    const { problems } = await halt(home, target, 'halt');
    return problems.join(' ') || `The session of call ${idOf(offer.request)} is halted.`;
  }
  const request = answerableRequests(home).find((each) => isFor(offer, each));
  if (!request || offer.state === 'closed') throw new Error('it is late, as the call no longer waits.');
  if (button === 'approve' && isHalted(home, target)) throw new Error('its session is halted.');
  saveOffer(home, { ...offer, used, state: 'closed' });
  // A prompt's hook reads its answer from the offer.
  if (!request.atPrompt) answerRequest(home, request, button === 'approve' ? 'approved' : 'rejected');
  return `Call ${idOf(offer.request)} is ${button === 'approve' ? 'approved, and can run once' : 'rejected'}.`;
}

function recordIgnored(home: string, detail: string, session?: string): void {
  const verdict = render(deniedByGate({ kind: 'remote-answer', detail }));
  attempt(() => recordVerdict(home, { host: 'phone', session, verdict, durationMs: 0 }));
}
