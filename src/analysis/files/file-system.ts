import { posix } from 'node:path';
import type { Site } from '../../core/call.ts';
import type { Role, Target, Zone } from '../../core/effect.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Change, Machine, Shortfall } from '../../core/machine.ts';
import { isPattern, overlaps, patternBase } from '../../core/paths/glob.ts';
import { foldPath, isWithin, type Platform, tidyPath } from '../../core/paths/path.ts';
import { isResolved } from '../../core/text/holes.ts';
import { once } from '../../core/util/memo.ts';
import type { Budget } from '../engine/budget.ts';
import { Contents } from './contents.ts';
import { Files } from './files.ts';
import { mayHideGuarded, possiblyGuarded } from './large-trees.ts';
import { type NewWorktree, NewWorktrees } from './new-worktrees.ts';
import { startsOf } from './pending-writes.ts';
import { namesInHome, rolesBelow, rolesOf, tempPart } from './roles.ts';
import { isAmbiguous, longNames } from './windows-names.ts';
import { addedFolders } from './workspace-folders.ts';

/** How far a pattern is expanded if it cannot match a guarded file. Past this, the target counts as unresolved. */
const SHALLOW_SEARCH_ENTRIES = 20_000;

export interface TargetOptions {
  /** The path is taken with all that is below it. */
  readonly tree?: boolean;
  /** A final symbolic link is itself the target, as for `rm`. */
  readonly link?: boolean;
  /** The content is shown or copied. */
  readonly content?: boolean;
  /** The content is consumed, and neither shown nor changed. */
  readonly unshown?: boolean;
}

interface FileSystemOptions {
  readonly remote: boolean;
  readonly notSecret: readonly string[];
  /** The folders that the policy adds to the workspace. */
  readonly workspaces?: readonly string[];
  readonly budget?: Budget;
}

/** A local or remote file system. It gives each path a zone, such as the workspace, and roles, such as credential. */
export class FileSystem {
  readonly files: Files;
  readonly platform: Platform;
  /** Like `workspace`, with links followed. */
  readonly home: string;
  /** The starting folder. `rootOf` knows the rest of the workspace. */
  readonly workspace: string;
  readonly newWorktrees: NewWorktrees;
  /** Set once a tree has been too large to search. */
  shortfall: Shortfall | undefined;
  /** A cache: the paths that are ignored or untracked, for each list of changes that git has given. */
  readonly untracked = new Map<readonly Change[], ReadonlySet<string>>();
  readonly contents = new Contents(this);
  private readonly remote: boolean;
  private readonly notSecret: readonly string[];
  private readonly added: () => readonly string[];
  /** The folders that the call itself brings into the workspace. */
  private readonly joined: string[] = [];
  /** The worktrees that the call moves, or makes outside the workspace, with the folders whose files they get. */
  private readonly copies = new Map<string, string>();
  private readonly budget: Budget | undefined;
  private readonly classified = new Map<string, { readonly version: number; readonly target: Target }>();

  constructor(site: Site, machine: Machine, options: FileSystemOptions) {
    this.newWorktrees = new NewWorktrees(site.platform);
    this.files = new Files(machine, site.platform, options.budget);
    this.platform = site.platform;
    this.home = this.files.realPath(site.home);
    this.workspace = this.files.realPath(site.workspace);
    this.remote = options.remote;
    this.budget = options.budget;
    this.notSecret = options.notSecret
      .flatMap((path) => [this.files.realPath(path), ...(machine.worktrees?.counterparts(path) ?? [])])
      .map((path) => foldPath(path, site.platform));
    this.added = once(() =>
      addedFolders([...(options.workspaces ?? []), ...(machine.addedFolders?.() ?? [])], this, machine),
    );
  }

  /** The folder of the workspace that holds a path: the starting folder, a worktree, or one that was added. */
  rootOf(real: string): string | undefined {
    const holds = (folder: string): boolean => isWithin(real, folder, this.platform);
    if (holds(this.workspace)) return this.workspace;
    return this.joined.find(holds) ?? this.files.machine.worktrees?.holding(real) ?? this.added().find(holds);
  }

  /** Whether a folder of the workspace holds the starting folder or the repository's store, which all work depends on. */
  isFixed(real: string): boolean {
    if (isWithin(this.workspace, real, this.platform)) return true;
    const main = isWithin(real, this.workspace, this.platform) ? undefined : this.files.machine.worktrees?.main();
    return main !== undefined && isWithin(main, real, this.platform);
  }

  /** Takes a folder into the workspace for the rest of the call. */
  addFolder(real: string): void {
    this.joined.push(real);
    this.classified.clear();
  }

  /** From now on, a rule about a path in `source` also holds for the same path in `root`. */
  noteCopy(root: string, source: string): void {
    this.copies.set(root, this.originalOf(source) ?? source);
    this.classified.clear();
  }

