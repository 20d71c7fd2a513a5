import { copyFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import defer * as lockfile from 'proper-lockfile';
import { DamagedListError } from '../../core/artifact.ts';
import { makePrivateFolder, namesIn } from '../../platform/files.ts';
import { type Batch, identityOf } from './batch.ts';
import { encode, type FeedState, type Header, type ListEntry } from './format.ts';
import { readList } from './reader.ts';
import { writeList } from './writer.ts';

/** Longer than any merge, which cannot refresh the lock while it runs. */
const LOCK_STALE_MS = 60_000;

export interface Merge {
  /** The batch is all that its source has, so what the source gave earlier goes. */
  readonly replaces?: boolean;
  /** Set if the source is a feed. */
  readonly feed?: FeedState;
}

/**
 * Adds a batch to the list. Of two copies of a record, the later `modified` wins.
 * A damaged list is replaced, and kept beside the new one as `.damaged`.
 */
export function mergeBatch(file: string, batch: Batch, { replaces, feed }: Merge = {}): Promise<void> {
  return exclusively(file, () => {
    const outdated = new Set<string>();
    const isKept = (entry: ListEntry): boolean => {
      if (replaces && entry.source === batch.source) return false;
      const identity = identityOf(entry);
      const change = batch.changes.get(identity);
      if (!change) return true;
      if ((entry.modified ?? 0) > change.modified) outdated.add(identity);
      return outdated.has(identity);
    };
    const damaged = findDamage(file);
    if (damaged) copyFileSync(file, `${file}.damaged`);
    const { texts, feeds }: Omit<Kept, 'dropped'> = damaged ? { texts: [], feeds: {} } : keep(file, isKept);
    for (const [identity, { text }] of batch.changes) if (text && !outdated.has(identity)) texts.push(text);
    writeList(file, texts, feed ? { ...feeds, [batch.source]: feed } : feeds);
  });
}

/** Removes the entries that match, and returns how many. A feed that is named by `source` is forgotten too. */
export function removeEntries(file: string, matches: (entry: ListEntry) => boolean, source: string): Promise<number> {
  return exclusively(file, () => {
    const { texts, feeds, dropped } = keep(file, (entry) => !matches(entry));
    const { [source]: _forgotten, ...others } = feeds;
    if (dropped > 0) writeList(file, texts, others);
    return dropped;
  });
}

/** What is wrong with the list, if anything. It reads the whole file. */
export function findDamage(file: string): DamagedListError | undefined {
  try {
    readList(file, (list) => list.verify());
    return undefined;
  } catch (error) {
    if (error instanceof DamagedListError) return error;
    throw error;
  }
}

interface Kept {
  readonly texts: string[];
  readonly feeds: Header['feeds'];
  readonly dropped: number;
}

function keep(file: string, isKept: (entry: ListEntry) => boolean): Kept {
  const texts: string[] = [];
  let dropped = 0;
  const feeds = readList(file, (list) => {
    for (const entry of list.entries()) {
      if (isKept(entry)) texts.push(encode(entry));
      else dropped++;
    }
    return list.header.feeds;
  });
  return { texts, feeds: feeds ?? {}, dropped };
}

async function exclusively<Result>(file: string, work: () => Result): Promise<Result> {
  const folder = dirname(file);
  makePrivateFolder(folder);
  const retries = { retries: (2 * LOCK_STALE_MS) / 200, factor: 1, minTimeout: 200 };
  const release = await lockfile.lock(file, { realpath: false, stale: LOCK_STALE_MS, retries });
  try {
    // Only a writer that was killed leaves a draft behind.
    for (const name of namesIn(folder)) if (name.endsWith('.tmp')) rmSync(join(folder, name), { force: true });
    return work();
  } finally {
    await release();
  }
}
