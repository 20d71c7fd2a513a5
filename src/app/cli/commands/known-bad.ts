import { resolve } from 'node:path';
import type { Command } from 'commander';
import { describeVersions } from '../../../analysis/packages/describe.ts';
import { artifact } from '../../../analysis/packages/names.ts';
import { counted } from '../../../core/text/counts.ts';
import type { ListEntry } from '../../../state/known-bad/format.ts';
import { readList } from '../../../state/known-bad/reader.ts';
import { REFRESH_HOURS } from '../../../state/known-bad/schedule.ts';
import { describeAge, listStatus } from '../../../state/known-bad/status.ts';
import { findDamage, removeEntries } from '../../../state/known-bad/store.ts';
import { importPaths, listFile, schedule, updateList } from '../known-bad-update.ts';
import { print, printJson, visible } from '../terminal.ts';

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
  const matches = (entry: ListEntry): boolean =>
    [entry.id, entry.source].includes(what) || entry.source === path || isNamed(entry, what);
  const count = await removeEntries(listFile(), matches, what);
  if (count === 0) throw new Error(`Nothing on the list has the id, name or source ${what}.`);
  print(`Removed ${counted(count, 'entry', 'entries')}.`);
}

function isNamed({ kind, name }: ListEntry, text: string): boolean {
  return kind !== 'withdrawn' && artifact(kind, text).name === name;
}
