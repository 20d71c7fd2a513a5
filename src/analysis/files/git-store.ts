import type { Target } from '../../core/effect.ts';
import { patternBase } from '../../core/paths/glob.ts';
import { isWithin } from '../../core/paths/path.ts';
import type { Command } from '../engine/command.ts';
import { lossOf } from './loss.ts';

/** Changes that corrupt a repository's `.git` folder (its store). They count as replacing it. */

/** The files that only git can edit, unlike settings, hooks and messages. */
const DATA =
  /\/\.git\/(?:(?:modules|worktrees)\/[^/]+\/)?(?:(?:objects|refs)(?:\/|$)|(?:index|HEAD|packed-refs)$|\*+(?:\/|$))/;

/** For an edit, whose path may name such a file. */
export function noteEditedStore(command: Command, target: Target): void {
  if (DATA.test(target.real)) reportDamage(command, target);
}

/** For a change that may be fed from a listing of the call that went into `.git`, as `find . -type f` does. */
export function noteListedStores(command: Command, { real, zone }: Target): void {
  const { fileSystem } = command;
  if (zone !== 'unresolved' && !real.includes('/**')) return;
  for (const store of fileSystem.files.listedStores)
    if (zone === 'unresolved' || isWithin(store, patternBase(real), fileSystem.platform))
      reportDamage(command, fileSystem.target(store));
}

function reportDamage(command: Command, target: Target): void {
  if (lossOf(target, command.fileSystem) !== 'nothing') command.emit({ kind: 'write', target, mode: 'replace' });
}
