import type { Loss, Provenance } from '../../core/effect.ts';
import { covers, isPattern, segmentsOf } from '../../core/paths/glob.ts';
import { listIn } from '../../core/util/memo.ts';
import type { Budget } from '../engine/budget.ts';
import { endsOf } from './path-index.ts';

/** What the call has put at a path so far. The step may not run, so the file on disk stays possible too. */
export interface PendingWrite {
  /** `tree` is a folder that was filled with files that cannot be listed. */
  readonly kind: 'file' | 'directory' | 'tree' | 'link';
  /** Every text that the file may now hold, or the target of a link. */
  readonly contents: readonly string[];
  /** Whether the project's own build wrote it. */
  readonly built?: boolean;
  /** It has a fresh name, as from `mktemp`, so no file on disk can be in its place. */
  readonly unique?: boolean;
  readonly provenance?: Provenance;
  /** What deleting it would lose, where git's status does not apply: it was moved here, or already overwritten. */
  readonly loss?: Loss;
  /** The paths from which the call has moved files here. */
  readonly origins?: readonly string[];
}

interface Slot {
  readonly path: string;
  readonly order: number;
  pendingWrite: PendingWrite;
}

interface Pattern {
  readonly slot: Slot;
  readonly segments: readonly string[];
}

/** The patterns whose first wildcard is in one folder, indexed by literal prefix and suffix: `a*.ts` is under `a/.ts`. */
interface Patterns {
  /** The distinct pairs of prefix and suffix lengths. */
  readonly lengths: (readonly [head: number, tail: number])[];
  readonly byEnds: Map<string, Pattern[]>;
}

/** Short enough to follow by recursion, or to list under each of its folders. */
export const SHORT_PATH = 512;

/** Pending writes by folded path. The time of a look-up depends on the number of results, not on the size of the index. */
export class PendingWrites {
  private readonly slots = new Map<string, Slot>();
  /** What is at and below each short path, oldest first. The root is the empty text. */
  private readonly held = new Map<string, Slot[]>();
  private readonly patterns = new Map<string, Patterns>();
  private readonly budget: Budget | undefined;
  private longest = 0;

  constructor(budget?: Budget) {
    this.budget = budget;
  }

  get isEmpty(): boolean {
    return this.slots.size === 0;
  }

  get(path: string): PendingWrite | undefined {
    return this.slots.get(path)?.pendingWrite;
  }

  set(path: string, pendingWrite: PendingWrite): void {
    const known = this.slots.get(path);
    if (known) known.pendingWrite = pendingWrite;
    else this.add({ path, order: this.slots.size, pendingWrite });
  }

  /** The pending writes at a path and at the folders above it, nearest first, and then those whose pattern covers it. */
  above(typed: string): PendingWrite[] {
    const path = typed.replace(/\/(?=\/|$)/g, '');
    const starts = startsOf(path, this.longest);
    const found = [...starts, '/'].map((start) => this.get(start));
    if (this.patterns.size > 0) for (const { pendingWrite } of this.covering(path, starts)) found.push(pendingWrite);
    return [...new Set(found)].filter((pendingWrite) => pendingWrite !== undefined);
  }

  /** The pending writes at and below a path that has no final slash. */
  below(folder: string): [string, PendingWrite][] {
    const near = this.held.get(folder.length <= SHORT_PATH ? folder : '') ?? [];
    this.budget?.items(near.length);
    return near
      .filter(({ path }) => (path[folder.length] ?? '/') === '/' && path.startsWith(folder))
      .map(({ path, pendingWrite }) => [path, pendingWrite]);
  }

  private add(slot: Slot): void {
    const { path } = slot;
    this.slots.set(path, slot);
    this.longest = Math.max(this.longest, path.length);
    for (const start of [...startsOf(path, SHORT_PATH), '']) listIn(this.held, start, slot);
    if (!isPattern(path)) return;
    const segments = segmentsOf(path);
    const first = segments.findIndex(isPattern);
    const folder = ['', ...segments.slice(0, first)].join('/');
    const [head, tail] = endsOf(segments[first] ?? '');
    const patterns: Patterns = this.patterns.get(folder) ?? { lengths: [], byEnds: new Map() };
    this.patterns.set(folder, patterns);
    if (!patterns.lengths.some(([start, end]) => start === head.length && end === tail.length))
      patterns.lengths.push([head.length, tail.length]);
    listIn(patterns.byEnds, `${head}/${tail}`, { slot, segments });
  }

  private covering(path: string, starts: readonly string[]): Slot[] {
    const near = [...starts, ''].flatMap((folder) => {
      const patterns = this.patterns.get(folder);
      if (!patterns) return [];
      const [name = ''] = path.slice(folder.length + 1).split('/', 1);
      this.budget?.items(patterns.lengths.length);
      return patterns.lengths
        .filter(([head, tail]) => head + tail <= name.length)
        .flatMap(
          ([head, tail]) => patterns.byEnds.get(`${name.slice(0, head)}/${name.slice(name.length - tail)}`) ?? [],
        );
    });
    this.budget?.items(near.length);
    const names = near.length > 0 ? segmentsOf(path) : [];
    return near
      .filter(({ segments }) => covers(segments, names))
      .map(({ slot }) => slot)
      .sort((a, b) => a.order - b.order);
  }
}

/** A path and each folder above it but the root, leaving out those that are longer than `longest`. */
export function startsOf(path: string, longest: number): string[] {
  const starts: string[] = [];
  let end = path.length <= longest ? path.length : path.lastIndexOf('/', longest);
  for (; end > 0; end = path.lastIndexOf('/', end - 1)) starts.push(path.slice(0, end));
  return starts;
}
