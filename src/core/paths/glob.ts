import { isLiteral, TOKEN } from '../text/holes.ts';
import { ANY, matches, type Pattern } from '../text/wildcard.ts';
import { memoised, recent } from '../util/memo.ts';

/**
 * Globs are not expanded into arguments: a path keeps its pattern and stands for every file that it could match.
 * Quoting is not consulted, which can only make a verdict stricter.
 */

const WILDCARD = new RegExp(`[*?[${TOKEN}]|[+@!]\\(`);
/** The size of the cache of compiled patterns, in characters of their source. */
const CACHED_CHARACTERS = 10_000;

/**
 * Both syntaxes have `*`, `?` and classes such as `[a-z]`. `shell` adds groups such as `@(a|b)`, which are taken to
 * match any text, and named classes, taken to match any character. In `gitignore`, a backslash escapes the next
 * character.
 */
type Syntax = 'shell' | 'gitignore';

const GROUP = /[?*+@!]\([^)]*\)/y;
const ESCAPE = /\\./suy;
const CLASSES: Readonly<Record<Syntax, RegExp>> = {
  shell: /\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]/y,
  gitignore: /\[[!^]?[^\]]+\]/y,
};

export interface Glob {
  readonly pattern: Pattern;
  test(text: string): boolean;
}

const shortGlob = recent(compileGlob, CACHED_CHARACTERS);
/** The last pattern that was too long for the cache. It is kept because one pattern is tried on many names in a row. */
let lastLong: WeakRef<{ readonly source: string; readonly glob: Glob }> | undefined;

export function isPattern(text: string): boolean {
  return WILDCARD.test(text);
}

export function segmentsOf(path: string): string[] {
  return path.split('/').filter((segment) => segment !== '');
}

/** The folder above the first wildcard of an absolute path, or the path itself if it has none. */
export function patternBase(path: string): string {
  const wildcard = path.search(WILDCARD);
  return wildcard < 0 ? path : path.slice(0, path.lastIndexOf('/', wildcard)) || '/';
}

/** Whether a shell pattern could match the text. */
export function matchesText(pattern: string, text: string): boolean {
  return cachedGlob(pattern).test(text);
}

/** Whether one segment of a path could name a file. As in a shell, only a leading dot matches a leading dot. */
export function matchesName(segment: string, name: string): boolean {
  if (segment === name) return true;
  return isPattern(segment) && (segment.startsWith('.') || !name.startsWith('.')) && matchesText(segment, name);
}

/** Whether a pattern could name the path, a folder above it, or something below it. */
export function overlaps(pattern: string, path: string): boolean {
  const names = segmentsOf(path);
  const segments = segmentsOf(pattern);
  const deep = segments.indexOf('**');
  const fixed = deep < 0 ? segments : segments.slice(0, deep);
  return fixed.slice(0, names.length).every((segment, index) => matchesName(segment, names[index] ?? ''));
}

/** Whether a pattern could name a path or a folder above it, both in segments. Past a `**`, only its last name counts. */
export function covers(segments: readonly string[], names: readonly string[]): boolean {
  const deep = segments.indexOf('**');
  const fixed = deep < 0 ? segments : segments.slice(0, deep);
  if (fixed.length > names.length || !fixed.every((segment, index) => matchesName(segment, names[index] ?? '')))
    return false;
  return deep < 0 || names.slice(deep).some((name) => matchesText(segments.at(-1) ?? '', name));
}

function cachedGlob(source: string): Glob {
  if (source.length <= CACHED_CHARACTERS) return shortGlob(source);
  const last = lastLong?.deref();
  if (last?.source === source) return last.glob;
  const glob = compileGlob(source);
  lastLong = new WeakRef({ source, glob });
  return glob;
}

/** A slash is a character like any other, so a caller that matches paths splits them into names first. */
export function compileGlob(source: string, syntax: Syntax = 'shell'): Glob {
  const pattern = tokenise(source, syntax)
    .map(memoised((token) => toElement(token, syntax)))
    .filter((element, index, all) => element !== ANY || all[index - 1] !== ANY);
  // Most texts lack the first literal part of the pattern, which a string search finds out far more quickly.
  const literal = /^[*?]*([\w./-]*)/.exec(source)?.[1] ?? '';
  return { pattern, test: (text) => text.includes(literal) && matches(pattern, text) };
}

/** Groups, classes, escapes and single characters. Searching past the last closing bracket would take quadratic time. */
function tokenise(source: string, syntax: Syntax): string[] {
  const tokens: string[] = [];
  const [groupsEnd, classesEnd] = [source.lastIndexOf(')'), source.lastIndexOf(']')];
  for (let index = 0; index < source.length; ) {
    const read = (form: RegExp): string | undefined => {
      form.lastIndex = index;
      return form.exec(source)?.[0];
    };
    const token =
      (syntax === 'shell' ? index < groupsEnd && read(GROUP) : read(ESCAPE)) ||
      (index < classesEnd && read(CLASSES[syntax])) ||
      String.fromCodePoint(source.codePointAt(index) ?? 0);
    tokens.push(token);
    index += token.length;
  }
  return tokens;
}

function toElement(token: string, syntax: Syntax): Pattern[number] {
  if (token === '*') return ANY;
  const isClass = token.length > 2 && token.startsWith('[');
  if (syntax === 'shell') {
    if (token === TOKEN || (token.length > 1 && token.endsWith(')'))) return ANY;
    if (token === '?' || (isClass && token.includes('[:'))) return () => true;
  }
  // The path being tested may itself be a pattern. A rule's `?` is one character, so it matches neither `*` nor a hole.
  if (token === '?') return (character) => character !== '*' && isLiteral(character);
  if (!isClass) {
    const literal = token.replace(/^\\(?=.)/s, '');
    return (character) => character === literal;
  }
  const negated = token[1] === '!' || token[1] === '^';
  const ranges = [...token.slice(negated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu)];
  return (character) => negated !== ranges.some(([, low = '', high = low]) => low <= character && character <= high);
}
