import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { KIB, MIB } from '../../core/text/units.ts';
import { jsonFile } from '../../platform/json-file.ts';
import { locationsOf } from '../../platform/locations.ts';
import * as is from '../../platform/shape.ts';

/** What `gatehouse alerts pair` sets up, and what has been sent to that phone. The floor guards it all as credentials. */

const PAIRING = is.object({
  v: is.oneOf(1),
  /** The origin of an ntfy server. */
  server: is.string,
  /** The phone subscribes to the first topic, and its buttons publish to the second. */
  alertTopic: is.string,
  answerTopic: is.string,
  /** Signs the buttons. It never leaves the machine. */
  key: is.matching(/^[\da-f]{64}$/),
});
export type Pairing = is.TypeOf<typeof PAIRING>;

export const BUTTONS = ['approve', 'reject', 'halt'] as const;
export type Button = (typeof BUTTONS)[number];

/** One notification with buttons. Times are in milliseconds since 1970. */
const OFFER = is.object({
  /** Random, so that a button of an earlier request for the same call does not answer this one. */
  id: is.string,
  /** The request's key, the start of its wait, and its session. */
  request: is.string,
  since: is.optional(is.number),
  session: is.optional(is.string),
  time: is.number,
  expires: is.number,
  /** `closed` once the request has stopped waiting. */
  state: is.oneOf('unsent', 'open', 'closed'),
  used: is.array(is.oneOf(...BUTTONS)),
});
export type Offer = is.TypeOf<typeof OFFER>;

/** Only the listener writes it. */
const EXCHANGE = is.object({
  v: is.oneOf(1),
  offers: is.array(OFFER),
  /** The server's id of the last message that was read from the answer topic. */
  cursor: is.optional(is.string),
  /** Why the server could not be reached at the last try. */
  failure: is.optional(is.string),
});
type Exchange = is.TypeOf<typeof EXCHANGE>;

/** If either is damaged, no button works. */
const PAIRING_FILE = jsonFile(PAIRING, { maxBytes: 4 * KIB, ifDamaged: 'ignore' });
const EXCHANGE_FILE = jsonFile(EXCHANGE, { maxBytes: 16 * MIB, ifDamaged: 'ignore' });

const folderIn = (home: string): string => join(locationsOf(home).alerts, 'phone');
const pairingFile = (home: string): string => join(folderIn(home), 'pairing.json');
const exchangeFile = (home: string): string => join(folderIn(home), 'exchange.json');

export function readPairing(home: string): Pairing | undefined {
  return PAIRING_FILE.read(pairingFile(home));
}

/** Replaces any earlier pairing, whose buttons stop working. */
export function savePairing(home: string, pairing: Pairing): void {
  forgetPairing(home);
  PAIRING_FILE.write(pairingFile(home), pairing);
}

export function forgetPairing(home: string): void {
  rmSync(folderIn(home), { recursive: true, force: true });
}

export function readExchange(home: string): Exchange {
  return EXCHANGE_FILE.read(exchangeFile(home)) ?? { v: 1, offers: [] };
}

export function changeExchange(home: string, change: Partial<Exchange>): void {
  EXCHANGE_FILE.write(exchangeFile(home), { ...readExchange(home), ...change });
}

/** Adds or replaces an offer, and drops those that have expired. */
export function saveOffer(home: string, offer: Offer): void {
  const others = readExchange(home).offers.filter(({ id, expires }) => id !== offer.id && Date.now() < expires);
  changeExchange(home, { offers: [...others, offer] });
}

/** The folder that the listener holds as its lock, and touches every second. */
export function listenerLock(home: string): string {
  return join(folderIn(home), 'listener.lock');
}
