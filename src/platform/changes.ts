import { readdirSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import type { Change } from '../core/machine.ts';
import { attempt, followLinks, inspect } from './files.ts';
import { entriesOf, type Git, overriding, pathspecsFor, readSettings, WITH_MAGIC } from './git.ts';
import { PLATFORM, toNative, toPortable } from './locations.ts';
import { filteredFiles } from './overlooked.ts';
import { holdsBlob, type WorkTree, workTreeAt } from './work-tree.ts';

interface IndexEntry {
  /** `S` for skip-worktree, and lower case for assume-unchanged. */
  readonly tag: string;
  readonly mode: string;
  readonly id: string;
  readonly name: string;
}

const SUBMODULE_MODE = '160000';

/** To look inside a submodule, git would start another git under that submodule's settings. We look ourselves. */
const STATUS = [
  'status',
  '--porcelain',
  '-z',
  '--no-renames',
  '--untracked-files=normal',
  '--ignored=matching',
  '--ignore-submodules=dirty',
];

/** Settings with which git would otherwise overlook a change. */
const THOROUGH = [
  'core.untrackedCache=false',
  'core.trustctime=true',
  'core.checkStat=default',
  ...(PLATFORM === 'linux' ? ['core.ignoreCase=false'] : []),
];

const WORKTREE_STATES: Readonly<Record<string, Change['worktree']>> = {
  ' ': 'clean',
  D: 'deleted',
  '?': 'untracked',
  '!': 'ignored',
};

/**
 * All that differs from `HEAD`, including what `git status` keeps quiet about. With `names`, relative to the root, git
 * looks only at and below those.
 */
export function readChanges(git: Git, tree: WorkTree, names: readonly string[] = []): Change[] | undefined {
  const settings = readSettings(git, tree);
  const noFilters = settings && withoutFilters(settings);
  if (!noFilters || worksElsewhere(tree, settings)) return undefined;
  const scope = ['--', ...pathspecsFor(names)];
  const status = git(tree, [WITH_MAGIC, ...overriding([...THOROUGH, ...noFilters]), ...STATUS, ...scope]);
  const listing = git(tree, [WITH_MAGIC, 'ls-files', '-z', '-v', '--stage', ...scope], indexOf(tree));
  const filtered = filteredFiles(git, tree, settings, names);
  if (status === undefined || listing === undefined || !filtered) return undefined;

  const reported = entriesOf(status).map((line) => ({
    ...change(join(tree.root, line.slice(3).replace(/\/$/, '')), WORKTREE_STATES[line.charAt(1)] ?? 'modified'),
    staged: !' ?!'.includes(line.charAt(0)),
  }));
  const index = entriesOf(listing).map(parseIndexEntry);
  return merged([
    ...reported,
    ...index.flatMap((entry) => {
      if (entry.mode === SUBMODULE_MODE) return submoduleChanges(git, join(tree.root, entry.name));
      return entry.tag === 'M' || entry.tag === 'H' ? [] : hiddenChange(tree, entry);
    }),
    ...filtered.map(overlooked),
    ...nestedRepositories(tree, index, reported),
  ]);
}

/**
 * What is not in the index, each folder as one. It is far quicker than `readChanges`, as git looks at no tracked file.
 */
export function readUntracked(
  git: Git,
  tree: WorkTree,
  names: readonly string[],
  withIgnored: boolean,
): string[] | undefined {
  // Only `--killed` lists a folder that stands where a tracked file was.
  const kinds = ['--others', '--killed', '--directory', ...(withIgnored ? [] : ['--exclude-standard'])];
  const output = git(tree, [
    WITH_MAGIC,
    ...overriding(THOROUGH),
    'ls-files',
    '-z',
    ...kinds,
    '--',
    ...pathspecsFor(names),
  ]);
  if (output === undefined) return undefined;
  return [...new Set(entriesOf(output))].map((name) => toPortable(join(tree.root, name.replace(/\/$/, ''))));
}

/**
 * The path to ask git about, so that it answers as it would in a full `git status`: the path itself, or the topmost
 * folder above it that holds nothing tracked.
 */
export function reportedName(git: Git, tree: WorkTree, name: string): string {
  const folder = posix.dirname(name);
  if (folder === '.') return name;
  const tracked = git(tree, [WITH_MAGIC, 'ls-files', '-z', '--', ...pathspecsFor([`${folder}/`])], indexOf(tree));
  return tracked ? name : reportedName(git, tree, folder);
}

function indexOf(tree: WorkTree): { files: string[] } {
  return { files: [join(tree.gitDir, 'index')] };
}

function overlooked(path: string): Change {
  return { ...change(path, 'modified'), overlooked: true };
}

function change(path: string, worktree: Change['worktree']): Change {
  return { path: toPortable(path), staged: false, worktree };
}

/**
 * Merges the changes of each path into one. The last one gives the work tree state, and it is staged if any of them is.
 */
function merged(changes: readonly Change[]): Change[] {
  const byPath = new Map<string, Change>();
  for (const next of changes) {
    byPath.set(next.path, { ...next, staged: next.staged || byPath.get(next.path)?.staged === true });
  }
  return [...byPath.values()];
}

/** Settings that switch off every filter, or `undefined` if one has a name that `git -c` cannot be trusted to spell. */
export function withoutFilters(settings: ReadonlyMap<string, string>): string[] | undefined {
  const keys = [...settings.keys()].filter((key) => key.startsWith('filter.'));
  if (keys.some((key) => /[^ -~]|=/.test(key))) return undefined;
  return keys.map((key) => `${key}=`);
}

function worksElsewhere(tree: WorkTree, settings: ReadonlyMap<string, string>): boolean {
  const folder = settings.get('core.worktree');
  return folder !== undefined && followLinks(resolve(tree.gitDir, folder)) !== followLinks(tree.root);
}

function parseIndexEntry(line: string): IndexEntry {
  const tab = line.indexOf('\t');
  const [tag = '', mode = '', id = ''] = line.slice(0, tab).split(' ');
  return { tag, mode, id, name: line.slice(tab + 1) };
}

/** The change to a file that git was told not to look at. A sparse checkout leaves files out on purpose. */
function hiddenChange(tree: WorkTree, { tag, id, name }: IndexEntry): Change[] {
  const path = join(tree.root, name);
  if (!inspect(path)) return tag.toUpperCase() === 'S' ? [] : [change(path, 'deleted')];
  return holdsBlob(path, id) ? [] : [overlooked(path)];
}

function submoduleChanges(git: Git, folder: string): Change[] {
  if (!inspect(folder)?.isDirectory()) return [];
  const tree = workTreeAt(folder);
  if (!tree) return attempt(() => readdirSync(folder))?.length === 0 ? [] : [change(folder, 'untracked')];
  const inner = readChanges(git, tree);
  const isDirty = !inner || inner.some(({ worktree }) => worktree !== 'ignored');
  return [...(isDirty ? [change(folder, 'modified')] : []), ...(inner ?? []), ...ownHistory(folder)];
}

/** The `.git` folder of a nested repository, as an untracked change: the outer repository could never restore it. */
function ownHistory(folder: string): Change[] {
  const store = join(folder, '.git');
  return inspect(store)?.isDirectory() ? [change(store, 'untracked')] : [];
}

/**
 * Finds nested repositories in tracked folders, in ignored folders and one level below those. Git reports any other as
 * untracked anyway.
 */
function nestedRepositories(tree: WorkTree, index: readonly IndexEntry[], reported: readonly Change[]): Change[] {
  const tracked = new Set<string>();
  for (const { name } of index) {
    for (let folder = posix.dirname(name); folder !== '.' && !tracked.has(folder); folder = posix.dirname(folder)) {
      tracked.add(folder);
    }
  }
  const ignored = reported
    .filter(({ worktree }) => worktree === 'ignored')
    .map(({ path }) => toNative(path))
    .filter((path) => inspect(path)?.isDirectory())
    .flatMap((folder) => [folder, ...(attempt(() => readdirSync(folder)) ?? []).map((name) => join(folder, name))]);
  return [
    ...[...tracked].flatMap((folder) => ownHistory(join(tree.root, folder))),
    ...ignored
      .filter((folder) => inspect(folder)?.isDirectory() && inspect(join(folder, '.git')))
      .map((folder) => change(folder, 'untracked')),
  ];
}
