import { posix } from 'node:path';
import type { Change } from '../../../core/machine.ts';
import type { Flags } from '../../../core/program.ts';
import { derivedFrom, isResolved, SECRET, UNKNOWN } from '../../../core/text/holes.ts';
import { remove, write } from '../../files/actions.ts';
import { isCredentialName } from '../../files/roles.ts';
import { credentialsBelow } from '../../files/search.ts';
import { destinationPaths, move } from '../../files/transfer.ts';
import type { Options } from '../options.ts';
import { allWork, discardAll, discardUnstashed, scopeOf, trackedChanges } from './discards.ts';
import {
  type Body,
  type Git,
  hasAny,
  isDryRun,
  lenient,
  type Subcommand,
  type Subcommands,
  strict,
  verbs,
} from './git.ts';
import { bring } from './incoming.ts';
import { pathsOf, selected, touch } from './pathspec.ts';
import { showsPatches } from './reads.ts';
import { stashLoss } from './refs.ts';
import { cloneInto, contact, FETCH_VALUES, fetchFrom, isConfiguredRemote, remoteAt, runsHelpers } from './remotes.ts';
import { applyStashedElsewhere, dropStashedElsewhere, noteStashing } from './shared-stash.ts';
import { WORKTREE } from './worktree.ts';

/** Everyday local work. */

/** The credential files among the new files that some paths select. */
function newCredentials(git: Git, paths: readonly string[], withIgnored: boolean): string[] {
  const { command } = git;
  const { files } = command.fileSystem;
  const isCredential = (path: string): boolean =>
    isCredentialName(posix.basename(path)) || files.provenance(path) === 'credential';
  const scopes = paths.map((path) => scopeOf(git, path));
  if (!scopes.some((scope) => files.mayHold(scope, isCredential))) return [];
  const fresh = (git.repository?.untracked(scopes, withIgnored) ?? []).map(
    (path): Change => ({ path, staged: false, worktree: 'untracked' }),
  );
  return fresh
    .flatMap((change) => [change, ...credentialsBelow(command, change.path).map((path) => ({ ...change, path }))])
    .filter(({ path }) => isCredential(path))
    .filter((change) => paths.some((path) => selected(git, path, change)?.path === change.path))
    .map(({ path }) => path);
}

/** A credential file that enters the repository is shown by the next diff and leaves with the next push. */
function noteStaged(git: Git, paths: readonly string[]): void {
  const { command } = git;
  for (const target of paths.flatMap((path) => command.fileSystem.targets(command.absolute(path)))) {
    if (target.roles.includes('credential'))
      command.emit({ kind: 'secret', action: 'copy', what: `the credential file ${target.path} into the repository` });
  }
}

function add(git: Git, options: Options): void {
  if (isDryRun(options)) return;
  const named = pathsOf(git, options);
  const paths = named.length === 0 && options.has('-A', '--all') ? [git.root] : named;
  const fresh = options.has('-u', '--update') ? [] : newCredentials(git, paths, options.has('-f', '--force'));
  noteStaged(git, [...named, ...fresh]);
  git.past.grown.add(options.has('-f', '--force') ? 'changes' : 'staged');
  git.local();
}

/** Reports new commits, and follows the hooks that the call itself has written. */
function commits(git: Git, options: Options): void {
  const { command } = git;
  if (options.has('--no-verify')) git.rewrite('skips the hooks');
  if (options.flags.some(({ value }) => value?.includes(SECRET)))
    command.emit({ kind: 'secret', action: 'copy', what: 'a secret into the repository' });
  for (const [hook, { kind }] of command.fileSystem.files.writesBelow(git.fromRoot('.git/hooks')))
    if (kind === 'file') command.run([hook]);
  git.past.grown.add('commits');
  git.local();
}

function commit(git: Git, options: Options): void {
  if (options.has('-n')) git.rewrite('skips the hooks');
  noteStaged(git, pathsOf(git, options));
  commits(git, options);
}

