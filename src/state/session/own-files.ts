import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { type Call, subjectOf } from '../../core/call.ts';
import { type Effect, type EffectOf, sharesFiles } from '../../core/effect.ts';
import { MIB } from '../../core/text/units.ts';
import { once } from '../../core/util/memo.ts';
import { attempt, inspect, readRegularFile } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { appendRecord, linesOf, parseRecord } from '../../platform/json-lines.ts';
import { locationsOf, toNative } from '../../platform/locations.ts';
import type { Claim, Holdings } from './claims.ts';
import defer * as fileClaims from './claims.ts';
import { keepIgnoreFile } from './session.ts';

/**
 * The record of the files that a session has made. A call claims paths as it goes ahead, and the disk has to bear the
 * claim out: the file was born after the call, and either holds the text that the call gave, or has not changed since the
 * call ended. A call ends with its result. Where none is seen, it ends with the session's next call, or after a while.
 */

interface CallRecord {
  readonly v: 1;
  readonly type: 'call';
  readonly id: string;
  /** What its result is known by. */
  readonly keys: readonly string[];
  readonly time: number;
  /** When it ends if nothing else says so. */
  readonly until: number;
  /** Set if it was left to a prompt of the host, so that only its result shows that it ran. */
  readonly isAsked?: true;
  readonly claims: readonly Claim[];
}

interface EndRecord {
  readonly v: 1;
  readonly type: 'end';
  readonly id: string;
  readonly time: number;
  readonly by: 'result' | 'refusal' | 'next-call';
  /** How the call left the files that it named. */
  readonly stamps: Readonly<Record<string, string | undefined>>;
}

interface Entry {
  readonly call: CallRecord;
  end?: EndRecord;
}

interface Ranked {
  readonly claim: Claim;
  readonly entry: Entry;
  readonly rank: number;
}

/** A call of a session, with the host's id for it if there is one. */
export type Occasion = Call & { readonly callId?: string };

/** How long a call may take when no result is seen: one that only handles files, and one that runs code or fetches. */
const BRIEF_MS = 5000;
const LONG_MS = 120_000;
const SLOW: readonly Effect['kind'][] = ['run', 'network', 'restore', 'install', 'service', 'unknown'];
/** The clock that stamps files lags behind the one that is read here. */
const LAG_MS = 10;
const IGNORE_FILE = /\/(?:\.gitignore|info\/exclude)$/;
/** A call that is still running is among these. */
const RECENT_LINES = 100;
const LOG_BYTES = 16 * MIB;

/** Tells whether a file is one that the session made, and that nobody else has changed since. */
export function ownFiles(home: string, session: string): (path: string) => boolean {
  const holdings = once(() => holdingsIn(logOf(home, session)));
  return (path) => holdings().claimOn(path) !== undefined;
}

/** Where unsaved work lies that the session has moved to a place for scratch files. A folder that was made anew holds none. */
export function movedWork(home: string, session: string): string[] {
  return readEntries(logOf(home, session)).flatMap(({ call, end }) =>
    call.claims.flatMap(({ path, holdsWork }) => {
      const stats = holdsWork && end?.by !== 'refusal' ? inspect(toNative(path)) : undefined;
      return stats && (stats.isFile() || stats.birthtimeMs <= Math.max(end?.time ?? 0, call.until)) ? path : [];
    }),
  );
}

/** Records a call that was not denied. It never throws: what is not recorded is the person's. */
export function noteFiles(home: string, call: Occasion, effects: readonly Effect[], isAsked: boolean): void {
  const { session } = call;
  if (session === undefined) return;
  const log = logOf(home, session);
  const writes = effects.filter((effect) => effect.kind === 'write').filter(isLocal);
  // Deleting a file of rules takes its exceptions away.
  const rules = effects
    .flatMap((effect) =>
      (effect.kind === 'write' || effect.kind === 'delete') && isLocal(effect) ? effect.target.real : [],
    )
    .filter((path) => IGNORE_FILE.test(path));
  for (const path of rules) attempt(() => keepIgnoreFile(home, session, toNative(path)));
  const stats = inspect(log);
  const mayClaim = stats
    ? writes.length > 0 || effects.some(({ kind }) => kind === 'run')
    : rules.length > 0 || writes.some(({ adds, movesWork }) => adds || movesWork);
  if (!mayClaim && !(stats && Date.now() - stats.mtimeMs < LONG_MS)) return;
  attempt(() => {
    const [last] = readEntries(log, -1);
    const time = Date.now();
    const isTimed = last?.call.claims.some(({ born, digests }) => born !== undefined && !digests);
    if (last && isTimed && !last.end && time < last.call.until) end(log, last, 'next-call');
    const claims = mayClaim ? fileClaims.claimsOf({ call, effects, writes, now: time }, holdingsIn(log)) : [];
    if (claims.length === 0) return;
    const record: CallRecord = {
      v: 1,
      type: 'call',
      id: `${time}${Math.random().toString(36).slice(1)}`,
      keys: keysOf(call),
      time,
      until: time + (effects.some(({ kind }) => SLOW.includes(kind)) ? LONG_MS : BRIEF_MS),
      ...(isAsked && { isAsked }),
      claims,
    };
    appendRecord(log, record);
  });
}

