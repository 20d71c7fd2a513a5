import { posix } from 'node:path';
import { KNOWN_PATHS } from '../../analysis/files/known-paths.ts';
import type { Machine } from '../../core/machine.ts';
import { splitWords } from '../../core/text/words.ts';
import { createGit, entriesOf } from '../../platform/git.ts';
import { type WorkTree, workTreeAt } from '../../platform/work-tree.ts';
import { expand } from './paths.ts';

/** The files in a workspace that git, a shell, an editor or CI would later run outside the sandbox. */

/** These are guarded before they exist. A blank stand-in for any of the others would change what some tool does. */
const EVEN_IF_MISSING = splitWords(
  '.envrc .mcp.json .vscode .husky .githooks .github/workflows .github/actions .github/hooks .circleci .buildkite .devcontainer',
);
const AUTORUN = splitWords(KNOWN_PATHS.autorun).filter((name) => !name.startsWith('.git/'));
/** `commondir` tells git to take its hooks and config from another folder. */
const IN_STORE = ['hooks', 'config', 'config.worktree', 'commondir', 'info/attributes'];
const IN_WORKTREE_ENTRY = ['config.worktree', 'commondir', 'gitdir'];
const PATH_SETTINGS = '^(core\\.hookspath|include(if\\..*)?\\.path)$';

/** `files` are all the paths below the roots. */
export function autorunPaths(roots: readonly string[], files: readonly string[]): string[] {
  return [
    ...roots.flatMap((root) => EVEN_IF_MISSING.map((name) => posix.join(root, name))),
    ...files.filter((path) => AUTORUN.some((name) => path.endsWith(`/${name}`))),
  ];
}

/** The work trees that have one of the paths as their `.git`. */
export function workTreesAmong(files: readonly string[]): WorkTree[] {
  return files.flatMap((path) => (posix.basename(path) === '.git' ? (workTreeAt(posix.dirname(path)) ?? []) : []));
}

/** A work tree's hooks and config, wherever its settings put them, and the links by which git finds them. */
export function gitControls(tree: WorkTree, home: string, machine: Machine): string[] {
  const { root, gitDir, commonDir } = tree;
  if (!machine.entry(`${gitDir}/HEAD`)) return [];
  const entries = expand(`${commonDir}/worktrees/*`, machine);
  return [
    ...(machine.entry(`${root}/.git`)?.kind === 'file' ? [`${root}/.git`] : []),
    ...IN_STORE.map((name) => posix.join(commonDir, name)),
    ...entries.flatMap((entry) => IN_WORKTREE_ENTRY.map((name) => posix.join(entry, name))),
    // A hook is often a link to a script in the project.
    ...expand(`${commonDir}/hooks/*`, machine).filter((hook) => machine.entry(hook)?.kind === 'link'),
    ...pathsInSettings(tree, home),
  ];
}

/** Every value counts, not only the last: the gate's own git overrides the folder of hooks. */
function pathsInSettings(tree: WorkTree, home: string): string[] {
  const listing = createGit(home).git(tree, ['config', '-z', '--path', '--get-regexp', PATH_SETTINGS]) ?? '';
  return entriesOf(listing).flatMap((entry) => {
    const [key, value] = entry.split('\n');
    return value ? posix.resolve(key === 'core.hookspath' ? tree.root : tree.commonDir, value) : [];
  });
}
