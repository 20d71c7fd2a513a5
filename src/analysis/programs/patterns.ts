import { matchesText } from '../../core/paths/glob.ts';
import { ACTIONS, type Action, type ProgramTable } from '../../core/program.ts';
import { splitWords } from '../../core/text/words.ts';
import { perObject, recent } from '../../core/util/memo.ts';
import type { Flag } from './options.ts';

/** Matching of the command patterns of a `ProgramTable`, whose syntax is described there. */

export interface Match {
  readonly action: Action;
  /** How many operands the pattern took up. */
  readonly length: number;
}

interface Pattern {
  readonly words: readonly string[];
  readonly flags: readonly string[];
  readonly weight: number;
}

const NO_COMMANDS = {};
const FLAG = /^!?-/;
/** For so many unlisted flags, every combination of readings is tried. */
const MIXED_FLAGS = 4;

const patternsOf = perObject((commands: NonNullable<ProgramTable['commands']>) =>
  ACTIONS.toReversed()
    .flatMap((action) => (commands[action] ?? []).map((text) => ({ action, ...parsePattern(text) })))
    .sort((a, b) => b.weight - a.weight),
);

const alternativesIn = recent((word) => word.split('|'));

const parsePattern = recent((text): Pattern => {
  const parts = splitWords(text);
  const words = parts.filter((part) => !FLAG.test(part));
  const flags = parts.filter((part) => FLAG.test(part));
  return { words, flags, weight: parts.filter((part) => part !== '**').length };
});

type Words = { readonly operands: readonly string[]; readonly flags: readonly Flag[] };

/** How many operands the first pattern that fits takes up. */
export function matchAny(patterns: readonly string[], { operands, flags }: Words): number | undefined {
  for (const text of patterns) {
    const length = matchPattern(parsePattern(text), operands, flags);
    if (length !== undefined) return length;
  }
  return undefined;
}

/**
 * What a command line does. An unlisted flag may or may not take the next word as its value, so each reading is
 * matched, and the most harmful one counts.
 */
export function matchCommand(table: Pick<ProgramTable, 'commands' | 'otherwise'>, { operands, flags }: Words): Match {
  const patterns = patternsOf(table.commands ?? NO_COMMANDS);
  const best = (words: readonly string[]): Match => {
    for (const pattern of patterns) {
      const length = matchPattern(pattern, words, flags);
      if (length !== undefined) return { action: pattern.action, length };
    }
    return { action: table.otherwise ?? 'unknown', length: 0 };
  };
  const asSwitches = best(operands);
  const open = [...new Set(flags.filter(mayTakeNext).map(({ position }) => position))];
  if (open.length === 0) return asSwitches;
  const mixed = open
    .slice(0, MIXED_FLAGS)
    .reduce<number[][]>((sets, position) => sets.flatMap((set) => [set, [...set, position]]), [[]]);
  const ranks = [...mixed, open]
    .map((positions) => new Set(positions))
    .map((taken) => ACTIONS.indexOf(best(operands.filter((_, index) => !taken.has(index))).action));
  return { ...asSwitches, action: ACTIONS[Math.max(...ranks)] ?? asSwitches.action };
}

/** Whether a flag is unlisted and has no value joined to it, so that the next word may be its value. */
export function mayTakeNext({ role, value }: Flag): boolean {
  return role === undefined && value === undefined;
}

function matchPattern(pattern: Pattern, operands: readonly string[], flags: readonly Flag[]): number | undefined {
  const length = matchWords(pattern.words, operands, 0);
  return length !== undefined && pattern.flags.every((flag) => isPresent(flag, flags)) ? length : undefined;
}

function fitsAny(alternatives: string, text: string): boolean {
  if (alternatives.startsWith('!')) return !fitsAny(alternatives.slice(1), text);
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
  if (wanted.startsWith('!')) return !isPresent(wanted.slice(1), flags);
  const [names = '', values] = wanted.split('=');
  const flag = flags.findLast(({ name }) => fitsAny(names, name));
  if (!flag) return false;
  return values === undefined ? !/^(?:false|f|0|no|none)$/i.test(flag.value ?? '') : fitsAny(values, flag.value ?? '');
}
