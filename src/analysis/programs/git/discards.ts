import type { Dropped, Loss } from '../../../core/effect.ts';
import type { Change, Difference } from '../../../core/machine.ts';
import { isPattern, patternBase } from '../../../core/paths/glob.ts';
import { isWithin } from '../../../core/paths/path.ts';
import { isLiteral, isResolved, UNKNOWN } from '../../../core/text/holes.ts';
import { changing, overwrite, remove, write } from '../../files/actions.ts';
import { isBuildOutput } from '../../files/build-output.ts';
import { isUnsaved, lossOfAll, originsOf, worstLoss } from '../../files/loss.ts';
import type { PendingWrite } from '../../files/pending-writes.ts';
import type { Options } from '../options.ts';
import { type Git, isDryRun, type Subcommands, strict } from './git.ts';
import { bring, revisionOf } from './incoming.ts';
import { pathsOf, selected, touch } from './pathspec.ts';
import { moveBranch } from './refs.ts';

/** The subcommands that can throw uncommitted work away, judged by what the repository really holds. */

type AtRisk = (change: Change, reported: string) => boolean;
type Replacing = Pick<Extract<Dropped, { kind: 'files' }>, 'index' | 'source'>;

const IGNORE_FILE = /\/(?:\.gitignore|exclude)$/;

const anyWork: AtRisk = ({ worktree, obstructs }) => worktree !== 'ignored' || obstructs === true;
const obstructing: AtRisk = ({ obstructs }) => obstructs === true;
const overlooked: AtRisk = (change) => change.overlooked === true;
const edited: AtRisk = ({ worktree, obstructs }) => worktree === 'modified' || obstructs === true;
const editedOrStaged: AtRisk = (change, reported) => change.staged || edited(change, reported);

/** What is lost if the changes that are at risk below some paths are thrown away. */
function lossBelow(git: Git, paths: readonly string[], atRisk: AtRisk): Loss {
  if (!changesAround(git, paths) || git.past.grown.has('changes')) return 'unknown';
  const mayGo = afterStaging(git, atRisk);
  const lost = changesBelow(git, paths, (change, reported) => mayGo(change, reported) && !isStashed(git, change));
  const isWritten = paths.some((path) => isWrittenByCall(git, path));
  return worstLoss([lossOfAll(lost, git.command.fileSystem), isWritten ? 'unknown' : 'nothing']);
}

/** Whether the call has certainly stashed a change by now. A stash does not take changes from a nested repository. */
function isStashed({ command, past, repository }: Git, { path, worktree, obstructs, overlooked }: Change): boolean {
  const { files } = command.fileSystem;
  const isTaken = past.stashes.some(
    ({ by, untracked }) => (untracked || worktree !== 'untracked') && command.follows(by),
  );
  if (!isTaken || worktree === 'ignored' || obstructs || overlooked) return false;
  return (
    files.machine.repository(path)?.root === repository?.root && !files.mayHold(path, (each) => each.endsWith('/.git'))
  );
}

function changesAround(git: Git, paths: readonly string[]): readonly Change[] | undefined {
  return git.repository?.changes(paths.map((path) => scopeOf(git, path)));
}

/** The file or folder that holds all that a pathspec selects. */
export function scopeOf({ command, root }: Git, path: string): string {
  const { real, zone } = command.fileSystem.target(command.absolute(path), { link: true });
  // Git reads a backslash as an escape, so such a path is not the one on disk.
  return zone === 'unresolved' || real.includes('\\') ? root : patternBase(real);
}

function changesBelow(git: Git, paths: readonly string[], atRisk: AtRisk): string[] {
  return (changesAround(git, paths) ?? []).flatMap((change) =>
    paths.flatMap((path) => {
      const part = selected(git, path, change);
      return part && atRisk(part, change.path) ? [part.path] : [];
    }),
  );
}

/** Once the call has staged or unstaged something, any change may be at risk. */
function afterStaging({ past: { grown } }: Git, atRisk: AtRisk): AtRisk {
  const isUnsure = grown.has('staged') || grown.has('changes');
  return (change, reported) => atRisk(change, reported) || (isUnsure && anyWork(change, reported));
}

/** The files whose loss `lossBelow` rates, for undo to save. */
function filesBelow(git: Git, paths: readonly string[], atRisk: AtRisk, how: Replacing = {}): Dropped {
  return {
    kind: 'files',
    paths: changesBelow(git, paths, afterStaging(git, atRisk)),
    ...how,
    ...(!changesAround(git, paths) && { isIncomplete: true }),
  };
}

/** Every change that is not committed, new files included. */
export function allWork(git: Git): Dropped {
  return filesBelow(git, [git.root], anyWork, { index: true });
}

