import { rmSync } from 'node:fs';
import { jsonLog, logRecord } from '../../platform/json-lines.ts';
import * as is from '../../platform/shape.ts';
import { sessionFile } from './folder.ts';

/**
 * A pin is a model's cached opinion, kept so that it is not asked twice. The first pin that covers a call wins, so
 * processes that asked at the same time agree without a lock: each adds its own, and then takes the first.
 */
const PIN = logRecord('pin', {
  /** ISO 8601, in UTC. */
  time: is.string,
  /** The call's command, path or URL, without secrets. */
  subject: is.string,
  /** These four are the model's `Opinion`. */
  stage: is.oneOf(1, 2),
  severity: is.number,
  category: is.string,
  reason: is.string,
  blocks: is.boolean,
  /** A hash of the policy and the person's words. */
  context: is.string,
  /** The identity of the call, and of each effect that the model judged. */
  call: is.string,
  effects: is.array(is.string),
  /** The SHA-256 of each file involved, by path; `null` where there was none. */
  files: is.record(is.nullable(is.string)),
});
export type Pin = is.TypeOf<typeof PIN>;

const PIN_LOG = jsonLog([PIN], { ifDamaged: 'throw' });

export interface Pins {
  /** Oldest first. */
  under(context: string): readonly Pin[];
  add(pin: Pin): void;
}

const FILE = 'pins.jsonl';
const MOST_IN_MEMORY = 10_000;

/** Oldest first, with those that a later policy or message has ended. It throws if their file is damaged. */
export function pinsOf(home: string, session: string | undefined): Pin[] {
  return PIN_LOG.read(sessionFile(home, session, FILE));
}

export function clearPins(home: string, session: string): void {
  rmSync(sessionFile(home, session, FILE), { force: true });
}

export function storedPins(home: string, session: string | undefined): Pins {
  return {
    under: (context) => pinsOf(home, session).filter((pin) => pin.context === context),
    add: (pin) => PIN_LOG.append(sessionFile(home, session, FILE), pin),
  };
}

/** For calls that are only checked, and so leave nothing on disk. */
export function pinsInMemory(): Pins {
  const pins: Pin[] = [];
  return {
    under: (context) => pins.filter((pin) => pin.context === context),
    add(pin) {
      if (pins.push(pin) > MOST_IN_MEMORY) pins.shift();
    },
  };
}
