import type { Stats } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import type { Machine } from '../../../core/machine.ts';
import { MIB } from '../../../core/text/units.ts';
import { listIn, once } from '../../../core/util/memo.ts';
import { followLinks } from '../../../platform/files.ts';
import { createGit, type Git, type GitEntry } from '../../../platform/git.ts';
import { toNative, toPortable } from '../../../platform/locations.ts';
import { isBlob } from '../../../platform/work-tree.ts';
import { GitClient } from './git-client.ts';
import type { Impact } from './impact.ts';
import { asText, childrenOf, isGarbled, pathsReadAs, statsOf, strictStatsOf } from './names.ts';
import { outputKind } from './output.ts';
import { bytesAt, modeOf, type SaveBuilder } from './save-builder.ts';
import { GitStatus } from './status.ts';

interface AffectedPath {
  readonly path: string;
  readonly how: Impact;
}

/** An affected path, with the status of its work tree if it is in one. */
interface Walk extends AffectedPath {
  readonly status: GitStatus | undefined;
  /** Git has said that nothing is unsaved here, so to stop early loses nothing. */
  readonly isClean?: boolean;
}

interface Unsaved {
  readonly path: string;
  readonly stats: Stats;
  readonly older: readonly string[];
  readonly walk: Walk;
}

const MAX_PATHS = 20_000;
/** Up to this size a file may be source text, and is quicker to compare or save than to ask git about. */
const SMALL_BYTES = MIB;
const IN_STORE = /[/\\]\.git(?:[/\\]|$)/;

function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Deletes and discards come first, as they know most about a path, and guesses last. */
function orderOf({ how }: AffectedPath): number {
  return how.picks ? 2 : how.replaced ? 1 : 0;
}

/** Finds what git could not bring back among some paths, and saves it. */
export class LossFinder {
  /** The work trees that the search has met. */
  readonly workTrees: GitStatus[] = [];
  private readonly builder: SaveBuilder;
  private readonly home: string;
  private readonly machine: Machine;
  private readonly git: Git;
  /** Ends the search early enough to leave time for saving what it has found. */
  private readonly signal: AbortSignal;
  private readonly affected: AffectedPath[] = [];
  private readonly walks = once(() => this.plan());
  private readonly spared: AffectedPath[] = [];
  private readonly seen = new Set<string>();
  /** Folders of which only the changes have been visited. */
  private readonly skimmed: Walk[] = [];
  private readonly unsaved: Unsaved[] = [];
  private readonly staged = new Map<string, { repo: GitClient; older: string[] }>();

  constructor(builder: SaveBuilder, { home, machine }: { home: string; machine: Machine }, signal: AbortSignal) {
    this.signal = signal;
    this.builder = builder;
    this.machine = machine;
    this.home = toNative(home);
    this.git = createGit(this.home).git;
  }

  /** Adds paths, in portable form, with everything below them. */
  add(paths: readonly string[], how: Impact): void {
    for (const path of paths) this.affected.push({ path: located(path), how });
  }

  /** Keeps paths out of the save, whatever else the call does to them. */
  spare(paths: readonly string[], how: Impact): void {
    for (const path of paths) this.spared.push({ path: located(path), how });
  }

  async find(): Promise<void> {
    const { builder } = this;
    for (const walk of this.walks().filter(({ how }) => !how.isHarmless)) {
      if (walk.how.index) await builder.attempt(walk.path, () => this.noteStaged(walk));
      for (const path of pathsReadAs(walk.path)) await this.visit(path, { ...walk, path });
    }
  }

  /** Adds all the staged changes of the work trees that `find` has met. */
  async findStaged(): Promise<void> {
    for (const status of this.workTrees) {
      const changes = status.changes();
      if (!changes) this.builder.addGap(`git cannot list the changes in ${status.repo.root}`);
      for (const path of changes?.keys() ?? []) await this.noteStaged({ path, how: {}, status });
    }
  }

  /** The size of the files that are found and not yet saved. */
  get foundBytes(): number {
    return this.unsaved.reduce((sum, { stats }) => sum + stats.size, 0);
  }

  /** Saves what has been found. */
  async keep(): Promise<void> {
    const { builder } = this;
    await this.keepUnsaved();
    for (const [path, { repo, older }] of this.staged)
      await builder.attempt(path, () => builder.keepStaged(repo, path, older));
  }

