import { isLookalike, KNOWN_TOKEN, URL_TOKEN } from '../../core/secrets/tokens.ts';
import { type FoundSecret, isMaskable } from './secret.ts';

/** Secrets that show by their shape alone. The time is linear in the text. */

/** In JSON, and in coloured output, a token can follow the last letter of an escape. */
const ESCAPE = /\\[nrt]|\[[\d;]{0,20}m/g;
const TOKEN = new RegExp(KNOWN_TOKEN, 'g');

const IN_URLS: readonly (readonly [label: string, pattern: RegExp])[] = [
  // A password that repeats the user's name is a development setup's.
  ['password', /:\\?\/\\?\/(?!(?<user>\w{1,64}):\k<user>@)[^\s/:@"'`]{0,200}:(?<secret>[^\s/"'`]{1,1000})@[\w[$]/dg],
  ['token', new RegExp(`(?<secret>${URL_TOKEN})`, 'dg')],
];

const KEY_START = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----/g;
/** Each line of a key may follow a header, a quote, or what a log or a diff puts first. */
const KEY_LINE = /(?:(?!-----).){0,200}?[A-Za-z0-9+/=]{40}[A-Za-z0-9+/=]*/sy;
const KEY_END = /(?:(?!-----).){0,300}(?=-----END )/sy;
const SHORT_KEY = /(?:\s|\\[rn]){1,80}[A-Za-z0-9+/=]{16}(?:[A-Za-z0-9+/=\s]|\\[rn]){0,300}(?=-----END )/y;

export function findShapes(text: string): FoundSecret[] {
  return [...tokens(text), ...privateKeys(text), ...findInUrls(text)];
}

export function findInUrls(text: string): FoundSecret[] {
  if (!text.includes('@') && !text.includes('hooks')) return [];
  return IN_URLS.flatMap(([label, pattern]) =>
    [...text.matchAll(pattern)].flatMap(({ indices }) => {
      const [start = 0, end = 0] = indices?.groups?.secret ?? [];
      return isMaskable(text.slice(start, end)) ? { start, end, label } : [];
    }),
  );
}

function tokens(text: string): FoundSecret[] {
  const plain = text.replace(ESCAPE, ({ length }) => ' '.repeat(length));
  return [...plain.matchAll(TOKEN)]
    .filter(([token]) => !isLookalike(token))
    .map(({ 0: token, index }) => ({ start: index, end: index + token.length, label: 'token' }));
}

/** The body of each key, even one that is cut off. Source code that only names the first line has none. */
function privateKeys(text: string): FoundSecret[] {
  const endOf = (pattern: RegExp, from: number): number => {
    pattern.lastIndex = from;
    return pattern.test(text) ? pattern.lastIndex : from;
  };
  return [...text.matchAll(KEY_START)].flatMap(({ 0: header, index }) => {
    const start = index + header.length;
    let end = start;
    for (let next = endOf(KEY_LINE, end); next > end; next = endOf(KEY_LINE, end)) end = next;
    end = endOf(end > start ? KEY_END : SHORT_KEY, end);
    return end > start ? { start, end, label: 'private key' } : [];
  });
}
