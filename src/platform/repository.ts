import { join, relative, sep } from 'node:path';
import type { Change, Difference, Repository } from '../core/machine.ts';
import { isWithin } from '../core/paths/path.ts';
import { KIB, MIB } from '../core/text/units.ts';
import { memoised, once } from '../core/util/memo.ts';
import { changedSince } from './changed-since.ts';
import defer * as gitChanges from './changes.ts';
import { followLinks, inspect } from './files.ts';
import { entriesOf, filesIn, type Git, type GitEntry, type GitOfCall, overriding, readSettings } from './git.ts';
import { type Beginning, excludesFileOf, wasIgnored } from './ignore-rules.ts';
import { PLATFORM, toNative, toPortable } from './locations.ts';
import { filteredFiles, withObstructions } from './overlooked.ts';
import { holdsBlob, readPointer, type WorkTree } from './work-tree.ts';

/**
 * Returns the commit at which the session began in a repository, given its git folder and a way to read its current
 * `HEAD`.
 */
export type StartCommit = (store: string, head: () => string | undefined) => string | undefined;

/** Who looks at a repository. All but the home is left out if the call belongs to no session. */
interface Viewer {
  readonly home: string;
  readonly startCommit?: StartCommit;
  readonly beginning?: () => Beginning;
}

/** What `HEAD` holds in a repository that keeps its refs in a reftable. */
const REFTABLE_HEAD = 'ref: refs/heads/.invalid';

/** Past this many, listing a whole commit is quicker than starting git for each file. */
const FEW_FILES = 64;
/**
 * With an index up to this size (about 10,000 files), listing the commit is already quicker from the second file on.
 */
const SMALL_INDEX = MIB;

/** With a smaller index, of some 5,000 files, one list of all changes is quicker than several questions. */
const LARGE_INDEX_BYTES = 400 * KIB;
/** How many paths are asked about separately. Each query makes git read the whole index. */
const FEW_PATHS = 4;

/** Git tells where a push goes only for a remote, so an address is given this name. */
const UNNAMED = 'gatehouse-address';

const REF_KINDS = [
  { prefix: 'refs/heads/', option: '--branches' },
  { prefix: 'refs/tags/', option: '--tags' },
  { prefix: 'refs/remotes/', option: '--remotes' },
];

