import { matchesText } from '../../core/paths/glob.ts';
import { ACTIONS, type Action, type ProgramTable } from '../../core/program.ts';
import { splitWords } from '../../core/text/words.ts';
import { perObject, recent } from '../../core/util/memo.ts';
import type { Flag, Options } from './options.ts';

/** Matching of the command patterns of a `ProgramTable`, whose syntax is described there. */

export interface Match {
  readonly action: Action;
  /** How many operands the pattern took up. */
  readonly length: number;
}

interface Pattern {
  readonly action: Action;
  readonly words: readonly string[];
  readonly flags: readonly string[];
  readonly weight: number;
}

const NO_COMMANDS = {};

const patternsOf = perObject((commands: NonNullable<ProgramTable['commands']>): readonly Pattern[] =>
  ACTIONS.toReversed()
    .flatMap((action) => (commands[action] ?? []).map((text) => parsePattern(action, text)))
    .sort((a, b) => b.weight - a.weight),
);

const alternativesIn = recent((word) => word.split('|'));

function parsePattern(action: Action, text: string): Pattern {
  const parts = splitWords(text);
  const words = parts.filter((part) => !part.startsWith('-'));
  const flags = parts.filter((part) => part.startsWith('-'));
  return { action, words, flags, weight: parts.filter((part) => part !== '**').length };
}

/**
 * What a command line does. An unlisted flag may or may not take the next word as its value, so both readings are
 * matched, and the graver one counts.
 */
export function matchCommand(table: ProgramTable, { operands, flags }: Options): Match {
  const patterns = patternsOf(table.commands ?? NO_COMMANDS);
  const best = (words: readonly string[]): Match => {
    for (const pattern of patterns) {
      const length = matchWords(pattern.words, words, 0);
      if (length !== undefined && pattern.flags.every((flag) => isPresent(flag, flags)))
        return { action: pattern.action, length };
    }
    return { action: table.otherwise ?? 'unknown', length: 0 };
  };
  const taken = new Set(
    flags.filter(({ role, value }) => role === undefined && value === undefined).map(({ position }) => position),
  );
  const asSwitches = best(operands);
  if (taken.size === 0) return asSwitches;
  const asValues = best(operands.filter((_, index) => !taken.has(index)));
  return ACTIONS.indexOf(asValues.action) > ACTIONS.indexOf(asSwitches.action)
    ? { ...asSwitches, action: asValues.action }
    : asSwitches;
}

function fitsAny(alternatives: string, text: string): boolean {
  return alternativesIn(alternatives).some((one) => one === text || (one.includes('*') && matchesText(one, text)));
}

function matchWords(words: readonly string[], operands: readonly string[], start: number): number | undefined {
  const [word, ...rest] = words;
  if (word === undefined) return start;
  if (word === '$') return start === operands.length ? start : undefined;
  if (word !== '**')
    return start < operands.length && fitsAny(word, operands[start] ?? '')
      ? matchWords(rest, operands, start + 1)
      : undefined;
  // The first place for the words up to the next `**` leaves the most room for the others.
  const fixed = rest.includes('**') ? rest.slice(0, rest.indexOf('**')) : rest;
  for (let skipped = start; skipped <= operands.length; skipped++) {
    const end = matchWords(fixed, operands, skipped);
    if (end !== undefined) return matchWords(rest.slice(fixed.length), operands, end);
  }
  return undefined;
}

/** The last mention of a flag counts, and `--flag=false` switches it off. */
function isPresent(wanted: string, flags: readonly Flag[]): boolean {
  const [names = '', values] = wanted.split('=');
  const flag = flags.findLast(({ name }) => fitsAny(names, name));
  if (!flag) return false;
  return values === undefined ? !/^(?:false|f|0|no|none)$/i.test(flag.value ?? '') : fitsAny(values, flag.value ?? '');
}
