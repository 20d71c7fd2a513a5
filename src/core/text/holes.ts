/**
 * Analysis works on plain strings. Where part of a string cannot be known before the call runs, it holds a
 * *hole*: one Unicode noncharacter that says what is known about the missing part. Holes survive slicing and
 * joining, so `--out=$X.log` needs no special care in any handler.
 *
 * Text from outside must not pose as a hole. `analyse` converts the call and the machine as they enter, and code that
 * decodes an escape uses `characterOf`, `withoutEscapedHoles` or `decodedLiteral`.
 */

/** Any text, within one argument. */
export const UNKNOWN = '\uFDD0';
/** Any text, outside quotes: the shell may split it into further arguments. */
export const WORDS = '\uFDD1';
/** One harmless word, such as a number, a date, a hash or a branch. Never a flag, `..` or a path of its own. */
export const TOKEN = '\uFDD2';
/** The value of a secret. */
export const SECRET = '\uFDD3';
/** Text that came from the network. */
export const FETCHED = '\uFDD4';
/** The id of a process that the call itself started. */
export const OWN_PID = '\uFDD5';
/** Ids of processes that were looked up by name, port or pattern. */
export const FOUND_PIDS = '\uFDD6';
/** The id of a container that the call itself created. */
export const OWN_CONTAINER = '\uFDD7';

/** Takes the place of a hole's character in text from outside. */
export const REPLACEMENT = '\uFFFD';

/** Nothing that reads a call or a machine goes this deep into its data. */
const MAX_DEPTH = 100;
const LAST_CODE_POINT = 0x10ffff;

const HOLE = /[\uFDD0-\uFDD7]/;
const HOLES = /[\uFDD0-\uFDD7]/g;
const OPEN_HOLE = /[\uFDD0\uFDD1\uFDD3\uFDD4]/;
const CARRIED_HOLE = /[\uFDD3\uFDD4\uFDD6]/;

const HOLE_NAMES: Readonly<Record<string, string>> = { [SECRET]: '<secret>', [FETCHED]: '<downloaded>' };

/** Whether every character of the text is known. */
export function isLiteral(text: string): boolean {
  return !HOLE.test(text);
}

/** Whether the text's shape is known: any hole in it stands for one harmless word. */
export function isResolved(text: string): boolean {
  return !OPEN_HOLE.test(text);
}

/** Whether an argument could turn out to be a flag, or be split into words that include one. */
export function mayBeFlag(argument: string): boolean {
  return OPEN_HOLE.test(argument.charAt(0)) || argument.includes(WORDS);
}

/**
 * The hole for text that is computed from the inputs. If any input is secret, downloaded or a list of looked-up process
 * ids, so is the result.
 */
export function derivedFrom(...inputs: readonly (string | undefined)[]): string {
  if (!inputs.some(carriesMore)) return UNKNOWN;
  const carried = (hole: string): string => (inputs.some((input) => input?.includes(hole)) ? hole : '');
  return (carried(SECRET) + carried(FETCHED) || UNKNOWN) + carried(FOUND_PIDS);
}

function carriesMore(text = ''): boolean {
  return CARRIED_HOLE.test(text);
}

/** Replaces the characters that are reserved for holes, so that text from outside cannot pose as one. */
export function withoutHoles(text: string): string {
  return text.replace(HOLES, REPLACEMENT);
}

/** The same for every string and key in plain data. Data without holes is returned as it is. */
export function withoutHolesIn<Data>(data: Data, depth = 0): Data {
  if (!hasHoles(data, depth)) return data;
  if (typeof data === 'string') return withoutHoles(data) as Data;
  const convert = (value: unknown): unknown => withoutHolesIn(value, depth + 1);
  if (Array.isArray(data)) return data.map(convert) as Data;
  return Object.fromEntries(Object.entries(data as object).map((entry) => entry.map(convert)));
}

function hasHoles(data: unknown, depth: number): boolean {
  if (typeof data === 'string') return !isLiteral(data);
  if (typeof data !== 'object' || data === null || depth > MAX_DEPTH) return false;
  return (Array.isArray(data) ? data : Object.entries(data).flat()).some((value) => hasHoles(value, depth + 1));
}

/** The character that an escape such as `\u0041` names. It is never a hole. */
export function characterOf(code: number): string {
  return code >= 0 && code <= LAST_CODE_POINT ? withoutHoles(String.fromCodePoint(code)) : REPLACEMENT;
}

/** Prepares source for a library that decodes escapes: its own holes stay, and no escape in it makes another. */
export function withoutEscapedHoles(source: string): string {
  return source.replace(/(\\u\{?0*)fdd[0-7]/gi, '$1fffd');
}

/** The value that a parser has decoded from a string literal, with no holes but those of its source. */
export function decodedLiteral(source: string, value: string): string {
  if (isLiteral(source)) return withoutHoles(value);
  return withoutEscapedHoles(source) === source ? value : derivedFrom(source);
}

/** The text as a person should see it. */
export function showHoles(text: string): string {
  return isLiteral(text) ? text : text.replace(HOLES, (hole) => HOLE_NAMES[hole] ?? '<?>');
}
