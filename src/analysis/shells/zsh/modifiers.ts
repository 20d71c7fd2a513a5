import { posix } from 'node:path';
import { isPattern } from '../../../core/paths/glob.ts';
import { derivedFrom, isResolved, TOKEN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';

/** The modifiers of a parameter, as in `$file:h` and `${file:t:r}`. */

/** A letter or a substitution, after any prefixes that repeat it. */
const MODIFIER =
  /:((?:[fgw]|[FW](.)(?:(?!\2).)*\2)*)(?:([aAcehlPqQrtu&])|s([^"])((?:(?!\4)[^"])*)\4((?:(?!\4)[^"])*)\4?)/;
const LEADING = new RegExp(`^(?:${MODIFIER.source})+`);
const NEXT = new RegExp(`^${MODIFIER.source}`);

/** What zsh takes for modifiers at the start of a text. After any other letter the colon is plain text. */
export function leadingModifiers(text: string): string {
  return LEADING.exec(text)?.[0] ?? '';
}

/** A value after a run of modifiers. What cannot be worked out is unknown. */
export function modified(value: string, modifiers: string, shell: Command): string {
  let result: string | undefined = value;
  for (let rest = modifiers; rest !== ''; ) {
    shell.analysis.budget.step();
    const [whole, prefixes, , letter, , old = '', replacement = ''] = NEXT.exec(rest) ?? [];
    if (whole === undefined || result === undefined || !isResolved(result)) return derivedFrom(value);
    rest = rest.slice(whole.length);
    if (letter === undefined) result = substituted(result, prefixes, old, replacement);
    else result = prefixes === '' ? applied(letter, result, shell) : undefined;
  }
  return result ?? derivedFrom(value);
}

function substituted(value: string, prefixes: string | undefined, old: string, text: string): string | undefined {
  if (old === '' || !/^[\w./ -]*$/.test(old + text)) return undefined;
  if (value === TOKEN) return /^\w+$/.test(text) ? TOKEN : undefined;
  if (isPattern(value)) return undefined;
  return prefixes === 'g' ? value.replaceAll(old, text) : prefixes === '' ? value.replace(old, text) : undefined;
}

function applied(letter: string, value: string, shell: Command): string | undefined {
  if (value === TOKEN && /[lqQrtu]/.test(letter)) return TOKEN;
  if (value === '' && /[elrtu]/.test(letter)) return '';
  return value === '' || /\*\*|\/\//.test(value) ? undefined : LETTERS[letter]?.(value, shell);
}

/** With its dot. A pattern may stand for names with and without one. */
function extensionOf(value: string): string | undefined {
  const [extension] = /\.[^./]*$/.exec(value) ?? [];
  return isPattern(extension ?? posix.basename(value)) ? undefined : (extension ?? '');
}

function realPath(path: string, { fileSystem }: Command): string | undefined {
  return isPattern(path) ? undefined : fileSystem.files.realPath(path);
}

const LETTERS: Readonly<Record<string, (value: string, shell: Command) => string | undefined>> = {
  h: (value) => posix.dirname(value),
  t: (value) => posix.basename(value),
  r: (value) => (extensionOf(value) === undefined ? undefined : value.replace(/\.[^./]*$/, '')),
  e: (value) => extensionOf(value)?.slice(1),
  l: (value) => (isPattern(value) ? undefined : value.toLowerCase()),
  u: (value) => (isPattern(value) ? undefined : value.toUpperCase()),
  a: (value, shell) => posix.resolve(shell.absolute(value)),
  A: (value, shell) => realPath(posix.resolve(shell.absolute(value)), shell),
  P: (value, shell) => realPath(shell.absolute(value), shell),
};
