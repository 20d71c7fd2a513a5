import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import type { Site } from '../../core/call.ts';
import { isWithin } from '../../core/paths/path.ts';
import { DAY_MS } from '../../core/text/units.ts';
import { attempt, followLinks, inspect, inspectTarget, namesIn, removeIdle } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { type Beginning, readIgnoreFile } from '../../platform/ignore-rules.ts';
import { jsonLog, logRecord } from '../../platform/json-lines.ts';
import { locationsOf, toNative, toPortable } from '../../platform/locations.ts';
import type { StartCommit } from '../../platform/repository.ts';
import * as is from '../../platform/shape.ts';
import { type Checkout, checkoutOf } from '../../platform/workspace.ts';

const time = is.string;
const RECORDS = [
  logRecord('start', {
    time,
    session: is.string,
    workspace: is.string,
    /** `null` if the workspace was then in no repository. */
    checkout: is.optional(is.nullable(is.object({ root: is.string, store: is.optional(is.string) }))),
  }),
  /** The person has added a folder in the host. */
  logRecord('folder', { time, path: is.string }),
  /** `commit` is `null` if the repository had none when the session began. */
  logRecord('repository', { time, store: is.string, commit: is.nullable(is.string) }),
  /** What an ignore file held when the session began. */
  logRecord('ignore-file', { time, path: is.string, text: is.string }),
];
type SessionRecord = is.TypeOf<(typeof RECORDS)[number]>;
type StartRecord = Extract<SessionRecord, { type: 'start' }>;

/** A session's log. If concurrent hooks write the same fact, the first line wins. For damage, see `openSession`. */
const SESSION_LOG = jsonLog(RECORDS, { ifDamaged: 'skip' });

interface Log {
  readonly records: readonly SessionRecord[];
  readonly isDamaged: boolean;
}

interface Session {
  /** Whether this is the session's first event. */
  readonly isNew: boolean;
  readonly startCommit: StartCommit;
  /** The checkout that holds the starting folder, unless a repository above that folder has appeared or changed since. */
  checkout(): Checkout | undefined;
  beginning(): Beginning;
  addedFolders(): string[];
  addFolder(path: string): void;
}

export interface SessionStart {
  readonly id: string;
  readonly workspace: string;
  /** ISO 8601, in UTC. */
  readonly began: string;
}

/** How long a session's data is kept after its last change. */
export const SESSION_KEPT_MS = 30 * DAY_MS;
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
  const append = (record: SessionRecord): void => attempt(() => SESSION_LOG.append(file, record));

  if (!stats) {
    const checkout = checkoutOf(site) ?? null;
    append({ v: 1, time: now.toISOString(), type: 'start', session: id.slice(0, LONGEST_ID), workspace, checkout });
    removeIdle(folder, SESSION_KEPT_MS);
  } else if (now.getTime() - stats.mtimeMs > DAY_MS) attempt(() => utimesSync(file, now, now));

  let loaded: Log | undefined;
  function log(): Log {
    loaded ??= readLog(file);
    return loaded;
  }
  const start = (): StartRecord | undefined => startIn(log().records);

  const startCommit: StartCommit = (store, head) => {
    const pinned = (): string | null | undefined =>
      log().records.flatMap((each) => (each.type === 'repository' && each.store === store ? [each.commit] : []))[0];
    const began = start()?.time;
    if (pinned() !== undefined || began === undefined || log().isDamaged) return pinned() ?? undefined;
    // One call can create a repository and commit to it, before the gate first sees it.
    const isYounger = Math.floor(inspect(store)?.birthtimeMs ?? 0) > Date.parse(began);
    append({
      v: 1,
      time: now.toISOString(),
      type: 'repository',
      store,
      commit: (isYounger ? undefined : head()) ?? null,
    });
    // Another hook may have pinned a commit first.
    loaded = readLog(file);
    return pinned() ?? undefined;
  };
  return {
    isNew: !stats,
    startCommit,
    checkout() {
      const found = checkoutOf(site);
      const pinned = start()?.workspace === workspace ? start()?.checkout : undefined;
      if (!found || pinned === undefined || (pinned?.root === found.root && pinned.store === found.store)) return found;
      const isMadeHere = found.store === `${toPortable(followLinks(toNative(workspace)))}/.git`;
      return isMadeHere ? found : undefined;
    },
    beginning: () => beginningIn(log().records),
    addedFolders: () => log().records.flatMap((record) => (record.type === 'folder' ? record.path : [])),
    addFolder: (path) => append({ v: 1, time: now.toISOString(), type: 'folder', path }),
  };
}

function startIn(records: readonly SessionRecord[]): StartRecord | undefined {
  return records.find((record) => record.type === 'start');
}

function beginningIn(records: readonly SessionRecord[]): Beginning {
  const start = startIn(records);
  return {
    time: start && Date.parse(start.time),
    ignoreFile: (path) =>
      records.flatMap((each) => (each.type === 'ignore-file' && each.path === path ? each.text : []))[0],
  };
}

/** Keeps the rules of an ignore file that the session is about to change, unless they are newer than the session. */
export function keepIgnoreFile(home: string, id: string, path: string): void {
  const file = logOf(home, id);
  const { time: began = 0, ignoreFile } = beginningIn(SESSION_LOG.read(file));
  if (ignoreFile(path) !== undefined || (inspectTarget(path)?.ctimeMs ?? Number.POSITIVE_INFINITY) > began) return;
  SESSION_LOG.append(file, {
    v: 1,
    time: new Date().toISOString(),
    type: 'ignore-file',
    path,
    text: readIgnoreFile(path),
  });
}

function logOf(home: string, id: string): string {
  return join(locationsOf(home).sessions, `${nameFor(id)}.jsonl`);
}

/** The sessions that have a log, the latest to begin first. */
export function listSessions(home: string): SessionStart[] {
  const folder = locationsOf(home).sessions;
  const starts = namesIn(folder).flatMap((name): SessionStart[] => {
    const start = startIn(SESSION_LOG.read(join(folder, name)));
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
  let isDamaged = false;
  const records = SESSION_LOG.read(file, { onDamage: () => (isDamaged = true) });
  return { records, isDamaged };
}
