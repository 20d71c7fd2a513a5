import { isLiteral } from '../../text/holes.ts';
import { couldMatch, starPattern } from '../../text/wildcard.ts';

/** A flag with its value, in any of its spellings: `--name value`, `--name=value`, `-n value`, `-nvalue`, `-xn value`. */

export type Words = readonly string[];

export const FLAG = /^--?[a-z][\w-]*$/i;
const WITH_EQUALS = /^(--?[a-z][\w-]*)=(.*)$/is;
/** Up to two further letters are taken for more flags, as in `-fdx`. */
const JOINED = /^(-[a-z])(?![a-z]{1,2}$)(?!\*$)(.+)$/is;

interface Option {
  readonly flag: string;
  /** It may hold wildcards. */
  readonly value: string;
  /** How many words it takes up. */
  readonly length: number;
}

/** The options that a rule's words may spell from an index on. No table says whether a flag really takes a value. */
export function optionsAt(words: Words, index: number): Option[] {
  const [word = '', next] = words.slice(index);
  const [, flag, value] = WITH_EQUALS.exec(word) ?? JOINED.exec(word) ?? [];
  const isApart = FLAG.test(word) && next !== undefined && !next.startsWith('-');
  return [
    ...(isApart ? [{ flag: word, value: next, length: 2 }] : []),
    ...(flag === undefined || value === undefined ? [] : [{ flag, value, length: 1 }]),
  ];
}

/** Gives a command without the first words that could spell the option, or `undefined` if none do. */
export function optionRemover({ flag, value }: Option): (command: Words) => Words | undefined {
  const pattern = starPattern(value);
  const fits = (text: string): boolean => couldMatch(pattern, text, (character) => !isLiteral(character));
  // With any value, a letter inside another flag's value would pass for the flag.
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
