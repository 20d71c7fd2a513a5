import type { KnownBadList } from './artifact.ts';
import type { Provenance } from './effect.ts';
import type { OwnContainer, Running } from './running.ts';
import type { Encoding } from './text/decode.ts';

export type Entry =
  | { readonly kind: 'file'; readonly size: number }
  | { readonly kind: 'directory' | 'other' }
  | { readonly kind: 'link'; readonly target: string };

export interface Child {
  readonly name: string;
  readonly kind: Entry['kind'];
}

/** A path that differs from `HEAD`. An untracked or ignored folder is one change. */
export interface Change {
  readonly path: string;
  readonly staged: boolean;
  readonly worktree: 'clean' | 'modified' | 'deleted' | 'untracked' | 'ignored';
  /**
   * Set if a folder has replaced a tracked file, or a file a tracked folder. Restoring the tracked path would delete
   * it.
   */
  readonly obstructs?: true;
  /** Set for an edit that a clean filter, `assume-unchanged` or `skip-worktree` hides from git. No stash or commit keeps it. */
  readonly overlooked?: true;
}

/** A file that is not the same in two revisions. */
export interface Difference {
  readonly path: string;
  readonly isAdded: boolean;
}

export type ArchiveFormat = 'tar' | 'zip';

/** Facts about one git work tree. A fact that cannot be read is `undefined`, and callers then assume the worst. */
export interface Repository {
  readonly root: string;
  /** The current branch; `undefined` also on a detached `HEAD`. */
  branch(): string | undefined;
  /** The branch that a remote names as its default. */
  defaultBranch(remote: string): string | undefined;
  /** The last value of a configuration key, from every scope. */
  config(key: string): string | undefined;
  /** Whether git can read it at all. */
  isReadable(): boolean;
  /** The uncommitted changes. With `paths`, changes that are not at, above or below one of them may be left out. */
  changes(paths?: readonly string[]): readonly Change[] | undefined;
  /**
   * The new files and whole folders that `git add` would pick up. The list covers at least `paths`, and may hold more.
   */
  untracked(paths: readonly string[], withIgnored: boolean): readonly string[] | undefined;
  /** Whether a path that git ignores was ignored by the rules with which the session began. */
  wasIgnored(path: string): boolean;
  stashCount(): number | undefined;
  /** What a name or revision resolves to; `undefined` if it does not resolve. */
  revision(name: string): 'branch' | 'tag' | 'commit' | undefined;
  /** The commit that a revision names; for a pattern of refs with `*`, each as `ID NAME`. */
  commitsAt(revision: string): readonly string[] | undefined;
  /** Where a push to a remote or an address goes, once git has rewritten its addresses. */
  pushAddresses(remote: string): readonly string[] | undefined;
  /** Text that changes with the remotes, `HEAD`, a branch or a tag; with `files`, also with what a commit could take in. */
  fingerprint(files: boolean): string;
  /** How many commits of `revision` would be left on no other branch, tag or remote branch if it moved to `destination`, or were deleted. */
  strandedCommits(revision: string, destination?: string): number | undefined;
  /** How `to` differs from `from`. With `sinceFork` it is compared with their merge base, as in `from...to`. */
  differences(from: string, to: string, sinceFork?: boolean): readonly Difference[] | undefined;
  /** The files with content that a clean filter strips before git stores them, such as a notebook's outputs. */
  filtered(): readonly string[] | undefined;
  /**
   * How many commits would be lost with this work tree's folder, because no remote branch or tag has them. Stashes
   * count.
   */
  unsharedCommits(): number | undefined;
  /** Whether it was made after the call's session began. */
  isNew(): boolean;
  /** Whether a file is committed, and has the content that it had in the commit at which the session began. */
  isPristine(path: string): boolean;
  /** What a file held in that commit. */
  textAtStart(path: string): string | undefined;
  /**
   * The files that may differ from that commit, committed or not. Ignored files are included only if they are tests or
   * among `suspects`.
   */
  changedSinceStart(suspects: readonly string[]): readonly string[] | undefined;
}