/** A subcommand that can stop halfway, and then be continued or given up. */
export function resumable(flags: Flags, body: Body): Subcommand {
  const all = { ...flags, switch: `${flags.switch} --continue --abort --skip --quit --show-current-patch --no-verify` };
  return strict(all, (git, options) => {
    if (options.has('--abort', '--skip')) return git.rewrite('gives up what was resolved so far', trackedChanges(git));
    return options.has('--continue', '--quit', '--show-current-patch') ? commits(git, options) : body(git, options);
  });
}

function merges(git: Git, options: Options): void {
  const strategy = options.value('--strategy') ?? (/pick|revert/.test(git.what) ? undefined : options.value('-s'));
  // Any other strategy is a program on the PATH.
  if (!/^(?:ort|recursive|resolve|octopus|ours|subtree)$/.test(strategy ?? 'ort'))
    git.unknown(`--strategy ${strategy}`);
  if (options.has('--autostash')) discardUnstashed(git, [git.root]);
  if (hasAny(options, '--squash --no-commit -n')) git.past.grown.add('changes');
  commits(git, options);
}

function merge(git: Git, options: Options): void {
  for (const revision of options.operands.length > 0 ? options.operands : [UPSTREAM])
    bring(git, revision, { merges: true });
  merges(git, options);
}

/** Applies, or with `revert` undoes, single commits and ranges. */
function pick(git: Git, options: Options): void {
  for (const operand of options.operands) {
    const [, before = `${operand}^`, after = operand] = /^(.+?)\.\.\.?(.+)$/.exec(operand) ?? [];
    if (git.what.endsWith('revert')) bring(git, before, { from: after });
    else bring(git, after, { from: before });
  }
  merges(git, options);
}

function applyStash(git: Git, [entry = '0']: readonly string[]): void {
  const stash = /^\d+$/.test(entry) ? `stash@{${entry}}` : entry;
  // If the call made the stash itself, its content was in the work tree a moment ago and needs no check.
  if (!git.past.grown.has('stashes')) {
    bring(git, stash, { from: `${stash}^`, isOwn: true });
    bring(git, `${stash}^3`, { from: `${stash}^`, isOwn: true, onlyAdds: true });
  }
  applyStashedElsewhere(git);
  changeStash(git);
}

function changeStash(git: Git): void {
  git.past.grown.add('changes').add('stashes');
  git.local();
}

function withoutFlags(args: readonly string[]): string[] {
  return args.filter((word) => !word.startsWith('-'));
}

const UPSTREAM = '@{upstream}';

const MESSAGE =
  '-q --quiet -v --verbose -e --edit --no-edit --signoff --no-signoff -S --gpg-sign --no-gpg-sign --verify';
const MERGING = `${MESSAGE} --ff --no-ff --ff-only --squash --no-squash --commit --no-commit -n --stat --no-stat --log --no-log
  --autostash --no-autostash --allow-unrelated-histories --progress --no-progress --rerere-autoupdate --no-rerere-autoupdate`;
const STRATEGY = '--strategy -X --strategy-option --cleanup';

const STASHES_SOME = '-k --keep-index -S --staged -p --patch';

const stashPush = strict(
  {
    switch: '-u --include-untracked -a --all -k --keep-index --no-keep-index -S --staged -q --quiet -p --patch',
    text: '-m --message',
  },
  (git, options) => {
    const paths = pathsOf(git, options);
    for (const path of paths) touch(git, path);
    // The operands of `save` are its message.
    const isNarrowed = paths.length > 0 && !git.command.args.includes('save');
    discardUnstashed(git, isNarrowed ? paths : [git.root]);
    if (
      paths.length + options.unlisted.length + options.uncertain.length === 0 &&
      !hasAny(options, STASHES_SOME) &&
      git.repository
    )
      git.past.stashes.push({ by: git.command, untracked: hasAny(options, '-u --include-untracked -a --all') });
    // This takes ignored files away too, and a host's local settings are among them.
    if (options.has('-a', '--all')) git.rewrite('--all');
    git.past.grown.add('stashes');
    noteStashing(git);
    git.local();
  },
);

