import { posix } from 'node:path';
import type { Loss, Provenance } from '../../model/effect.ts';
import { realPath } from '../../model/links.ts';
import type { Child, Entry, Machine } from '../../model/machine.ts';
import { foldPath, isWithin, LONGEST_PATH, type Platform } from '../../model/path.ts';
import { isLiteral, UNKNOWN } from '../../model/text.ts';
import { covers, isPattern, matchesName, matchesText, patternBase, segmentsOf } from './pattern.ts';

/** What the call has put at a path so far. The step may not run, so the file on disk stays possible too. */
export interface Draft {
  /** `tree` is a folder that was filled with files that cannot be listed. */
  readonly kind: 'file' | 'directory' | 'tree' | 'link';
  /** Every text that the file may now hold, or the target of a link. */
  readonly contents: readonly string[];
  /** Whether the project's own build wrote it. */
  readonly built?: boolean;
  /** Its name was made up as it was created, so whatever knows the name finds it there. */
  readonly unique?: boolean;
  readonly provenance?: Provenance;
  /** What deleting it would lose, if that is not for git to say: it was moved here, or already overwritten. */
  readonly loss?: Loss;
  /** The paths from which the call has moved files here. */
  readonly origins?: readonly string[];
}

interface Found extends Child {
  readonly path: string;
}

/** Is told of the steps that a look-up takes, where they grow with what the call has done so far. */
export type Owe = (steps: number) => void;

const MAX_ENTRIES = 20_000;
/** Each transfer can double the places that a path may have come from. */
const MAX_ORIGINS = 64;
/** Fewer than can be listed in the time that git takes to start. */
const GLANCED_ENTRIES = 300;
/** Short enough to follow by recursion. */
const SHORT_PATH = 512;
const PER_PROCESS = /^\/proc\/[^/]+\/(?:task\/[^/]+\/)?(?:cwd|fd\/[^/]+)$/;
const UNTOLD_LINK: Entry = { kind: 'link', target: `/${UNKNOWN}` };
const NEVER_SEARCHED = new Set(['.git', 'node_modules', '.venv', 'venv']);

/** The file system as the call would find it at this point: the machine, overlaid with the call's own changes. */
export class Files {
  readonly machine: Machine;
  /** The files whose text the analysis has relied on, and how often one of them was written afterwards. */
  readonly opened = new Set<string>();
  rewrites = 0;
  /** How many drafts have been put. What was worked out from them holds while this stands. */
  version = 0;
  private readonly platform: Platform;
  private readonly drafts = new Map<string, Draft>();
  /** The root, as the empty text, and every folder with a short path that has a draft somewhere below it. */
  private readonly holders = new Set(['']);
  /** The keys of `drafts` that hold wildcards, with their segments and the folder above the first wildcard. */
  private readonly patterns = new Map<string, { readonly segments: string[]; readonly base: string }>();
  /** Real paths, for as long as no link changes. */
  private readonly resolved = new Map<string, string>();
  /** What the call has moved or copied whole, in order. */
  private readonly transfers: { readonly from: string; readonly to: string }[] = [];
  /** Where they went, folded. */
  private readonly destinations = new Set<string>();

  private readonly owe: Owe;
  /** Nothing is on disk or drafted at a longer path, which spares a deep one a look-up for each of its folders. */
  private longest: number;

  constructor(machine: Machine, platform: Platform, owe: Owe = () => {}) {
    this.owe = owe;
    this.longest = LONGEST_PATH[platform];
    this.machine = machine;
    this.platform = platform;
  }

  draft(path: string): Draft | undefined {
    return this.drafts.size === 0 ? undefined : this.drafts.get(foldPath(path, this.platform));
  }

