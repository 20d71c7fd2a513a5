import { derivedFrom, isLiteral, isResolved, TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { noteEmptiedInput, read, write } from '../../files/actions.ts';
import { search } from '../../files/search.ts';
import { environmentValue } from '../../shells/environment.ts';
import type { Line, LineHandlers } from '../program.ts';
import { noteUnaccounted } from '../values.ts';
import { firstFields, inputOf, measure, orStandardInput, recordInput, selected, usesOnly } from './lines.ts';

/** What the text filters read, write and print. */

const COUNT = /^[+-]?\d+[a-z]{0,3}$/i;

/** Sends text to the files that a filter was told to write, or prints it if there are none. */
function deliver(command: Command, text: string, outputs: readonly string[]): string {
  const files = outputs.filter((path) => path !== '-');
  for (const path of files) write(command, path, { content: text });
  return files.length > 0 ? '' : text;
}

/** A filter that writes to the file after `-o`. */
function filterFiles({ command, options }: Line, filter: (text: string) => string, paths = options.operands): string {
  return deliver(command, filter(inputOf(command, paths)), options.values('-o', '--output'));
}

/** For `FILTER [INPUT [OUTPUT]]`, which empties its output before it reads. */
function filterInto({ command, options: { operands } }: Line, filter: (text: string) => string): string {
  const readers = recordInput(command);
  const text = inputOf(command, operands.slice(0, 1));
  for (const path of operands.slice(1)) noteEmptiedInput(command, path, readers);
  return deliver(command, filter(text), operands.slice(1));
}

export const FILTERS: LineHandlers = {
  cat({ command, options }) {
    const text = inputOf(command, options.operands);
    return options.flags.length > 0 ? derivedFrom(text) : text;
  },
  /** `head` and `tail`. */
  ends({ command, options }) {
    // In the old form `-20c`, the letter takes no value, and the next word is a file.
    const files = options.values('-c', '-b').filter((value) => isLiteral(value) && !COUNT.test(value));
    const text = inputOf(command, [...files, ...options.operands]);
    const count = options.value('-c', '--bytes', '-n', '--lines', '-#') ?? '';
    if (/^0+$/.test(count) && usesOnly(options, /^(?:-[\d#cnqr]|--bytes|--lines)$/)) return '';
    return usesOnly(options, /^(?:-[\d#nqrfF]|--lines|--pid)$/) ? selected(text) : derivedFrom(text);
  },
  sort: (line) => filterFiles(line, selected),
  convert: (line) => filterFiles(line, derivedFrom),
  encode: (line) => filterFiles(line, derivedFrom, [...line.options.values('-i', '--input'), ...line.options.operands]),
  uniq(line) {
    noteUnaccounted(line.command, line.options.uncertain);
    return filterInto(line, usesOnly(line.options, /^(?:-[duifsw]|--(?:skip|check)-\w+)$/) ? selected : derivedFrom);
  },
  /** It has no clusters and ignores the rest of a switch, so `-pl 5` takes no value. */
  xxd(line) {
    const clusters = line.command.args.filter((word) => /^-(?!ps$|plain$)[abCdeEipru]+[cglsonR]$/.test(word));
    noteUnaccounted(line.command, clusters);
    return filterInto(line, derivedFrom);
  },
  cut({ command, options }) {
    if (options.value('-f', '--fields') !== '1' || !usesOnly(options, /^(?:-[dfs]|--delimiter|--fields)$/))
      return derivedFrom(inputOf(command, options.operands));
    return firstFields(command, options.operands, options.value('-d', '--delimiter') ?? '\t');
  },
  tr({ command: { args, stdin } }) {
    const dropsSpace = args.length === 2 && args[0] === '-d' && /^(?:\s|\\[nrt]|\[:space:\])+$/.test(args[1] ?? '');
    return dropsSpace && stdin?.trim() === TOKEN ? TOKEN : undefined;
  },
  tee({ command, options }) {
    const content = command.stdin ?? UNKNOWN;
    const mode = options.has('-a', '--append') ? 'append' : 'replace';
    for (const path of options.operands) {
      if (mode === 'replace') noteEmptiedInput(command, path, recordInput(command));
      write(command, path, { mode, content });
    }
    return content;
  },
  sponge: ({ command, options }) =>
    deliver(command, options.has('-a') ? derivedFrom(command.stdin) : inputOf(command, []), options.operands),
  wc({ command, options: { operands } }) {
    for (const path of operands) measure(command, path);
    return operands.length > 1 ? UNKNOWN : `${[TOKEN, ...operands].join(' ')}\n`;
  },
  checksum({ command, options }) {
    for (const path of orStandardInput(options.operands)) measure(command, path);
    return `${TOKEN} ${UNKNOWN}\n`;
  },
  diff({ command, options }) {
    const exclude = options.values('-x', '--exclude');
    const compare = (path: string): string | undefined =>
      options.has('-q', '--brief') ? void measure(command, path) : search(command, path, { exclude });
    return derivedFrom(...[...options.values('--from-file', '--to-file'), ...options.operands].map(compare));
  },
  cmp({ command, options }) {
    if (!usesOnly(options, /^(?:-s|--silent|--quiet)$/)) return derivedFrom(inputOf(command, options.operands));
    for (const path of options.operands) measure(command, path);
    return UNKNOWN;
  },
  /** `strings @FILE` takes its arguments from the file, and quotes them in its errors. */
  strings({ command, options }) {
    const files = options.operands.filter((path) => path.startsWith('@'));
    return files.length > 0 ? derivedFrom(...files.map((path) => read(command, path.slice(1)))) : undefined;
  },
  envsubst({ command }) {
    const template = command.args[0] ?? command.stdin ?? UNKNOWN;
    if (!isResolved(template)) command.unknown('which variables envsubst fills in');
    const names = template.match(/(?<=\$\{?)\w+/g) ?? [];
    return derivedFrom(command.stdin, ...names.map((name) => environmentValue(command, name)));
  },
};
