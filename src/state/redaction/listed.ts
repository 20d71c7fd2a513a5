import { after, isFlag, type SecretCandidate, sure } from './candidates.ts';
import { entriesFor, type SecretArguments } from './programs.ts';
import { inputOf, linesOf, programOf } from './streams.ts';
import { type LooseCommand, partOf, textOf, type Word, type WordRange } from './words.ts';

const MOST_ENTRIES = 12;
/** Flags whose value is no operand. */
const TAKES_VALUE = /^(?:--(?:name|vault-id|role)|-[hpCmUuW])$/;

/** The secrets that `programs.ts` lists for any program among the first `count` words, which covers wrappers such as `sudo`. */
export function listed(command: LooseCommand, count: number): SecretCandidate[] {
  const programs = new Map<SecretArguments, number>();
  for (const [index, word] of command.words.slice(0, count).entries()) {
    for (const entry of entriesFor(programOf(word))) if (!programs.has(entry)) programs.set(entry, index);
  }
  return [...programs].slice(0, MOST_ENTRIES).flatMap(([{ subcommands, places }, index]) => {
    const args = command.words.slice(index + 1);
    let start = 0;
    for (const names of subcommands) {
      start = 1 + args.findIndex(({ text }, at) => at >= start && names.some((name) => spells(text, name)));
      if (start === 0) return [];
    }
    return places.flatMap((place) => partsAt(place, args, start, command)).map(sure);
  });
}

function spells(text: string, name: string): boolean {
  if (/^-\w$/.test(name)) return /^-[a-zA-Z]{1,5}$/.test(text) && text.includes(name.charAt(1));
  return text.toLowerCase() === name.toLowerCase();
}

/** `start` is the index of the first argument after the subcommands. */
function partsAt(place: string, args: readonly Word[], start: number, command: LooseCommand): WordRange[] {
  const [, where = '', form, sign] = /^(.+?)([+_]?)([:%,/=>]?)$/.exec(place) ?? [];
  let parts: WordRange[];
  if (where === '<')
    parts = inputOf(command)
      .flatMap(linesOf)
      .slice(0, form === '+' ? undefined : 1);
  else if (/^[-/]/.test(where)) parts = flagValues(where, form, args);
  else {
    const rest = args.slice(start);
    const operands = rest.filter(
      (word, index) =>
        !isFlag(word) &&
        (sign === '=' || !/^[a-z]+=./.test(word.text)) &&
        !TAKES_VALUE.test(rest[index - 1]?.text ?? ''),
    );
    const first = where === '$' ? operands.length - 1 : Number(where) - 1;
    parts = operands.slice(first, form === '+' ? undefined : first + 1).map((word) => partOf(word));
  }
  return sign ? parts.flatMap((part) => after(sign, part)) : parts;
}

/** Only the first, unless the flag is long: a later `-p` belongs to the program that this one runs. */
function flagValues(flag: string, form: string | undefined, args: readonly Word[]): WordRange[] {
  const values = args.flatMap((word, index): WordRange[] => {
    const text = flag.startsWith('/') ? word.text.toLowerCase() : word.text;
    const next = args[index + 1];
    if (text === flag) return form !== '+' && next && !isFlag(next) ? [partOf(next)] : [];
    const isJoined = /^[=:]/.test(text.charAt(flag.length));
    const isAttached =
      text.startsWith(flag) &&
      (isJoined || form === '+' || (/^-\w$/.test(flag) && form !== '_' && !/^-pass/.test(text)));
    return isAttached ? [partOf(word, flag.length + Number(isJoined))] : [];
  });
  return values.filter((part) => !/^\d+:\d+$/.test(textOf(part))).slice(0, flag.startsWith('--') ? undefined : 1);
}