  put(path: string, draft: Draft): void {
    const key = foldPath(path, this.platform);
    if (draft.kind === 'link' || this.drafts.get(key)?.kind === 'link') this.resolved.clear();
    this.drafts.set(key, draft);
    for (const folder of startsOf(key, key.lastIndexOf('/', SHORT_PATH))) this.holders.add(folder);
    this.longest = Math.max(this.longest, path.length, key.length);
    this.version++;
    if (this.opened.has(path) || (draft.kind === 'tree' && this.opened.size > 0)) this.rewrites++;
    if (isPattern(key))
      this.patterns.set(key, { segments: segmentsOf(key), base: withoutSpareSlashes(patternBase(key)) });
  }

  /** Notes that the links at and below one path are now at another too. */
  carryLinks(from: string, to: string): void {
    const transfer = isPattern(from) && isPattern(to) ? { from: patternBase(from), to: patternBase(to) } : { from, to };
    this.transfers.push(transfer);
    this.destinations.add(foldPath(transfer.to, this.platform));
    this.resolved.clear();
    this.version++;
  }

  /** The drafts at a path and at the folders above it, nearest first. One that was written as a pattern covers its matches. */
  draftsAbove(path: string): Draft[] {
    if (this.drafts.size === 0) return [];
    const folded = withoutSpareSlashes(foldPath(path, this.platform));
    const found = new Set<Draft | undefined>();
    this.owe(this.patterns.size >> 5);
    for (const above of startsOf(folded, Math.min(folded.length, this.longest + 1))) found.add(this.drafts.get(above));
    found.add(this.drafts.get('/'));
    const names = this.patterns.size > 0 ? segmentsOf(folded) : [];
    for (const [pattern, { segments, base }] of this.patterns)
      if (folded.startsWith(base) && covers(segments, names)) found.add(this.drafts.get(pattern));
    return [...found].filter((draft) => draft !== undefined);
  }

  /** The drafts that a path or pattern takes with it, by path. */
  draftsBelow(path: string): [string, Draft][] {
    const base = foldPath(patternBase(path), this.platform).replace(/\/$/, '');
    if (!this.holders.has(base) && base.length <= SHORT_PATH) {
      const own = this.drafts.get(base);
      return own ? [[base, own]] : [];
    }
    this.owe(this.drafts.size >> 7);
    const below: [string, Draft][] = [];
    for (const [key, draft] of this.drafts)
      if ((key[base.length] ?? '/') === '/' && key.startsWith(base)) below.push([key, draft]);
    return below;
  }

  provenance(path: string): Provenance | undefined {
    return (
      this.draftsAbove(path).find(({ provenance }) => provenance)?.provenance ??
      this.machine.provenance(patternBase(path))
    );
  }

  entry(path: string): Entry | undefined {
    // A link may have been carried there, and it would take too long to find out.
    if (path.length > this.longest) return this.transfers.length > 0 ? UNTOLD_LINK : undefined;
    // These links lead elsewhere for the command than they do for the gate.
    if (PER_PROCESS.test(path)) return UNTOLD_LINK;
    const found = this.linkOrStored(path) ?? this.carriedLink(path);
    if (found) return found;
    const draft = this.draft(path);
    return draft && (draft.kind === 'file' ? { kind: 'file', size: 0 } : { kind: 'directory' });
  }

  private linkOrStored(path: string): Entry | undefined {
    const draft = this.draft(path);
    if (draft?.kind === 'link') return { kind: 'link', target: draft.contents[0] ?? '' };
    return isLiteral(path) ? this.machine.entry(path) : undefined;
  }

  private carriedLink(path: string): Entry | undefined {
    if (this.transfers.length === 0 || !this.mayBeCarried(path)) return undefined;
    const origins = new Set([path]);
    for (const { from, to } of this.transfers.toReversed()) {
      this.owe(origins.size / 128);
      for (const later of [...origins])
        if (isWithin(later, to, this.platform)) origins.add(posix.join(from, later.slice(to.length)));
      if (origins.size > MAX_ORIGINS) return UNTOLD_LINK;
    }
    return [...origins].map((origin) => this.linkOrStored(origin)).find((entry) => entry?.kind === 'link');
  }

