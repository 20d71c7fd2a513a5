import defer * as crypto from 'node:crypto';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isRecord } from '../../core/read-call.ts';
import { DAY_MS, MIB } from '../../core/text/units.ts';
import { attempt, namesIn, PRIVATE_FILE, removeIdle } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { jsonFile } from '../../platform/json-file.ts';
import { locationsOf } from '../../platform/locations.ts';
import * as is from '../../platform/shape.ts';
import { isVerdictRecord } from '../ledger/record.ts';

/**
 * Calls that wait for the person, and the person's answers. Each is a file named by the call's identity and its state.
 * Whoever renames a file away owns it, so of any number of calls that race for one approval, one gets it.
 */

const STATES = ['pending', 'approved', 'rejected'] as const;
type RequestState = (typeof STATES)[number];

const REQUEST = is.object({
  v: is.oneOf(1),
  /** The call's identity. */
  key: is.string,
  state: is.oneOf(...STATES),
  /** In milliseconds since 1970. */
  expires: is.number,
  /** How long an answer will hold. */
  validMs: is.number,
  /** The session that last made the call. */
  session: is.optional(is.string),
  /** The identity of the effects that an approval confirms for that session, if it confirms any. */
  confirms: is.optional(is.string),
  /** The call, and the verdict that held it. */
  record: isVerdictRecord,
  /** The call's whole input, which the record may have cut short. Secrets are redacted. */
  input: isRecord,
});
export type ApprovalRequest = is.TypeOf<typeof REQUEST>;

/** A damaged file approves nothing, and the person is asked again. */
const REQUEST_FILE = jsonFile(REQUEST, { maxBytes: 16 * MIB, ifDamaged: 'ignore' });

/** A host hands each call to every hook of the gate that it has, and runs it only if none of them holds it. */
export interface Delivery {
  /** The same for all hooks that get one call, and different for the next call. */
  readonly event: string;
  /** Different for each of those hooks. */
  readonly hook: string;
}

interface RequestStore {
  /** The unexpired request for a call, if it is in this state. */
  find(key: string, state: RequestState): ApprovalRequest | undefined;
  /** Removes a request and gives it, to one caller at most. */
  take(key: string, state: RequestState): ApprovalRequest | undefined;
  /** Spends an approval on one call. Each hook that the call is delivered to gets it, once. */
  spend(key: string, delivery?: Delivery): ApprovalRequest | undefined;
  put(request: ApprovalRequest): void;
  /** All unexpired requests, oldest first. */
  list(): ApprovalRequest[];
}

/** How long a call waits for an answer, and the longest that an answer can hold. */
export const PENDING_MS = DAY_MS;
const ID_LENGTH = 12;

/** What the person types. The same call always has the same id. */
export function idOf(key: string): string {
  return key.slice(0, ID_LENGTH);
}

export function openRequests(home: string): RequestStore {
  const folder = locationsOf(home).approvals;
  const fileOf = (key: string, state: RequestState): string => join(folder, `${key}.${state}.json`);
  const find: RequestStore['find'] = (key, state) => readRequest(fileOf(key, state), key, state);

  function take(key: string, state: RequestState): ApprovalRequest | undefined {
    const taken = join(folder, `${crypto.randomUUID()}.taken`);
    attempt(() => renameSync(fileOf(key, state), taken));
    const request = readRequest(taken, key, state);
    attempt(() => rmSync(taken));
    return request;
  }

  function share(key: string, { event, hook }: Delivery): ApprovalRequest | undefined {
    const spent = join(folder, `${key}.${nameFor(event)}.spent`);
    attempt(() => renameSync(fileOf(key, 'approved'), spent));
    const approval = readRequest(spent, key, 'approved');
    if (!approval) return undefined;
    // A model may give two calls one id, so each hook leaves a receipt. The expiry tells this approval from a later one.
    const receipt = `${spent}.${approval.expires}.${nameFor(hook)}`;
    return attempt(() => {
      writeFileSync(receipt, '', { flag: 'wx', mode: PRIVATE_FILE });
      return approval;
    });
  }

  return {
    find,
    take,
    spend: (key, delivery) => (delivery ? share(key, delivery) : take(key, 'approved')),
    put(request) {
      REQUEST_FILE.write(fileOf(request.key, request.state), request);
      removeIdle(folder, PENDING_MS);
    },
    list() {
      const requests = namesIn(folder).flatMap((name) => {
        const [key = '', named] = name.split('.');
        const state = STATES.find((known) => name.endsWith('.json') && known === named);
        return (state && find(key, state)) ?? [];
      });
      return requests.sort((a, b) => a.record.time.localeCompare(b.record.time));
    },
  };
}

function readRequest(file: string, key: string, state: RequestState): ApprovalRequest | undefined {
  const request = REQUEST_FILE.read(file);
  return request?.key === key && request.state === state && Date.now() < request.expires ? request : undefined;
}
