import { posix } from 'node:path';
import type { Machine } from '../machine.ts';
import { isWithin, type Platform } from './path.ts';

/** Search tools rank these above git's own files, so a `!` in one takes an ignored file back in. */
const OVERRIDES = ['.ignore', '.rgignore'];

/**
 * The files and folders that a search of `top` skips because git ignores them, in the work tree that holds `inside`.
 */
export function ignoredBelow(top: string, machine: Machine, platform: Platform, inside = top): string[] {
  const overridden = new Map<string, boolean>();
  function isOverridden(folder: string): boolean {
    const answer =
      overridden.get(folder) ??
      (OVERRIDES.some((name) => machine.readText(posix.join(folder, name))?.includes('!')) ||
        (posix.dirname(folder) !== folder && isOverridden(posix.dirname(folder))));
    overridden.set(folder, answer);
    return answer;
  }
  return (machine.repository(inside)?.changes() ?? [])
    .filter(({ worktree, path }) => worktree === 'ignored' && !isWithin(top, path, platform))
    .map(({ path }) => path)
    .filter((path) => !isOverridden(posix.dirname(path)));
}
