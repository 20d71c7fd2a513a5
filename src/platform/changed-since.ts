import { join } from 'node:path';
import defer * as gitChanges from './changes.ts';
import { entriesOf, type Git, overriding, readSettings } from './git.ts';
import { toPortable } from './locations.ts';
import { holdsBlob, type WorkTree } from './work-tree.ts';

type ChangedFiles = (suspects: readonly string[]) => string[];

/** Test runners pick these up whether git ignores them or not. */
const TESTS = ['*.test.*', '*.spec.*', 'test_*.py', '*_test.py', 'conftest.py'];
const LISTING = ['ls-files', '-z', '-v', '--stage', '--modified', '--others', '--exclude-standard'];

/** The entries of the listing that may differ from the index: all but `H`, which is the tag of a plain tracked file. */
const DIFFERING = /(?<=^|\0)(?:\? |([^H?]) \d+ (\w+) \d\t)([^\0]+)/g;

/**
 * The files that may differ from a commit: changed or new, whether committed, staged or neither. Some may be gone.
 * Without a commit, every file is new. Git does not list what it ignores, so those are found only among `suspects`.
 */
export function changedSince(git: Git, tree: WorkTree, commit: string | undefined): ChangedFiles | undefined {
  const settings = readSettings(git, tree);
  const noFilters = settings && gitChanges.withoutFilters(settings);
  if (!noFilters) return undefined;
  const listing = git(tree, [...overriding(noFilters), ...LISTING, ...TESTS.map((name) => `--exclude=!${name}`)]);
  const index = commit === 'HEAD' ? undefined : { files: [join(tree.gitDir, 'index')] };
  const staged =
    (commit && git(tree, ['diff-index', '--cached', '-z', '--name-only', '--no-renames', commit, '--'], index)) ??
    git(tree, ['ls-files', '-z']);
  if (listing === undefined || staged === undefined) return undefined;
  // Git does not look at a file that is marked as unchanged or left out, so its content is compared here.
  const unstaged = [...listing.matchAll(DIFFERING)].flatMap(([, tag, id, name = '']) =>
    id === undefined || tag === 'C' || !holdsBlob(join(tree.root, name), id) ? name : [],
  );
  const root = toPortable(tree.root);
  const listed = [...entriesOf(staged), ...unstaged].map((name) => `${root}/${name}`);
  const isUntracked = (path: string): boolean => !listing.includes(`\t${path.slice(root.length + 1)}\0`);
  return (suspects) => [...new Set([...listed, ...suspects.filter(isUntracked)])].sort();
}
