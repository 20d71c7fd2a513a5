import { posix } from 'node:path';
import { isDependency } from '../../analysis/files/build-output.ts';
import { KNOWN_PATHS } from '../../analysis/files/known-paths.ts';
import { rolesOf } from '../../analysis/files/roles.ts';
import type { Site } from '../../core/call.ts';
import type { Role } from '../../core/effect.ts';
import type { Machine } from '../../core/machine.ts';
import { isPattern, matchesText, patternBase, segmentsOf } from '../../core/paths/glob.ts';
import { isWithin } from '../../core/paths/path.ts';
import { splitWords } from '../../core/text/words.ts';
import { followLinks, inspect } from '../../platform/files.ts';

/** The sandbox hides and guards by mounting over a path, so patterns and roles must become the paths that exist now. */

/** The kernel's folders, of which the sandbox has its own. */
export const KERNEL = /^\/(?:proc|dev)\//;

/** The known paths with these roles: those that hold in every folder, in `folders`. */
export function knownPaths(roles: readonly Role[], home: string, folders: readonly string[]): string[] {
  return roles
    .flatMap((role) => splitWords(KNOWN_PATHS[role]))
    .filter((entry) => !KERNEL.test(entry))
    .flatMap((entry) => {
      if (entry.startsWith('~/')) return posix.join(home, entry.slice(2));
      return entry.startsWith('/') ? entry : folders.map((folder) => posix.join(folder, entry));
    });
}

/** The existing paths that an absolute pattern names. As in `.gitignore`, a wildcard also matches a leading dot. */
export function expand(pattern: string, machine: Machine): string[] {
  const base = patternBase(pattern);
  const found = segmentsOf(pattern.slice(base.length)).reduce(
    (folders, segment) =>
      folders.flatMap((folder) => {
        if (segment === '**') return [folder, ...below(folder, machine)];
        const names = (machine.children(folder) ?? []).map(({ name }) => name);
        return names
          .filter((name) => name === segment || matchesText(segment, name))
          .map((name) => posix.join(folder, name));
      }),
    [base],
  );
  return found.filter((path) => machine.entry(path));
}

/** A plain path stays even if nothing is there yet. */
export function expandIfPattern(path: string, machine: Machine): string[] {
  return isPattern(path) ? expand(path, machine) : [path];
}

/** All below a folder, but for links' targets, git's store and installed dependencies. */
export function below(folder: string, machine: Machine): string[] {
  return (machine.children(folder) ?? []).flatMap(({ name, kind }) => {
    const path = posix.join(folder, name);
    const enters = kind === 'directory' && name !== '.git' && !isDependency(`${name}/`);
    return enters ? [path, ...below(path, machine)] : [path];
  });
}

/** The credentials and private stores in the usual places, at the top of the home, and among the workspace's `files`. */
export function secretPaths({ home }: Site, files: readonly string[], machine: Machine): string[] {
  const known = knownPaths(['credential', 'private'], home, [home]).flatMap((pattern) => expand(pattern, machine));
  const loose = [...expand(`${home}/*`, machine), ...files].filter((path) => {
    const roles = rolesOf(path, home);
    const isSecret = roles.includes('credential') || roles.includes('private');
    // A folder named `.env` is a Python environment.
    return isSecret ? machine.entry(followLinks(path))?.kind === 'file' : machine.provenance(path) === 'credential';
  });
  return [...known, ...loose];
}

/** Where a path leads, or would once it is made. */
export function realPlace(path: string): string {
  const folder = posix.dirname(path);
  return inspect(path) || folder === path ? followLinks(path) : posix.join(realPlace(folder), posix.basename(path));
}

export function isWithinAny(path: string, folders: readonly string[], { platform }: Site): boolean {
  return folders.some((folder) => isWithin(path, folder, platform));
}
