import { derivedFrom, SECRET } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { environmentValue } from '../shells/environment.ts';

/** The language of jq, which other programs take filters in too. */

/** Versions differ on where a comment with a backslash or a carriage return ends, so all that follows one is code. */
const STRING_OR_COMMENT = /"(?:\\.|[^"\\])*(")?|#[^\n\r\\]*(?:[\r\\].*)?/gs;
/** `{env: 1}` names a field. */
const KEY_NAMED_ENV = /(?<=[{,]\s{0,40})env(?=\s*:)/g;
/** So does `{name, env}`, provided that the brace is code. */
const FIELD_NAMED_ENV = /(?<=\{(?:[^{}()[\]]{0,200},)?\s{0,40})env(?=\s*[,}])/g;
const ENVIRONMENT = /(?:\$\s*ENV|(?<![\w.$])(?:env|strenv|envsubst))\b(?:\.(\w+)|\((\w+)\))?/g;

/** A filter with its strings emptied. Strings with interpolation nest, so they are left in and read as code. */
export function codeOf(filter: string): string {
  return filter.includes('\\(')
    ? filter
    : filter.replace(STRING_OR_COMMENT, (text, closed?: string) => (closed ? '""' : text));
}

/** What a filter may add to its output from the environment. */
export function variablesIn(filter: string, command: Command): string {
  const code = codeOf(filter).replace(KEY_NAMED_ENV, '');
  const bracesAreCode = !/#|\\\(/.test(code);
  const uses = (bracesAreCode ? code.replace(FIELD_NAMED_ENV, '') : code).matchAll(ENVIRONMENT);
  const names = new Set([...uses].map(([, field, argument]) => field ?? argument));
  return derivedFrom(...[...names].map((name) => (name === undefined ? SECRET : environmentValue(command, name))));
}
