import defer * as crypto from 'node:crypto';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isRecord } from '../../core/read-call.ts';
import { DAY_MS, MIB } from '../../core/text/units.ts';
import { attempt, inspect, namesIn, PRIVATE_FILE, removeIdle } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { jsonFile } from '../../platform/json-file.ts';
import { locationsOf } from '../../platform/locations.ts';
import * as is from '../../platform/shape.ts';
import { isVerdictRecord } from '../ledger/record.ts';

/**
 * Calls that wait for the person, and the person's answers. Each is a file named by its key and its state.
 * Whoever renames a file away owns it, so of any number of calls that race for one approval, one gets it.
 */

const STATES = ['pending', 'approved', 'rejected'] as const;
type RequestState = (typeof STATES)[number];

export const REQUEST = is.object({
  v: is.oneOf(1),
  /** From `keyFor`, so that each session has its own request for a call. */
  key: is.string,
  /** The call's identity, its text, and the effects that stopped it, each as hashes. */
  identity: is.optional(is.string),
  spelling: is.optional(is.string),
  objections: is.optional(is.array(is.string)),
  /** Set if the call waits at the host's own prompt, and not for an answer through the gate. */
  atPrompt: is.optional(is.boolean),
  /** The host's id for the call, which its result carries too. */
  callId: is.optional(is.string),
  /** The id of the MCP proxy's process, which lives as long as its session. */
  proxy: is.optional(is.number),
  state: is.oneOf(...STATES),
  /** In milliseconds since 1970. */
  expires: is.number,
  /** When the call began to wait. Repeating it while it waits does not change that. */
  since: is.optional(is.number),
  /** How long an answer will hold. */
  validMs: is.number,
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
  /** All unexpired requests, oldest first. With a delivery, also an approval that another of its hooks has spent. */
  list(delivery?: Delivery): ApprovalRequest[];
  /** Those of one session. It reads no other file. */
  ofSession(session: string | undefined): ApprovalRequest[];
  /** Whether a request or an answer has yet to be made known on this kind of occasion. It is true once. */
  announce(request: ApprovalRequest, occasion: string): boolean;
  /** Notes that a request's session has ended. That holds until it is resumed, or makes the request again. */
  leave(request: ApprovalRequest): void;
  resume(request: ApprovalRequest): void;
  isLeft(request: ApprovalRequest): boolean;
}

/** How long a call waits for an answer, and the longest that an answer can hold. */
export const PENDING_MS = DAY_MS;
const ID_LENGTH = 12;

/** It ends in a name for the session, so that a hook finds the session's requests among the files' names. */
export function keyFor(identity: string, session = ''): string {
  return nameFor(`${identity} ${session}`) + nameFor(session);
}

/** What the person types. In one session, the same call always has the same id. */
export function idOf(key: string): string {
  return key.slice(0, ID_LENGTH);
}

export function openRequests(home: string): RequestStore {
  const folder = locationsOf(home).approvals;
  const fileOf = (key: string, state: RequestState): string => join(folder, `${key}.${state}.json`);
  const spentFile = (key: string, event: string): string => join(folder, `${key}.${nameFor(event)}.spent`);
  const leftFile = ({ key, record }: ApprovalRequest): string => join(folder, `${key}.${nameFor(record.id)}.left`);
  const find: RequestStore['find'] = (key, state) => readRequest(fileOf(key, state), key, state);

  function take(key: string, state: RequestState): ApprovalRequest | undefined {
    const taken = join(folder, `${crypto.randomUUID()}.taken`);
    attempt(() => renameSync(fileOf(key, state), taken));
    const request = readRequest(taken, key, state);
    attempt(() => rmSync(taken));
    return request;
  }

  function share(key: string, { event, hook }: Delivery): ApprovalRequest | undefined {
    const spent = spentFile(key, event);
    attempt(() => renameSync(fileOf(key, 'approved'), spent));
    const approval = readRequest(spent, key, 'approved');
    if (!approval) return undefined;
    // A model may give two calls one id, so each hook leaves a receipt. The expiry tells this approval from a later one.
    return createOnce(`${spent}.${approval.expires}.${nameFor(hook)}`) ? approval : undefined;
  }

  function list(names: readonly string[], delivery?: Delivery): ApprovalRequest[] {
    const keys = new Set(names.flatMap((name) => /^(\w+)\.\w+\.(?:json|spent)$/.exec(name)?.[1] ?? []));
    const spent = (key: string): ApprovalRequest | undefined =>
      delivery && readRequest(spentFile(key, delivery.event), key, 'approved');
    const requests = [...keys].flatMap((key) => [...STATES.map((state) => find(key, state)), spent(key)]);
    return requests.filter((each) => each !== undefined).sort((a, b) => a.record.time.localeCompare(b.record.time));
  }

  return {
    find,
    take,
    spend: (key, delivery) => (delivery ? share(key, delivery) : take(key, 'approved')),
    put(request) {
      REQUEST_FILE.write(fileOf(request.key, request.state), request);
      removeIdle(folder, PENDING_MS);
    },
    list: (delivery) => list(namesIn(folder), delivery),
    ofSession: (session = '') => list(namesIn(folder).filter((name) => name.includes(`${nameFor(session)}.`))),
    announce: ({ key, expires }, occasion) => createOnce(join(folder, `${key}.${expires}.${occasion}`)),
    leave: (request) => void createOnce(leftFile(request)),
    resume: (request) => void attempt(() => rmSync(leftFile(request), { force: true })),
    isLeft: (request) => inspect(leftFile(request)) !== undefined,
  };
}

/** Makes an empty file. Of all that try, one is told that it did. */
function createOnce(file: string): boolean {
  return attempt(() => writeFileSync(file, '', { flag: 'wx', mode: PRIVATE_FILE }) === undefined) ?? false;
}

function readRequest(file: string, key: string, state: RequestState): ApprovalRequest | undefined {
  const request = REQUEST_FILE.read(file);
  return request?.key === key && request.state === state && Date.now() < request.expires ? request : undefined;
}
