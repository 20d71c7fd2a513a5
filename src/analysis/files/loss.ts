import { posix } from 'node:path';
import type { Loss, Target } from '../../core/effect.ts';
import type { Change, Repository } from '../../core/machine.ts';
import { isPattern, overlaps, patternBase } from '../../core/paths/glob.ts';
import { foldPath, isWithin } from '../../core/paths/path.ts';
import { isBuildOutput, isGenerated, isSurelyGenerated } from './build-output.ts';
import type { FileSystem } from './file-system.ts';
import { holdsMisplacedWork, touchesMovedWork } from './misplaced-work.ts';
import type { PendingWrite } from './pending-writes.ts';
import { tempPart } from './roles.ts';

const STORE = /\/\.git(?:\/|$)/;
const SEARCHED_FOLDERS = 500;
const SEARCHED_FILES = 20_000;
const WORST_FIRST: readonly Loss[] = ['unsaved', 'unknown', 'own'];
const OUTPUT_MARKS = ['pyvenv.cfg', 'CACHEDIR.TAG'];
/** What is committed to keep an output folder in place. */
const PLACEHOLDER = /^\.|^readme/i;

/** The worst of some losses. */
export function worstLoss(losses: readonly (Loss | undefined)[]): Loss {
  return WORST_FIRST.find((loss) => losses.includes(loss)) ?? 'nothing';
}

/** What deleting a target would lose that neither git nor a build could bring back. */
export function lossOf(target: Target, fileSystem: FileSystem): Loss {
  const { files } = fileSystem;
  const movedHere = writesAround(target, fileSystem);
  // Where the disk cannot tell, a file that the call has just written whole holds nothing else.
  const overwritten = !fileSystem.inspectable && files.pendingWrite(target.real)?.loss === 'nothing';
  return worstLoss([...movedHere.map(({ loss }) => loss), overwritten ? 'nothing' : lossOnDisk(target, fileSystem)]);
}

/** Where the files that the call has moved to a target lie before it runs. */
export function originsOf(target: Target, fileSystem: FileSystem): string[] {
  return [...new Set(writesAround(target, fileSystem).flatMap(({ origins }) => origins ?? []))];
}

/** The same for just what a write to a path would replace. A folder of moved files is not taken whole. */
export function movedTo(real: string, { files }: FileSystem): string[] {
  const origins = files.writesAbove(real).flatMap((pendingWrite) => pendingWrite.origins ?? []);
  if (origins.length === 0) return [];
  const isMoved = (path: string): boolean => origins.some((origin) => overlaps(origin, path));
  const isThere = (path: string): boolean =>
    isPattern(path) ? files.matches(path, { hidden: true })?.length !== 0 : files.machine.entry(path) !== undefined;
  return (files.earlierPaths(real)?.filter(isMoved) ?? origins).filter(isThere);
}

function writesAround({ real }: Target, { files }: FileSystem): PendingWrite[] {
  return [...files.writesAbove(real), ...files.writesBelow(real).map(([, pendingWrite]) => pendingWrite)];
}

function lossOnDisk({ real, zone, roles }: Target, fileSystem: FileSystem): Loss {
  if (zone === 'temp') return tempPart(real, fileSystem.home) === 'root' ? 'unknown' : lossInTemp(real, fileSystem);
  if (zone !== 'workspace') return 'unknown';
  if (roles.includes('history')) return real.endsWith('.lock') ? 'nothing' : 'unsaved';
  if (!fileSystem.inspectable) return isBuildOutput(fileSystem.relative(real)) ? 'nothing' : 'unknown';
  if (real.includes('/**/') && isGenerated(posix.basename(real))) return 'nothing';
  const paths = fileSystem.files.matches(real, { hidden: true });
  // A name that is not UTF-8 has lost bytes here, so it cannot be looked up.
  if ([real, ...(paths ?? [])].some((path) => path.includes('\uFFFD'))) return 'unknown';
  return paths ? worstLoss(paths.map((path) => lossAt(path, fileSystem))) : 'unknown';
}

