import { posix } from 'node:path';
import type { Provenance } from '../../core/effect.ts';
import type { Entry, Machine } from '../../core/machine.ts';
import { isPattern, matchesName, matchesText, patternBase, segmentsOf } from '../../core/paths/glob.ts';
import { realPath } from '../../core/paths/links.ts';
import { foldPath, LONGEST_PATH, type Platform } from '../../core/paths/path.ts';
import { isLiteral } from '../../core/text/holes.ts';
import type { Budget } from '../engine/budget.ts';
import { Moves } from './moves.ts';
import { UNKNOWN_LINK } from './outside-text.ts';
import { type PendingWrite, PendingWrites, SHORT_PATH } from './pending-writes.ts';
import { type Found, type ScanResult, scan } from './scan.ts';

const MAX_ENTRIES = 20_000;
/** Fewer than can be listed in the time that git takes to start. */
const QUICK_SEARCH_ENTRIES = 300;
const PER_PROCESS = /^\/proc\/[^/]+\/(?:task\/[^/]+\/)?(?:cwd|fd\/[^/]+)$/;

/** The file system as the call would find it at this point: the machine, overlaid with the call's own changes. */
export class Files {
  machine: Machine;
  /** The files whose text the analysis has relied on, and how often one of them was written afterwards. */
  readonly opened = new Set<string>();
  rewrites = 0;
  /** The `.git` folders whose files are among the names that the call has listed. */
  readonly listedStores = new Set<string>();
  /** Grows with each change. A cached result is valid while this stays the same. */
  version = 0;
  private readonly platform: Platform;
  private readonly pendingWrites: PendingWrites;
  private readonly moves: Moves;
  /** Real paths, for as long as no link changes. */
  private readonly resolved = new Map<string, string>();
  private readonly budget: Budget | undefined;
  /** Nothing is on disk or written at a longer path, which spares a deep one a look-up for each of its folders. */
  private longest: number;

  constructor(machine: Machine, platform: Platform, budget?: Budget) {
    this.budget = budget;
    this.longest = LONGEST_PATH[platform];
    // A folder is read once, but each pattern or search goes through its entries again.
    const children: Machine['children'] = (folder) => {
      const found = machine.children(folder);
      budget?.items(found?.length ?? 0);
      return found;
    };
    this.machine = budget ? { ...machine, children } : machine;
    this.platform = platform;
    this.pendingWrites = new PendingWrites(budget);
    this.moves = new Moves(platform, budget);
  }

  pendingWrite(path: string): PendingWrite | undefined {
    return this.pendingWrites.isEmpty ? undefined : this.pendingWrites.get(foldPath(path, this.platform));
  }

  put(path: string, pendingWrite: PendingWrite): void {
    const key = foldPath(path, this.platform);
    if (pendingWrite.kind === 'link' || this.pendingWrites.get(key)?.kind === 'link') this.resolved.clear();
    this.pendingWrites.set(key, pendingWrite);
    this.longest = Math.max(this.longest, path.length, key.length);
    this.version++;
    if (this.opened.has(path) || (pendingWrite.kind === 'tree' && this.opened.size > 0)) this.rewrites++;
  }

  /** Notes that the links at and below one path are now at another too. */
  carryLinks(from: string, to: string): void {
    if (isPattern(from) && isPattern(to)) this.moves.add(patternBase(from), patternBase(to));
    else this.moves.add(from, to);
    this.forgetLinks();
  }

  /** Clears the cached real paths, after a change that may redirect one. */
  forgetLinks(): void {
    this.resolved.clear();
    this.version++;
  }

  /** The paths from which the call has moved or copied whole folders to a folder, or into it. */
  sourcesOf(folder: string): string[] {
    if (this.moves.count === 0) return [];
    const arrivals = [folder, ...this.writesBelow(folder).map(([path]) => path)];
    return [...new Set(arrivals.flatMap((path) => this.moves.originsOf(path) ?? []))];
  }

  /** The paths from which the call may have moved or copied a file to this one; `undefined` if there are too many to tell. */
  earlierPaths(path: string): string[] | undefined {
    return this.moves.originsOf(path);
  }

  /** The pending writes at a path and at the folders above it, nearest first. One that was written as a pattern covers its matches. */
  writesAbove(path: string): PendingWrite[] {
    return this.pendingWrites.isEmpty ? [] : this.pendingWrites.above(foldPath(path, this.platform));
  }

  /** The pending writes that a path or pattern takes with it, by path. Each keeps the letter case of the given path, and the rest is case-folded. */
  writesBelow(path: string): [string, PendingWrite][] {
    const base = patternBase(path).replace(/\/$/, '');
    const key = foldPath(base, this.platform);
    const below = this.pendingWrites.below(key);
    return key === base ? below : below.map(([each, pendingWrite]) => [base + each.slice(key.length), pendingWrite]);
  }

  provenance(path: string): Provenance | undefined {
    return (
      this.writesAbove(path).find(({ provenance }) => provenance)?.provenance ??
      this.machine.provenance(patternBase(path))
    );
  }

