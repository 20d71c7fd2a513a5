import { posix } from 'node:path';
import { isPattern } from '../../core/paths/glob.ts';
import { derivedFrom, isLiteral, isResolved, TOKEN, UNKNOWN } from '../../core/text/holes.ts';
import { quoted } from '../../core/text/words.ts';
import type { Command } from '../engine/command.ts';
import { print, read } from '../files/actions.ts';
import { reportUnseenCode } from '../scripts/follow.ts';
import type { Options } from './options.ts';
import { readOptions } from './values.ts';

/**
 * GNU parallel joins the words of its command, puts each input in their text, and hands the line to a shell. It quotes
 * the input without a look at the quotes around it, so in `echo "{}"` the shell expands what the input holds.
 */

const FLAGS = {
  switch:
    '-0 --null -k --keep-order --bar --eta --progress --will-cite --tag -u --ungroup --line-buffer --lb -v -q --quote -r --no-run-if-empty',
  text: '-j --jobs -P --halt --timeout -I -a --arg-file',
};
const SEPARATOR = /^::::?\+?$/;
const REPLACEMENT = /\{(-?\d*)(|\.|\/|\/\/|\/\.|#|%)\}/;
const AMOUNT = new RegExp(`^[+-]?[\\d.${TOKEN}][\\d.dhms%]*$`);
/** Settings that hold further flags or code, or choose the shell. */
const SETTINGS = ['PARALLEL', 'PARALLEL_CSH', 'PARALLEL_ENV', 'PARALLEL_HOME', 'PARALLEL_SHELL'];

export function parallel(caller: Command): string {
  const { options, command } = readOptions(caller, FLAGS, { stopAtOperand: true });
  const start = options.operands.findIndex((word) => SEPARATOR.test(word));
  const words = start < 0 ? options.operands : options.operands.slice(0, start);
  const setting = SETTINGS.find((name) => command.frame.env.has(name));
  if (setting) command.unknown(`what ${setting} makes parallel do`, 'code');
  if (/\{-?\d*=/.test(words.join(' '))) reportUnseenCode(command, UNKNOWN, 'the Perl code given to parallel');
  const number = options.values('-j', '--jobs', '-P', '--timeout').find((value) => !AMOUNT.test(value));
  if (number !== undefined) command.unknown(`${number}, which parallel reads as a file or evaluates as Perl`, 'code');
  const sources = sourcesOf(command, options, start < 0 ? [] : options.operands.slice(start));
  if (options.has('-v', '--tag')) print(command, [...words, ...sources.flat()].join(' '));
  const runner = command.with({ stdin: undefined });
  return combinations(command, sources)
    .map((inputs) => run(runner, words, inputs, options))
    .join('');
}

/** The inputs of each source: words after `:::`, the lines of each file after `::::` or `-a`, or else of the standard input. */
function sourcesOf(command: Command, options: Options, listed: readonly string[]): string[][] {
  const linesOf = (text: string): string[] =>
    isResolved(text) ? text.replace(/[\n\0]$/, '').split(/[\n\0]/) : [derivedFrom(text)];
  const inFile = (file: string): string[] => linesOf(read(command, file));
  const sources = options.values('-a', '--arg-file').map(inFile);
  let areFiles = false;
  for (const word of listed) {
    if (SEPARATOR.test(word)) {
      areFiles = word.startsWith('::::');
      if (!areFiles) sources.push([]);
    } else if (areFiles) sources.push(inFile(word));
    else sources.at(-1)?.push(...(word.includes('\n') ? [word, ...linesOf(word)] : [word]));
  }
  return sources.length > 0 ? sources : [linesOf(command.stdin ?? UNKNOWN)];
}

/** Every way to take one input from each source. Linked sources make only some of them. */
function combinations({ analysis }: Command, sources: readonly (readonly string[])[]): string[][] {
  return sources.reduce<string[][]>(
    (earlier, source) => {
      analysis.budget.items(earlier.length * source.length);
      return earlier.flatMap((inputs) => (source.length > 0 ? source : ['']).map((input) => [...inputs, input]));
    },
    [[]],
  );
}

function run(command: Command, words: readonly string[], inputs: readonly string[], options: Options): string {
  if (words.length === 0) return command.shell(inputs.join(' '), ['sh'], 'login');
  const marker = options.value('-I');
  const marked = marker ? words.map((word) => word.replaceAll('{}', '\0').replaceAll(marker, '{}')) : words;
  const template = marked.some((word) => REPLACEMENT.test(word)) ? marked : [...marked, '{}'];
  const filled = (text: string, show: (value: string) => string): string =>
    text
      .replace(new RegExp(REPLACEMENT, 'g'), (_, position: string, form: string) =>
        valuesOf(inputs, position, form).map(show).join(' '),
      )
      .replaceAll('\0', '{}');
  if (options.has('-q', '--quote'))
    return command.run(template.flatMap((word) => (word === '{}' ? inputs : filled(word, String))));

  const line = template.join(' ');
  const before = line.slice(0, line.search(REPLACEMENT));
  // An input in the place of the command is code, and is not quoted.
  if (!/[\s=]/.test(before)) return command.shell(filled(line, String), ['sh'], 'login');
  // Where no quotes are open, an input that is not known is still one word.
  const parameters = ['sh'];
  const isBare =
    !/['"`\\#]|<</.test(line.replace(/\\\W(?!\{)|'[^'{]*'|"[^"{\\`$]*"|\{#\}/g, '')) &&
    !/\$\d|\$\{?[@*]|\$\{\d|\b(?:set|shift)\b|\(\)/.test(line);
  const show = (value: string): string => {
    if (isBare && !isResolved(value)) return `"\${${parameters.push(value) - 1}}"`;
    // The names that a pattern stands for may hold anything.
    if (!isBare && isPattern(value.replaceAll(TOKEN, '')))
      command.unknown('the names that parallel puts inside quotes', 'code');
    return /^[\w.+/-]+$/.test(value) ? value : quoted(value).replaceAll("'\\''", `'"'"'`);
  };
  return command.shell(filled(line, show), parameters, 'login');
}

/** What a replacement string stands for: `{.}` drops the extension, `{/}` the folder, and `{//}` the name. */
function valuesOf(inputs: readonly string[], position: string, form: string): string[] {
  if (form === '#' || form === '%') return [TOKEN];
  const place = Number(position);
  // Counting back past the first input starts at the last again.
  const chosen = place === 0 ? inputs : [inputs.at(place > 0 ? place - 1 : place % inputs.length) ?? []].flat();
  return chosen.map((input) => {
    if (form === '') return input;
    if (!isLiteral(input) || input.includes('**')) return derivedFrom(input);
    if (form === '//') return posix.dirname(input);
    const path = form.startsWith('/') ? input.replace(/^.*\//s, '') : input;
    if (!form.endsWith('.')) return path;
    return isPattern(path.split(/[./]/).at(-1) ?? '') ? UNKNOWN : path.replace(/\.[^/.]*$/, '');
  });
}
