import { resolve } from 'node:path';
import type { Command } from 'commander';
import { isWithin } from '../../../core/paths/path.ts';
import { counted } from '../../../core/text/counts.ts';
import { findById } from '../../../core/util/ids.ts';
import { asText } from '../../../gate/recovery/undo/names.ts';
import { prune } from '../../../gate/recovery/undo/prune.ts';
import { type RestoreStep, restore } from '../../../gate/recovery/undo/restore.ts';
import { labelOf, sizeOf, summarise, tipLabel } from '../../../gate/recovery/undo/summary.ts';
import { currentHome, currentSite, PLATFORM, toPortable } from '../../../platform/locations.ts';
import { loadPolicy } from '../../../state/policy/files.ts';
import { overwrittenIn, type Save, type SavedItem } from '../../../state/saves/format.ts';
import { SaveStore, type UndoLimits } from '../../../state/saves/store.ts';
import { showSaveLine } from '../record-view.ts';
import { paint, print, printJson, type Style, visible, warn } from '../terminal.ts';

const EXAMPLES = `
Examples:
  gatehouse undo
  gatehouse undo list --path src/parser.ts
  gatehouse undo show last
  gatehouse undo restore 4be1
  gatehouse undo restore last src/parser.ts --force`;

const ID = 'a save\'s id, the start of one, or "last"';
const STYLES: Readonly<Record<RestoreStep['status'], Style>> = {
  restored: 'green',
  present: 'dim',
  newer: 'yellow',
  failed: 'red',
};

export function addUndoCommand(program: Command): void {
  const undo = program
    .command('undo')
    .description('List and restore what deletes, overwrites and git discards would have lost')
    .addHelpText('after', EXAMPLES);
  undo
    .command('list', { isDefault: true })
    .description('List the saves, the newest last')
    .option('--all', 'list each save of a file that was changed again and again')
    .option('--path <path>', 'list each save that holds this file or folder')
    .option('--json', 'print every save, as one JSON object a line')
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
function limitsInForce(): { limits: UndoLimits; isSure: boolean } {
  const { undo, problems } = loadPolicy(currentSite());
  return { limits: undo, isSure: problems.length === 0 };
}

async function list({ json, all, path }: { json?: boolean; all?: boolean; path?: string }): Promise<void> {
  const store = new SaveStore(currentHome());
  const { limits, isSure } = limitsInForce();
  if (isSure) await prune(store, limits);
  const { saves: stored, damaged } = store.list();
  const saves = stored.filter(({ items }) => path === undefined || itemsAt(items, path).length > 0).reverse();
  const shown = json || all || path !== undefined ? saves : withoutRepeats(saves);
  for (const save of shown) {
    const { id, time, session, cwd, subject, gaps } = save;
    if (json) printJson({ id, time, session, cwd, subject, summary: summarise(save), bytes: sizeOf(save), gaps });
    else print(showSaveLine(save));
  }
  const hidden = saves.length - shown.length;
  if (hidden > 0) print(paint('dim', `--all or --path FILE lists ${counted(hidden, 'more save')} of the same files.`));
  if (!json) print(saves.length > 0 ? paint('dim', '"gatehouse undo restore ID" puts one back.') : 'Nothing is saved.');
  for (const id of damaged) warn(`The save ${id} is damaged, or was made by a later version.`);
}

/** Of the saves of a file that a session wrote over many times, keeps the first and the last. */
function withoutRepeats(saves: readonly Save[]): Save[] {
  const [first, last] = [new Map<string, Save>(), new Map<string, Save>()];
  for (const save of saves) {
    for (const { path } of overwrittenIn(save)) {
      const key = `${save.session}\0${path}`;
      if (!first.has(key)) first.set(key, save);
      last.set(key, save);
    }
  }
  const ends = new Set([...first.values(), ...last.values()]);
  return saves.filter((save) => ends.has(save) || overwrittenIn(save).length === 0);
}

function find(typed: string): Save {
  const { saves } = new SaveStore(currentHome()).list();
  const save = typed.trim().toLowerCase() === 'last' ? saves[0] : findById(saves, typed, ({ id }) => id);
  if (!save) throw new Error(`There is no save "${typed}". "gatehouse undo" lists them.`);
  return save;
}

function show(id: string): void {
  const save = find(id);
  const labels = save.items.flatMap((item) => {
    if (item.kind === 'commits') return item.tips.map(tipLabel);
    return item.kind === 'committed' ? `${labelOf(item)} (from git)` : labelOf(item);
  });
  const lines = [...labels, ...save.gaps.map((gap) => `Not all was saved: ${gap}.`)];
  print(showSaveLine(save), lines.map((line) => `  ${visible(line)}`).join('\n'));
}

function itemsAt(items: readonly SavedItem[], typed: string): SavedItem[] {
  const folder = toPortable(resolve(typed));
  return items.filter(({ path }) => isWithin(toPortable(asText(path)), folder, PLATFORM));
}

function chosen({ id, items }: Save, paths: readonly string[]): readonly SavedItem[] {
  const found = paths.flatMap((typed) => {
    const below = itemsAt(items, typed);
    if (below.length === 0)
      throw new Error(`The save ${id} holds nothing at ${typed}. "gatehouse undo show ${id}" lists it.`);
    return below;
  });
  return paths.length === 0 ? items : [...new Set(found)];
}

async function restoreSave(id: string, paths: string[], { force = false }: { force?: boolean }): Promise<void> {
  const save = find(id);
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

function forget(typed: string): void {
  const store = new SaveStore(currentHome());
  const { saves, damaged } = store.list();
  const ids = typed === 'all' ? [...saves.map(({ id }) => id), ...damaged] : [find(typed).id];
  for (const id of ids) store.remove(id);
  print(`Removed ${counted(ids.length, 'save')}.`);
}
