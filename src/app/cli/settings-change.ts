import { diffLines } from 'diff';
import { applyChange, type FileChange } from '../../adapters/hosts/file-change.ts';
import { messageOf } from '../../core/util/errors.ts';
import { confirm, hasTerminal, paint, print, visible } from './terminal.ts';

/** A hook is the same for each event, and is most of a change to a host's settings. */
const SHORTEST_REPEAT = 12;

/** Shows a change, and makes it if the person agrees or has said `yes` beforehand. Gives whether it was made. */
export async function proposeChange(change: FileChange, yes: boolean): Promise<boolean> {
  print(paint('bold', visible(change.file)), ...changedLines(change), '');
  if (!yes && !hasTerminal()) throw new Error('Nothing was changed. With no terminal to ask on, add --yes.');
  if (!yes && !(await confirm('Make this change?'))) {
    print('Nothing was changed.');
    return false;
  }
  try {
    const backup = applyChange(change);
    if (backup) print(`The old file is kept as ${visible(backup)}.`);
    return true;
  } catch (error) {
    const isRefused = ['EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '');
    const advice = isRefused && change.isShared ? '. Run this as an administrator, such as with sudo.' : '';
    throw new Error(`${change.file} cannot be written: ${messageOf(error)}${advice}`);
  }
}

function changedLines({ before = '', after = '' }: FileChange): string[] {
  return diffLines(before, after).flatMap(({ added, removed, value }) => {
    if (!added && !removed) return [];
    const lines = value.trimEnd().replaceAll('\t', '  ').split(/\r?\n/).map(visible);
    return withoutRepeats(lines).map((line) => (added ? paint('green', `+ ${line}`) : paint('red', `- ${line}`)));
  });
}

/** Puts a note in place of each long run of lines that has come before. */
function withoutRepeats(lines: readonly string[]): string[] {
  const runs = lines.map((_, at) => lines.slice(at, at + SHORTEST_REPEAT).join('\n'));
  const lastAt = new Map<string, number>();
  let shownUpTo = 0;
  return runs.flatMap((run, at) => {
    const earlier = lastAt.get(run) ?? at;
    lastAt.set(run, at);
    if (at < shownUpTo) return [];
    let length = 0;
    while (earlier + length < at && lines[earlier + length] === lines[at + length]) length += 1;
    if (length < SHORTEST_REPEAT) return lines.slice(at, at + 1);
    shownUpTo = at + length;
    return `${run.match(/^ */)}(${length} lines as above)`;
  });
}
