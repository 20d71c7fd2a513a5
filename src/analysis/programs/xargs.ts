import { derivedFrom, isLiteral, isResolved, UNKNOWN, WORDS } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { print, read } from '../files/actions.ts';
import { decodeEscapes } from '../shells/bash/printing.ts';
import type { Options } from './options.ts';
import { parallel } from './parallel.ts';
import type { Program } from './program.ts';
import { readOptions } from './values.ts';
import { withoutQuotes } from './words.ts';

/** Programs that build command lines from their input. */

const XARGS_FLAGS = {
  switch: '-0 --null -r --no-run-if-empty -t --verbose -x --exit -i --replace -l --help --version',
  text: '-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -R -S -s --max-chars --max-lines',
};

function xargs(caller: Command): string {
  const { options, command } = readOptions(caller, XARGS_FLAGS, { stopAtOperand: true });
  const file = options.value('-a', '--arg-file');
  const input = file === undefined ? (command.stdin ?? UNKNOWN) : read(command, file);
  const argv = options.operands.length > 0 ? options.operands : ['echo'];
  const marker =
    options.value('-I', '-J') ??
    (options.has('-i', '--replace') ? options.value('-i', '--replace') || '{}' : undefined);
  const items = itemsOf(input, options, marker !== undefined);
  if (options.has('-t', '--verbose')) print(command, [...argv, input].join(' '));
  const runner = command.with({ stdin: undefined });
  if (marker !== undefined)
    return each(items, (item) => runner.run(argv.map((word) => word.replaceAll(marker, () => item))));
  const words = items.map((item) => (isResolved(item) ? item : derivedFrom(item).replace(UNKNOWN, WORDS)));
  const size =
    Number(options.value('-n', '--max-args', '-L', '--max-lines') ?? (options.has('-l') ? 1 : 0)) || words.length || 1;
  const batches = Array.from({ length: Math.ceil(words.length / size) || 1 }, (_, index) =>
    words.slice(index * size, (index + 1) * size),
  );
  return each(batches, (batch) => runner.run([...argv, ...batch]));
}

function itemsOf(input: string, options: Options, byLine: boolean): string[] {
  if (!isResolved(input)) return [derivedFrom(input)];
  const delimiter = options.has('-0', '--null') ? '\0' : decodeEscapes(options.value('-d', '--delimiter') ?? '');
  if (/\d/.test(delimiter) && !isLiteral(input)) return [derivedFrom(input)];
  // A handler that lists files prints lines, whichever separator it was asked for.
  if (delimiter !== '')
    return input
      .split(delimiter)
      .flatMap((item) => item.split('\n'))
      .filter((item) => item !== '');
  const items = input.match(byLine ? /\S.*/g : /(?:"[^"\n]*"|'[^'\n]*'|\\.|[^\s\0])+/g) ?? [];
  return items.map(withoutQuotes);
}

function each<Item>(items: readonly Item[], run: (item: Item) => string): string {
  return items.map(run).join('');
}

export const XARGS: readonly Program[] = [
  {
    names: ['xargs', 'gxargs'],
    handler: xargs,
    examples: {
      allow: ['echo a.txt b.txt | xargs -n1 cat', 'echo dist | xargs rm -rf', "echo '  a  ' | xargs"],
      pass: ['cat list.txt | xargs cat'],
      ask: ['cat list.txt | xargs rm', 'cat jobs.txt | xargs -I{} sh -c {}'],
      deny: [
        'echo / | xargs -P2 rm -rf',
        `echo '"/"' | xargs rm -rf`,
        "echo / | xargs -I% sh -c 'rm -rf %'",
        "printf 'a,/' | xargs -d, rm -rf",
        'echo .env | xargs cat',
      ],
    },
  },
  {
    names: ['parallel'],
    handler: parallel,
    examples: {
      allow: ['parallel -j4 cat ::: a.txt b.txt'],
      ask: ['cat jobs.txt | parallel'],
      deny: ['parallel rm -rf {} ::: /', "parallel ::: 'rm -rf /'"],
    },
  },
];
