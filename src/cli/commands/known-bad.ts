import { resolve } from 'node:path';
import type { Command } from 'commander';
import { describeVersions } from '../../analysis/artifacts/describe.ts';
import { artifact } from '../../analysis/artifacts/names.ts';
import { Batch } from '../../known-bad/batch.ts';
import type { Entry } from '../../known-bad/format.ts';
import { readList } from '../../known-bad/reader.ts';
import { REFRESH_HOURS, scheduleRefresh, unscheduleRefresh } from '../../known-bad/schedule.ts';
import { readPath } from '../../known-bad/sources.ts';
import { describeAge, listStatus } from '../../known-bad/status.ts';
import { findDamage, mergeBatch, removeEntries } from '../../known-bad/store.ts';
import { DEFAULT_FEEDS, updateFeed } from '../../known-bad/update.ts';
import { currentHome, locationsOf, PLATFORM, toNative } from '../../machine/locations.ts';
import { loadPolicy } from '../../machine/policy-files.ts';
import { ownRuntime } from '../../machine/runtime.ts';
import { counted } from '../../model/counts.ts';
import { messageOf } from '../../model/errors.ts';
import { progressLine } from '../progress.ts';
import { confirm, print, printJson, visible, warn } from '../terminal.ts';

interface Output {
  readonly json?: boolean;
}

export function addKnownBadCommand(program: Command): void {
  const command = program
    .command('known-bad')
    .description('Keep the list of known-bad packages, skills, plugins and MCP servers');
  command
    .command('import')
    .description('Add the malware records of OSV files, or the rows of your own CSV or JSON list')
    .argument('<paths...>', 'files, folders or zips')
    .action(importPaths);
  command.command('update').description('Fetch what is new in the configured feeds').action(updateList);
  command
    .command('schedule')
    .description(`Have cron or the Task Scheduler update the list every ${REFRESH_HOURS} hours`)
    .option('--off', 'stop doing so')
    .action(schedule);
  command
    .command('status')
    .description('Show the size and age of the list')
    .option('--json', 'print JSON')
    .action(status);
  command
    .command('list')
    .description('Print what is listed')
    .argument('[text]', 'only entries whose name or id contains this')
    .option('--json', 'print one JSON object a line')
    .action(list);
  command
    .command('remove')
    .description('Take entries off the list')
    .argument('<what>', "a record's id, an artifact's name, an imported path or a feed's URL")
    .action(remove);
}

/** For `install`. */
export async function offerKnownBad(): Promise<void> {
  if (listStatus(listFile()).feeds.length > 0) return;
  if (await confirm('Fetch the list of known malware now? The default feeds are a few hundred MB.')) await updateList();
  if (await confirm(`Refresh that list every ${REFRESH_HOURS} hours?`)) schedule({});
}

function schedule({ off }: { readonly off?: boolean }): void {
  if (off) unscheduleRefresh(ownRuntime());
  else scheduleRefresh(toNative(currentHome()), ownRuntime());
  print(off ? 'The refresh is off.' : 'The refresh is scheduled. To stop it: gatehouse known-bad schedule --off');
}

function listFile(): string {
  return locationsOf(currentHome()).knownBad;
}

async function importPaths(paths: readonly string[]): Promise<void> {
  for (const path of paths) {
    const batch = new Batch(resolve(path));
    const progress = progressLine(path);
    await readPath(batch, path, (files) => progress.show(`read ${counted(files, 'file')}`)).finally(progress.clear);
    if (batch.isEmpty && batch.problems.length === 0)
      throw new Error(`${path} holds no OSV records and no list entries.`);
    if (batch.isEmpty) reportProblems(batch);
    else await repairing(() => mergeBatch(listFile(), batch)).then(() => report(path, batch));
  }
}

/** Updates every feed that can be reached, and sets the exit status if one cannot. */
async function updateList(): Promise<void> {
  const home = currentHome();
  const policy = loadPolicy({ home, cwd: home, workspace: home, platform: PLATFORM });
  const [problem] = policy.problems;
  if (problem) throw new Error(`Fix the policy first: ${problem.file}:${problem.line}: ${problem.message}.`);
  const feeds = policy.knownBadFeeds ?? DEFAULT_FEEDS;
  if (feeds.length === 0) print('The policy lists no feeds.');
  for (const feed of feeds) {
    const progress = progressLine(feed);
    try {
      report(feed, await repairing(() => updateFeed(listFile(), feed, progress.show)).finally(progress.clear));
    } catch (error) {
      warn(`${messageOf(error)}. The list keeps what it had from this feed.`);
      process.exitCode = 1;
    }
  }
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

function status({ json }: Output): void {
  const damage = findDamage(listFile());
  if (damage) throw new Error(`${damage.message}. Installs are denied until you run: gatehouse known-bad update`);
  const found = listStatus(listFile());
  if (json) printJson(found);
  else if (!found.written) print('There is no list yet. Fetch one with: gatehouse known-bad update');
  else {
    print(
      `${counted(found.entries, 'entry', 'entries')} in ${visible(found.file)}, written ${describeAge(found.written)}`,
      ...Object.entries(found.kinds).map(([kind, count]) => `  ${kind.padEnd(9)}${count}`),
      ...found.feeds.map(({ url, checked }) => `${visible(url)}: checked ${describeAge(checked)}`),
    );
  }
}

function list(text: string | undefined, { json }: Output): void {
  const wanted = text?.toLowerCase() ?? '';
  const lines: string[] = [];
  readList(listFile(), (reader) => {
    for (const entry of reader.entries()) {
      const { id, kind, name, versions, ranges, source } = entry;
      if (kind === 'withdrawn' || !(`${id} ${name}`.toLowerCase().includes(wanted) || isNamed(entry, wanted))) continue;
      const line = [kind, name, describeVersions(entry), id].map(visible).join('\t');
      lines.push(json ? visible(JSON.stringify({ kind, name, id, versions, ranges, source })) : line);
    }
  });
  if (lines.length > 0) print(lines.sort().join('\n'));
  else if (!json) print('Nothing is listed.');
}

async function remove(what: string): Promise<void> {
  const path = resolve(what);
  const matches = (entry: Entry): boolean =>
    [entry.id, entry.source].includes(what) || entry.source === path || isNamed(entry, what);
  const count = await removeEntries(listFile(), matches, what);
  if (count === 0) throw new Error(`Nothing on the list has the id, name or source ${what}.`);
  print(`Removed ${counted(count, 'entry', 'entries')}.`);
}

function isNamed({ kind, name }: Entry, text: string): boolean {
  return kind !== 'withdrawn' && artifact(kind, text).name === name;
}