  private originalOf(real: string): string | undefined {
    for (const [root, source] of this.copies)
      if (isWithin(real, root, this.platform)) return source + real.slice(root.length);
    return this.newWorktrees.originalOf(real);
  }

  addWorktree(worktree: NewWorktree): void {
    if (this.newWorktrees.all.push(worktree) === 1) this.files.machine = this.newWorktrees.overlay(this.files.machine);
    this.files.forgetLinks();
    this.addFolder(worktree.root);
  }

  /** Whether the workspace's files can be looked at. If not, nothing in it is known to be absent. */
  get inspectable(): boolean {
    return this.files.machine.entry(this.workspace)?.kind === 'directory';
  }

  /** The same for the home. */
  get seesHome(): boolean {
    return this.files.machine.entry(this.home)?.kind === 'directory';
  }

  /** Resolves an absolute path and finds its zone and roles. `..` and a trailing slash must still be as typed. */
  target(typed: string, options: TargetOptions = {}): Target {
    const { version } = this.files;
    const key = options.tree || options.link ? `${options.tree} ${options.link} ${typed}` : typed;
    const known = this.classified.get(key);
    if (known?.version === version) return known.target;
    this.budget?.step(typed);
    const target = this.classify(typed, options);
    this.classified.set(key, { version, target });
    return target;
  }

  private classify(typed: string, options: TargetOptions): Target {
    const path = tidyPath(typed);
    const keepsLink = options.link && !/\/\.{0,2}$/.test(typed);
    const real = keepsLink
      ? posix.join(this.files.realPath(posix.dirname(typed)), posix.basename(typed))
      : this.files.realPath(typed);
    // `..` after a hole or a `**` leads to a folder that normalising gets wrong. Several lines are a list, of which any may be meant.
    const resolved = isResolved(typed) && isResolved(real) && !/\n|\*\*\/(?:(?!\*\*\/).)*\.\./.test(typed);
    const ambiguous = this.platform === 'win32' && isAmbiguous(this.rootOf(real) ? this.relative(real) : real);
    const zone = resolved && !ambiguous ? this.zone(real, options) : 'unresolved';
    const roles = new Set<Role>();
    for (const name of [path, ...(real === path ? [] : [real]), ...(ambiguous ? longNames(real) : [])])
      for (const role of this.roles(name, zone, options)) roles.add(role);
    if (this.files.provenance(real) === 'credential') roles.add('credential');
    if (this.isDeclaredNotSecret(real)) roles.delete('credential');
    if (zone === 'outside' && roles.has('instructions') && !this.instructsAgent(path, real))
      roles.delete('instructions');
    const original = this.originalOf(real);
    return { path, real, zone, roles: [...roles], ...(original && { original }) };
  }

  /** The target for a path. A pattern also gets one for each match with another zone or a further role. */
  targets(typed: string, options: TargetOptions = {}): Target[] {
    const whole = this.target(typed, options);
    if (whole.zone === 'unresolved') return [whole];
    if (!isPattern(whole.real)) return options.content ? this.contents.of(whole, [whole.real], options) : [whole];
    const isThorough = !options.unshown && mayHideGuarded(whole);
    // What `find -name '*.json'` hands on may start with a dot.
    const hidden = options.content && !whole.real.endsWith('/*');
    const { found, isComplete } = this.files.expand(
      whole.real,
      isThorough ? LIMITS.treeEntries : SHALLOW_SEARCH_ENTRIES,
      hidden,
    );
    if (!isComplete && isThorough) this.noteTooLarge(whole.real);
    const suffix = typed.endsWith('/') ? '/' : '';
    const differs = ({ zone, roles }: Target): boolean =>
      zone !== whole.zone || roles.some((role) => !whole.roles.includes(role));
    const classified = possiblyGuarded(this, found).map(({ path }) => this.target(path + suffix, options));
    const others = [...classified.filter(differs), ...(isComplete ? [] : [{ ...whole, zone: 'unresolved' } as const])];
    if (!options.content) return [whole, ...others];
    // All that a final `**` matches is listed already.
    const tree = options.tree && !whole.real.endsWith('/**');
    const plain = found.filter(({ kind }) => kind === 'file' || (tree && kind === 'directory')).map(({ path }) => path);
    const linked = classified.filter(({ path, real }) => path !== real).map(({ real }) => real);
    // A name with a `[` in it is taken for a pattern, and does not match itself.
    const itself = found.length === 0 ? [whole.real] : [];
    return [...this.contents.of(whole, [...itself, ...linked, ...plain], { tree }), ...others];
  }

  /** Notes that a search for guarded files has ended early. What it has found still counts. */
  noteTooLarge(path: string): void {
    const what = `${patternBase(path)} is past the limit of ${LIMITS.treeEntries} files or ${LIMITS.treeFolders} folders to search`;
    this.shortfall ??= { cause: 'limit', what };
  }

