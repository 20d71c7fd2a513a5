import type { Machine } from '../../core/machine.ts';
import { isWithin, type Platform } from '../../core/paths/path.ts';
import { isSurelyGenerated } from './build-output.ts';

/** Unsaved work in a build or temp folder, where it would be mistaken for disposable files. */

/** Whether a path is, holds or lies in unsaved work that the session has moved there. */
export function touchesMovedWork(path: string, machine: Machine, platform: Platform): boolean {
  return (machine.movedWork?.() ?? []).some(
    (moved) =>
      isWithin(moved, path, platform) ||
      (isWithin(path, moved, platform) && !isSurelyGenerated(path.slice(moved.length))),
  );
}

/** The same, or whether it holds one of the repository's worktrees. */
export function holdsMisplacedWork(path: string, machine: Machine, platform: Platform): boolean {
  const isHeld = (root: string): boolean => isWithin(root, path, platform) && machine.entry(root) !== undefined;
  return touchesMovedWork(path, machine, platform) || (machine.worktrees?.listed().some(isHeld) ?? false);
}