function lossAt(path: string, fileSystem: FileSystem): Loss {
  const { files, platform } = fileSystem;
  if (holdsNothing(path, fileSystem)) return 'nothing';
  if (STORE.test(path)) return 'unsaved';
  const repository = files.machine.repository(patternBase(path));
  if (!repository) {
    const isOutput = isBuildOutput(fileSystem.relative(path)) && !holdsMisplacedWork(path, files.machine, platform);
    return isOutput ? 'nothing' : lossOfWork(path, fileSystem);
  }
  if (foldPath(repository.root, platform) === foldPath(path, platform)) return lossOfCheckout(repository, fileSystem);
  if (path !== fileSystem.workspace && fileSystem.isFixed(path)) return 'unknown';
  return lossAmong(repository.changes([patternBase(path)]), path, fileSystem);
}

/** A linked worktree leaves its branches behind in the store. Any other checkout takes its history with it. */
function lossOfCheckout(repository: Repository, fileSystem: FileSystem): Loss {
  const { root } = repository;
  if (fileSystem.isFixed(root)) return 'unsaved';
  if (fileSystem.files.machine.worktrees?.holding(root) !== root) return lossOfWork(root, fileSystem);
  const changes = repository.changes();
  if (changes?.some(({ staged }) => staged) || repository.unsharedCommits() !== 0) return 'unsaved';
  return lossAmong(changes, root, fileSystem);
}

function holdsNothing(path: string, { files: { machine } }: FileSystem): boolean {
  const entry = machine.entry(path);
  return !entry || entry.kind === 'link' || (entry.kind === 'file' ? entry.size : machine.children(path)?.length) === 0;
}

function lossAmong(changes: readonly Change[] | undefined, path: string, fileSystem: FileSystem): Loss {
  const { platform } = fileSystem;
  if (!changes) return 'unknown';
  const lostWith = (change: Change): string[] => {
    if (isWithin(path, change.path, platform))
      return isUnsaved({ ...change, path }, change.path, fileSystem) ? [path] : [];
    return isWithin(change.path, path, platform) && isUnsaved(change, change.path, fileSystem) ? [change.path] : [];
  };
  return lossOfAll(changes.flatMap(lostWith), fileSystem);
}

/** Whose work goes with some files and folders, none of which git could bring back. */
export function lossOfAll(paths: readonly string[], fileSystem: FileSystem): Loss {
  if (paths.length === 0) return 'nothing';
  return paths.every((path) => lossOfWork(path, fileSystem) === 'own') ? 'own' : 'unsaved';
}

/** A folder is the session's own if all of its files are. */
function lossOfWork(top: string, fileSystem: FileSystem): 'own' | 'unsaved' {
  const { machine } = fileSystem.files;
  const { isOwnFile } = machine;
  if (!isOwnFile || fileSystem.isFixed(top) || touchesMovedWork(top, machine, fileSystem.platform)) return 'unsaved';
  const files = workIn(top, fileSystem);
  return files?.length && files.every(isOwnFile) ? 'own' : 'unsaved';
}

/** The files at or below a path; `undefined` if they cannot be told. Links hold nothing, and tools make their caches again. */
function workIn(top: string, fileSystem: FileSystem): string[] | undefined {
  const { machine } = fileSystem.files;
  const found = [{ path: top, kind: machine.entry(top)?.kind }];
  for (const { path, kind } of found) {
    const children = kind === 'directory' ? machine.children(path) : [];
    if (!children || found.length > SEARCHED_FILES) return undefined;
    for (const { name, kind } of children)
      if (!isSurelyGenerated(name) || holdsRepository(`${path}/${name}`, fileSystem))
        found.push({ path: `${path}/${name}`, kind });
  }
  return found.filter(({ kind }) => kind !== 'directory' && kind !== 'link').map(({ path }) => path);
}

/** A temp folder is scratch space, apart from the work in a repository that was there before the session. */
function lossInTemp(real: string, fileSystem: FileSystem): Loss {
  const { files } = fileSystem;
  // All that `folder/**` names lies in the folder.
  const paths = files.matches(real.replace(/\/\*\*$/, ''), { hidden: true }) ?? [];
  const named = paths.filter((path) => !holdsNothing(path, fileSystem));
  if (named.some((path) => touchesMovedWork(path, files.machine, fileSystem.platform))) return 'unsaved';
  return worstLoss([...named, ...storesBelow(named, fileSystem)].map((path) => lossInRepository(path, fileSystem)));
}

