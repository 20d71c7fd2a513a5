import { resolve } from 'node:path';
import { describeProblem } from '../../core/policy/policy.ts';
import { counted } from '../../core/text/counts.ts';
import { messageOf } from '../../core/util/errors.ts';
import { currentHome, locationsOf, toNative } from '../../platform/locations.ts';
import { ownRuntime } from '../../platform/runtime.ts';
import { Batch } from '../../state/known-bad/batch.ts';
import { REFRESH_HOURS, scheduleRefresh, unscheduleRefresh } from '../../state/known-bad/schedule.ts';
import { readPath } from '../../state/known-bad/sources.ts';
import { listStatus } from '../../state/known-bad/status.ts';
import { findDamage, mergeBatch } from '../../state/known-bad/store.ts';
import { DEFAULT_FEEDS, updateFeed } from '../../state/known-bad/update.ts';
import { loadHomePolicy } from '../../state/policy/files.ts';
import { progressLine } from './progress.ts';
import { confirm, print, visible, warn } from './terminal.ts';

/** Filling the known-bad list from the command line, with its progress and problems shown. */

export function listFile(): string {
  return locationsOf(currentHome()).knownBad;
}

export async function importPaths(paths: readonly string[]): Promise<void> {
  for (const path of paths) {
    const batch = new Batch(resolve(path));
    const progress = progressLine(path);
    await readPath(batch, path, (files) => progress.show(`read ${counted(files, 'file')}`)).finally(progress.clear);
    if (batch.isEmpty && batch.problems.length === 0)
      throw new Error(`${path} holds no OSV records and no list entries.`);
    if (batch.isEmpty) reportProblems(batch);
    else {
      await repairing(() => mergeBatch(listFile(), batch));
      report(path, batch);
    }
  }
}

/** Updates every feed that can be reached, and sets the exit status if one cannot. */
export async function updateList(): Promise<void> {
  const policy = loadHomePolicy(currentHome());
  const [problem] = policy.problems;
  if (problem) throw new Error(`Fix the policy first: ${describeProblem(problem)}`);
  const feeds = policy.knownBadFeeds ?? DEFAULT_FEEDS;
  if (feeds.length === 0) print('The policy lists no feeds.');
  for (const feed of feeds) {
    const progress = progressLine(feed, { atOnce: true });
    try {
      report(feed, await repairing(() => updateFeed(listFile(), feed, progress.show)).finally(progress.clear));
    } catch (error) {
      warn(`${messageOf(error)}. The list keeps what it had from this feed.`);
      process.exitCode = 1;
    }
  }
}

export function schedule({ off }: { readonly off?: boolean }): void {
  if (off) unscheduleRefresh(ownRuntime());
  else scheduleRefresh(toNative(currentHome()), ownRuntime());
  print(off ? 'The refresh is off.' : 'The refresh is scheduled. To stop it: gatehouse known-bad schedule --off');
}

/** A step of `install`, unless a feed has been fetched before. */
export async function offerKnownBad(): Promise<void> {
  if (listStatus(listFile()).feeds.length > 0) return;
  if (await confirm('Fetch the list of known malware now? The default feeds are a few hundred MB.')) await updateList();
  if (await confirm(`Refresh that list every ${REFRESH_HOURS} hours?`)) schedule({});
}

async function repairing<Result>(write: () => Promise<Result>): Promise<Result> {
  const damage = findDamage(listFile());
  const result = await write();
  if (damage) warn(`${damage.message}, so a new one was started. Import your own lists again, and update.`);
  return result;
}

function report(source: string, batch: Batch): void {
  const { listed, withdrawn, skipped } = batch.counts;
  const summary = `${listed} listed, ${withdrawn} withdrawn, ${skipped} skipped (not malware, or another registry)`;
  print(`${visible(source)}: ${batch.isEmpty ? 'up to date' : summary}`);
  reportProblems(batch);
}

function reportProblems({ problems, counts: { unreadable } }: Batch): void {
  for (const problem of problems) warn(`not imported: ${problem}`);
  if (unreadable > problems.length) warn(`not imported: ${unreadable - problems.length} more`);
  if (unreadable > 0) process.exitCode = 1;
}