/** The facts of one work tree, each read when it is first needed. */
export function openRepository(
  { git, aboutRevision }: GitOfCall,
  tree: WorkTree,
  { home, startCommit, beginning }: Viewer,
): Repository {
  const line = (...args: string[]): string | undefined => aboutRevision(tree, args)?.trimEnd() || undefined;
  const count = (...args: string[]): number | undefined => {
    const output = line('rev-list', '--count', ...args, '--');
    return output === undefined ? undefined : Number(output);
  };
  const resolved = memoised((name) => resolveName(aboutRevision, tree, name));
  const commitOf = (name: string): string | undefined => resolved(name)?.commit;
  const refOf = (name: string): string | undefined => resolved(name)?.ref;
  const refsIn = (...folders: string[]): string | undefined =>
    line('for-each-ref', '--format=%(objectname) %(refname)', '--', ...folders);
  const settings = once(() => readSettings(git, tree));
  const head = once(() => readPointer(join(tree.gitDir, 'HEAD')));
  // Not lazy: the start commit must be recorded before the call being judged can commit to the repository.
  const pinned = startCommit?.(tree.commonDir, () => commitOf('HEAD'));
  const start = startCommit ? pinned : 'HEAD';
  const committedBlob = start === undefined ? undefined : blobsIn(git, tree, start);
  const changedFiles = once(() => changedSince(git, tree, start));
  const blobAtStart = memoised((path) =>
    committedBlob?.(relative(followLinks(tree.root), followLinks(toNative(path)))),
  );
  const compared = memoised((words) => {
    const output = aboutRevision(tree, ['diff-tree', '-r', '-z', '--name-status', ...words.split(' ')], { files: [] });
    return output === undefined ? undefined : differencesIn(tree, output);
  });

  function branchBehind(ref: string, content: string | undefined, prefix: string): string | undefined {
    const target = head() === REFTABLE_HEAD ? line('symbolic-ref', '--', ref) : content?.replace(/^ref:\s*/, '');
    return target?.startsWith(prefix) ? target.slice(prefix.length) : undefined;
  }

  return {
    root: toPortable(tree.root),
    branch: once(() => branchBehind('HEAD', head(), 'refs/heads/')),
    defaultBranch: memoised((remote) => {
      const prefix = `refs/remotes/${remote}/`;
      return branchBehind(`${prefix}HEAD`, readPointer(join(tree.commonDir, prefix, 'HEAD')), prefix);
    }),
    // Git ignores the case of a key's first and last part, but not of what lies between.
    config: (key) => settings()?.get(key.replace(/^[^.]*|\.[^.]*$/g, (part) => part.toLowerCase())),
    isReadable: once(
      () =>
        git(tree, ['ls-files', '--', '.git'], { files: ['index', 'HEAD'].map((name) => join(tree.gitDir, name)) }) !==
        undefined,
    ),
    changes: changesOf(git, tree),
    untracked: (paths, withIgnored) => gitChanges.readUntracked(git, tree, namesOf(tree, paths), withIgnored),
    wasIgnored: memoised((path) => {
      if (!beginning) return true;
      const excludesFile = excludesFileOf(home, tree, settings()?.get('core.excludesfile'), beginning());
      const name = relative(tree.root, toNative(path)).replaceAll(sep, '/');
      return wasIgnored(git, tree, name, { ...beginning(), commit: start, excludesFile });
    }),
    stashCount: once(() => count('--walk-reflogs', '--ignore-missing', 'refs/stash')),
    revision(name) {
      if (refOf(name)?.startsWith('refs/heads/')) return 'branch';
      if (refOf(name)?.startsWith('refs/tags/')) return 'tag';
      return commitOf(name) === undefined ? undefined : 'commit';
    },
    commitsAt(revision) {
      // In a refspec, unlike here, a star also matches slashes.
      const folder = revision.replace(/[^/]*\*.*/s, '') || 'refs/';
      return (revision.includes('*') ? refsIn(folder) : commitOf(revision))?.split('\n');
    },
    pushAddresses: memoised((remote) => {
      const isName = settings()?.has(`remote.${remote}.url`);
      const [name, asRemote] = isName ? [remote, []] : [UNNAMED, overriding([`remote.${UNNAMED}.url=${remote}`])];
      const rows = line(...asRemote, 'remote', '-v')?.matchAll(/^(.*?)\t(.*) \(push\)$/gm);
      return rows && [...rows].flatMap(([, each, address = '']) => (each === name ? address : []));
    }),
    fingerprint(files) {
      const refs = [line('remote', '-v'), refOf('HEAD'), commitOf('HEAD'), refsIn('refs/heads/', 'refs/tags/')];
      return JSON.stringify([refs, files && uncommitted(git, tree)]);
    },
    strandedCommits(revision, destination) {
      const from = commitOf(revision);
      if (from === undefined) return undefined;
      const kept = destination === undefined ? [] : [commitOf(destination)];
      const ref = refOf(revision);
      // If a name is both a branch and a tag, it is unclear which ref to exclude.
      const isAmbiguous = ref === undefined && refOf(`refs/heads/${revision}`) !== undefined;
      if (isAmbiguous || !kept.every((commit) => commit !== undefined)) return undefined;
      const others = REF_KINDS.flatMap(({ prefix, option }) =>
        ref?.startsWith(prefix) ? [`--exclude=${ref.slice(prefix.length)}`, option] : [option],
      );
      return count(from, '--not', ...kept, ...others);
    },
    differences(from, to, sinceFork = false) {
      const commits = [commitOf(from), commitOf(to)];
      if (commits.includes(undefined)) return undefined;
      return commits[0] === commits[1] ? [] : compared([...(sinceFork ? ['--merge-base'] : []), ...commits].join(' '));
    },
    filtered: once(() => {
      const known = settings();
      return known && filteredFiles(git, tree, known);
    }),
    unsharedCommits: once(() => {
      // Deleting a linked worktree leaves its branches and stashes in the shared git folder.
      const keepsStore = !isWithin(toPortable(tree.commonDir), toPortable(followLinks(tree.root)), PLATFORM);
      const [own, kept] = keepsStore ? [[], ['--branches']] : [['--branches', 'refs/stash'], []];
      const hasRemote = [...(settings()?.keys() ?? [])].some((key) => key.startsWith('remote.'));
      // Tags count as shared if there is a remote, because a clone of a single tag has no remote branch.
      return count('--ignore-missing', 'HEAD', ...own, '--not', '--remotes', ...kept, ...(hasRemote ? ['--tags'] : []));
    }),
    isNew: () => (inspect(tree.commonDir)?.birthtimeMs ?? 0) > (beginning?.().time ?? Number.POSITIVE_INFINITY),
    isPristine: memoised((path) => {
      const id = blobAtStart(path);
      return id !== undefined && holdsBlob(followLinks(toNative(path)), id);
    }),
    textAtStart: memoised((path) => {
      const id = blobAtStart(path);
      return id && git(tree, ['cat-file', 'blob', id], { files: [] });
    }),
    changedSinceStart: (suspects) => changedFiles()?.(suspects),
  };
}