/** The `.git` of each repository in some folders, nearest first, as far as a quick search finds them. */
export function storesBelow(folders: readonly string[], { files: { machine } }: FileSystem): string[] {
  const pending = [...folders];
  const stores: string[] = [];
  for (const folder of pending) {
    const children = machine.children(folder) ?? [];
    if (children.some(({ name }) => name === '.git')) stores.push(`${folder}/.git`);
    else if (pending.length < SEARCHED_FOLDERS)
      for (const { name, kind } of children)
        if (kind === 'directory' && !isGenerated(name)) pending.push(`${folder}/${name}`);
  }
  return stores.flatMap((store) => [store, posix.dirname(store)]);
}

function lossInRepository(path: string, fileSystem: FileSystem): Loss {
  const repository = fileSystem.files.machine.repository(path.replace(/\/\.git$/, ''));
  if (!repository || repository.isNew() || tempPart(repository.root, fileSystem.home) !== 'inside') return 'nothing';
  // What git cannot read is no evidence of work.
  if (STORE.test(path)) return !path.endsWith('.lock') && repository.unsharedCommits() ? 'unsaved' : 'nothing';
  const changes = (repository.changes([patternBase(path)]) ?? []).filter(
    (change) => change.worktree !== 'ignored' || !repository.wasIgnored(change.path),
  );
  const losesStaged = path === repository.root && changes.some(({ staged }) => staged);
  return losesStaged ? 'unsaved' : lossAmong(changes, path, fileSystem);
}

/** Whether a change holds work that only the work tree has. `reported` is the path, at or above its own, at which git reports it. */
export function isUnsaved({ path, worktree }: Change, reported: string, fileSystem: FileSystem): boolean {
  if (worktree === 'clean' || worktree === 'deleted') return false;
  if (worktree === 'modified' || holdsMisplacedWork(path, fileSystem.files.machine, fileSystem.platform)) return true;
  const top = fileSystem.rootOf(path) ?? fileSystem.files.machine.repository(posix.dirname(reported))?.root;
  const relative = (each: string): string => each.slice((top ?? each).length + 1);
  if (worktree === 'untracked') {
    // A tool's folder that holds tracked files is edited by hand.
    const isOutput = isSurelyGenerated(relative(path)) || isMarkedAsOutput(reported, fileSystem);
    return !isOutput || isSurelyGenerated(relative(posix.dirname(reported))) || holdsRepository(path, fileSystem);
  }
  if (isSurelyGenerated(relative(path))) return false;
  if (!isBuildOutput(relative(path))) return true;
  const isNewlyIgnored = fileSystem.files.machine.repository(posix.dirname(reported))?.wasIgnored(path) === false;
  if (isNewlyIgnored && !isMarkedAsOutput(reported, fileSystem)) return true;
  // An ignored file beside tracked ones is no output, whatever their folder is called.
  return !isBuildOutput(posix.basename(reported)) && hasTrackedNeighbour(reported, fileSystem);
}

/** Virtual environments and Cargo's `target` say what they are. A mark that the session put into an older folder says nothing. */
function isMarkedAsOutput(folder: string, { files: { machine } }: FileSystem): boolean {
  return OUTPUT_MARKS.map((name) => `${folder}/${name}`).some(
    (mark) => machine.entry(mark) && (!machine.changedInSession?.(mark) || machine.madeInSession?.(folder)),
  );
}

function holdsRepository(folder: string, { files }: FileSystem): boolean {
  return files.machine.entry(`${folder}/.git`) !== undefined;
}

function hasTrackedNeighbour(path: string, { files: { machine }, untracked }: FileSystem): boolean {
  const folder = posix.dirname(path);
  const changes = machine.repository(folder)?.changes([folder]);
  if (changes && !untracked.has(changes)) untracked.set(changes, loosePaths(changes));
  const loose = (changes && untracked.get(changes)) ?? new Set();
  return (machine.children(folder) ?? []).some(
    ({ name }) => !PLACEHOLDER.test(name) && !loose.has(`${folder}/${name}`),
  );
}

function loosePaths(changes: readonly Change[]): Set<string> {
  return new Set(
    changes.filter(({ worktree }) => worktree === 'ignored' || worktree === 'untracked').map(({ path }) => path),
  );
}
