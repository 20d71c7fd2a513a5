import type { Dropped, Loss } from '../../../core/effect.ts';
import { isLiteral, UNKNOWN } from '../../../core/text/holes.ts';
import type { Options } from '../options.ts';
import { type Git, hasAny, isDryRun, lenient, type Subcommands, strict, verbs } from './git.ts';
import { currentBranch, showsCommits } from './reads.ts';

/** Branches, tags, and the reflog that keeps lost commits reachable. */

/** Reports that a branch moves, or is deleted. Commits that this leaves on no ref last only as long as the reflog. */
export function moveBranch(git: Git, branch: string, destination?: string): void {
  const { repository, past } = git;
  const isSeen = isLiteral(branch + (destination ?? '')) && !past.grown.has('commits');
  // A tag that leads to no commit hides the branch of the same name.
  const isTaken = (): boolean => [branch, `refs/heads/${branch}`].some((name) => repository?.revision(name));
  const isNew = isSeen && repository?.isReadable() && !isTaken() && past.switches.length === 0;
  // After a switch, `HEAD` is no longer what the repository says.
  const isSettled = isSeen && (past.switches.length === 0 || !/HEAD|@/.test(destination ?? ''));
  const ref: Dropped = { kind: 'ref', name: `refs/heads/${branch.replace(/^refs\/heads\//, '')}`, destination };
  if (isNew || (isSettled && repository?.strandedCommits(branch, destination) === 0)) git.local(ref);
  else git.rewrite(`may leave commits of ${branch} on no branch`, ref);
  // A branch that is deleted later in the call may have been the only other one with these commits.
  if (!isNew) past.grown.add('commits');
}

export function stashLoss(git: Git): Loss {
  const count = git.repository?.stashCount();
  if (count === undefined) return 'unknown';
  return count > 0 || git.past.grown.has('stashes') ? 'unsaved' : 'nothing';
}

const LISTING = '-l --list --contains --no-contains --merged --no-merged --points-at';
const LISTING_SWITCHES = `-l --list --contains --no-contains --merged --no-merged --color --no-color --column --no-column
  -i --ignore-case --omit-empty -d --delete -f --force --create-reflog`;

const BRANCH_FLAGS = {
  switch: `${LISTING_SWITCHES} -a --all -r --remotes -v --verbose -q --quiet --show-current --abbrev --no-abbrev
    -D -m --move -M -c --copy -C -t --track --no-track --unset-upstream`,
  text: '--points-at --sort --format -u --set-upstream-to',
};

function rename(git: Git, options: Options, forces: boolean): void {
  const [first = UNKNOWN, second] = options.operands;
  if (forces) moveBranch(git, second ?? first, second === undefined ? 'HEAD' : first);
  if (hasAny(options, '-m --move -M')) git.switchTo(second ?? first, second === undefined);
}

function branch(git: Git, options: Options): string | undefined {
  const { operands } = options;
  const [first = UNKNOWN, second] = operands;
  const forces = hasAny(options, '-f --force -D -M -C');
  if (options.has('--show-current')) return currentBranch(git);
  if (hasAny(options, '-d --delete -D')) {
    if (forces && !options.has('-r', '--remotes')) for (const name of operands) moveBranch(git, name);
  } else if (hasAny(options, '-m --move -M -c --copy -C')) {
    rename(git, options, forces);
  } else if (!hasAny(options, '-u --set-upstream-to --unset-upstream')) {
    if (operands.length === 0 || hasAny(options, LISTING)) return UNKNOWN;
    if (forces) moveBranch(git, first, second ?? 'HEAD');
  }
  git.local();
  return undefined;
}

const TAG_FLAGS = {
  switch: `${LISTING_SWITCHES} -n -# -a --annotate -s --sign --no-sign -v --verify -e --edit`,
  text: '--points-at --sort --format -m --message -u --local-user --cleanup --trailer',
  read: '-F --file',
};

function tag(git: Git, options: Options): void {
  const names = hasAny(options, '-d --delete') ? options.operands : options.operands.slice(0, 1);
  const tags = names.map((name): Dropped => ({ kind: 'ref', name: `refs/tags/${name}` }));
  if (hasAny(options, '-d --delete -f --force')) git.rewrite(`drops the tag ${options.operands.join(' ')}`, ...tags);
  else if (options.operands.length > 0 && !hasAny(options, `${LISTING} -n -v --verify`)) git.local();
}

function forgetsHistory(git: Git): void {
  git.discard(
    'commits that are on no branch',
    'unknown',
    { kind: 'stashes' },
    { kind: 'history', commits: 'unreachable' },
  );
}

export const REFS: Subcommands = {
  branch: strict(BRANCH_FLAGS, branch),
  tag: strict(TAG_FLAGS, tag),
  'symbolic-ref': strict({ switch: '-q --quiet --short -d --delete', text: '-m' }, (git, options) => {
    const [name, target] = options.operands;
    if (target === undefined && !options.has('-d', '--delete'))
      return name === 'HEAD' && options.has('--short') ? currentBranch(git) : UNKNOWN;
    git.switchTo(UNKNOWN);
    git.past.grown.add('changes');
    return git.rewrite(options.operands.join(' '));
  }),
  'update-ref': strict({ switch: '-d --no-deref --create-reflog --stdin -z', text: '-m' }, (git, options) => {
    const [ref = UNKNOWN, destination] = options.operands;
    if (!isLiteral(ref)) git.discard('refs that cannot be told', 'unknown');
    else if (/^(?:refs\/)?stash$/.test(ref)) git.discard('every stash', stashLoss(git), { kind: 'stashes' });
    else if (ref.startsWith('refs/heads/')) moveBranch(git, ref, options.has('-d') ? undefined : destination);
    git.past.grown.add('changes');
    git.rewrite(ref);
  }),
  reflog: verbs({
    '- * show list exists': showsCommits,
    'expire delete drop': strict(
      {
        switch: '-n --dry-run --all --rewrite --updateref --stale-fix --verbose --single-worktree',
        text: '--expire --expire-unreachable',
      },
      (git, options) => (isDryRun(options) ? UNKNOWN : forgetsHistory(git)),
    ),
  }),
  gc: strict({ switch: '--auto --aggressive -q --quiet --prune --no-prune --force --cruft' }, (git, options) => {
    const expiry = options.value('--prune') ?? git.newConfig('gc.pruneExpire');
    if (expiry === undefined || expiry === 'never') git.local();
    else forgetsHistory(git);
  }),
  prune: strict({ switch: '-n --dry-run -v --verbose --progress', text: '--expire' }, (git, options) =>
    isDryRun(options) ? UNKNOWN : forgetsHistory(git),
  ),
  'pack-refs commit-graph multi-pack-index': (git) => git.local(),
  'repack replace': (git, args) => git.rewrite(args.join(' ')),
  notes: verbs({
    '- list show get-ref': lenient({ unknown: '--ref' }, () => UNKNOWN),
    'add append copy': strict(
      { switch: '--allow-empty', text: '-m --message -C --reuse-message', read: '-F --file' },
      (git) => git.local(),
    ),
  }),
  maintenance: verbs({
    run: (git, args) => git.rewrite(['run', ...args].join(' ')),
    'start register': (git) => git.command.emit({ kind: 'system', action: 'persist', what: git.what }),
  }),
};
