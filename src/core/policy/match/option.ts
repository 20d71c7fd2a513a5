import { isLiteral } from '../../text/holes.ts';
import { couldMatch, starPattern } from '../../text/wildcard.ts';

/** A flag with its value, in any of its spellings: `--name value`, `--name=value`, `-n value`, `-nvalue`, `-xn value`. */

export type Words = readonly string[];

export const FLAG = /^--?[a-z][\w-]*$/i;
const WITH_EQUALS = /^(--?[a-z][\w-]*)=(.*)$/is;
/** A short flag with its value attached. One or two more letters are read as more flags instead, as in `-fdx`. */
const JOINED = /^(-[a-z])(?![a-z]{1,2}$)(?!\*$)(.+)$/is;

interface Option {
  readonly flag: string;
  /** It may hold wildcards. */
  readonly value: string;
  /** How many words it takes up. */
  readonly length: number;
}

/**
 * The ways to read a rule's words at `index` as a flag with a value. There is no table here to say whether the flag
 * really takes one.
 */
export function optionsAt(words: Words, index: number): Option[] {
  const [word = '', next] = words.slice(index);
  const [, flag, value] = WITH_EQUALS.exec(word) ?? JOINED.exec(word) ?? [];
  const isApart = FLAG.test(word) && next !== undefined && !next.startsWith('-');
  return [
    ...(isApart ? [{ flag: word, value: next, length: 2 }] : []),
    ...(flag === undefined || value === undefined ? [] : [{ flag, value, length: 1 }]),
  ];
}

/**
 * Returns a function that removes the first occurrence of the option from a command, and gives `undefined` if there is
 * none.
 */
export function optionRemover({ flag, value }: Option): (command: Words) => Words | undefined {
  const pattern = starPattern(value);
  const fits = (text: string): boolean => couldMatch(pattern, text, (character) => !isLiteral(character));
  // If any value matches, the flag must come first in its cluster. Otherwise a letter in another flag's value could be
  // mistaken for it.
  const before = value === '*' ? '' : '[a-zA-Z]*?';
  const spelling = new RegExp(flag.length === 2 ? `^-(${before})${flag[1]}(=?.*)$` : `^()${flag}(=.*|)$`, 's');
  return (command) => {
    for (const [index, word] of command.entries()) {
      const [, others, attached] = spelling.exec(word) ?? [];
      const given = attached === '' ? command[index + 1] : attached?.replace(/^=/, '');
      if (given !== undefined && fits(given))
        return command.toSpliced(index, attached === '' ? 2 : 1, ...(others ? [`-${others}`] : []));
    }
    return undefined;
  };
}
