import { expandHome } from '../../../core/paths/path.ts';
import { derivedFrom, isResolved, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { remove } from '../../files/actions.ts';
import { reportUnseenCode } from '../../scripts/follow.ts';
import { environmentValue } from '../../shells/environment.ts';
import type { Scan, Token } from './scanner.ts';

/** Arguments that can be read off Perl or Ruby source: strings, environment variables and the home folder. */

export const STRING = String.raw`'(?:[^'\\]|\\[^])*'|"(?:[^"\\]|\\[^])*"`;
const PIECE = String.raw`${STRING}|\$ENV\{['"]?\w+['"]?\}|ENV\[['"]\w+['"]\]|Dir\.home|ARGV\[\d\]|(?:File\.expand_path|glob)\(?\s*(?:${STRING})(?:\s*\))?`;
const ARGUMENT = String.raw`(?:${PIECE})(?:\s*[.+]\s*(?:${PIECE}))*`;
const VARIABLE =
  /\$ENV\{['"]?(\w+)['"]?\}|#\{ENV\[['"](\w+)['"]\]\}|#\{Dir\.home\}|[$@]\{?\w+\}?|#\{(?:(?!#\{)[^}])*\}/g;

/** The text of a string literal, with holes where it takes in variables. */
export function stringValue({ command }: Scan, literal: string): string {
  const body = literal.slice(1, -1);
  if (literal.startsWith("'")) return body.replace(/\\(['\\])/g, '$1');
  const isPerl = command.program.startsWith('perl');
  const filled = body.replace(VARIABLE, (text, perl?: string, ruby?: string) => {
    if (text.startsWith('#') === isPerl) return text;
    const name = text.includes('Dir.home') ? 'HOME' : (perl ?? ruby);
    return name ? environmentValue(command, name) : UNKNOWN;
  });
  return filled.replace(/\\(.)/gs, (_, escaped: string) =>
    escaped === 'n' ? '\n' : /\w/.test(escaped) ? UNKNOWN : escaped,
  );
}

function pieceValue(scan: Scan, piece: string): string {
  if (/^['"]/.test(piece)) return stringValue(scan, piece);
  if (piece.startsWith('ARGV')) return scan.args[Number(piece.charAt(5))] ?? UNKNOWN;
  const home = environmentValue(scan.command, 'HOME');
  if (piece === 'Dir.home') return home;
  if (/^\$?ENV/.test(piece)) return environmentValue(scan.command, /\w+(?=\W*$)/.exec(piece)?.[0] ?? '');
  return expandHome(stringValue(scan, new RegExp(STRING).exec(piece)?.[0] ?? ''), home);
}

/** The arguments of the call whose name was just matched, up to the first that is computed, which is a hole. */
export function argumentsAfter(scan: Scan, { input, index, 0: name }: RegExpExecArray): string[] {
  const next = new RegExp(String.raw`\s*(?:\(\s*)?(${ARGUMENT})\s*(,|(?=[);}\n]|$|(?:or|and|if|unless)\b))`, 'y');
  next.lastIndex = index + name.length;
  const values: string[] = [];
  for (let match = next.exec(input); match; match = next.exec(input)) {
    const pieces = match[1]?.match(new RegExp(PIECE, 'g')) ?? [];
    values.push(pieces.map((piece) => pieceValue(scan, piece)).join(''));
    if (match[2] !== ',') return values;
  }
  return [...values, UNKNOWN];
}

/** One argument is a line for the shell; several are a program and its arguments. */
export function runs(scan: Scan, [first = UNKNOWN, ...rest]: readonly string[]): void {
  if (rest.length > 0) scan.takes(scan.command.run([first, ...rest]));
  else if (first !== UNKNOWN || !scan.command.frame.definiteOnly) scan.takes(scan.command.shell(first));
}

export function deletes(command: Command, paths: readonly string[], tree: boolean): void {
  // Arguments after the first may be options, so unresolved ones are skipped. In project code an unresolved first path
  // is skipped too.
  const targets = paths.filter((path, index) => isResolved(path) || (index === 0 && !command.frame.definiteOnly));
  for (const path of targets) remove(command, path, { tree });
}

export function evaluates(scan: Scan, [code = UNKNOWN]: readonly string[]): void {
  if (isResolved(code)) scan.run(code);
  else reportUnseenCode(scan.command, derivedFrom(code, scan.command.stdin), 'the code given to eval');
}

/**
 * A token for a call whose arguments are checked for harm. Code that contains it never counts as plain (fully
 * understood).
 */
export function calling(pattern: RegExp, effect: (scan: Scan, args: string[]) => void): Token {
  const handle = (match: RegExpExecArray, scan: Scan): boolean => {
    effect(scan, argumentsAfter(scan, match));
    return false;
  };
  return { pattern, next: 'value', handle };
}
