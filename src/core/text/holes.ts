/**
 * Analysis works on plain strings. Where part of a string cannot be known before the call runs, it holds a
 * *hole*: one Unicode noncharacter that says what is known about the missing part. Holes survive slicing and
 * joining, so `--out=$X.log` needs no special care in any program model.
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

/** Whether an argument could turn out to be, or to bring along, a flag. */
export function mayBeFlag(argument: string): boolean {
  return OPEN_HOLE.test(argument.charAt(0)) || argument.includes(WORDS);
}

/** Unknown text computed from the inputs: it is secret or downloaded, or holds ids that were looked up, if any of them does. */
export function derivedFrom(...inputs: readonly (string | undefined)[]): string {
  if (!inputs.some(carriesMore)) return UNKNOWN;
  const carried = (hole: string): string => (inputs.some((input) => input?.includes(hole)) ? hole : '');
  return (carried(SECRET) + carried(FETCHED) || UNKNOWN) + carried(FOUND_PIDS);
}

function carriesMore(text = ''): boolean {
  return CARRIED_HOLE.test(text);
}

/** Text from outside, made unable to pose as a hole. */
export function withoutHoles(text: string): string {
  return text.replace(HOLES, '\uFFFD');
}

/** The text as a person should see it. */
export function showHoles(text: string): string {
  return isLiteral(text) ? text : text.replace(HOLES, (hole) => HOLE_NAMES[hole] ?? '<?>');
}