/**
 * Reports dropping stashes. Once the call has changed the stash, an index may refer to any entry, including one just
 * made from the work tree.
 */
function dropStashes(git: Git, entry?: string): void {
  dropStashedElsewhere(git);
  if (git.past.grown.has('stashes')) git.discard('stashed work', stashLoss(git), { kind: 'stashes' }, allWork(git));
  else git.discard('stashed work', stashLoss(git), { kind: 'stashes', entry });
}

const STASH = verbs({
  '- push save': stashPush,
  'list show': showsPatches,
  'pop apply': (git, args) => applyStash(git, withoutFlags(args)),
  branch: (git, args) => applyStash(git, withoutFlags(args).slice(1)),
  'create store': changeStash,
  drop: (git, args) => dropStashes(git, withoutFlags(args)[0] ?? '0'),
  clear: (git) => dropStashes(git),
});

const SUBMODULE = verbs({
  '- status summary': lenient({ switch: '-q --quiet --cached --recursive --files' }, (git, { operands }) =>
    operands.length > 1 ? git.unknown(operands.join(' ')) : UNKNOWN,
  ),
  'init sync absorbgitdirs': (git) => git.local(),
  'update deinit': strict(
    {
      switch: `--init --recursive --remote -f --force -N --no-fetch --checkout --merge --rebase -q --quiet --progress --all
        --single-branch --recommend-shallow`,
      text: '--depth -j --jobs --filter',
    },
    (git, options) => (options.has('-f', '--force') ? discardAll(git) : git.local()),
  ),
  add: strict({ switch: '-f --force -q --quiet', text: '-b --branch --name --depth' }, (git, options) => {
    const [source = UNKNOWN, folder] = options.operands;
    contact(git.command, source, 'fetch');
    cloneInto(git.command, source, folder);
    touch(git, git.fromRoot('.gitmodules'));
  }),
  foreach: (git, args) => {
    const words = args.slice(args.findIndex((word) => !/^(?:--recursive|-q|--quiet)$/.test(word)));
    const inside = git.command.in(git.fromRoot('*'));
    return derivedFrom(words.length === 1 ? inside.shell(words.join('')) : inside.run(words));
  },
});

