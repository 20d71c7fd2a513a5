import { derivedFrom, isLiteral, SECRET, TOKEN, UNKNOWN } from '../../core/text/holes.ts';
import { read } from '../files/actions.ts';
import { environmentValue, foundOnPath, inherited, WHOLE_ENVIRONMENT } from '../shells/environment.ts';
import type { Line, LineHandlers } from './program.ts';

/** Programs that print a small fact, which other commands often build a name from. */

const ONE_WORD_OF_A_DATE = /%[-0^:]*[aAbBCdFgGHIjmMNpRsSTuUVwWyYzZ]|%\dN/g;
const NUMBER = new RegExp(`^[\\d.${TOKEN}]+$`);

function date({ command, options }: Line): string {
  const format = options.operands.find((operand) => operand.startsWith('+'));
  // With `-j`, BSD's date only converts, and its `-f` is a format. GNU's `-f` is a file, whose lines are quoted in errors.
  if (!options.has('-j')) {
    for (const path of options.values('-f', '--file')) read(command, path);
    if (options.has('-s', '--set') || options.operands.some((operand) => operand !== format))
      command.emit({ kind: 'system', action: 'change', what: 'setting the clock' });
  }
  if (format === undefined)
    return options.flags.some(({ name }) => /^-u?I|^--iso-8601$/.test(name)) ? `${TOKEN}\n` : UNKNOWN;
  const text = format
    .slice(1)
    .replace(ONE_WORD_OF_A_DATE, TOKEN)
    .replace(new RegExp(`${TOKEN}+`, 'g'), TOKEN);
  return text.includes('%') ? derivedFrom(format) : `${text}\n`;
}

function printenv({ command, options: { operands } }: Line): string {
  if (operands.length === 0) return WHOLE_ENVIRONMENT;
  return operands.map((name) => `${isLiteral(name) ? environmentValue(command, name) : SECRET}\n`).join('');
}

export const FACTS: LineHandlers = {
  date,
  printenv,
  seq: ({ command: { args } }) => (args.every((argument) => NUMBER.test(argument)) ? `${TOKEN}\n` : undefined),
  which({ command }) {
    const [name = '', ...others] = command.args;
    const isOne = others.length === 0 && /^\w[\w.+-]*$/.test(name) && !command.frame.env.has('PATH');
    return isOne ? (foundOnPath(command, name) ?? `${UNKNOWN}/${name}\n`) : derivedFrom(...command.args);
  },
  user: ({ command }) => `${inherited(command, 'USER')}\n`,
  word: ({ command: { program, args } }) =>
    /^(?:id -[ug]n?|uname(?: -[smr])?|nproc|uuidgen)$/.test([program, ...args].join(' ')) ? `${TOKEN}\n` : UNKNOWN,
};
