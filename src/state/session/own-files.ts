import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { type Call, subjectOf } from '../../core/call.ts';
import { type Effect, type EffectOf, sharesFiles } from '../../core/effect.ts';
import { once } from '../../core/util/memo.ts';
import { attempt, inspect } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { locationsOf, toNative } from '../../platform/locations.ts';
import type { Memory } from '../../platform/machine.ts';
import type { OwnedFiles } from './claims.ts';
import defer * as fileClaims from './claims.ts';
import { type CallRecord, type EndRecord, type FileClaim, OWN_FILES_LOG } from './own-files-format.ts';
import { keepIgnoreFile } from './session.ts';

/**
 * Tracks the files that a session has created. Before a call runs, the paths that it will write are logged as claims. A
 * claim counts only while the disk agrees: the file was created after the call began, and either holds the text that the
 * call gave, or has not changed since the call ended. A call ends with its result or, if the host reports none, with the
 * session's next call or a timeout.
 */

interface Entry {
  readonly call: CallRecord;
  end?: EndRecord;
}

interface RankedClaim {
  readonly claim: FileClaim;
  readonly entry: Entry;
  readonly rank: number;
}

/** A call of a session, with the host's id for it if there is one. */
type CallWithId = Call & { readonly callId?: string };

/** How long a call may take when no result is seen: one that only handles files, and one that runs code or fetches. */
const BRIEF_MS = 5000;
const LONG_MS = 120_000;
const SLOW: readonly Effect['kind'][] = ['run', 'network', 'restore', 'install', 'service', 'unknown'];
/** File timestamps lag behind `Date.now()` by up to this much. */
const LAG_MS = 10;
const IGNORE_FILE = /\/(?:\.gitignore|info\/exclude)$/;
/** How many lines at the end of the log are searched for a call that is still running. */
const RECENT_LINES = 100;

/** A file is the session's own if the session created it, and nobody else has changed it since. */
export function readOwnFiles(home: string, session: string): Required<Pick<Memory, 'isOwnFile' | 'movedWork'>> {
  const entries = once(() => readEntries(logOf(home, session)));
  const owned = ownedFiles(entries);
  return { isOwnFile: (path) => owned.claimOn(path) !== undefined, movedWork: once(() => movedWork(entries())) };
}

/** The paths in scratch space to which the session has moved unsaved work. A folder that was created anew holds none. */
function movedWork(entries: readonly Entry[]): string[] {
  return entries.flatMap(({ call, end }) =>
    call.claims.flatMap(({ path, holdsWork }) => {
      const stats = holdsWork && end?.by !== 'refusal' ? inspect(toNative(path)) : undefined;
      return stats && (stats.isFile() || stats.birthtimeMs <= Math.max(end?.time ?? 0, call.until)) ? path : [];
    }),
  );
}

/** Records a call that was not denied. It never throws: what is not recorded is the person's. */
export function noteFiles(home: string, call: CallWithId, effects: readonly Effect[], isAsked: boolean): void {
  const { session } = call;
  if (session === undefined) return;
  const log = logOf(home, session);
  const writes = effects.filter((effect) => effect.kind === 'write').filter(isLocal);
  // Deleting an ignore file counts too, as that drops its `!` exceptions.
  const ignoreFiles = effects
    .flatMap((effect) =>
      (effect.kind === 'write' || effect.kind === 'delete') && isLocal(effect) ? effect.target.real : [],
    )
    .filter((path) => IGNORE_FILE.test(path));
  for (const path of ignoreFiles) attempt(() => keepIgnoreFile(home, session, toNative(path)));
  const stats = inspect(log);
  const mayClaim = stats
    ? writes.length > 0 || effects.some(({ kind }) => kind === 'run')
    : ignoreFiles.length > 0 || writes.some(({ adds, movesWork }) => adds || movesWork);
  if (!mayClaim && !(stats && Date.now() - stats.mtimeMs < LONG_MS)) return;
  attempt(() => {
    const [last] = readEntries(log, 1);
    const time = Date.now();
    const isTimed = last?.call.claims.some(({ born, digests }) => born !== undefined && !digests);
    if (last && isTimed && !last.end && time < last.call.until) end(log, last, 'next-call');
    const claims = mayClaim
      ? fileClaims.claimsOf(
          { call, effects, writes, now: time },
          ownedFiles(() => readEntries(log)),
        )
      : [];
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
    OWN_FILES_LOG.append(log, record);
  });
}

