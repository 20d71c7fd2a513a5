import { posix } from 'node:path';
import { splitWords } from '../../../core/text/words.ts';

/** The functions of make that only compute text from text. */

/** What `%` in a pattern stands for in a word; `undefined` if the word does not match. */
export function stemOf(pattern: string, word: string): string | undefined {
  const [start = '', end] = pattern.split('%');
  if (end === undefined) return pattern === word ? '' : undefined;
  const fits = word.length >= start.length + end.length && word.startsWith(start) && word.endsWith(end);
  return fits ? word.slice(start.length, word.length - end.length) : undefined;
}

export function withStem(pattern: string, stem: string): string {
  return pattern.replace('%', () => stem);
}

function each(text: string, change: (word: string) => string): string {
  return splitWords(text).map(change).filter(Boolean).join(' ');
}

function matchesAny(patterns: string, word: string): boolean {
  return splitWords(patterns).some((pattern) => stemOf(pattern, word) !== undefined);
}

export function substitute(from = '', to = '', text = ''): string {
  return each(text, (word) => {
    const stem = stemOf(from.trim(), word);
    return stem === undefined ? word : withStem(to, stem);
  });
}

type TextFunction = (...args: string[]) => string;

/** Functions that work word by word, and so can leave a hole in place. */
export const MAPPING: Readonly<Record<string, TextFunction>> = {
  addprefix: (prefix = '', text = '') => each(text, (word) => prefix + word),
  addsuffix: (suffix = '', text = '') => each(text, (word) => word + suffix),
  strip: (text = '') => splitWords(text).join(' '),
  sort: (text = '') => [...new Set(splitWords(text))].sort().join(' '),
  info: () => '',
  warning: () => '',
  error: () => '',
};

/** These give a known result only for known text. */
export const INSPECTING: Readonly<Record<string, TextFunction>> = {
  subst: (from = '', to = '', text = '') => (from === '' ? text + to : text.split(from).join(to)),
  patsubst: substitute,
  findstring: (part = '', text = '') => (text.includes(part) ? part : ''),
  filter: (patterns = '', text = '') => each(text, (word) => (matchesAny(patterns, word) ? word : '')),
  'filter-out': (patterns = '', text = '') => each(text, (word) => (matchesAny(patterns, word) ? '' : word)),
  firstword: (text = '') => splitWords(text)[0] ?? '',
  lastword: (text = '') => splitWords(text).at(-1) ?? '',
  word: (index = '', text = '') => splitWords(text)[Number(index) - 1] ?? '',
  words: (text = '') => String(splitWords(text).length),
  wordlist: (from = '', to = '', text = '') =>
    splitWords(text)
      .slice(Number(from) - 1, Number(to))
      .join(' '),
  dir: (text = '') => each(text, (word) => word.slice(0, word.lastIndexOf('/') + 1) || './'),
  notdir: (text = '') => each(text, (word) => word.slice(word.lastIndexOf('/') + 1)),
  suffix: (text = '') => each(text, (word) => posix.extname(word)),
  basename: (text = '') => each(text, (word) => word.replace(/\.[^./]*$/, '')),
};

/** The first place of one of these characters that is not inside brackets, or -1. */
export function indexOutside(text: string, characters: string, from = 0): number {
  let depth = 0;
  for (let index = from; index < text.length; index++) {
    const character = text.charAt(index);
    if (depth === 0 && characters.includes(character)) return index;
    if ('({'.includes(character)) depth++;
    else if (')}'.includes(character) && depth > 0) depth--;
  }
  return -1;
}

export function splitArguments(text: string): string[] {
  const parts: string[] = [];
  let start = 0;
  for (let comma = indexOutside(text, ','); comma >= 0; comma = indexOutside(text, ',', start)) {
    parts.push(text.slice(start, comma));
    start = comma + 1;
  }
  return [...parts, text.slice(start)];
}