  isDeclaredNotSecret(real: string): boolean {
    return this.notSecret.includes(foldPath(real, this.platform));
  }

  /** The path relative to the folder of the workspace that holds it, or else to the root. */
  relative(real: string): string {
    return real.slice(this.rootOf(real)?.length).replace(/^\//, '');
  }

  zone(real: string, { link }: TargetOptions = {}): Zone {
    if (this.remote) return 'remote';
    const root = this.rootOf(real);
    // What the person added is the content of a folder. A link in the folder's place would add any other.
    if (link && root?.length === real.length && root !== this.workspace && this.added().includes(root))
      return 'outside';
    if (root !== undefined) return 'workspace';
    if (tempPart(this.inDefaultLocation(real), this.home) === 'none') return 'outside';
    // A home or workspace that lies in a temp folder is no scratch space, and neither is what holds it.
    const homeIsInTemp = tempPart(this.home, this.home) !== 'none';
    const guarded = [...(homeIsInTemp ? [this.home] : []), this.workspace, ...this.added()];
    return guarded.some((folder) => overlaps(foldPath(real, this.platform), foldPath(folder, this.platform)))
      ? 'outside'
      : 'temp';
  }

  /** Maps a path in a relocated host folder, such as `$CODEX_HOME`, to the same path in the default folder. */
  private inDefaultLocation(path: string): string {
    const moved = this.files.machine.movedFolders?.find((folder) => isWithin(path, folder.path, this.platform));
    return moved ? `${this.home}/${moved.usual}${path.slice(moved.path.length)}` : path;
  }

  /** Whether this agent loads an instruction file outside the workspace. It loads no other project's, and a link's own name is not enough. */
  private instructsAgent(path: string, real: string): boolean {
    const isRead = (name: string): boolean =>
      namesInHome(this.inDefaultLocation(name), this.home)?.[0]?.startsWith('.') ||
      isWithin(this.workspace, posix.dirname(name), this.platform);
    return [path, real].some(isRead) && this.roles(patternBase(real), 'outside', {}).includes('instructions');
  }

  private roles(path: string, zone: Zone, { tree }: TargetOptions): readonly Role[] {
    const usual = this.inDefaultLocation(path);
    const own = usual === path ? rolesOf(path, this.home) : [path, usual].flatMap((each) => rolesOf(each, this.home));
    const roles = tree && isResolved(path) ? [...own, ...rolesBelow(path, this.home)] : own;
    // A settings file in a scratch folder governs no run yet.
    return zone === 'temp' ? roles.map((role) => (role === 'host' ? 'autorun' : role)) : roles;
  }

  /** The roles of a path that depend on this installation: the gate's own files and the hosts' hook scripts. */
  guardedRoles({ real, zone }: Target, { tree }: TargetOptions): Role[] {
    if (zone === 'unresolved') return [];
    const path = foldPath(real, this.platform);
    const root = (zone === 'workspace' && this.rootOf(real)) || this.workspace;
    const takesWorkspace = [this.workspace, root].some((each) => isWithin(each, patternBase(real), this.platform));
    const touches = (guarded: string): boolean => {
      const reaches = path.split('/').length >= guarded.split('/').length || (tree === true && !takesWorkspace);
      return reaches && overlaps(path, foldPath(guarded, this.platform));
    };
    const { gate, host } = this.files.machine.guardedPaths;
    const projects = zone === 'workspace' ? this.projectsAround(real, root) : [];
    const ofHosts = [...host(), ...projects.flatMap((folder) => this.files.machine.hookScriptsIn?.(folder) ?? [])];
    const isGate = gate.some(touches) || this.hidesPolicy(real);
    return [...(isGate ? (['gate'] as const) : []), ...(ofHosts.some(touches) ? (['host'] as const) : [])];
  }

  /** The folders with a host's settings from `root` down to a path, as a worktree in the starting folder has them. */
  private projectsAround(real: string, root: string): string[] {
    const { machine } = this.files;
    return startsOf(patternBase(real), real.length).filter(
      (folder) =>
        folder !== this.workspace &&
        folder.length >= root.length &&
        (folder === root || (folder !== real && machine.entry(`${folder}/.claude`))),
    );
  }

  /** Whether a path lies in a new `.git` at or above the starting folder, where the search for the project's policy would then end. */
  hidesPolicy(real: string): boolean {
    const { machine } = this.files;
    const folder = /^(.*?)\/\.git(?:\/|$)/i.exec(real)?.[1];
    if (folder === undefined || !isWithin(this.workspace, folder, this.platform)) return false;
    const root = machine.worktrees?.holding(folder);
    if (root === undefined || root.length === folder.length) return false;
    // A linked worktree has the policy of the main one.
    return [folder, ...(machine.worktrees?.counterparts(folder) ?? [])].some((each) =>
      startsOf(each, each.length).some((above) => machine.entry(`${above}/.gatehouse/policy.jsonc`)),
    );
  }
}
