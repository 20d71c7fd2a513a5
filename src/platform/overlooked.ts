import { join, posix } from 'node:path';
import type { Change } from '../core/machine.ts';
import { inspect } from './files.ts';
import { filesIn, type Git, pathspecsFor, WITH_MAGIC } from './git.ts';
import { toNative, toPortable } from './locations.ts';
import { holdsBlob, type WorkTree } from './work-tree.ts';

/** Finds work that `git status` does not report as such, and that git may silently overwrite. */

type Settings = ReadonlyMap<string, string>;

const CLEANS = /^filter\.(.+)\.(?:clean|process)$/;
/** Filters that lose nothing: a checkout restores exactly what was added. */
const REVERSIBLE = /^(?:lfs|git-crypt(?:-.+)?|crypt|annex)$/;
const PLAIN_NAME = /^[\w-]+$/;

/** Marks the files and folders that have replaced a tracked file or its folder. Git lists only the deletion. */
export function withObstructions(changes: readonly Change[]): Change[] {
  const needed = new Set<string>();
  for (const { path, worktree, staged } of changes) {
    if (worktree !== 'deleted' && !staged) continue;
    for (let folder = posix.dirname(path); !needed.has(folder); folder = posix.dirname(folder)) needed.add(folder);
  }
  const isFolder = (path: string): boolean => inspect(toNative(path))?.isDirectory() === true;
  // Git tracks no folder, other than a submodule, so one at a tracked path has taken a file's place.
  const isPlainFolder = (path: string): boolean => isFolder(path) && !inspect(toNative(`${path}/.git`));
  const taken = changes.filter(({ path, staged }) => staged && isPlainFolder(path)).map(({ path }) => `${path}/`);
  const isInTheWay = (path: string): boolean =>
    (needed.has(path) && !isFolder(path)) || taken.some((folder) => `${path}/`.startsWith(folder));
  return changes.map((change) => {
    const { path, worktree, staged } = change;
    if (worktree === 'clean') return change;
    const isLoose = worktree === 'untracked' || worktree === 'ignored';
    if (isLoose) return isInTheWay(path) ? { ...change, obstructs: true } : change;
    const isReplaced = isFolder(path) ? worktree === 'deleted' || isPlainFolder(path) : !staged && needed.has(path);
    return isReplaced ? { ...change, worktree: 'untracked', obstructs: true } : change;
  });
}

/**
 * The tracked files with content that a clean filter strips before git stores them, such as a notebook's outputs. With
 * `names`, only those at and below them.
 */
export function filteredFiles(
  git: Git,
  tree: WorkTree,
  settings: Settings,
  names: readonly string[] = [],
): string[] | undefined {
  const filters = [...settings].flatMap(([key, program]) => (program === '' ? [] : (CLEANS.exec(key)?.[1] ?? [])));
  const lossy = [...new Set(filters)].filter((name) => !REVERSIBLE.test(name));
  if (lossy.length === 0) return [];
  // If a filter's name cannot be written in a pathspec, list the files that have any filter.
  const pathspecs = lossy.every((name) => PLAIN_NAME.test(name))
    ? lossy.flatMap((name) => pathspecsFor(names.length > 0 ? names : [''], `attr:filter=${name}`))
    : [...pathspecsFor(names), ':(exclude,attr:!filter)'];
  const listing = git(tree, [WITH_MAGIC, 'ls-files', '-z', '--stage', '--', ...pathspecs]);
  if (listing === undefined) return undefined;
  return [...filesIn('index', listing)].flatMap(([name, { id }]) => {
    const path = join(tree.root, name);
    return inspect(path)?.isFile() && !holdsBlob(path, id) ? [toPortable(path)] : [];
  });
}
