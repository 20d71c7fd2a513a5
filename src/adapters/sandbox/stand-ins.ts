import { mkdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { lock } from 'proper-lockfile';
import { isWithin } from '../../core/paths/path.ts';
import { attempt, inspect, makePrivateFolder, namesIn, readTextFile } from '../../platform/files.ts';
import { jsonLog, logRecord } from '../../platform/json-lines.ts';
import { locationsOf } from '../../platform/locations.ts';
import * as is from '../../platform/shape.ts';
import { GUARDED_FILES } from './boundary.ts';
import { isOfLiveRun, nameOfRun } from './channel.ts';
import { realPlace } from './paths.ts';

/**
 * Linux guards a path by mounting over it, so something must be there, and the guard is gone once that is removed. The
 * runtime's own placeholders will not do: each run removes those of the others, and agents fail on them, as they are
 * unreadable and never folders. So blank files and empty folders stand in, until the last run that needs them has ended.
 */

interface StandIns {
  readonly paths: readonly string[];
  release(): Promise<void>;
}

/** The paths that one run relies on. */
const HELD_LOG = jsonLog([logRecord('stand-ins', { paths: is.array(is.string) })], { ifDamaged: 'skip' });

const FILES_WITHOUT_EXTENSION = [...GUARDED_FILES, '.gitignore', '.git/config', 'info/attributes'];
/** Outlasts the lock of a run that was killed. */
const RETRIES = { retries: 150, minTimeout: 100, factor: 1 };

/** Puts something at each of the paths that has nothing. No link is followed. */
export async function holdStandIns(home: string, wanted: readonly string[]): Promise<StandIns> {
  const folder = locationsOf(home).standIns;
  const own = nameOfRun(process.pid);
  const heldBy = (runs: readonly string[], onDamage?: () => void): string[] =>
    runs.flatMap((run) => HELD_LOG.read(join(folder, run), { onDamage })).flatMap(({ paths }) => paths);

  const paths = await alone(folder, () => {
    const shared = heldBy(namesIn(folder)).filter((held) => wanted.some((path) => isWithin(path, held, 'linux')));
    const made = wanted.filter((path) => realPlace(path) === path).flatMap((path) => make(path, blankFor(path)));
    const held = [...new Set([...shared, ...made])];
    HELD_LOG.append(join(folder, own), { v: 1, type: 'stand-ins', paths: held });
    return held;
  });

  /** It also clears up after runs that were killed. */
  function release(): void {
    const ended = namesIn(folder).filter((run) => run === own || !isOfLiveRun(run));
    const live = namesIn(folder).filter((run) => !ended.includes(run));
    let isDamaged = false;
    const needed = heldBy(live, () => (isDamaged = true));
    // That run may rely on any of them, so it is left to clear up.
    if (isDamaged) return;
    const spent = heldBy(ended).filter((path) => !needed.includes(path));
    for (const path of spent.sort().reverse()) attempt(() => removeIfBlank(path));
    for (const run of ended) rmSync(join(folder, run), { force: true });
  }
  return { paths, release: () => alone(folder, release) };
}

async function alone<Result>(folder: string, work: () => Result): Promise<Result> {
  makePrivateFolder(folder);
  const unlock = await lock(folder, { retries: RETRIES });
  try {
    return work();
  } finally {
    await unlock();
  }
}

/** The content that sets nothing, or `undefined` if the name is a folder's. */
function blankFor(path: string): string | undefined {
  // Git fails on an empty one. This says that the store is where it is.
  if (path.endsWith('/commondir')) return './\n';
  if (/\.jsonc?$/.test(path)) return '{}\n';
  return extname(path) || FILES_WITHOUT_EXTENSION.some((name) => path.endsWith(`/${name}`)) ? '' : undefined;
}

/** Gives what it has made, missing parents included. What it cannot make is left to the runtime. */
function make(path: string, content?: string): string[] {
  if (inspect(path)) return [];
  const parents = make(dirname(path));
  attempt(() => (content === undefined ? mkdirSync(path) : writeFileSync(path, content, { flag: 'wx' })));
  return inspect(path) ? [...parents, path] : parents;
}

/** What the person has filled in the meantime stays. */
function removeIfBlank(path: string): void {
  if (realPlace(path) !== path) return;
  const blank = blankFor(path) ?? '';
  if (inspect(path)?.isDirectory()) rmdirSync(path);
  else if (readTextFile(path, blank.length) === blank) rmSync(path);
}
