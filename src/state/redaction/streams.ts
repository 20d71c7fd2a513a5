import { type LooseCommand, partOf, textOf, type Word, type WordRange } from './words.ts';

/** The text that a call spells out and sends down a pipe or into a substitution. */

const PRINTERS = /^(?:echo|printf|yes|write-output)$/i;
const LONGEST_PIPE = 4;
const MOST_PARTS = 64;

/** A program's name, without its folder, `alias=` or `.exe`, in lower case. */
export function programOf({ text }: Word): string {
  return text
    .slice(Math.max(text.lastIndexOf('/'), text.lastIndexOf('=')) + 1)
    .toLowerCase()
    .replace(/\.exe$/, '');
}

/** What a command reads. */
export function inputOf({ input, feeders }: LooseCommand, depth = 0): WordRange[] {
  const piped = depth < LONGEST_PIPE ? feeders.flatMap((feeder) => outputOf(feeder, depth + 1)) : [];
  return [...input.map((word) => partOf(word)), ...piped].slice(0, MOST_PARTS);
}

/** What a command prints. Any program but a printer is taken for a filter, such as `base64`. */
export function outputOf(command: LooseCommand, depth = 0): WordRange[] {
  const { words } = command;
  const printer = words.slice(0, 2).findIndex((word) => PRINTERS.test(programOf(word)));
  // In PowerShell, a string on its own prints itself.
  if (printer < 0)
    return words.length === 1 && words[0]?.isQuoted ? words.map((word) => partOf(word)) : inputOf(command, depth);
  const printed = words.slice(printer + 1, MOST_PARTS).filter(({ text }) => !/^-[neE-]+$/.test(text));
  const hasFormat = printed.length > 1 && /%[sb]/.test(printed[0]?.text ?? '');
  return printed.slice(hasFormat ? 1 : 0).map((word) => partOf(word));
}

/** The lines that are not blank, also where `\n` stands for their ends. */
export function linesOf(part: WordRange): WordRange[] {
  return [...textOf(part).matchAll(/(?:\\[nr]|\s)*((?:[^\r\n\\]|\\(?![nr]))*)/dg)].flatMap(({ indices }) => {
    const [start = 0, end = 0] = indices?.[1] ?? [];
    return start < end ? [partOf(part.word, part.start + start, part.start + end)] : [];
  });
}
