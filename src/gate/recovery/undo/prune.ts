import { DAY_MS, HOUR_MS, MIB } from '../../../core/text/units.ts';
import { memoised, once } from '../../../core/util/memo.ts';
import { toNative } from '../../../platform/locations.ts';
import { contentsOf, itemsOf, overwrittenIn, type Save, type SavedFile } from '../../../state/saves/format.ts';
import { footprint, type SaveStore, type UndoLimits } from '../../../state/saves/store.ts';
import { GitClient } from './git-client.ts';
import { statsOf } from './names.ts';
import { fileStamp } from './save-builder.ts';
import { refsOf, stashesOf } from './save-commits.ts';

/**
 * What a save is worth, from most to least. No save takes the room of one that is worth more.
 * - `deleted`: a delete or a discard that has happened.
 * - `replaced`: work from before a session, which it has written over.
 * - `edited`: any other file as it was before a session first changed it.
 * - `intact`: all of it is still in place, as the call was refused, has failed or is yet to run.
 * - `revision`: a later state of a file that the session keeps changing.
 */
const RANKS = ['deleted', 'replaced', 'edited', 'intact', 'revision'] as const;
type Rank = (typeof RANKS)[number];

/** A full store may grow by this share before it is pruned again, so that not every save has to read all others. */
const SLACK = 0.1;
const MAX_REVISIONS = 5000;
/** For all questions to git. A save that it has no time for counts as a real loss. */
const GIT_MS = 1000;

/** Counts a new save against the limits. Only if they may be passed, or once an hour, does it read the other saves. */
export async function makeRoom(store: SaveStore, save: Save, limits: UndoLimits): Promise<void> {
  const { limits: counted, pruned = 0, room = 0 } = store.readTally() ?? {};
  const left = room - costOf(save, new Set());
  const isSame = counted?.storeMiB === limits.storeMiB && counted.days === limits.days;
  if (isSame && left >= 0 && Math.abs(Date.now() - pruned) < HOUR_MS) store.writeTally({ limits, pruned, room: left });
  else await prune(store, limits);
}

/** Removes what is too old, and the saves for which there is no room: those worth least, and of them the oldest. */
export async function prune(store: SaveStore, limits: UndoLimits): Promise<void> {
  const [keptMs, capacity] = [limits.days * DAY_MS, limits.storeMiB * MIB];
  const { saves: all, damaged } = store.list();
  const isOld = ({ time }: Save): boolean => Date.now() - Date.parse(time) > keptMs;
  for (const { id } of all.filter(isOld)) store.remove(id);
  const saves = all.filter((save) => !isOld(save));
  const everything = new Set<string>();
  let used = saves.reduce((sum, save) => sum + count(save, everything), 0);
  if (used > capacity || saves.length > MAX_REVISIONS) used = evict(store, await ranked(saves, store.home), capacity);
  store.tidy(damaged, keptMs);
  store.writeTally({ limits, pruned: Date.now(), room: Math.max(capacity - used, capacity * SLACK) });
}

/** Gives the room that the remaining saves take. The newest of each rank always stays: its call may be about to run. */
function evict(store: SaveStore, byRank: ReadonlyMap<Rank, readonly Save[]>, capacity: number): number {
  const stored = new Set<string>();
  let used = 0;
  for (const [rank, saves] of byRank) {
    for (const [index, save] of saves.entries()) {
      const fits = used + costOf(save, stored) <= capacity && (rank !== 'revision' || index < MAX_REVISIONS);
      if (fits || index === 0) used += count(save, stored);
      else store.remove(save.id);
    }
  }
  return used;
}

/** The room that a save takes beside the contents that are stored already. */
function costOf(save: Save, stored: ReadonlySet<string>): number {
  const sizes = new Map(contentsOf(save.items).map(({ sha256, size }) => [sha256, size]));
  const own = [...sizes].reduce((sum, [hash, size]) => sum + (stored.has(hash) ? 0 : footprint(size)), 0);
  return footprint(0) + footprint(JSON.stringify(save).length) + own;
}

/** The same, and its contents then count as stored. */
function count(save: Save, stored: Set<string>): number {
  const cost = costOf(save, stored);
  for (const { sha256 } of contentsOf(save.items)) stored.add(sha256);
  return cost;
}

/** Sorts saves by rank. They come, and stay, with the newest first. */
async function ranked(saves: readonly Save[], home: string): Promise<Map<Rank, Save[]>> {
  const isIntact = intactTest(home);
  const byRank = new Map<Rank, Save[]>(RANKS.map((rank) => [rank, []]));
  const met = new Set<string>();
  // A session's oldest save stands for its start.
  const starts = new Map(saves.map(({ session, time }) => [session, Date.parse(time)]));
  for (const save of saves.toReversed()) {
    const isOlderWork = ({ replaced, changed = 0 }: SavedFile): boolean =>
      replaced === 'replace' && changed <= (starts.get(save.session) ?? 0) + 1;
    const files = overwrittenIn(save);
    const keyOf = (path: string): string => `${save.session}\0${path}`;
    const first = files.filter(({ path }) => !met.has(keyOf(path)));
    let rank: Rank = 'revision';
    if (await isIntact(save)) rank = files.length > 0 && first.length === 0 ? 'revision' : 'intact';
    else if (files.length === 0) rank = 'deleted';
    else if (first.length > 0) rank = first.some(isOlderWork) ? 'replaced' : 'edited';
    if (rank !== 'intact') for (const { path } of first) met.add(keyOf(path));
    byRank.get(rank)?.push(save);
  }
  for (const list of byRank.values()) list.reverse();
  return byRank;
}

/** Tells from the disk whether nothing that a save holds has been lost. What cannot be told counts as lost. */
function intactTest(home: string): (save: Save) => Promise<boolean> {
  const signal = once(() => AbortSignal.timeout(GIT_MS));
  const repoAt = memoised((root) => new GitClient(toNative(home), root, signal()));
  const tipsAt = memoised(async (root) =>
    (await Promise.all([refsOf, stashesOf].map((of) => of(repoAt(root))))).flat(),
  );

  async function isIntact({ items }: Save): Promise<boolean> {
    for (const { path, replaced, stamp } of itemsOf(items, 'file', 'link')) {
      const stats = statsOf(path);
      if (!stats || fileStamp(stats, replaced) !== stamp) return false;
    }
    for (const item of itemsOf(items, 'staged', 'staged-deletion')) {
      const now = await repoAt(item.root).entry(item.path);
      if (now?.id !== (item.kind === 'staged' ? item.entry.id : undefined)) return false;
    }
    for (const { path, tips } of itemsOf(items, 'commits')) {
      const now = await tipsAt(path);
      if (!tips.every((tip) => now.some(({ ref, id }) => ref === tip.ref && id === tip.id))) return false;
    }
    return true;
  }
  return (save) => isIntact(save).catch(() => false);
}
