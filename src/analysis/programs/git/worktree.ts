import { posix } from 'node:path';
import type { Target } from '../../../core/effect.ts';
import type { Repository } from '../../../core/machine.ts';
import { isPattern } from '../../../core/paths/glob.ts';
import { isWithin } from '../../../core/paths/path.ts';
import { isLiteral, UNKNOWN } from '../../../core/text/holes.ts';
import { once } from '../../../core/util/memo.ts';
import { changing, write } from '../../files/actions.ts';
import { isGenerated } from '../../files/build-output.ts';
import type { NewWorktree } from '../../files/new-worktrees.ts';
import { startsOf } from '../../files/pending-writes.ts';
import { move, trackMovedWork } from '../../files/transfer.ts';
import type { Options } from '../options.ts';
import { removeWorkTree } from './discards.ts';
import { type Git, type Subcommand, strict, verbs } from './git.ts';
import { revisionOf } from './incoming.ts';
import { moveBranch } from './refs.ts';

/** Making, moving and removing worktrees. */

const KEPT_FOR_WORKTREES = /worktrees?$|(?:^|[._-])(?:wt|trees)$/i;

/**
 * The target of a new worktree, if it will count as part of the workspace: a new folder in the workspace, beside it, or
 * in a temp folder.
 */
function placeFor(git: Git, path: string): Target | undefined {
  const { command } = git;
  const { files } = command.fileSystem;
  const [target] = changing(command, path, { tree: true }, 'create');
  if (!target || target.roles.length > 0 || isPattern(target.real)) return undefined;
  if (command.fileSystem.zone(git.root) !== 'workspace' || files.provenance(git.root)) return undefined;
  const isFilled = files.writesBelow(target.real).some(([, { kind }]) => kind !== 'directory');
  const isThere = files.machine.entry(target.real) !== undefined;
  if (isFilled || (isThere && files.machine.children(target.real)?.length !== 0)) return undefined;
  if (target.zone === 'workspace' || target.zone === 'temp') return target;
  return target.zone === 'outside' && !isThere && isBeside(git, target.real) ? target : undefined;
}

/**
 * Whether a new path is beside the repository: under its parent folder, in a folder that is new or has a name such as
 * `worktrees`.
 */
function isBeside(git: Git, real: string): boolean {
  const { files, home, platform } = git.command.fileSystem;
  const { machine } = files;
  const isOwn = machine.worktrees?.holding(git.root) !== undefined;
  return [git.root, (isOwn && machine.worktrees?.main()) || git.root].some((root) => {
    const parent = posix.dirname(root);
    const folders = startsOf(real, real.length).filter((each) => each.length > parent.length);
    const first = folders.at(-1);
    if (first === undefined || !isWithin(real, parent, platform)) return false;
    const name = posix.basename(first);
    if (folders.some((each) => machine.entry(`${each}/.git`))) return false;
    if (KEPT_FOR_WORKTREES.test(name)) return true;
    // Programs load code or settings from folders with these names.
    const isLoaded = isGenerated(name) || (name.startsWith('.') && isWithin(home, parent, platform));
    return !isLoaded && machine.entry(first) === undefined;
  });
}

/** What a new worktree gets of each path of the source. Git is asked once the call looks into the worktree. */
function checkingOut(git: Git, source: Repository, revision: string): Pick<NewWorktree, 'checksOut' | 'differing'> {
  const { platform } = git.command.fileSystem;
  const hasMoved = git.past.switches.length > 0 || git.past.grown.has('commits');
  const differing = once(() => {
    if (hasMoved) return undefined;
    return revision === 'HEAD' ? [] : source.differences('HEAD', revisionOf(git, revision));
  });
  const checksOut: NewWorktree['checksOut'] = (path) => {
    if (path === source.root) return 'same';
    if (isWithin(path, `${source.root}/.git`, platform)) return 'absent';
    const [differences, changes] = [differing(), source.changes()];
    if (differences?.some((each) => each.path === path)) return 'other';
    const change = changes?.find((each) => isWithin(path, each.path, platform));
    if (change?.worktree === 'untracked' || change?.worktree === 'ignored') return 'absent';
    const isFile = git.command.fileSystem.files.machine.entry(path)?.kind === 'file';
    return change || (isFile && !(differences && changes)) ? 'other' : 'same';
  };
  return { checksOut, differing: () => differing()?.map(({ path }) => path) ?? [] };
}