  /** Notes the committed files that go with what is saved, as far as the time that is left allows. */
  async complete(): Promise<void> {
    for (const walk of this.walks().filter(({ how }) => how.isHarmless))
      for (const path of pathsReadAs(walk.path)) await this.visit(path, { ...walk, path, isClean: true });
    for (const walk of this.skimmed) await this.enter(walk.path, { ...walk, isClean: true }).catch(() => undefined);
    await this.keepUnsaved();
  }

  /** Small files go first, so that one huge file does not crowd out the sources beside it. */
  private async keepUnsaved(): Promise<void> {
    const { builder } = this;
    const written = new Map(
      this.affected.flatMap(({ path, how }) => (how.replaced && !how.picks ? [[path, how]] : [])),
    );
    for (const { path, stats, older, walk } of this.unsaved.splice(0).sort((a, b) => a.stats.size - b.stats.size)) {
      const { how, isClean } = walk;
      if (how.isMoved && !builder.hasRoomFor(stats.size)) continue;
      // What is deleted and then written anew comes back as a replaced file does.
      const replaced = how.isMoved ? 'edit' : (how.replaced ?? written.get(path)?.replaced);
      const isGuess = isClean || how.picks === 'sources';
      await builder.attempt(path, () => builder.keepFile(path, stats, { older, replaced }), { isGuess });
    }
  }

  /** All paths in one work tree share one `git status`. */
  private plan(): Walk[] {
    const affected = this.affected.toSorted((a, b) => orderOf(a) - orderOf(b));
    const roots = affected.map(({ path }) => (IN_STORE.test(path) ? undefined : this.rootOf(dirname(path))));
    const paths = new Map<string, string[]>();
    for (const [at, { path }] of affected.entries()) if (roots[at] !== undefined) listIn(paths, roots[at], path);
    const statuses = new Map<string | undefined, GitStatus>();
    for (const [root, named] of paths) statuses.set(root, this.statusOf(root, named));
    return affected.map((each, at) => ({ ...each, status: statuses.get(roots[at]) }));
  }

  private rootOf(folder: string): string | undefined {
    const root = this.machine.repository(toPortable(folder))?.root;
    return root && toNative(root);
  }

  private statusOf(root: string, paths?: readonly string[]): GitStatus {
    const status = new GitStatus(this.git, new GitClient(this.home, root, this.builder.signal, paths));
    this.workTrees.push(status);
    return status;
  }

  private async visit(path: string, walk: Walk): Promise<void> {
    const { how, isClean } = walk;
    const isUntouched = basename(path) === '.git' && path !== walk.path && (how.replaced || how.isHarmless);
    if (isUntouched || this.seen.has(path) || this.isSpared(path)) return;
    const isGuess = how.picks === 'sources';
    if (isClean && (this.builder.signal?.aborted || this.seen.size >= MAX_PATHS)) return;
    if (this.seen.size >= MAX_PATHS) {
      this.builder.addGap(`it is too large to save (the limit is ${MAX_PATHS} files)`, isGuess);
      return;
    }
    const look = async (): Promise<void> => {
      const stats = strictStatsOf(path);
      if (stats?.isDirectory()) await this.visitFolder(path, stats, walk);
      else if (stats?.isFile() || stats?.isSymbolicLink()) await this.visitFile(path, stats, walk);
    };
    if (isClean) await look().catch(() => undefined);
    else await this.builder.attempt(path, look, { signal: this.signal, isGuess });
  }

  private isSpared(path: string): boolean {
    return this.spared.some((each) => isInside(asText(path), each.path) && (each.how.only?.(path) ?? true));
  }

  private async visitFolder(path: string, stats: Stats, outer: Walk): Promise<void> {
    const { how } = outer;
    const isStore = basename(path) === '.git';
    const isRoot = !IN_STORE.test(path) && statsOf(join(path, '.git')) !== undefined;
    if (!isRoot && this.isLeftOut(path, stats, outer)) return;
    const status = isRoot ? this.statusOf(path) : isStore ? undefined : outer.status;
    if (!how.replaced && !how.only) {
      this.seen.add(path);
      this.builder.add({ kind: 'folder', path, mode: modeOf(stats) });
    }
    const walk = { ...outer, status };
    if (walk.isClean || !status?.changes() || status.changeAt(path)) await this.enter(path, walk);
    else await this.skim(path, walk, [...(status.changes()?.keys() ?? []), join(status.repo.root, '.git')]);
  }

