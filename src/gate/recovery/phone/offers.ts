import { randomBytes } from 'node:crypto';
import { MINUTE_MS } from '../../../core/text/units.ts';
import { inspect, namesIn } from '../../../platform/files.ts';
import { locationsOf } from '../../../platform/locations.ts';
import { type Offer, type Pairing, readExchange, saveOffer } from '../../../state/alerts/phone.ts';
import { listPrompts } from '../../../state/alerts/prompts.ts';
import type { ApprovalRequest } from '../../../state/approvals/requests.ts';
import { pendingRequests } from '../../person/answers.ts';
import { messageFor } from './message.ts';
import { publish } from './ntfy.ts';

/** Keeps the offers in step with the requests: one for each that waits, however often the agent repeats its call. */

/** A session's further calls are sent later. */
const RATE = { offers: 10, ms: 5 * MINUTE_MS };
const ID_BYTES = 12;

/** The requests that a phone can answer. */
export function answerableRequests(home: string): ApprovalRequest[] {
  return [...heldCalls(home), ...unattendedPrompts(home)];
}

function heldCalls(home: string): ApprovalRequest[] {
  return pendingRequests(home).filter(({ atPrompt }) => !atPrompt);
}

/** Those that have their answer are left out, though their hooks may not have seen it yet. */
function unattendedPrompts(home: string): ApprovalRequest[] {
  const answered = readExchange(home).offers.filter(({ used }) => used.some((button) => button !== 'halt'));
  return listPrompts(home).flatMap(({ isUnattended, request }) =>
    isUnattended && !answered.some((offer) => offer.request === request.key) ? request : [],
  );
}

/** The same, for asking often. Listing the held calls judges them again, so it is done only after a change, and once a minute. */
export function watchRequests(home: string): () => ApprovalRequest[] {
  let known: { readonly stamp: string; readonly requests: ApprovalRequest[] } | undefined;
  return () => {
    const folder = locationsOf(home).approvals;
    // A request that replaces another has its name, and shows only in the folder's time.
    const stamp = [Math.floor(Date.now() / MINUTE_MS), inspect(folder)?.mtimeMs, ...namesIn(folder)].join();
    if (known?.stamp !== stamp) known = { stamp, requests: heldCalls(home) };
    return [...known.requests, ...unattendedPrompts(home)];
  };
}

/** A key comes back when a call that has had its answer is made again, and that is another request. */
export function isFor(offer: Offer, { key, since }: ApprovalRequest): boolean {
  return offer.request === key && offer.since === since;
}

export function closeOffers(home: string, waiting: readonly ApprovalRequest[]): void {
  for (const offer of readExchange(home).offers) {
    if (isLive(offer) && !waiting.some((request) => isFor(offer, request)))
      saveOffer(home, { ...offer, state: 'closed' });
  }
}

/** It throws if the server does not take one. An offer is stored first, as a send that fails may still arrive. */
export async function sendOffers(home: string, pairing: Pairing, waiting: readonly ApprovalRequest[]): Promise<void> {
  for (const request of waiting) {
    const { offers } = readExchange(home);
    const offer = offers.find((each) => isFor(each, request) && isLive(each)) ?? newOffer(request, offers);
    if (offer?.state !== 'unsent') continue;
    saveOffer(home, offer);
    await publish(pairing, messageFor(home, pairing, request, offer));
    // An answer may have come in the meantime.
    const current = readExchange(home).offers.find(({ id }) => id === offer.id);
    if (current?.state === 'unsent') saveOffer(home, { ...current, state: 'open' });
  }
}

function isLive({ state, expires }: Offer): boolean {
  return state !== 'closed' && Date.now() < expires;
}

function newOffer({ key, since, session, expires }: ApprovalRequest, earlier: readonly Offer[]): Offer | undefined {
  const time = Date.now();
  const recent = earlier.filter((offer) => offer.session === session && time - offer.time < RATE.ms);
  if (recent.length >= RATE.offers) return undefined;
  const id = randomBytes(ID_BYTES).toString('hex');
  return { id, request: key, since, session, time, expires, state: 'unsent', used: [] };
}
