import { tmpdir } from 'node:os';
import { posix } from 'node:path';
import { isBuildOutput } from '../../analysis/files/build-output.ts';
import type { Site } from '../../core/call.ts';
import { type Effect, type EffectOf, type Provenance, sharesFiles } from '../../core/effect.ts';
import type { Worktrees } from '../../core/machine.ts';
import { foldPath, isWithin } from '../../core/paths/path.ts';
import { HOUR_MS } from '../../core/text/units.ts';
import { memoised, once } from '../../core/util/memo.ts';
import { CLOCK_TICK_MS, followLinks, inspect } from '../../platform/files.ts';
import { PLATFORM, toNative, toPortable } from '../../platform/locations.ts';
import type { Memory } from '../../platform/machine.ts';
import { worktreesOf } from '../../platform/workspace.ts';
import { knownEnds, type Mark, type MarkKind, openMarks, type StoredMark } from './marks.ts';

/** How long after a call a file can appear and still be attributed to it. */
const ARRIVAL_MS = HOUR_MS;
const TEMP_FOLDERS = ['/tmp', '/var/tmp', '/dev/shm'];

/**
 * Marks what the effects download, copy from a credential, or add to a skill or to build output. It throws if that cannot be stored.
 *
 * A mark covers everything below its path. That would be too much where the path is not fully known, or is a folder that
 * holds everything else too (the workspace, home, temp), so there it covers only the files that appear after the call.
 */
export function rememberProvenance(home: string, site: Site, effects: readonly Effect[]): void {
  const time = Date.now();
  const shared = once(() => [site.workspace, site.home, toPortable(tmpdir()), ...TEMP_FOLDERS].flatMap(spellings));
  const worktrees = worktreesOf(site);
  const marks = new Map<string, readonly [MarkKind, Mark]>();
  for (const effect of effects) {
    if (effect.kind !== 'write' || !sharesFiles(effect.place)) continue;
    const path = effect.target.real;
    if (changesTrustedCode(effect))
      marks.set(`edited ${path}`, ['edited', { v: 1, path, time, since: time - CLOCK_TICK_MS }]);
    if (!effect.provenance) continue;
    const isWide =
      knownEnds(path) ||
      worktrees.holding(path) === path ||
      shared().some((folder) => isWithin(folder, path, PLATFORM));
    const since = isWide ? time - CLOCK_TICK_MS : undefined;
    marks.set(`${effect.provenance} ${path}`, [effect.provenance, { v: 1, path, time, since }]);
  }
  if (marks.size > 0) openMarks(home).add([...marks.values()]);
}

/**
 * Whether a write puts code where git cannot show that the agent wrote it: into a skill, or into build output other
 * than by building.
 */
function changesTrustedCode({ target: { real, zone, roles }, mode, content }: EffectOf<'write'>): boolean {
  if (zone === 'outside') return roles.includes('instructions') && !/\.md$/i.test(real);
  const isByHand = content !== undefined || mode === 'edit';
  return zone === 'workspace' && isByHand && /\.(?:[cm]?[jt]s|py|sh)$/.test(real) && isBuildOutput(real);
}