/** Records that a call has run, or that the host has refused it. A refusal that names no call applies to the latest. */
export function noteEnd(home: string, session: string | undefined, by: 'result' | 'refusal', call?: CallWithId): void {
  if (session === undefined) return;
  const log = logOf(home, session);
  if (!inspect(log)) return;
  const [text, id] = call ? keysOf(call) : [];
  const isMeant = ({ call: { keys } }: Entry): boolean => !call || (id && keys[1] ? keys[1] === id : keys[0] === text);
  const entry = readEntries(log, RECENT_LINES).findLast(isMeant);
  if (entry && (entry.end?.by ?? 'next-call') === 'next-call') attempt(() => end(log, entry, by));
}

function isLocal({ place, target }: EffectOf<'write' | 'delete'>): boolean {
  return sharesFiles(place) && ['workspace', 'temp'].includes(target.zone);
}

function logOf(home: string, session: string): string {
  return join(locationsOf(home).ownFiles, `${nameFor(session)}.jsonl`);
}

function keysOf(call: CallWithId): string[] {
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
  OWN_FILES_LOG.append(log, entry.end);
}

function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : '';
}

/** Pairs each call with its end. `last` reads only that many lines. */
function readEntries(log: string, last?: number): Entry[] {
  const entries = new Map<string, Entry>();
  for (const record of OWN_FILES_LOG.read(log, { last })) {
    const entry = entries.get(record.id);
    if (record.type === 'call') entries.set(record.id, { call: record });
    else if (entry && record.by !== 'next-call') entry.end = record;
    else if (entry) entry.end ??= record;
  }
  return [...entries.values()];
}

/** The latest claim on each path, among the calls that ran. */
function latestClaims(entries: readonly Entry[]): Map<string, RankedClaim> {
  const latest = new Map<string, RankedClaim>();
  let rank = 0;
  for (const entry of entries) {
    const hasRun = entry.call.isAsked ? entry.end?.by === 'result' : entry.end?.by !== 'refusal';
    for (const claim of entry.call.claims)
      if (hasRun || claim.born === undefined) latest.set(claim.path, { claim, entry, rank: rank++ });
  }
  return latest;
}

/** The log is read on first use, which a call that only creates files does not need. */
function ownedFiles(entries: () => readonly Entry[]): OwnedFiles {
  const latest = once(() => latestClaims(entries()));
  return {
    paths: () => latest().keys(),
    claimOn(path) {
      const [found] = fileClaims
        .pathAndFolders(path)
        .flatMap((each) => latest().get(each) ?? [])
        .sort((a, b) => b.rank - a.rank);
      return found && matchesDisk(found, path) ? found.claim : undefined;
    },
  };
}

function matchesDisk(
  { claim: { born, digests, path: claimed }, entry: { call, end } }: RankedClaim,
  path: string,
): boolean {
  const stats = born === undefined ? undefined : inspect(toNative(path));
  // Some file systems record no creation time.
  if (!stats || born === undefined || (stats.birthtimeMs || stats.mtimeMs) < born - LAG_MS) return false;
  // While the host's prompt was open, the person may have edited the file that the call then changed.
  if (call.isAsked && !digests && born < call.time && (end?.time ?? 0) > call.until) return false;
  const stamp = end?.stamps[path];
  if (stamp === stampOf(stats)) return true;
  if (digests) {
    const text = path === claimed ? fileClaims.textAt(path) : undefined;
    return text !== undefined && digests.includes(fileClaims.digestOf(text));
  }
  return stamp === undefined && stats.ctimeMs <= (end?.time ?? call.until);
}