/** Every change to a tracked file. */
export function trackedChanges(git: Git, source?: string): Dropped {
  return filesBelow(git, [git.root], replacedBy(git, source), { index: true, source });
}

/**
 * What checking out a revision puts at risk: changes to tracked files, and any untracked file or folder that is in its
 * way.
 */
function replacedBy(git: Git, source: string | undefined): AtRisk {
  if (source === undefined || source === 'HEAD') return editedOrStaged;
  return (change, reported) => {
    if (editedOrStaged(change, reported)) return true;
    const { platform } = git.command.fileSystem;
    const isInTheWay = ({ path, isAdded }: Difference): boolean =>
      isAdded && (isWithin(path, reported, platform) || isWithin(reported, path, platform));
    return git.repository?.differences('HEAD', source)?.some(isInTheWay) ?? change.worktree === 'untracked';
  };
}

function isWrittenByCall(git: Git, path: string): boolean {
  const { fileSystem } = git.command;
  const { real } = fileSystem.target(isResolved(path) ? git.command.absolute(path) : git.root);
  const { files } = fileSystem;
  // What is moved there may be the person's, and a new ignore rule changes what `git clean -X` takes.
  const isNew = (file: string, { kind, origins }: PendingWrite): boolean =>
    kind === 'file' &&
    !origins &&
    isLiteral(file) &&
    !isPattern(file) &&
    !IGNORE_FILE.test(file) &&
    !files.machine.entry(file);
  const holdsWork = ([file, pendingWrite]: [string, PendingWrite]): boolean =>
    pendingWrite.kind !== 'directory' &&
    !pendingWrite.built &&
    !git.past.checkedOut.has(pendingWrite) &&
    !isNew(file, pendingWrite) &&
    !isBuildOutput(fileSystem.relative(file));
  return files.writesBelow(real).some(holdsWork);
}

/**
 * Reports the loss of files that the call has moved below a path. They are still at their old paths while the call is
 * judged, so undo must save them there.
 */
function loseMoved({ command }: Git, path: string): void {
  const { fileSystem } = command;
  if (!isResolved(path)) return;
  for (const origin of originsOf(fileSystem.target(command.absolute(path)), fileSystem))
    remove(command, origin, { tree: true });
}

/** Reports throwing away every change to a tracked file. */
export function discardAll(git: Git, source?: string): void {
  git.discard(
    'all uncommitted changes',
    lossBelow(git, [git.root], replacedBy(git, source)),
    trackedChanges(git, source),
  );
  loseMoved(git, git.root);
}

/**
 * Reports what `git stash` loses at some paths: it restores the committed files even where it has not stored what was
 * there.
 */
export function discardUnstashed(git: Git, paths: readonly string[]): void {
  if (changesBelow(git, paths, obstructing).length > 0)
    git.discard('what stands in the place of a tracked file', 'unsaved', filesBelow(git, paths, obstructing));
  for (const path of changesBelow(git, paths, overlooked)) overwrite(git.command, path);
}

/** Reports overwriting paths from the index, or from a revision. */
function checkOutPaths(git: Git, paths: readonly string[], source: string | undefined, keepsIndex: boolean): void {
  const isOther = source !== undefined && source !== 'HEAD';
  const tracked = keepsIndex ? edited : editedOrStaged;
  // Another revision may have a file where the work tree has an untracked one.
  const atRisk: AtRisk = (change, reported) =>
    tracked(change, reported) ||
    (isOther && (change.worktree === 'untracked' || replacedBy(git, source)(change, reported)));
  const files = filesBelow(git, paths, atRisk, { index: !keepsIndex, source });
  git.discard(`the changes to ${paths.join(' ')}`, lossBelow(git, paths, atRisk), files);
  if (isOther) bring(git, source, { paths, isForced: true });
  for (const path of paths) {
    const isFile = git.command.fileSystem.files.entry(git.command.in(path).cwd)?.kind !== 'directory';
    if (isOther && isFile && path !== '.') takeFromRevision(git, path);
    touch(git, path);
  }
}

/** Records a file that is checked out from a revision. Git can restore it, so discarding it later loses nothing. */
function takeFromRevision({ command, past }: Git, path: string): void {
  const { fileSystem } = command;
  write(command, path, { mode: 'edit' });
  const pendingWrite = fileSystem.files.pendingWrite(fileSystem.target(command.absolute(path)).real);
  if (pendingWrite && !pendingWrite.origins) past.checkedOut.add(pendingWrite);
}

/**
 * Whether the only operand of `checkout` is a path. Git prefers a revision. If the repository cannot be read, this
 * guesses from the word's form.
 */
