/**
 * Wildcard matching without backtracking. The subject is read once, while a set of positions in the pattern is carried
 * along, so the time is linear in the subject. Items are characters, or the names that make up a path.
 */

/** Any number of items. */
export const ANY = Symbol('any');

export type Pattern<Item = string> = readonly (typeof ANY | ((item: Item) => boolean))[];

/** How much of a pattern the subject may have used up so far. */
export type Positions = ReadonlySet<number>;

/** Adds the positions that lie past wildcards, which may match nothing. */
function skipWildcards<Item>(pattern: Pattern<Item>, positions: Set<number>): Positions {
  for (const at of positions) if (pattern[at] === ANY) positions.add(at + 1);
  return positions;
}

export function begin<Item>(pattern: Pattern<Item>): Positions {
  return skipWildcards(pattern, new Set([0]));
}

/** Reads one item of the subject. */
export function step<Item>(pattern: Pattern<Item>, from: Positions, item: Item): Positions {
  const next = new Set<number>();
  for (const at of from) {
    const element = pattern[at];
    if (element === ANY) next.add(at);
    else if (element?.(item)) next.add(at + 1);
  }
  return skipWildcards(pattern, next);
}

/** Reads a stretch of the subject that could be anything, short of a `barrier` that the pattern spells out. */
export function leap<Item>(pattern: Pattern<Item>, from: Positions, barrier?: Item): Positions {
  const next = new Set(from);
  for (const at of next) {
    const element = pattern[at];
    if (element === ANY || (element && (barrier === undefined || !element(barrier)))) next.add(at + 1);
  }
  return next;
}

export function isComplete<Item>(pattern: Pattern<Item>, positions: Positions): boolean {
  return positions.has(pattern.length);
}

export function matches<Item>(pattern: Pattern<Item>, subject: Iterable<Item>): boolean {
  const open = pattern.at(-1) === ANY;
  let positions = begin(pattern);
  for (const item of subject) {
    if (positions.size === 0 || (open && isComplete(pattern, positions))) break;
    positions = step(pattern, positions, item);
  }
  return isComplete(pattern, positions);
}

/** A pattern in which `*` is any text and all else stands for itself. */
export function starPattern(text: string): Pattern {
  return Array.from(text, (wanted) => (wanted === '*' ? ANY : (character: string) => character === wanted));
}

/** Whether the pattern matches for some filling of the characters that stand for unknown text. */
export function couldMatch(pattern: Pattern, subject: string, isUnknown: (character: string) => boolean): boolean {
  let positions = begin(pattern);
  for (const character of subject) {
    positions = isUnknown(character) ? leap(pattern, positions) : step(pattern, positions, character);
  }
  return isComplete(pattern, positions);
}