  entry(path: string): Entry | undefined {
    this.budget?.text(path);
    // A link may have been carried there, and it would take too long to find out.
    if (path.length > this.longest) return this.moves.count > 0 ? UNKNOWN_LINK : undefined;
    // These links lead elsewhere for the command than they do for the gate.
    if (PER_PROCESS.test(path)) return UNKNOWN_LINK;
    const found = this.linkOrStored(path) ?? this.carriedLink(path);
    if (found) return found;
    const pendingWrite = this.pendingWrite(path);
    return pendingWrite && (pendingWrite.kind === 'file' ? { kind: 'file', size: 0 } : { kind: 'directory' });
  }

  private linkOrStored(path: string): Entry | undefined {
    const pendingWrite = this.pendingWrite(path);
    if (pendingWrite?.kind === 'link') return { kind: 'link', target: pendingWrite.contents[0] ?? '' };
    return isLiteral(path) ? this.machine.entry(path) : undefined;
  }

  private carriedLink(path: string): Entry | undefined {
    if (this.moves.count === 0) return undefined;
    const origins = this.moves.originsOf(path);
    return origins
      ? origins.map((origin) => this.linkOrStored(origin)).find((entry) => entry?.kind === 'link')
      : UNKNOWN_LINK;
  }

  isDirectory(path: string): boolean {
    return this.entry(this.realPath(path))?.kind === 'directory';
  }

  /** Follows links and `..` as the system would, as far as the path exists. */
  realPath(path: string): string {
    const known = this.resolved.get(path);
    if (known !== undefined) return known;
    this.budget?.step();
    const real = this.inFolder(path) ?? realPath(path, this);
    this.resolved.set(path, real);
    return real;
  }

  /** Resolves a path from its folder's cached real path; `undefined` if it is a link or too long for that. */
  private inFolder(path: string): string | undefined {
    const slash = path.lastIndexOf('/');
    if (slash < 0 || path.length > SHORT_PATH) return undefined;
    const typed = path.slice(0, slash);
    const name = path.slice(slash + 1);
    const folder = slash === 0 ? '/' : this.realPath(typed);
    if (name === '' || name === '.') return folder;
    if (name === '..') return posix.dirname(folder);
    const real = folder === '/' ? `/${name}` : folder === typed ? path : `${folder}/${name}`;
    return this.entry(real)?.kind === 'link' ? undefined : real;
  }

  /** What is below a folder, without following links or entering dependencies; `undefined` if there is too much to tell. */
  walk(folder: string, enter?: (child: Found) => boolean): Found[] | undefined {
    const { found, isComplete } = scan(this.machine, folder, MAX_ENTRIES, enter);
    return isComplete ? found : undefined;
  }

  /** Whether a path, or anything below it, may pass a test. A folder that is too large for a quick search counts as passing. */
  mayHold(path: string, test: (path: string) => boolean): boolean {
    const pending = [path];
    let seen = 0;
    for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
      for (const { name, kind } of this.machine.children(folder) ?? []) {
        if (++seen > QUICK_SEARCH_ENTRIES || test(`${folder}/${name}`)) return true;
        if (kind === 'directory' && name !== '.git') pending.push(`${folder}/${name}`);
      }
    }
    return test(path);
  }

  /**
   * The existing paths that a pattern names; `undefined` if there are too many to tell. A final `**` is all that lies
   * below. With `hidden`, a wildcard after `**` matches a leading dot, as one of `find` does.
   */
  matches(pattern: string, { hidden = false } = {}): string[] | undefined {
    const { found, isComplete } = this.expand(pattern, MAX_ENTRIES, hidden);
    return isComplete ? found.map(({ path }) => path) : undefined;
  }

  /** The same, as far as it gets by looking at about `limit` entries for each wildcard. */
  expand(pattern: string, limit: number, hidden = false): ScanResult {
    const base = patternBase(pattern);
    let found = this.existing(base);
    let isComplete = true;
    const segments = segmentsOf(pattern.slice(base.length));
    for (const [index, segment] of segments.entries()) {
      const next: Found[] = [];
      const seesHidden = hidden && segments[index - 1] === '**';
      for (const folder of found) {
        const step =
          segment === '**'
            ? this.below(folder, limit, segments[index + 1])
            : { found: this.named(folder.path, segment, seesHidden), isComplete: true };
        for (const each of step.found) next.push(each);
        isComplete &&= step.isComplete && next.length <= limit;
        if (next.length > limit) break;
      }
      found = next;
    }
    return { found, isComplete };
  }

  private below(folder: Found, limit: number, next: string | undefined): ScanResult {
    // A bare `*` after `**` comes from a shell or a search that stays out of `.git`.
    const isEntered = ({ kind, name }: Found): boolean => kind === 'directory' && !(name === '.git' && next === '*');
    const { found, isComplete } = scan(this.machine, folder.path, limit);
    return { found: [folder].concat(found.filter((child) => next === undefined || isEntered(child))), isComplete };
  }

  private existing(path: string): Found[] {
    const entry = this.entry(path);
    return entry ? [{ path, name: posix.basename(path), kind: entry.kind }] : [];
  }

  private named(folder: string, segment: string, seesHidden: boolean): Found[] {
    if (!isPattern(segment)) return this.existing(posix.join(folder, segment));
    const wanted = foldPath(segment, this.platform);
    const fits = seesHidden ? matchesText : matchesName;
    return (this.machine.children(folder) ?? [])
      .filter(({ name }) => name === segment || fits(wanted, foldPath(name, this.platform)))
      .map(({ name, kind }) => ({ name, kind, path: posix.join(folder, name) }));
  }
}