function namesPath(git: Git, word: string): boolean {
  const { repository, command } = git;
  if (word === '-' || git.past.visited.has(word)) return false;
  if (!isResolved(word) || /^[.:/]|[*?[]|\/$/.test(word)) return true;
  if (!isLiteral(word)) return false;
  const exists = command.fileSystem.files.entry(command.in(word).cwd) !== undefined;
  if (!exists && !looksLikePath(word)) return false;
  return repository?.isReadable() ? exists && !repository.revision(word) : looksLikePath(word);
}

function looksLikePath(word: string): boolean {
  if (/^(?:feat|feature|fix|hotfix|bugfix|release|chore|dependabot|renovate|origin)\/|\d\.x$/.test(word)) return false;
  return /\.[a-z]\w*$|^(?:src|lib|app|tests?|docs|packages|scripts)$|^(?:src|lib)\/|^[A-Z][a-z]+file$/.test(word);
}

const SWITCHES = `-f --force -q --quiet -m --merge -t --track --no-track --guess --no-guess -d --detach --progress --no-progress
  --recurse-submodules --no-recurse-submodules --ignore-other-worktrees`;
const PATH_SWITCHES =
  '--ours --theirs -2 -3 -p --patch --overlay --no-overlay --ignore-skip-worktree-bits --pathspec-file-nul';

function changeBranch(git: Git, options: Options): void {
  const [start] = options.operands;
  const replaced = options.value('-B', '-C', '--force-create');
  const isForced = options.has('-f', '--force', '--discard-changes');
  if (isForced) discardAll(git, start && revisionOf(git, start));
  else if (options.has('-m', '--merge')) discardUnstashed(git, [git.root]);
  if (start !== undefined) bring(git, start, { isForced });
  if (replaced !== undefined) moveBranch(git, replaced, start ?? 'HEAD');
  const created = replaced ?? options.value('-b', '-c', '--create', '--orphan');
  // A branch that starts at a remote one tracks it.
  if (created !== undefined && start?.includes('/'))
    git.past.config.set(`branch.${created}.merge`, start.replace(/^[^/]*\//, ''));
  const existing = options.has('-t', '--track') ? start?.replace(/^[^/]*\//, '') : start;
  const isNamed = existing !== undefined && !/^-$|^HEAD$|[@~^]/.test(existing) && !options.has('-d', '--detach');
  if (created !== undefined || start !== undefined) git.switchTo(created ?? (isNamed ? existing : UNKNOWN));
  git.local();
}

function checkout(git: Git, options: Options): void {
  const { operands, separator } = options;
  const [first, ...rest] = operands;
  const startsWithPath =
    first !== undefined && separator === undefined && !options.has('-b', '-B', '--orphan') && namesPath(git, first);
  const start = separator ?? (startsWithPath || options.has('--ours', '--theirs', '-2', '-3') ? 0 : 1);
  const paths = pathsOf(git, options, start === 0 ? operands : rest);
  if (paths.length === 0 && !options.has('-p', '--patch')) changeBranch(git, options);
  else checkOutPaths(git, paths.length > 0 ? paths : [git.root], start === 0 ? undefined : first, start === 0);
}

function restore(git: Git, options: Options): void {
  const paths = pathsOf(git, options);
  const unstages = options.has('-S', '--staged');
  if (unstages && !options.has('-W', '--worktree')) unstage(git, options.has('-s', '--source'));
  else
    checkOutPaths(
      git,
      paths.length > 0 ? paths : [git.root],
      options.value('-s', '--source'),
      !unstages && !options.has('-s', '--source'),
    );
}

/** Reports a reset that leaves the files as they are, so that they may now differ from the index. */
function unstage(git: Git, moves: boolean): void {
  git.past.grown.add('changes');
  if (moves) git.past.grown.add('commits');
  git.local();
}

function reset(git: Git, options: Options): void {
  const [revision] = options.operands.slice(0, options.separator);
  if (!options.has('--hard', '--merge', '--keep')) {
    unstage(git, revision !== undefined);
    return;
  }
  const isForced = options.has('--hard', '--merge');
  if (isForced) discardAll(git, revision);
  if (revision !== undefined) bring(git, revision, { isForced });
  if (revision !== undefined && revision !== 'HEAD')
    for (const branch of git.branches()) moveBranch(git, branch, revision);
  git.local();
}

function clean(git: Git, options: Options): void {
  if (isDryRun(options)) return;
  const { fileSystem } = git.command;
  const named = pathsOf(git, options);
  const paths = named.length > 0 ? named : ['.'];
  const entersFolders = options.has('-d') || named.length > 0;
  const atRisk: AtRisk = (change, reported) => {
    // An untracked folder may hold ignored files, and `-e` with `-X` adds untracked ones.
    const isTaken =
      change.worktree === 'ignored'
        ? options.has('-x', '-X')
        : change.worktree === 'untracked' &&
          (!options.has('-X') || options.has('-e', '--exclude') || fileSystem.files.isDirectory(change.path));
    const isSpared =
      !entersFolders && !options.has('-X') && change.path !== git.folder && fileSystem.files.isDirectory(change.path);
    return isTaken && !isSpared && isUnsaved(change, reported, fileSystem);
  };
  const isOutput = (path: string): boolean => {
    const { real, zone } = fileSystem.target(git.command.absolute(path));
    return zone === 'workspace' && isBuildOutput(fileSystem.relative(real));
  };
  const loss = !fileSystem.inspectable && paths.every(isOutput) ? 'nothing' : lossBelow(git, paths, atRisk);
  git.discard(`the untracked files in ${paths.join(' ')}`, loss, filesBelow(git, paths, atRisk));
  for (const path of paths) loseMoved(git, path);
  for (const path of named) touch(git, path);
}

/** Without `--force`, git refuses to remove a file in which it sees changes. */
function rm(git: Git, options: Options): void {
  if (isDryRun(options)) return;
  const paths = pathsOf(git, options);
  if (options.has('--cached')) {
    unstage(git, false);
    return;
  }
  const unseen = (): Loss => (changesBelow(git, paths, overlooked).length > 0 ? 'unsaved' : 'nothing');
  const loss = options.has('-f', '--force') ? lossBelow(git, paths, editedOrStaged) : unseen();
  git.discard(paths.join(' '), loss, filesBelow(git, paths, editedOrStaged, { index: true }));
  for (const path of paths) touch(git, path);
}

/** Without `--force`, git refuses to remove a work tree that has changes. */
export function removeWorkTree(git: Git, path: string, force: boolean): void {
  const { command } = git;
  const { files, platform } = command.fileSystem;
  const [target] = changing(command, path, { tree: true }, 'delete');
  const tree =
    target && isLiteral(target.real) && !isPattern(target.real) ? files.machine.repository(target.real) : undefined;
  const changes = tree?.root === target?.real ? tree?.changes() : undefined;
  const isLost = (change: Change): boolean =>
    (force || change.worktree === 'ignored' || change.overlooked === true) &&
    (change.staged || isUnsaved(change, change.path, command.fileSystem));
  const isNew =
    target !== undefined && files.machine.entry(target.real) === undefined && files.pendingWrite(target.real);
  const lost = changes?.filter(isLost).map((change) => change.path);
  if (isNew) remove(command, path, { tree: true });
  else if (lost)
    git.discard(
      `the work tree ${path}`,
      force && isWrittenByCall(git, path) ? 'unsaved' : lossOfAll(lost, command.fileSystem),
      { kind: 'files', paths: lost, index: true },
    );
  else if (force) git.discard(`the work tree ${path}`, 'unknown');
  else if (target && isWithin(target.real, git.root, platform)) git.local();
  else git.rewrite(`remove ${path}`);
  if (force) loseMoved(git, path);
  if (!isNew && lost && tree?.unsharedCommits()) {
    const entry = /\/(worktrees\/[^/]+)$/.exec(files.machine.readText(`${tree.root}/.git`)?.trimEnd() ?? '')?.[1];
    git.rewrite(`leaves the commits of ${path} on no branch`, { kind: 'ref', name: `${entry}/HEAD` });
  }
}

export const DISCARDS: Subcommands = {
  checkout: strict(
    { switch: `${SWITCHES} ${PATH_SWITCHES} -l`, text: '-b -B --orphan --conflict', read: '--pathspec-from-file' },
    checkout,
  ),
  switch: strict(
    { switch: `${SWITCHES} --discard-changes`, text: '-c -C --create --force-create --orphan --conflict' },
    changeBranch,
  ),
  restore: strict(
    {
      switch: `${PATH_SWITCHES} -S --staged -W --worktree -q --quiet -m --merge --ignore-unmerged --progress --no-progress`,
      text: '-s --source --conflict',
      read: '--pathspec-from-file',
    },
    restore,
  ),
  reset: strict(
    {
      switch: '--soft --mixed --hard --merge --keep -q --quiet -N --intent-to-add -p --patch --refresh --no-refresh',
      read: '--pathspec-from-file',
    },
    reset,
  ),
  clean: strict(
    { switch: '-f --force -d -x -X -n --dry-run -q --quiet -i --interactive', text: '-e --exclude' },
    clean,
  ),
  rm: strict(
    {
      switch: '-f --force -r -n --dry-run --cached -q --quiet --ignore-unmatch --sparse',
      read: '--pathspec-from-file',
    },
    rm,
  ),
  'checkout-index read-tree': (git, args) => {
    // The tree that is read replaces untracked files too.
    const tree = args.includes('--reset') ? args.findLast((word) => !word.startsWith('-')) : undefined;
    if (args.some((word) => /^(?:-(?=.*[fu])[a-z]+|--force)$/.test(word))) discardAll(git, tree);
    git.unknown(args.join(' '));
  },
};