/** The repository that holds the starting folder, and its worktrees. Paths have their links followed. */
export interface Worktrees {
  /** The root of the main worktree. A bare repository has none. */
  main(): string | undefined;
  /** The root of the innermost worktree that holds a path. */
  holding(path: string): string | undefined;
  /** The corresponding path in each of the other worktrees. */
  counterparts(path: string): string[];
  /** The worktree roots that the repository lists, without checking that they really are its worktrees. */
  listed(): readonly string[];
}

export interface Shortfall {
  readonly cause: 'limit' | 'time';
  readonly what: string;
}

/**
 * Everything that `core/` and `analysis/` may know of the outside world. Paths are absolute and portable (see
 * `paths/path.ts`).
 */
export interface Machine {
  /** What is at a path, without following a final link; `undefined` if nothing is, or if it cannot be told. */
  entry(path: string): Entry | undefined;
  children(folder: string): readonly Child[] | undefined;
  /** A regular file's content. Check its size first. */
  readText(path: string, encoding?: Encoding): string | undefined;
  /** The SHA-256 of a regular file or of a text, in hex. */
  sha256(content: { readonly path: string } | { readonly text: string }): string | undefined;
  /** Whether a file is machine code. A shell refuses to run such a file as a script. */
  isCompiled(path: string): boolean;
  /** The names in an archive. Left out, or `undefined`, if they cannot be told. */
  readonly members?: (path: string, format: ArchiveFormat) => readonly string[] | undefined;
  /** The work tree that holds a path. */
  repository(path: string): Repository | undefined;
  readonly worktrees?: Worktrees;
  /** The folders that the person has added in the host, as they were named. */
  readonly addedFolders?: () => readonly string[];
  /** Host folders that an environment variable such as `CODEX_HOME` has moved, each with its usual name under home. */
  readonly movedFolders?: readonly { readonly path: string; readonly usual: string }[];
  /** The scripts that a host's hooks run when it is started in a folder. */
  readonly hookScriptsIn?: (folder: string) => readonly string[];
  /** Why a git query has failed, if one has. After that, an `undefined` from a `Repository` proves nothing. */
  readonly gitShortfall?: () => Shortfall | undefined;
  /** Where a path, or a folder above it, came from, as recorded by earlier calls. */
  provenance(path: string): Provenance | undefined;
  /** The paths or patterns whose provenance may be `credential`, for a tree that is too large to ask about each file. */
  readonly credentialCopies?: () => readonly string[];
  /** Whether the call's session made this file, and nobody else has changed it since. Left out if there is no session. */
  readonly isOwnFile?: (path: string) => boolean;
  /** The files and folders of unsaved work that the session has moved into a temp folder or build output. */
  readonly movedWork?: () => readonly string[];
  /** The gate's own program files, and a host's hook scripts and any of its settings that lie elsewhere than usual. */
  readonly guardedPaths: { readonly gate: readonly string[]; host(): readonly string[] };
  readonly knownBad: KnownBadList;
  /** The processes and sockets, where they can be looked up. */
  readonly running?: () => Running | undefined;
  readonly ownContainers?: () => readonly OwnContainer[];
  /** Whether a file or link was made or changed after the call's session began. Left out if there is no session. */
  readonly changedInSession?: (path: string) => boolean;
  /** Whether a file or link was created after the call's session began. */
  readonly madeInSession?: (path: string) => boolean;
  /**
   * Whether an agent, in any session, wrote this file or link into the person's skills, or into build output other than
   * by building.
   */
  readonly isAgentsEdit?: (path: string) => boolean;
  /** Whether the host may run a command in zsh. Left out if it never does. On macOS it always may. */
  readonly mayRunZsh?: () => boolean;
  /** Milliseconds since 1970. */
  now(): number;
}
