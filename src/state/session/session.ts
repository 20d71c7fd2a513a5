import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import type { Site } from '../../core/call.ts';
import { isWithin } from '../../core/paths/path.ts';
import { DAY_MS, MIB } from '../../core/text/units.ts';
import { once } from '../../core/util/memo.ts';
import {
  attempt,
  followLinks,
  inspect,
  inspectTarget,
  namesIn,
  readRegularFile,
  removeIdle,
} from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { type Beginning, readIgnoreFile } from '../../platform/ignore-rules.ts';
import { appendRecord, linesOf, parseRecord } from '../../platform/json-lines.ts';
import { locationsOf, toNative, toPortable } from '../../platform/locations.ts';
import type { StartCommit } from '../../platform/repository.ts';
import { type Checkout, checkoutOf } from '../../platform/workspace.ts';

/** A line of a session's log. Where hooks that ran at once wrote the same fact, the first line holds. */
type SessionRecord = { readonly v: 1; readonly time: string } & (
  | {
      readonly type: 'start';
      readonly session: string;
      readonly workspace: string;
      /** `null` if the workspace then lay in none. */
      readonly checkout?: Checkout | null;
    }
  /** The person has added a folder in the host. */
  | { readonly type: 'folder'; readonly path: string }
  /** `commit` is `null` if the repository had none when the session began. */
  | { readonly type: 'repository'; readonly store: string; readonly commit: string | null }
  /** What an ignore file held when the session began. */
  | { readonly type: 'ignore-file'; readonly path: string; readonly text: string }
);

interface Log {
  readonly records: readonly SessionRecord[];
  readonly isDamaged: boolean;
}

interface Session {
  /** Whether this is the session's first event. */
  readonly isNew: boolean;
  readonly startCommit: StartCommit;
  /** The checkout that holds the starting folder, unless it has come to reach further than when the session began. */
  checkout(): Checkout | undefined;
  addedFolders(): string[];
  addFolder(path: string): void;
}

export interface SessionStart {
  readonly id: string;
  readonly workspace: string;
  /** ISO 8601, in UTC. */
  readonly began: string;
}

/** How long all that is stored of a session outlasts its last change. */
export const SESSION_KEPT_MS = 30 * DAY_MS;
const LOG_BYTES = 64 * MIB;
/** A longer id is stored cut short. */
export const LONGEST_ID = 200;

/**
 * Opens the log of a session, and starts it if there is none. If the log is damaged or cannot be written, a repository
 * that it does not yet hold has no start commit, so that no script in it is taken for unchanged.
 */
export function openSession(home: string, id: string, workspace: string): Session {
  const site = { home, workspace };
  const folder = locationsOf(home).sessions;
  const file = logOf(home, id);
  const stats = inspect(file);
  const now = new Date();
  const append = (record: SessionRecord): void => attempt(() => appendRecord(file, record));

  if (!stats) {
    const checkout = checkoutOf(site) ?? null;
    append({ v: 1, time: now.toISOString(), type: 'start', session: id.slice(0, LONGEST_ID), workspace, checkout });
    removeIdle(folder, SESSION_KEPT_MS);
  } else if (now.getTime() - stats.mtimeMs > DAY_MS) attempt(() => utimesSync(file, now, now));

  const startCommit: StartCommit = (store, head) => {
    const pinIn = ({ records }: Log): string | null | undefined =>
      records.flatMap((record) => (record.type === 'repository' && record.store === store ? [record.commit] : []))[0];
    const log = readLog(file);
    const pin = pinIn(log);
    const start = log.records.find(({ type }) => type === 'start');
    if (pin !== undefined || !start || log.isDamaged) return pin ?? undefined;
    // One call can create a repository and commit to it, before the gate first sees it.
    const isYounger = Math.floor(inspect(store)?.birthtimeMs ?? 0) > Date.parse(start.time);
    append({
      v: 1,
      time: now.toISOString(),
      type: 'repository',
      store,
      commit: (isYounger ? undefined : head()) ?? null,
    });
    return pinIn(readLog(file)) ?? undefined;
  };
  const records = once(() => readLog(file).records);
  return {
    isNew: !stats,
    startCommit,
    checkout() {
      const found = checkoutOf(site);
      const start = records().find((record) => record.type === 'start');
      const pinned = start?.workspace === workspace ? start.checkout : undefined;
      if (!found || pinned === undefined || (pinned?.root === found.root && pinned.store === found.store)) return found;
      const isMadeHere = found.store === `${toPortable(followLinks(toNative(workspace)))}/.git`;
      return isMadeHere ? found : undefined;
    },
    addedFolders: () => records().flatMap((record) => (record.type === 'folder' ? record.path : [])),
    addFolder: (path) => append({ v: 1, time: now.toISOString(), type: 'folder', path }),
  };
}

export function beginningOf(home: string, id: string): Beginning {
  const { records } = readLog(logOf(home, id));
  const start = records.find(({ type }) => type === 'start');
  return {
    time: start && Date.parse(start.time),
    ignoreFile: (path) =>
      records.flatMap((each) => (each.type === 'ignore-file' && each.path === path ? each.text : []))[0],
  };
}

/** Keeps the rules of an ignore file that the session is about to change, unless they are newer than the session. */
export function keepIgnoreFile(home: string, id: string, path: string): void {
  const { time = 0, ignoreFile } = beginningOf(home, id);
  if (ignoreFile(path) !== undefined || (inspectTarget(path)?.ctimeMs ?? Number.POSITIVE_INFINITY) > time) return;
  const record: SessionRecord = {
    v: 1,
    time: new Date().toISOString(),
    type: 'ignore-file',
    path,
    text: readIgnoreFile(path),
  };
  appendRecord(logOf(home, id), record);
}

function logOf(home: string, id: string): string {
  return join(locationsOf(home).sessions, `${nameFor(id)}.jsonl`);
}

/** The sessions that have a log, the latest to begin first. */
export function listSessions(home: string): SessionStart[] {
  const folder = locationsOf(home).sessions;
  const starts = namesIn(folder).flatMap((name): SessionStart[] => {
    const start = readLog(join(folder, name)).records.find((record) => record.type === 'start');
    return start ? [{ id: start.session, workspace: start.workspace, began: start.time }] : [];
  });
  return starts.sort((a, b) => b.began.localeCompare(a.began));
}

/** The one session whose id starts with `typed`; without that, the latest to begin in the project at `site`. */
export function findSession({ home, cwd, platform }: Site, typed?: string): SessionStart {
  const starts = listSessions(home);
  if (typed === undefined) {
    const latest = starts.find(({ workspace }) => isWithin(cwd, workspace, platform));
    if (!latest)
      throw new Error('No session has begun in this project. "gatehouse why ID" names the session of a call.');
    return latest;
  }
  const exact = starts.filter(({ id }) => id === typed);
  const [found, other] = exact.length > 0 ? exact : starts.filter(({ id }) => typed !== '' && id.startsWith(typed));
  if (!found) throw new Error(`No session has the id "${typed}". "gatehouse why ID" names the session of a call.`);
  if (other) throw new Error(`More than one session starts with "${typed}": ${found.id} and ${other.id}.`);
  return found;
}

function readLog(file: string): Log {
  const content = readRegularFile(file, LOG_BYTES);
  const parsed = content ? linesOf(content).map(parseRecord) : [];
  return {
    records: parsed.filter((record): record is SessionRecord => record?.v === 1),
    isDamaged: parsed.includes(undefined),
  };
}