/** The index, and when each modified or untracked file last changed. */
function uncommitted(git: Git, tree: WorkTree): unknown[] {
  const modified = gitChanges.readChanges(git, tree, [])?.filter(({ worktree }) => /modified|deleted/.test(worktree));
  const untracked = entriesOf(git(tree, ['ls-files', '-z', '--others', '--exclude-standard']) ?? '');
  const paths = [
    ...(modified ?? []).map(({ path }) => toNative(path)),
    ...untracked.map((name) => join(tree.root, name)),
  ];
  return [git(tree, ['ls-files', '-z', '--stage']), paths.map((path) => [path, inspect(path)?.ctimeMs])];
}

/** In a large work tree, git is asked only about the paths in question, until a call has named too many. */
function changesOf(git: Git, tree: WorkTree): Repository['changes'] {
  const asked = new Set<string>();
  const isLarge = once(() => indexBytes(tree) > LARGE_INDEX_BYTES);
  const read = memoised((joined): readonly Change[] | undefined => {
    const names = entriesOf(joined).map((name) => gitChanges.reportedName(git, tree, name));
    const listed = gitChanges.readChanges(git, tree, names);
    return listed && withObstructions(listed);
  });
  return (paths = []) => {
    const names = isLarge() ? namesOf(tree, paths) : [];
    for (const name of names.length > 0 ? names : ['']) asked.add(name);
    return read(asked.has('') || asked.size > FEW_PATHS ? '' : names.map((name) => `${name}\0`).join(''));
  };
}

/**
 * The paths relative to the root, as git names them. It is empty, meaning all paths, unless each is below the root and
 * has only one spelling.
 */
function namesOf(tree: WorkTree, paths: readonly string[]): string[] {
  const names = paths.map((path) => relative(tree.root, toNative(path)).replaceAll(sep, '/'));
  const isPlain = (name: string): boolean => /^[ -~]+$/.test(name) && !/^\.\.(?:\/|$)|:/.test(name);
  return names.length <= FEW_FILES && names.every(isPlain) ? names : [];
}

function indexBytes(tree: WorkTree): number {
  return inspect(join(tree.gitDir, 'index'))?.size ?? 0;
}

function differencesIn(tree: WorkTree, output: string): Difference[] {
  return entriesOf(output).flatMap((name, index, all) =>
    index % 2 === 0 ? [] : [{ path: toPortable(join(tree.root, name)), isAdded: all[index - 1] === 'A' }],
  );
}

/** Gives the id of the regular file that a commit holds at a relative path. */
function blobsIn(git: Git, tree: WorkTree, commit: string): (path: string) => string | undefined {
  // What a commit holds never changes.
  const sources = commit === 'HEAD' ? undefined : { files: [] };
  const list = (...args: string[]): Map<string, GitEntry> =>
    filesIn('tree', git(tree, ['ls-tree', '-z', ...args], sources) ?? '');
  const whole = once(() => list('-r', commit));
  const few = once(() => (indexBytes(tree) > SMALL_INDEX ? FEW_FILES : 1));
  let asked = 0;
  return (path) => {
    const [entry] =
      ++asked > 1 && asked > few() ? [whole().get(path.replaceAll(sep, '/'))] : list(commit, '--', path).values();
    return entry && /^100\d{3}$/.test(entry.mode) ? entry.id : undefined;
  };
}

/** The commit that a name leads to, and the full name of its ref if it has just one. */
function resolveName(git: Git, tree: WorkTree, name: string): { commit?: string; ref?: string } | undefined {
  if (/^[-^]/.test(name)) return undefined;
  // Without this setting, git would name the tag of a name that is also a branch's.
  const strict = overriding(['core.warnAmbiguousRefs=true']);
  const output = git(tree, [...strict, 'rev-parse', `${name}^{commit}`, '--symbolic-full-name', name, '--']);
  // A range gives more lines.
  const [, commit, ref] = /^([\da-f]+)\n(?:(.+)\n)?--\n$/.exec(output ?? '') ?? [];
  return { commit, ref };
}