  /** Whether a path may be at or below a destination. */
  private mayBeCarried(path: string): boolean {
    if (path.length > SHORT_PATH || this.destinations.has('/')) return true;
    return [...startsOf(foldPath(path, this.platform)), ''].some((above) => this.destinations.has(above));
  }

  isDirectory(path: string): boolean {
    return this.entry(this.realPath(path))?.kind === 'directory';
  }

  /** Follows links and `..` as the system would, as far as the path exists. */
  realPath(path: string): string {
    const known = this.resolved.get(path);
    if (known !== undefined) return known;
    this.owe(path.length >> 7);
    const real = this.inFolder(path) ?? realPath(path, this);
    this.resolved.set(path, real);
    return real;
  }

  /** Paths share their folders, so one whose own name is no link takes a single look. */
  private inFolder(path: string): string | undefined {
    const slash = path.lastIndexOf('/');
    if (slash < 1 || path.length > SHORT_PATH || /\/\.{0,2}$/.test(path)) return undefined;
    const real = this.realPath(path.slice(0, slash)).replace(/\/$/, '') + path.slice(slash);
    return this.entry(real)?.kind === 'link' ? undefined : real;
  }

  /** What is below a folder, without following links or entering dependencies; `undefined` if there is too much to tell. */
  walk(folder: string, enter: (child: Child) => boolean = () => true): Found[] | undefined {
    const found: Found[] = [];
    const pending = [folder];
    for (let current = pending.pop(); current !== undefined; current = pending.pop()) {
      for (const child of this.machine.children(current) ?? []) {
        const path = posix.join(current, child.name);
        found.push({ ...child, path });
        if (child.kind === 'directory' && !NEVER_SEARCHED.has(child.name) && enter(child)) pending.push(path);
      }
      if (found.length > MAX_ENTRIES) return undefined;
    }
    return found;
  }

  /** Whether a path, or anything below it, may pass a test. It takes a glance, and says yes of a larger folder. */
  mayHold(path: string, test: (path: string) => boolean): boolean {
    const pending = [path];
    let seen = 0;
    for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
      for (const { name, kind } of this.machine.children(folder) ?? []) {
        if (++seen > GLANCED_ENTRIES || test(`${folder}/${name}`)) return true;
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
    const base = patternBase(pattern);
    let paths = this.entry(base) ? [base] : [];
    const segments = segmentsOf(pattern.slice(base.length));
    for (const [index, segment] of segments.entries()) {
      const next: string[] = [];
      const seesHidden = hidden && segments[index - 1] === '**';
      for (const folder of paths) {
        const step =
          segment === '**'
            ? this.below(folder, index === segments.length - 1)
            : this.named(folder, segment, seesHidden);
        if (!step || next.push(...step) > MAX_ENTRIES) return undefined;
      }
      paths = next;
    }
    return paths;
  }

  private below(folder: string, withFiles: boolean): string[] | undefined {
    const below = this.walk(folder)?.filter(({ kind }) => withFiles || kind === 'directory');
    return below && [folder, ...below.map(({ path }) => path)];
  }

  private named(folder: string, segment: string, seesHidden: boolean): string[] {
    if (!isPattern(segment)) return [posix.join(folder, segment)].filter((path) => this.entry(path));
    const wanted = foldPath(segment, this.platform);
    const fits = seesHidden ? matchesText : matchesName;
    return (this.machine.children(folder) ?? [])
      .filter(({ name }) => name === segment || fits(wanted, foldPath(name, this.platform)))
      .map(({ name }) => posix.join(folder, name));
  }
}

function withoutSpareSlashes(path: string): string {
  return path.replace(/\/(?=\/|$)/g, '');
}

/** A path up to `first`, and then each folder above that but the root. */
function startsOf(path: string, first = path.length): string[] {
  const starts: string[] = [];
  for (let end = first; end > 0; end = path.lastIndexOf('/', end - 1)) starts.push(path.slice(0, end));
  return starts;
}
