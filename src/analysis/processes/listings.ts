import type { Invocation } from '../../core/effect.ts';
import type { RunningProcess } from '../../core/running.ts';
import { parseOptions } from '../programs/options.ts';
import { alternativesOf } from './patterns.ts';
import { lsof, type Selection } from './selections.ts';

/** Which processes are left in a listing of `ps` or `lsof` once it has been through `grep`. */

/** The command lines of `ps` that show nothing but the usual columns, by the column that holds the id. */
const PS_LINES: Readonly<Record<string, RegExp>> = {
  1: /^(?:a?xw*|-[Aae]x?w*|(?:-[Ae] ?-?o|ax ?-?o|-axo) pid=?,(?:args|cmd|comm|command)=?)$/,
  2: /^(?:-?(?:aux|axu)w*|uxw*|-[Ae]fw*|-e -f)$/,
};
const GREP_FLAGS = { switch: '-E -F -i -v -w -a --color --line-buffered', text: '-e' };
/** The words that the other columns, and the headings, are made of. */
const OTHER_COLUMNS = `pts ttys console defunct user uid ppid cpu mem vsz rss stat start stime command cmd
  jan feb mar apr may jun jul aug sep oct nov dec`;
const STATE = /^[dirstwxz]?n?l?s?l?$/;

/** The selection of a pipeline that lists processes and filters the lines, if `column` is the one with their ids. */
export function listed([lister, ...filters]: readonly Invocation[], column: string): Selection | undefined {
  const searches = filters.map(searchOf);
  if (!lister || !searches.every((search) => search !== undefined)) return undefined;
  if (lister.program === 'lsof' && column === '2' && !lister.args.some((argument) => /^-[nPw]*t/.test(argument))) {
    const takesListeners = filters.some(({ args }) => args.join(' ') === 'LISTEN');
    return (_, running) => lsof([...lister.args, ...(takesListeners ? ['-sTCP:LISTEN'] : [])], running);
  }
  if (lister.program !== 'ps' || !PS_LINES[column]?.test(lister.args.join(' '))) return undefined;
  return (_, running) => {
    const mayBeLeft = ({ pid, name, args }: RunningProcess): boolean => {
      const line = [OTHER_COLUMNS, running.userName(pid), name, ...args].join(' ').toLowerCase();
      const mayHold = (word: string): boolean => line.includes(word) || STATE.test(word);
      return searches.every((search) => search.some((words) => words.every(mayHold)));
    };
    return running.processes().flatMap((process) => (mayBeLeft(process) ? process.pid : []));
  };
}

/**
 * For each alternative of a `grep`, the words that a line must hold, in lower case. Digits say nothing, as any column of
 * numbers could have them by the time that `ps` runs. A `grep -v` is taken to let all through.
 */
function searchOf({ program, args }: Invocation): string[][] | undefined {
  const options = parseOptions(args, GREP_FLAGS, { exact: true });
  const patterns = [...options.values('-e'), ...options.operands];
  const hasFiles = options.operands.length > (options.has('-e') ? 0 : 1);
  if (!/^e?grep$/.test(program) || hasFiles || options.unlisted.length + options.uncertain.length > 0) return undefined;
  if (options.has('-v')) return [[]];
  const isExtended = program === 'egrep' || options.has('-E');
  const alternatives = patterns.map((pattern) => {
    if (options.has('-F')) return /^[\w ./-]*$/.test(pattern) ? alternativesOf(pattern) : undefined;
    if (isExtended) return alternativesOf(pattern);
    return /[()]|\\[^|.]|(?<!\\)\|/.test(pattern) ? undefined : alternativesOf(pattern.replaceAll('\\|', '|'));
  });
  return alternatives.every((each) => each !== undefined) ? alternatives.flat().map(wordsOf) : undefined;
}

function wordsOf(pieces: readonly string[]): string[] {
  const letters = pieces.map((piece) => /^\[?([a-z])\]?$/i.exec(piece)?.[1] ?? ' ');
  return letters.join('').toLowerCase().match(/\S+/g) ?? [];
}