/** What a new worktree starts at, and the branch that it is on. */
function startOf(repository: Repository, options: Options, folder: string): { revision: string; branch?: string } {
  const [, start] = options.operands;
  const named = options.value('-b', '-B');
  if (named !== undefined || options.has('-d', '--detach')) return { revision: start ?? 'HEAD', branch: named };
  // Given no revision, git takes the branch that is named like the folder, or makes it.
  const branch = start ?? posix.basename(folder);
  const exists = repository.revision(branch) === 'branch';
  return { revision: start ?? (exists ? branch : 'HEAD'), branch: exists || start === undefined ? branch : undefined };
}

function add(git: Git, options: Options): void {
  const { command, repository } = git;
  const { fileSystem } = command;
  const [path = UNKNOWN, start] = options.operands;
  for (const branch of options.values('-B')) moveBranch(git, branch, start ?? 'HEAD');
  const place = placeFor(git, path);
  if (place && repository) {
    const { revision, branch } = startOf(repository, options, place.real);
    fileSystem.addWorktree({
      root: place.real,
      source: repository,
      branch: branch !== undefined && isLiteral(branch) ? branch : undefined,
      ...checkingOut(git, repository, revision),
      noteUnseen: (file) => command.unknown(`${file} as ${revision} has it`),
    });
    write(command, path, { mode: 'create', kind: 'directory' });
  } else {
    const provenance = fileSystem.files.provenance(git.root);
    if (place && !fileSystem.inspectable) fileSystem.addFolder(place.real);
    write(command, path, { mode: 'create', kind: 'tree', built: provenance === undefined, provenance });
    if (isLiteral(path)) fileSystem.noteCopy(fileSystem.target(command.absolute(path)).real, git.root);
  }
  git.local();
}

function relocate(git: Git, { operands: [from = UNKNOWN, to = UNKNOWN] }: Options): void {
  const { command } = git;
  const { fileSystem } = command;
  const source = fileSystem.target(command.absolute(from));
  const isLinked = fileSystem.files.machine.worktrees?.holding(source.real) === source.real;
  const place = isLinked && !fileSystem.isFixed(source.real) ? placeFor(git, to) : undefined;
  // Given a folder that exists, git moves the worktree into it.
  if (!place || fileSystem.files.entry(place.real)) {
    move(command, from, to);
    return;
  }
  const handOver = trackMovedWork(command, [source]);
  fileSystem.addFolder(place.real);
  write(command, to, { mode: 'create', kind: 'tree' });
  handOver(to);
  fileSystem.files.carryLinks(source.real, place.real);
  fileSystem.noteCopy(place.real, source.real);
  git.local();
}

/** Git writes a `.git` file into each folder that it is given or has listed, which makes that folder a worktree. */
function repair(git: Git, { operands }: Options): void {
  const { command } = git;
  const { files } = command.fileSystem;
  const listed = files.machine.worktrees?.listed().filter((root) => files.entry(root)) ?? [];
  for (const folder of [...operands, ...listed]) {
    const target = command.fileSystem.target(command.absolute(`${folder}/.git`));
    if (target.zone !== 'workspace') command.emit({ kind: 'write', target, mode: 'replace' });
  }
  git.local();
}

/** Git forgets a worktree that the call has moved away, and with it the commits of a detached `HEAD`. */
function prune(git: Git): void {
  const { effects } = git.command.analysis;
  const listed = git.command.fileSystem.files.machine.worktrees?.listed() ?? [];
  const isMoved = effects.soFar.some(
    (effect) => effect.kind === 'delete' && effect.invocation.program === 'mv' && listed.includes(effect.target.real),
  );
  if (isMoved) git.rewrite('of a worktree that was moved');
  else git.local();
}

export const WORKTREE: Subcommand = verbs({
  list: () => UNKNOWN,
  'lock unlock': (git) => git.local(),
  prune,
  repair: strict({ switch: '--relative-paths --no-relative-paths' }, repair),
  add: strict(
    {
      switch: `-f --force -d --detach --checkout --no-checkout --lock -q --quiet --track --no-track --guess-remote
        --no-guess-remote --orphan --relative-paths --no-relative-paths`,
      text: '-b -B --reason',
    },
    add,
  ),
  move: strict({ switch: '-f --force' }, relocate),
  remove: strict({ switch: '-f --force' }, (git, options) => {
    for (const path of options.operands) removeWorkTree(git, path, options.has('-f', '--force'));
  }),
});
