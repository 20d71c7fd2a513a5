import { posix } from 'node:path';
import type { Dropped, Drops, Loss } from '../../../core/effect.ts';
import type { Repository } from '../../../core/machine.ts';
import type { Flags } from '../../../core/program.ts';
import { isLiteral, SECRET, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import type { Files } from '../../files/files.ts';
import type { PendingWrite } from '../../files/pending-writes.ts';
import { type Flag, type Options, parseOptions } from '../options.ts';
import type { Printed } from '../program.ts';
import { readOptions } from '../values.ts';

/** What earlier commands of the call may have done to a repository, which its facts on disk do not show yet. */
interface Past {
  readonly config: Map<string, string>;
  /** `by` is the command whose success means that the branch is checked out. */
  readonly switches: { readonly branch: string; readonly by: Command | undefined }[];
  /** The branches of `switches`. */
  readonly visited: Set<string>;
  /** The commands that stash all changes, and whether they take untracked files too. */
  readonly stashes: { readonly by: Command; readonly untracked: boolean }[];
  /** The files as the call has checked them out from a revision. */
  readonly checkedOut: Set<PendingWrite>;
  /**
   * The kinds of work that the call may have added, and a later command could lose. With only `staged`, it is among the
   * changes that git already lists.
   */
  readonly grown: Set<'staged' | 'changes' | 'commits' | 'stashes'>;
  /** Whether any subcommand has changed the repository, and so may have moved a ref. */
  isChanged: boolean;
}

const HOLDS_TOKEN = /^https?:\/\/(?=[^/@]+@)(?:[^/@]*:|gh[pousr]_|github_pat_|glpat-)[^/@]/;

/** With more arguments than this, abbreviated flags are not expanded, and so count as unknown. */
const MOST_ABBREVIATED = 100;

/** By file system, and then by the root of the work tree. */
class Pasts extends Map<Files, Map<string, Past>> {}

/** Git ignores the case of a key's first and last part. */
export function foldKey(key: string): string {
  return key.replace(/^[^.]*|\.[^.]*$/g, (part) => part.toLowerCase());
}

export interface Setup {
  /** The subcommand. */
  readonly name: string;
  /** What `-c` sets, by folded key. */
  readonly overrides: ReadonlyMap<string, string>;
  /**
   * Set if the git folder, index or work tree is overridden, as by `--git-dir`, so that no fact about the repository
   * can be trusted.
   */
  readonly redirected: boolean;
}

/** One git subcommand, in the repository that it works on. */
export class Git {
  readonly command: Command;
  readonly what: string;
  /** `undefined` if there is none, or it cannot be told which. */
  readonly repository: Repository | undefined;
  readonly folder: string;
  /** The top of the work tree, or the best guess at it. */
  readonly root: string;
  readonly past: Past;
  private readonly overrides: Setup['overrides'];

  constructor(command: Command, { name, overrides, redirected }: Setup) {
    const { files } = command.fileSystem;
    const { real, zone } = command.fileSystem.target(command.cwd);
    const found = zone === 'unresolved' ? undefined : files.machine.repository(real);
    this.command = command;
    this.what = `git ${name}`;
    this.overrides = overrides;
    this.folder = real;
    this.repository = redirected ? undefined : found;
    this.root = found?.root ?? ((zone === 'workspace' && command.fileSystem.rootOf(real)) || real);
    const pasts = command.analysis.state(Pasts);
    const byRoot = pasts.get(files) ?? new Map<string, Past>();
    this.past = byRoot.get(this.root) ?? {
      config: new Map(),
      switches: [],
      visited: new Set(),
      stashes: [],
      checkedOut: new Set(),
      grown: new Set(),
      isChanged: false,
    };
    pasts.set(files, byRoot.set(this.root, this.past));
  }

  config(key: string): string | undefined {
    return this.newConfig(key) ?? this.repository?.config(key);
  }

  /** A setting that the call itself makes. */
  newConfig(key: string): string | undefined {
    return this.overrides.get(foldKey(key)) ?? this.past.config.get(foldKey(key));
  }

  /** A hole for the address of a remote, which is a secret if somebody has put a token into it. */
  address(remote = 'origin'): string {
    const address = isLiteral(remote) ? this.config(`remote.${remote}.url`) : undefined;
    return HOLDS_TOKEN.test(address ?? '') ? SECRET : UNKNOWN;
  }

  /** Every branch that may be checked out by now; a hole for one that cannot be told. */
  branches(): string[] {
    const { switches } = this.past;
    const sure = switches.findLastIndex(({ by }) => by !== undefined && this.command.follows(by));
    const possible = switches.slice(Math.max(sure, 0)).map(({ branch }) => branch);
    this.command.analysis.budget.items(possible.length);
    return [...new Set(sure === -1 ? [this.repository?.branch() ?? UNKNOWN, ...possible] : possible)];
  }

  switchTo(branch: string, isSure = true): void {
    this.past.switches.push({ branch, by: isSure ? this.command : undefined });
    this.past.visited.add(branch);
  }

  /** A path that is given from the top of the work tree. */
  fromRoot(path: string): string {
    return posix.join(this.root, path);
  }

  /** Reports a change that loses nothing. That is routine only in the workspace and temp folders. */
  local(...parts: Dropped[]): void {
    this.past.isChanged = true;
    const { zone } = this.command.fileSystem.target(this.folder);
    if (zone === 'workspace' || zone === 'temp')
      this.command.emit({ kind: 'git', action: 'local', what: this.what, ...this.dropping(parts) });
    else this.rewrite(`in ${this.folder}`, ...parts);
  }

  /** Reports a change that loses something small, or that git can bring back for a while. */
  rewrite(detail: string, ...parts: Dropped[]): void {
    this.past.isChanged = true;
    this.command.emit({ kind: 'git', action: 'rewrite', what: `${this.what} ${detail}`, ...this.dropping(parts) });
  }

  discard(what: string, loss: Loss, ...parts: Dropped[]): void {
    this.command.emit({ kind: 'git', action: 'discard', what, loss, ...this.dropping(parts) });
    this.local();
  }

  unknown(detail: string): void {
    this.command.unknown(`${this.what} ${detail}`);
  }

  private dropping(parts: readonly Dropped[]): { drops?: Drops } {
    return parts.length > 0 ? { drops: { root: this.repository?.root, parts } } : {};
  }
}

export type Subcommand = (git: Git, args: readonly string[]) => Printed;
/** By names, separated by spaces. */
export type Subcommands = Readonly<Record<string, Subcommand>>;
export type Body = (git: Git, options: Options) => Printed;

/**
 * Expands abbreviated flags, such as `--stage` for `--staged`. Git does the same, and rejects an ambiguous one. A
 * prefix that ends at a hyphen, such as `--force` of `--force-with-lease`, is left alone, as it may be a separate flag
 * that is not listed.
 */
function unabbreviated(args: readonly string[], flags: Flags): readonly string[] {
  const { operands, flags: given, unlistedWords } = parseOptions(args, flags);
  const whole = (word: string): string | undefined =>
    given.find(({ name, role }) => role && name.startsWith(word) && /^[a-z]+$/.test(name.slice(word.length)))?.name;
  const isFlag = (word: string): boolean =>
    unlistedWords.includes(word) && !operands.includes(word) && !given.some(({ value }) => value === word);
  return unlistedWords.length === 0 || args.length > MOST_ABBREVIATED
    ? args
    : args.map((word) => (isFlag(word) && whole(word)) || word);
}

/** A subcommand for which any flag that is not listed is unknown. */
export function strict(flags: Flags, body: Body): Subcommand {
  return (git, args) => body(git, readOptions(git.command, flags, { args: unabbreviated(args, flags) }).options);
}

/** Like `strict`, but an argument with an unknown value is harmless if none of the flags could do harm. */
export function lenient(flags: Flags, body: Body): Subcommand {
  return (git, args) => body(git, readFlags(git, args, flags));
}

export function readFlags(git: Git, args: readonly string[], flags: Flags): Options {
  const { options } = readOptions(git.command, flags, { args, isComplete: true });
  // Where a flag takes a value in one subcommand and none in another, the word after it may be a flag after all.
  const doubtful = [...options.flags.map(({ value }) => value ?? ''), ...options.operands];
  const matters = ({ role }: Flag): boolean => role !== undefined && role !== 'switch' && role !== 'text';
  const hidden = doubtful.find((word) => word.startsWith('--') && parseOptions([word], flags).flags.some(matters));
  if (hidden !== undefined) git.unknown(hidden);
  return options;
}

/** A subcommand whose first word picks what it does. `-` stands for no word or a flag, and `*` for any other word. */
export function verbs(table: Subcommands): Subcommand {
  const byName = indexed(table);
  return (git, args) => {
    const start = args.findIndex((argument) => !/^(?:-[qv]|--quiet|--verbose)$/.test(argument));
    const verb = args[start] ?? '-';
    if (verb.startsWith('-')) return (byName.get('-') ?? notUnderstood)(git, args);
    const subcommand = byName.get(verb);
    return subcommand ? subcommand(git, args.slice(start + 1)) : (byName.get('*') ?? notUnderstood)(git, args);
  };
}

export function indexed(table: Subcommands): ReadonlyMap<string, Subcommand> {
  return new Map(
    Object.entries(table).flatMap(([names, subcommand]) => names.split(/\s+/).map((name) => [name, subcommand])),
  );
}

function notUnderstood(git: Git, args: readonly string[]): void {
  git.unknown(args.slice(0, 2).join(' '));
}

/** Whether any of some flags, separated by spaces, is given. */
export function hasAny(options: Options, flags: string): boolean {
  return options.has(...flags.split(/\s+/));
}

/** A flag that is not accounted for could be `--no-dry-run`, or take `-n` as its value. */
export function isDryRun(options: Options): boolean {
  return options.has('-n', '--dry-run') && options.unlisted.length + options.uncertain.length === 0;
}
