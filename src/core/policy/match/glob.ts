import { foldPath } from '../../paths/path.ts';
import { isLiteral } from '../../text/holes.ts';
import { ANY, couldMatch, isComplete, matches, type Pattern, type Positions } from './wildcard.ts';

/** One name of a path. In an open name, glob characters and holes stand for text that is not known. */
export interface Name {
  readonly text: string;
  readonly open: boolean;
}

const PIECE = /\\.|\[[!^]?[^\]]+\]|./gsu;
const PLAIN_PIECE = /\\.|./gsu;
const CLASS_MEMBER = /(.)(?:-(.))?/gsu;

export function hasGlob(text: string): boolean {
  return /[*?[]/.test(text);
}

/** Tests one name against a gitignore-style glob: `*`, `?`, `[a-z]`, and `\` before any of them. */
export function globName(glob: string): (name: Name) => boolean {
  // No class closes after the last `]`, and looking for its end from each `[` there would take quadratic time.
  const end = glob.lastIndexOf(']') + 1;
  const pieces = [...(glob.slice(0, end).match(PIECE) ?? []), ...(glob.slice(end).match(PLAIN_PIECE) ?? [])];
  const test = nameTest(pieces.map(pieceTest));
  // Most names lack one of its plain parts, which is far quicker to see.
  const parts = glob.replace(/[[\\].*/s, '').split(/[*?]/);
  return (name) => (name.open || parts.every((part) => name.text.includes(part))) && test(name);
}

export function exactName(text: string): (name: Name) => boolean {
  const test = nameTest(Array.from(text, (wanted) => (character: string) => character === wanted));
  return (name) => (name.open ? test(name) : name.text === text);
}

function nameTest(pattern: Pattern): (name: Name) => boolean {
  const isUnknown = (character: string): boolean => character === '*' || character === '?' || !isLiteral(character);
  return ({ text, open }) =>
    matches(pattern, text) || (open && couldMatch(pattern, text.replace(/\[[^[\]]*\]/g, '?'), isUnknown));
}

function pieceTest(piece: string): Pattern[number] {
  if (piece === '*') return ANY;
  if (piece === '?') return (character) => character !== '*' && isLiteral(character);
  if (!/^\[.+\]$/s.test(piece)) return (character) => character === piece.replace(/^\\(?=.)/s, '');
  const negated = /^\[[!^]/.test(piece);
  const ranges = [...piece.slice(negated ? 2 : 1, -1).matchAll(CLASS_MEMBER)];
  return (character) => ranges.some(([, low = '', high = low]) => low <= character && character <= high) !== negated;
}

/** A rule that restricts ignores letter case on every system, as Claude Code's do. */
export function caseless(path: string): string {
  return foldPath(path, 'darwin');
}

export function plainName(name: string): Name {
  return { text: caseless(name), open: false };
}

/** Whether one more name completes a pattern. It is quick enough for every file of a large tree. */
export function endTest(pattern: Pattern<Name>, positions: Positions): (name: string) => boolean {
  if (isComplete(pattern, positions)) return () => true;
  const last = pattern.findLastIndex((each) => each !== ANY);
  const test = pattern[last];
  return (name) => positions.has(last) && typeof test === 'function' && test(plainName(name));
}