export const WORK: Subcommands = {
  'add stage': lenient(
    {
      switch: `-n --dry-run -f --force -A --all -u --update -v --verbose -p --patch -N --intent-to-add --renormalize --no-all
        --ignore-removal --refresh --ignore-errors --ignore-missing --sparse --pathspec-file-nul`,
      text: '--chmod',
      read: '--pathspec-from-file',
    },
    add,
  ),
  commit: strict(
    {
      switch: `${MESSAGE} -s -a --all --amend --allow-empty --allow-empty-message -n --no-verify --reset-author -o --only -i
        --include --dry-run --short --porcelain --status --no-status --no-post-rewrite -u --untracked-files -p --patch`,
      text: '-m --message -C --reuse-message -c --reedit-message --fixup --squash --author --date --cleanup --trailer',
      read: '-F --file -t --template --pathspec-from-file',
    },
    commit,
  ),
  merge: resumable({ switch: MERGING, text: `${STRATEGY} -s -m --message --into-name`, read: '-F --file' }, merge),
  'cherry-pick revert': resumable(
    { switch: `${MERGING} -s -x --allow-empty --keep-redundant-commits`, text: `${STRATEGY} -m --mainline --empty` },
    pick,
  ),
  rebase: resumable(
    {
      switch: `${MERGING} -i --interactive --autosquash --no-autosquash --root --keep-base --keep-empty --fork-point -r
        --no-fork-point --rebase-merges --update-refs --no-update-refs -f --force-rebase -m --merge --apply --edit-todo
        --committer-date-is-author-date --reset-author-date --ignore-whitespace --reapply-cherry-picks`,
      text: `${STRATEGY} -s --onto --empty --whitespace -x --exec`,
    },
    (git, options) => {
      for (const source of options.values('-x', '--exec')) git.command.in(git.root).shell(source);
      const [upstream = UPSTREAM, branch] = options.operands;
      bring(git, options.value('--onto') ?? upstream, { merges: true });
      if (branch !== undefined) {
        bring(git, branch);
        git.switchTo(branch);
      }
      merges(git, options);
    },
  ),
  pull: strict(
    {
      switch: `${MERGING} -r --rebase --no-rebase --all -p --prune -t --tags --no-tags -f --force --unshallow --no-verify
        --recurse-submodules --no-recurse-submodules --set-upstream --dry-run`,
      text: `${STRATEGY} -s ${FETCH_VALUES}`,
      unknown: '--upload-pack',
    },
    (git, options) => {
      const [given, ...refspecs] = options.operands;
      const remote = remoteAt(git, given) ?? given;
      runsHelpers(git, options.values('--upload-pack'));
      fetchFrom(git, remote, refspecs, options.has('-f', '--force'));
      if (
        remote !== undefined &&
        remote !== '.' &&
        isResolved(remote) &&
        !isConfiguredRemote(git, remote) &&
        /:/.test(git.newConfig(`remote.${remote}.url`) ?? remote)
      )
        git.command.emit({ kind: 'run', code: 'downloaded', what: `git pull makes ${remote} part of the project` });
      // Only what was fetched earlier is on disk.
      const fetched = refspecs.map((name) => (remote === '.' ? name : `${remote}/${name}`));
      for (const revision of fetched.length > 0 ? fetched : [UPSTREAM]) bring(git, revision, { merges: true });
      merges(git, options);
    },
  ),
  mv: strict({ switch: '-f --force -k -n --dry-run -v --verbose --sparse' }, (git, options) => {
    const { command } = git;
    const destination = options.operands.at(-1) ?? UNKNOWN;
    const sources = isDryRun(options) ? [] : options.operands.slice(0, -1);
    for (const source of sources)
      for (const path of destinationPaths(command, source, destination, sources.length > 1)) {
        const overwrites = options.has('-f', '--force') && path.toLowerCase() !== source.toLowerCase();
        if (overwrites) remove(command, path);
        move(command, source, path);
      }
  }),
  init: strict(
    { switch: '-q --quiet --bare --shared', text: '-b --initial-branch --object-format --ref-format' },
    ({ command }, { operands: [folder = '.'] }) => {
      const { real, zone } = command.fileSystem.target(command.absolute(folder));
      // A repository around the starting folder would be the workspace of later sessions.
      if ((zone === 'outside' && command.fileSystem.isFixed(real)) || command.fileSystem.hidesPolicy(`${real}/.git`))
        write(command, `${folder}/.git`, { kind: 'directory' });
      else write(command, folder, { mode: 'create', kind: 'directory' });
    },
  ),
  stash: STASH,
  worktree: WORKTREE,
  submodule: SUBMODULE,
  bisect: verbs({
    'log terms': () => UNKNOWN,
    'start good bad new old skip reset': (git) => {
      git.switchTo(UNKNOWN, false);
      git.local();
    },
    run: (git, args) => derivedFrom(git.command.in(git.root).run(args)),
  }),
  'sparse-checkout': verbs({ list: () => UNKNOWN, 'add disable': (git) => git.local() }),
  rerere: verbs({ 'status diff remaining': () => UNKNOWN }),
  'update-index': strict({ switch: '--refresh --really-refresh -q', text: '--chmod' }, (git, options) => {
    noteStaged(git, options.operands);
    git.local();
  }),
  'difftool mergetool': lenient({ shell: '-x --extcmd' }, (git) => git.unknown('with its tool')),
  'daemon instaweb': (git) => git.command.emit({ kind: 'listen', exposed: true, what: git.what }),
  'send-email imap-send': (git) =>
    git.command.emit({ kind: 'network', direction: 'send', host: UNKNOWN, carries: 'file' }),
  lfs: (git, args) => git.command.run(['git-lfs', ...args]),
};
