import { posix } from 'node:path';
import type { Difference } from '../../../core/machine.ts';
import { isWithin } from '../../../core/paths/path.ts';
import { isLiteral } from '../../../core/text/holes.ts';
import { changing, overwrite } from '../../files/actions.ts';
import { startsOf } from '../../files/pending-writes.ts';
import type { Git } from './git.ts';
import { selected } from './pathspec.ts';

/** What checking out, merging or applying a revision does to files that the command does not name. */

interface Incoming {
  /** What is compared with the revision. Default: `HEAD`. */
  readonly from?: string;
  /** Only what the revision has changed since it forked comes in, as in a merge. */
  readonly merges?: boolean;
  /** The pathspecs that select from it. */
  readonly paths?: readonly string[];
  /** The caller reports what is overwritten. */
  readonly isForced?: boolean;
  /** Set if the revision holds edits that were made in this work tree, as a stash does. */
  readonly isOwn?: boolean;
  /** It holds only new files, as the third parent of a stash does. */
  readonly onlyAdds?: boolean;
}

/** A guarded file lies in a hidden folder or is named after a host, unless a host's settings name it as a hook. */
const MAY_BE_GUARDED = /\/\.[^/]+\/|\/opencode\./i;
/** A host's local settings, to which it adds a rule each time that the person answers a prompt with "always". */
const PERSONAL = /\.local\.json$/;

/** Reports the files that a revision would bring in. Nothing can be said about a revision that has not been fetched. */
export function bring(git: Git, typed: string, incoming: Incoming = {}): void {
  const { from = 'HEAD', merges, paths, isForced, onlyAdds } = incoming;
  if (!isLiteral(typed) || (typed === 'HEAD' && from === 'HEAD')) return;
  const revision = revisionOf(git, typed);
  const isTaken = ({ path, isAdded }: Difference): boolean =>
    (isAdded || !onlyAdds) &&
    (paths?.some((each) => selected(git, each, { path, staged: false, worktree: 'modified' })) ?? true);
  const differences = (git.repository?.differences(from, revision, merges) ?? []).filter(isTaken);
  if (differences.length === 0) return;
  const guarded = guardedAmong(git, differences);
  if (guarded.length > 0) noteSettings(git, revision, guarded, incoming);
  if (!isForced)
    for (const path of inTheWay(git, differences)) if (!guarded.includes(path)) overwrite(git.command, path);
}

/** Git takes `-` for the previous branch, and a name that only a remote has for that remote's branch. */
export function revisionOf({ repository }: Git, typed: string): string {
  if (typed === '-') return '@{-1}';
  return (isLiteral(typed) && [typed, `origin/${typed}`].find((name) => repository?.revision(name))) || typed;
}

function guardedAmong({ command, root }: Git, differences: readonly Difference[]): string[] {
  const { files, platform } = command.fileSystem;
  const hooks = files.machine.guardedPaths.host();
  const mayBe = (path: string): boolean =>
    MAY_BE_GUARDED.test(`${path.slice(root.length)}/`) || hooks.some((hook) => isWithin(path, hook, platform));
  const isGuarded = (path: string): boolean =>
    changing(command, path, { tree: true, link: true }, 'replace').some(
      ({ zone, roles }) => zone === 'workspace' && (roles.includes('host') || roles.includes('gate')),
    );
  return differences.map(({ path }) => path).filter((path) => mayBe(path) && isGuarded(path));
}

/**
 * Reports guarded settings that a revision changes. Settings that the project once had, or has on its remote's default
 * branch, are no evidence of harm.
 */
function noteSettings(git: Git, revision: string, guarded: readonly string[], { from, isOwn }: Incoming): void {
  const { repository } = git;
  const differ = (base: string, sinceFork: boolean, path: string): boolean =>
    repository?.differences(base, revision, sinceFork)?.some((each) => each.path === path) ?? true;
  const published = [repository?.defaultBranch('origin'), 'main', 'master']
    .flatMap((branch) => (branch === undefined ? [] : `refs/remotes/origin/${branch}`))
    .find((name) => repository?.revision(name));
  const isNovel = (path: string): boolean =>
    !(isOwn && PERSONAL.test(path)) &&
    (from !== undefined || differ('HEAD', true, path)) &&
    (published === undefined || differ(published, false, path));
  const novel = guarded.find(isNovel);
  const what = `${git.what} brings another ${posix.relative(git.root, novel ?? guarded[0] ?? '')} from ${revision}`;
  git.command.emit({ kind: 'git', action: 'rewrite', what, ...(novel !== undefined && { changesSettings: true }) });
}

/**
 * The files that git would silently overwrite: ignored files, and content that a clean filter hides. For other
 * uncommitted work it stops with an error.
 */
function inTheWay(git: Git, differences: readonly Difference[]): string[] {
  const { machine } = git.command.fileSystem.files;
  const obstacleAt = (path: string): string[] =>
    startsOf(path, path.length).filter((each) => {
      const kind = each.length > git.root.length ? machine.entry(each)?.kind : undefined;
      return kind !== undefined && (each === path || kind !== 'directory');
    });
  const filtered = new Set(git.repository?.filtered());
  const paths = differences.flatMap(({ path, isAdded }) => {
    if (filtered.has(path)) return [path];
    return isAdded ? obstacleAt(path) : [];
  });
  return [...new Set(paths)];
}
