import { isPattern, matchesName, matchesText, segmentsOf } from '../../core/paths/glob.ts';
import { listIn, memoised } from '../../core/util/memo.ts';

/** Comparison of a path with many known ones, where either side may hold wildcards. Letter case never matters. */

interface Segment {
  readonly text: string;
  /** A pattern's literal prefix and suffix, which rule out most names quickly. */
  readonly ends: readonly [string, string] | undefined;
}

export type Segments = readonly Segment[];

/** Where a path lies relative to a known one: at or below it, or a folder above it. */
export type Relation = 'within' | 'above';

const DRIVE = '?';
const ANY = '*';

export function split(path: string): Segments {
  return segmentsOf(path.toLowerCase()).map((text) => ({ text, ends: isPattern(text) ? endsOf(text) : undefined }));
}

/** The fixed text with which every name that a pattern matches starts and ends. */
export function endsOf(pattern: string): [string, string] {
  const fixed = pattern.split(/[^\w.-]/);
  return [fixed[0] ?? '', fixed.at(-1) ?? ''];
}

/** Whether a known segment covers the text of another. */
export function fits({ text, ends }: Segment, other: Segment): boolean {
  if (!ends) return text === other.text;
  if (text === DRIVE) return /^[a-z]$/.test(other.text);
  return other.text.startsWith(ends[0]) && other.text.endsWith(ends[1]) && matchesText(text, other.text);
}

function couldBe(segment: Segment, known: Segment): boolean {
  return (
    fits(known, segment) || (segment.ends !== undefined && matchesName(segment.text, known.text.replaceAll('*', '')))
  );
}

/** For names that have a role in any folder. `.env*` counts as naming one. `*.json` does not: its matches on disk are checked instead. */
export function aimsAt(segment: Segment, known: Segment): boolean {
  return segment.ends?.[0] ? couldBe(segment, known) : fits(known, segment);
}

export function relate(path: Segments, known: Segments, start = 0): Relation | undefined {
  let index = start;
  for (const expected of known) {
    const segment = path[index++];
    if (segment === undefined) return 'above';
    if (segment.text === '**') return couldBe(path.at(-1) ?? segment, known.at(-1) ?? expected) ? 'within' : undefined;
    if (!couldBe(segment, expected)) return undefined;
  }
  return 'within';
}

interface Known<Value> {
  readonly segments: Segments;
  readonly value: Value;
}

/** Known paths, found by their first segment. Only those that a path meets are prepared for comparison. */
export class PathIndex<Value> {
  /** By first segment, or under `ANY` if that is a pattern. */
  private readonly listed = new Map<string, (readonly [path: string, value: Value])[]>();
  private readonly under = memoised((name) =>
    (this.listed.get(name) ?? []).map(([path, value]): Known<Value> => ({ segments: split(path), value })),
  );

  private all: readonly Known<Value>[] | undefined;

  add(path: string, value: Value): void {
    const first = /[^/]+/.exec(path)?.[0].toLowerCase() ?? ANY;
    const name = isPattern(first) ? ANY : first;
    listIn(this.listed, name, [path, value]);
  }

  /** The known paths that a path with this first segment could stand in a relation to. */
  candidates(first: Segment | undefined): readonly Known<Value>[] {
    if (!first || first.ends) {
      this.all ??= [...this.listed.keys()].flatMap(this.under);
      return this.all;
    }
    return this.listed.has(first.text) ? this.under(first.text).concat(this.under(ANY)) : this.under(ANY);
  }

  related(path: Segments, relation: Relation): Value[] {
    return this.candidates(path[0])
      .filter(({ segments }) => relate(path, segments) === relation)
      .map(({ value }) => value);
  }
}