/** What the marks say about paths, for one call. Without a workspace, no folder is taken for the project. */
export function provenanceReader(
  home: string,
  workspace?: string,
  worktrees?: Worktrees,
): Required<Pick<Memory, 'provenance' | 'isAgentsEdit' | 'credentialCopies'>> {
  const store = openMarks(home);
  const hasMarks = once(store.exists);
  const marksAt = memoised(store.at);
  /** A damaged mark covers everything below its anchor. */
  const marksCovering = (path: string, anchor: string): StoredMark[] =>
    marksAt(anchor).filter(({ mark }) => !mark || covers(mark, path));
  const projects = once(() => (workspace === undefined ? [] : spellings(workspace)));

  /**
   * Whether a download mark is for the project itself. A worktree does not count as a download, unless something was
   * fetched into it.
   */
  function isProject(mark: Mark, path: string): boolean {
    const start = projects().find((folder) => isWithin(path, folder, PLATFORM));
    if (start && isDownloadOf(mark, start)) return true;
    const tree = worktrees?.holding(path);
    if (tree === undefined) return false;
    if (mark.since !== undefined) return isDownloadOf(mark, tree);
    return [...projects(), worktrees?.main()].some((folder) => folder !== undefined && isDownloadOf(mark, folder));
  }

  function provenanceOf(path: string): Provenance | undefined {
    let adoptedAt = Number.NEGATIVE_INFINITY;
    let found: Provenance | undefined;
    for (const anchor of pathAndParents(path)) {
      const marks = marksCovering(path, anchor);
      adoptedAt = Math.max(adoptedAt, ...marks.map(adoptionTime));
      if (marks.some(({ kind }) => kind === 'credential')) return 'credential';
      const counts = (mark: Mark): boolean => mark.time > adoptedAt && !isProject(mark, path);
      if (marks.some(({ kind, mark }) => kind === 'downloaded' && (!mark || counts(mark)))) found = 'downloaded';
    }
    return found;
  }

  return {
    provenance: (path) => (hasMarks() ? spellings(path).map(provenanceOf).find(Boolean) : undefined),
    isAgentsEdit: (path) =>
      hasMarks() &&
      [...pathAndParents(path)].some((anchor) => marksCovering(path, anchor).some(({ kind }) => kind === 'edited')),
    credentialCopies: once(() =>
      store.all().flatMap(({ kind, mark }) => (kind === 'credential' && mark ? mark.path : [])),
    ),
  };
}

/** From now on, treats what has been downloaded to a path as the person's own. Returns `false` if nothing there was marked. */
export function adopt(home: string, named: string): boolean {
  const path = toPortable(followLinks(toNative(named)));
  const store = openMarks(home);
  const isDownload = ({ kind }: StoredMark): boolean => kind === 'downloaded';
  const below = store.all().filter(({ mark }) => mark && isWithin(mark.path, path, PLATFORM));
  const damaged = store.at(path).filter(({ mark }) => !mark);
  const inside = [...below, ...damaged].filter(isDownload);
  inside.forEach(store.remove);
  const isMarkedAbove = provenanceReader(home).provenance(path) === 'downloaded';
  if (isMarkedAbove) store.add([['adopted', { v: 1, path, time: Date.now() }]]);
  return inside.length > 0 || isMarkedAbove;
}

function spellings(path: string): string[] {
  return [...new Set([path, toPortable(followLinks(toNative(path)))])];
}

function* pathAndParents(path: string): Generator<string> {
  for (let next = path, last = ''; next !== last; last = next, next = posix.dirname(next)) yield next;
}

function adoptionTime({ kind, mark }: StoredMark): number {
  return kind === 'adopted' && mark ? mark.time : Number.NEGATIVE_INFINITY;
}

/** Whether a mark applies to `path`, which is at or below the mark's anchor. */
function covers(mark: Mark, path: string): boolean {
  const ends = knownEnds(foldPath(mark.path, PLATFORM));
  const folded = foldPath(path, PLATFORM);
  if (ends && !(folded.startsWith(ends.head) && `${folded}/`.includes(`${ends.tail}/`, ends.head.length))) return false;
  const isSpeltOut = ends !== undefined && isWithin(path, mark.path, PLATFORM);
  if (mark.since === undefined || isSpeltOut) return true;
  const stats = inspect(toNative(path));
  return stats !== undefined && (isArrival(mark, stats.birthtimeMs) || isArrival(mark, stats.ctimeMs));
}

function isArrival({ since = 0, time }: Mark, moment: number): boolean {
  return moment >= since && moment <= time + ARRIVAL_MS;
}

/** Whether a mark records the download of the project itself, as opposed to a download into the project. */
function isDownloadOf(mark: Mark, project: string): boolean {
  if (mark.since === undefined) return isWithin(project, mark.path, PLATFORM);
  return !isWithin(mark.path, project, PLATFORM) && isArrival(mark, inspect(toNative(project))?.birthtimeMs ?? 0);
}
