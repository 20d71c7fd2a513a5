import { compileGlob, type Glob } from '../../paths/glob.ts';
import { foldPath } from '../../paths/path.ts';
import { isLiteral } from '../../text/holes.ts';
import { ANY, couldMatch, isComplete, type Pattern, type Positions } from '../../text/wildcard.ts';

/** One segment of a path. If it is `open`, its glob characters and holes stand for unknown text. */
export interface Name {
  readonly text: string;
  readonly open: boolean;
}

export function hasGlob(text: string): boolean {
  return /[*?[]/.test(text);
}

/** Tests one name against a gitignore-style glob: `*`, `?`, `[a-z]`, and `\` before any of them. */
export function globName(glob: string): (name: Name) => boolean {
  return nameTest(compileGlob(glob, 'gitignore'));
}

export function exactName(name: string): (name: Name) => boolean {
  const pattern = Array.from(name, (wanted) => (character: string) => character === wanted);
  return nameTest({ pattern, test: (text) => text === name });
}

function nameTest({ pattern, test }: Glob): (name: Name) => boolean {
  const isUnknown = (character: string): boolean => character === '*' || character === '?' || !isLiteral(character);
  return ({ text, open }) => test(text) || (open && couldMatch(pattern, text.replace(/\[[^[\]]*\]/g, '?'), isUnknown));
}

/** A rule that restricts ignores letter case on every system, as Claude Code's do. */
export function caseless(path: string): string {
  return foldPath(path, 'darwin');
}

export function plainName(name: string): Name {
  return { text: caseless(name), open: false };
}

/**
 * Returns a test of whether one more path segment completes the pattern. It is fast enough to run on every file of a
 * large tree.
 */
export function endTest(pattern: Pattern<Name>, positions: Positions): (name: string) => boolean {
  if (isComplete(pattern, positions)) return () => true;
  const last = pattern.findLastIndex((each) => each !== ANY);
  const test = pattern[last];
  return (name) => positions.has(last) && typeof test === 'function' && test(plainName(name));
}
