import { rmSync } from 'node:fs';
import { appendRecord } from '../../platform/json-lines.ts';
import type { Opinion } from './opinion.ts';
import { readIntact, sessionFile } from './store.ts';

/**
 * A model's opinion, kept so that it is not asked twice. The first pin that covers a call holds, so processes that
 * asked at the same time agree without a lock: each adds its own, and then takes the first.
 */
export interface Pin extends Opinion {
  readonly v: 1;
  readonly type: 'pin';
  /** ISO 8601, in UTC. */
  readonly time: string;
  /** The call's command, path or URL, without secrets. */
  readonly subject: string;
  readonly blocks: boolean;
  /** Stands for the policy and the person's words. */
  readonly context: string;
  /** The identity of the call, and of each effect that the model judged. */
  readonly call: string;
  readonly effects: readonly string[];
  /** The SHA-256 of each file involved, by path; `null` where there was none. */
  readonly files: Readonly<Record<string, string | null>>;
}

export interface Pins {
  /** Oldest first. */
  under(context: string): readonly Pin[];
  add(pin: Pin): void;
}

const FILE = 'pins.jsonl';
const MOST_IN_MEMORY = 10_000;

/** Oldest first, with those that a later policy or message has ended. It throws if their file is damaged. */
export function pinsOf(home: string, session: string | undefined): Pin[] {
  return readIntact<Pin>(sessionFile(home, session, FILE), 'pin');
}

export function clearPins(home: string, session: string): void {
  rmSync(sessionFile(home, session, FILE), { force: true });
}

export function storedPins(home: string, session: string | undefined): Pins {
  return {
    under: (context) => pinsOf(home, session).filter((pin) => pin.context === context),
    add: (pin) => appendRecord(sessionFile(home, session, FILE), pin),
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
