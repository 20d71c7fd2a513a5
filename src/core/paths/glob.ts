import { TOKEN } from '../text/holes.ts';
import { memoised, recent } from '../util/memo.ts';

/**
 * Globs are not expanded into arguments: a path keeps its pattern and stands for every file that it could match.
 * Quoting is not consulted, which can only make a verdict stricter.
 */

const WILDCARD = new RegExp(`[*?[${TOKEN}]|[+@!]\\(`);
const GROUP = /[?*+@!]\([^)]*\)/y;
const CLASS = /\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]/y;
const PATTERN_CHARACTERS = 10_000;

/** A wildcard for any run of characters, or a test of one character. */
type Element = '*' | ((character: string) => boolean);

const elementsOfShort = recent(compile, PATTERN_CHARACTERS);
/** A pattern that is too long to keep is still tried on many names in a row. */
let lastLong: WeakRef<{ readonly pattern: string; readonly elements: Element[] }> | undefined;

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

/** Whether a pattern could match the text. Takes time in proportion to the product of the two lengths at worst. */
export function matchesText(pattern: string, text: string): boolean {
  const elements = elementsOf(pattern);
  const characters = [...text];
  let [element, character, retryElement, retryCharacter] = [0, 0, -1, 0];
  while (character < characters.length) {
    const current = elements[element];
    if (current === '*') [retryElement, retryCharacter] = [++element, character];
    else if (current?.(characters[character] ?? '')) [element, character] = [element + 1, character + 1];
    else if (retryElement < 0) return false;
    else [element, character] = [retryElement, ++retryCharacter];
  }
  return element + Number(elements[element] === '*') === elements.length;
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

function elementsOf(pattern: string): Element[] {
  if (pattern.length <= PATTERN_CHARACTERS) return elementsOfShort(pattern);
  const last = lastLong?.deref();
  if (last?.pattern === pattern) return last.elements;
  const elements = compile(pattern);
  lastLong = new WeakRef({ pattern, elements });
  return elements;
}

/** No two wildcards follow one another in the result. */
function compile(pattern: string): Element[] {
  return piecesOf(pattern)
    .map(memoised(toElement))
    .filter((element, index, all) => element !== '*' || all[index - 1] !== '*');
}

/** Groups, classes and single characters. Nothing is searched for a closing bracket that is known not to come. */
function piecesOf(pattern: string): string[] {
  const pieces: string[] = [];
  const [groupsEnd, classesEnd] = [pattern.lastIndexOf(')'), pattern.lastIndexOf(']')];
  for (let index = 0; index < pattern.length; ) {
    GROUP.lastIndex = CLASS.lastIndex = index;
    const piece =
      (index < groupsEnd && GROUP.exec(pattern)?.[0]) ||
      (index < classesEnd && CLASS.exec(pattern)?.[0]) ||
      String.fromCodePoint(pattern.codePointAt(index) ?? 0);
    pieces.push(piece);
    index += piece.length;
  }
  return pieces;
}

function toElement(source: string): Element {
  if (source === '*' || source === TOKEN || (source.length > 1 && source.endsWith(')'))) return '*';
  if (source === '?') return () => true;
  if (source.length < 3) return (character) => character === source;
  if (source.includes('[:')) return () => true;
  const negated = source[1] === '!' || source[1] === '^';
  const ranges = source.slice(negated ? 2 : 1, -1).match(/.-.|./gs) ?? [];
  return (character) =>
    negated !== ranges.some((range) => range.charAt(0) <= character && character <= range.slice(-1));
}