  /** Git has named what is unsaved, which spares a walk through all that is committed. */
  private async skim(folder: string, walk: Walk, changed: readonly string[]): Promise<void> {
    const below = changed.filter((path) => isInside(path, asText(folder)));
    for (const path of below.flatMap(pathsReadAs)) await this.visit(path, walk);
    if (!walk.how.replaced) this.skimmed.push({ ...walk, path: folder });
  }

  private async enter(folder: string, walk: Walk): Promise<void> {
    for (const child of childrenOf(folder)) await this.visit(child, walk);
  }

  private async visitFile(path: string, stats: Stats, walk: Walk): Promise<void> {
    const { how } = walk;
    const status = IN_STORE.test(path) ? undefined : walk.status;
    if (how.only?.(path) === false || (how.replaced && stats.size === 0)) return;
    // Among many files, git's status is quicker than a look at each.
    if (how.replaced && status?.repo.pathspecs.length === 0 && !status.changeAt(path)) return;
    if (this.isLeftOut(path, stats, { ...walk, status })) return;
    this.seen.add(path);
    if (how.replaced) {
      if (!(await this.isCommitted(path, stats, status))) this.unsaved.push({ path, stats, older: [], walk });
      return;
    }
    const entry = await this.committedEntry(path, status);
    if (status && entry)
      this.builder.add({ kind: 'committed', path, mode: modeOf(stats), root: status.repo.root, entry });
    else if (!how.isHarmless || how.isMoved)
      this.unsaved.push({ path, stats, older: status ? await olderBlobs(status.repo, path, how) : [], walk });
  }

  private isLeftOut(path: string, stats: Stats, { path: named, how, status }: Walk): boolean {
    if (IN_STORE.test(path)) return false;
    const isMovedFile = how.isMoved && path === named && stats.isFile();
    if (how.isHarmless) return !isMovedFile && (!status || status.changeAt(path) !== undefined);
    const output = outputKind({ path, stats, isNamed: path === named, status }, how, this.machine);
    if (output === 'log' && !how.replaced) this.builder.addGap('a large log that git ignores is not kept', true);
    if (output) return true;
    if (!how.picks || path === named) return false;
    const isIgnored = (at: string): boolean => {
      const change = status?.changeAt(at);
      return typeof change === 'object' && change.worktree === 'ignored';
    };
    const [isHidden, isLarge] = [isIgnored(path) && !isIgnored(named), stats.isFile() && stats.size > SMALL_BYTES];
    return how.picks === 'sources' ? isHidden || isLarge : isHidden && (isLarge || stats.isDirectory());
  }

  private async committedEntry(path: string, status: GitStatus | undefined): Promise<GitEntry | undefined> {
    return status && !status.changeAt(path) ? status.repo.entry(path, 'HEAD') : undefined;
  }

  /** Every routine edit asks this. A small file takes one git process, or none once it has been edited. */
  private async isCommitted(path: string, stats: Stats, status: GitStatus | undefined): Promise<boolean> {
    if (!status || stats.size > SMALL_BYTES) return (await this.committedEntry(path, status)) !== undefined;
    if (status.repo.pathspecs.length === 1 && status.isNewerThanIndex(stats.mtimeMs)) return false;
    const entry = await status.repo.entry(path, 'HEAD');
    return entry !== undefined && isBlob(await bytesAt(path, stats), entry.id);
  }

  private async noteStaged({ path: text, how, status }: Walk): Promise<void> {
    const change = status?.changeAt(text);
    if (!status || change === 'unknown' || !change?.staged || this.isSpared(text)) return;
    const { repo } = status;
    const known = isGarbled(text) ? [await repo.files(), await repo.files('HEAD')] : [];
    const paths = known.flatMap((files) => [...files.keys()].map((name) => join(repo.root, name)));
    for (const path of isGarbled(text) ? paths.filter((path) => asText(path) === text) : [text])
      this.staged.set(path, { repo, older: await olderBlobs(repo, path, how) });
  }
}

/** A native path as the disk spells it, which may differ in letter case. Only its last part may be a link. */
function located(path: string): string {
  const native = toNative(path);
  const isReal = statsOf(native)?.isSymbolicLink() === false;
  return isReal ? followLinks(native) : join(followLinks(dirname(native)), basename(native));
}

/** A listing that fails only makes a later restore more careful. */
async function olderBlobs(repo: GitClient, path: string, { source = 'HEAD' }: Impact): Promise<string[]> {
  const revisions = [undefined, 'HEAD', source];
  const entries = await Promise.all(revisions.map((revision) => repo.entry(path, revision).catch(() => undefined)));
  return [...new Set(entries.flatMap((entry) => entry?.id ?? []))];
}