/** Records that a call has run, or that the host has refused it. A refusal that names no call is of the latest. */
export function noteEnd(home: string, session: string | undefined, by: 'result' | 'refusal', call?: Occasion): void {
  if (session === undefined) return;
  const log = logOf(home, session);
  if (!inspect(log)) return;
  const [text, id] = call ? keysOf(call) : [];
  const isMeant = ({ call: { keys } }: Entry): boolean => !call || (id && keys[1] ? keys[1] === id : keys[0] === text);
  const entry = readEntries(log, -RECENT_LINES).findLast(isMeant);
  if (entry && (entry.end?.by ?? 'next-call') === 'next-call') attempt(() => end(log, entry, by));
}

function isLocal({ place, target }: EffectOf<'write' | 'delete'>): boolean {
  return sharesFiles(place) && ['workspace', 'temp'].includes(target.zone);
}

function logOf(home: string, session: string): string {
  return join(locationsOf(home).ownFiles, `${nameFor(session)}.jsonl`);
}

function keysOf(call: Occasion): string[] {
  return [`${call.tool} ${subjectOf(call)}`, ...(call.callId === undefined ? [] : [call.callId])].map(nameFor);
}

function end(log: string, entry: Entry, by: EndRecord['by']): void {
  const { id, time: started, claims } = entry.call;
  const time = Date.now();
  // After a brief call the file is as the call left it, even if the host or a program has adjusted the text.
  const isBrief = by === 'result' && time - started < BRIEF_MS;
  const stamps = claims
    .filter(({ born, digests }) => born !== undefined && (isBrief || !digests))
    .map(({ path }) => [path, stampOf(inspect(toNative(path)))]);
  entry.end = { v: 1, type: 'end', id, time, by, stamps: Object.fromEntries(stamps) };
  appendRecord(log, entry.end);
}

function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : '';
}

/** With `from`, only the lines from that one on are read. A damaged line may have taken a file away, so nothing before it counts. */
function readEntries(log: string, from?: number): Entry[] {
  const content = readRegularFile(log, LOG_BYTES);
  const entries = new Map<string, Entry>();
  for (const line of content ? linesOf(content).slice(from) : []) {
    const record = parseRecord(line) as CallRecord | EndRecord | undefined;
    if (!record) entries.clear();
    if (record?.v !== 1) continue;
    const entry = entries.get(record.id);
    if (record.type === 'call') entries.set(record.id, { call: record });
    else if (record.type === 'end' && entry && record.by !== 'next-call') entry.end = record;
    else if (record.type === 'end' && entry) entry.end ??= record;
  }
  return [...entries.values()];
}

/** The latest claim on each path, among the calls that ran. */
function latestClaims(entries: readonly Entry[]): Map<string, Ranked> {
  const latest = new Map<string, Ranked>();
  let rank = 0;
  for (const entry of entries) {
    const hasRun = entry.call.isAsked ? entry.end?.by === 'result' : entry.end?.by !== 'refusal';
    for (const claim of entry.call.claims)
      if (hasRun || claim.born === undefined) latest.set(claim.path, { claim, entry, rank: rank++ });
  }
  return latest;
}

/** The log is read on first use, which a call that only creates files does not need. */
function holdingsIn(log: string): Holdings {
  const latest = once(() => latestClaims(readEntries(log)));
  return {
    paths: () => latest().keys(),
    claimOn(path) {
      const [found] = fileClaims
        .pathAndFolders(path)
        .flatMap((each) => latest().get(each) ?? [])
        .sort((a, b) => b.rank - a.rank);
      return found && isBorneOut(found, path) ? found.claim : undefined;
    },
  };
}

function isBorneOut({ claim: { born, digests, path: claimed }, entry: { call, end } }: Ranked, path: string): boolean {
  const stats = born === undefined ? undefined : inspect(toNative(path));
  // Some file systems do not keep the time of birth.
  if (!stats || born === undefined || (stats.birthtimeMs || stats.mtimeMs) < born - LAG_MS) return false;
  // While a prompt waited, the person may have changed the file that the call went on to change.
  if (call.isAsked && !digests && born < call.time && (end?.time ?? 0) > call.until) return false;
  const stamp = end?.stamps[path];
  if (stamp === stampOf(stats)) return true;
  if (digests) {
    const text = path === claimed ? fileClaims.textAt(path) : undefined;
    return text !== undefined && digests.includes(fileClaims.digestOf(text));
  }
  return stamp === undefined && stats.ctimeMs <= (end?.time ?? call.until);
}
