/**
 * The matcher behind every glob and wildcard rule. Items are characters, or the names that make up a path. Matching takes
 * time in proportion to the product of the two lengths at worst, so no pattern can make it backtrack exponentially.
 */

/** Any number of items. */
export const ANY = Symbol('any');

export type Pattern<Item = string> = readonly (typeof ANY | ((item: Item) => boolean))[];

const SURROGATE = /[\uD800-\uDFFF]/;

/** Whether the pattern matches the whole subject. A string is matched by code point. */
export function matches<Item>(pattern: Pattern<Item>, subject: ArrayLike<Item>): boolean {
  const items = typeof subject === 'string' && SURROGATE.test(subject) ? Array.from<Item>(subject) : subject;
  // After a mismatch, only the latest wildcard needs to take one more item.
  let [at, index, retryAt, retryIndex] = [0, 0, -1, 0];
  while (index < items.length) {
    const element = pattern[at];
    if (element === ANY) {
      if (++at === pattern.length) return true;
      retryAt = at;
      retryIndex = index;
    } else if (element?.(items[index] as Item)) {
      at++;
      index++;
    } else if (retryAt < 0) return false;
    else {
      at = retryAt;
      index = ++retryIndex;
    }
  }
  while (pattern[at] === ANY) at++;
  return at === pattern.length;
}

/**
 * The positions in the pattern that a match may have reached so far. It is for a subject that is read item by item, or
 * is partly unknown.
 */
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

/**
 * Advances over an unknown stretch of the subject, which may match anything except a `barrier` that the pattern spells
 * out.
 */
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
