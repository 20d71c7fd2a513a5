import { resolve } from 'node:path';
import type { Command } from 'commander';
import { currentHome, currentSite, PLATFORM, toPortable } from '../../machine/locations.ts';
import { loadPolicy } from '../../machine/policy-files.ts';
import { counted } from '../../model/counts.ts';
import { findById } from '../../model/ids.ts';
import { isWithin } from '../../model/path.ts';
import type { Item, Save } from '../../recovery/undo/format.ts';
import { restore, type Step } from '../../recovery/undo/restore.ts';
import { type Limits, Store } from '../../recovery/undo/store.ts';
import { labelOf, sizeOf, summarise, tipLabel } from '../../recovery/undo/summary.ts';
import { localTime, paint, print, printJson, type Style, visible, warn } from '../terminal.ts';

const EXAMPLES = `
Examples:
  gatehouse undo
  gatehouse undo show last
  gatehouse undo restore 4be1
  gatehouse undo restore last src/parser.ts --force`;

const ID = 'a save\'s id, the start of one, or "last"';
const STYLES: Readonly<Record<Step['status'], Style>> = {
  restored: 'green',
  present: 'dim',
  newer: 'yellow',
  failed: 'red',
};

export function addUndoCommand(program: Command): void {
  const undo = program
    .command('undo')
    .description('List and restore what deletes and git discards would have lost')
    .addHelpText('after', EXAMPLES);
  undo
    .command('list', { isDefault: true })
    .description('List the saves, the newest last')
    .option('--json', 'print one JSON object a line')
    .action(list);
  undo.command('show').description('List what one save holds').argument('<id>', ID).action(show);
  undo
    .command('restore')
    .description('Put back what a save holds, and leave newer work alone')
    .argument('<id>', ID)
    .argument('[paths...]', 'only these files and folders')
    .option('--force', 'replace newer work too, after saving it')
    .action(restoreSave);
  undo.command('forget').description('Remove a save for good').argument('<id>', `${ID}, or "all"`).action(forget);
}

/** A broken policy must not stand in the way of a recovery, nor shorten what is kept. */
function limitsInForce(): { limits: Limits; isSure: boolean } {
  const { undo, problems } = loadPolicy(currentSite());
  return { limits: undo, isSure: problems.length === 0 };
}

async function list({ json }: { json?: boolean }): Promise<void> {
  const store = new Store(currentHome());
  const { limits, isSure } = limitsInForce();
  if (isSure) await store.prune(limits);
  const { saves, damaged } = await store.list();
  for (const save of saves.reverse()) {
    const { id, time, session, cwd, subject, gaps } = save;
    if (json) printJson({ id, time, session, cwd, subject, summary: summarise(save), bytes: sizeOf(save), gaps });
    else print(headline(save));
  }
  if (!json) print(saves.length > 0 ? paint('dim', '"gatehouse undo restore ID" puts one back.') : 'Nothing is saved.');
  for (const id of damaged) warn(`The save ${id} is damaged, or was made by a later version.`);
}

function headline(save: Save): string {
  const holds = `${summarise(save)}${save.gaps.length > 0 ? ', incomplete' : ''}`;
  const aside = paint('dim', visible(`(${holds}; in ${save.cwd})`));
  return [paint('bold', save.id), paint('dim', localTime(save.time)), visible(save.subject), aside].join('  ');
}

async function find(typed: string): Promise<Save> {
  const { saves } = await new Store(currentHome()).list();
  const save = typed.trim().toLowerCase() === 'last' ? saves[0] : findById(saves, typed, ({ id }) => id);
  if (!save) throw new Error(`There is no save "${typed}". "gatehouse undo" lists them.`);
  return save;
}

async function show(id: string): Promise<void> {
  const save = await find(id);
  const labels = save.items.flatMap((item) => {
    if (item.kind === 'commits') return item.tips.map(tipLabel);
    return item.kind === 'committed' ? `${labelOf(item)} (from git)` : labelOf(item);
  });
  const lines = [...labels, ...save.gaps.map((gap) => `Not all was saved: ${gap}.`)];
  print(headline(save), lines.map((line) => `  ${visible(line)}`).join('\n'));
}

function chosen({ id, items }: Save, paths: readonly string[]): readonly Item[] {
  const found = paths.flatMap((typed) => {
    const folder = toPortable(resolve(typed));
    const below = items.filter(({ path }) => isWithin(toPortable(path), folder, PLATFORM));
    if (below.length === 0)
      throw new Error(`The save ${id} holds nothing at ${typed}. "gatehouse undo show ${id}" lists it.`);
    return below;
  });
  return paths.length === 0 ? items : [...new Set(found)];
}

async function restoreSave(id: string, paths: string[], { force = false }: { force?: boolean }): Promise<void> {
  const save = await find(id);
  const { limits } = limitsInForce();
  const { steps, replaced } = await restore({ home: currentHome(), limits, save, items: chosen(save, paths), force });
  const shown = steps.filter(({ status }) => status !== 'present');
  for (const { status, what, detail } of shown)
    print(
      `${paint(STYLES[status], status.padEnd('restored'.length))}  ${visible(detail ? `${what}: ${detail}` : what)}`,
    );
  if (shown.length === 0) print('All of it is in place already.');
  if (replaced) print(`What was replaced is saved as ${replaced.id}.`);
  for (const gap of save.gaps) warn(`Not all was saved: ${gap}.`);
  if (steps.some(({ status }) => status === 'newer'))
    warn('Newer work was left alone. With --force it is saved, and then replaced.');
  if (shown.some(({ status }) => status !== 'restored')) process.exitCode = 1;
}

async function forget(typed: string): Promise<void> {
  const store = new Store(currentHome());
  const { saves, damaged } = await store.list();
  const ids = typed === 'all' ? [...saves.map(({ id }) => id), ...damaged] : [(await find(typed)).id];
  for (const id of ids) await store.remove(id);
  print(`Removed ${counted(ids.length, 'save')}.`);
}
