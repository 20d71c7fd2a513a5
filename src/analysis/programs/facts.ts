import { derivedFrom, isLiteral, SECRET, TOKEN, UNKNOWN } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { read } from '../files/actions.ts';
import { environmentValue, foundOnPath, inherited, WHOLE_ENVIRONMENT } from '../shells/environment.ts';
import { NO_FLAGS, parseOptions } from './options.ts';
import type { Program } from './program.ts';
import { readOptions } from './values.ts';

/** Programs that print a small fact, which other commands often build a name from. */

const DATE_FLAGS = {
  text: '-d --date -r --reference -v -z -f --file -s --set',
  switch: '-u --utc --universal -j -n -R --rfc-email --iso-8601 --rfc-3339 --version --help',
};
const ONE_WORD_OF_A_DATE = /%[-0^:]*[aAbBCdFgGHIjmMNpRsSTuUVwWyYzZ]|%\dN/g;
const NUMBER = new RegExp(`^[\\d.${TOKEN}]+$`);

function date(command: Command): string {
  const args = command.args.map((argument) => argument.replace(/^(-u?)I[a-z]*$/, '--iso-8601'));
  const options = parseOptions(args, DATE_FLAGS);
  const format = options.operands.find((operand) => operand.startsWith('+'));
  // With `-j`, BSD's date only converts, and its `-f` is a format. GNU's `-f` is a file, whose lines are quoted in errors.
  if (!options.has('-j')) {
    readOptions(command, DATE_FLAGS, { args });
    for (const path of options.values('-f', '--file')) read(command, path);
    if (options.has('-s', '--set') || options.operands.some((operand) => operand !== format))
      command.emit({ kind: 'system', action: 'change', what: 'setting the clock' });
  }
  if (format === undefined) return options.has('--iso-8601') ? `${TOKEN}\n` : UNKNOWN;
  const text = format
    .slice(1)
    .replace(ONE_WORD_OF_A_DATE, TOKEN)
    .replace(new RegExp(`${TOKEN}+`, 'g'), TOKEN);
  return text.includes('%') ? derivedFrom(format) : `${text}\n`;
}

function printenv(command: Command): string {
  const { operands } = parseOptions(command.args, NO_FLAGS);
  if (operands.length === 0) return WHOLE_ENVIRONMENT;
  return operands.map((name) => `${isLiteral(name) ? environmentValue(command, name) : SECRET}\n`).join('');
}

export const FACTS: readonly Program[] = [
  {
    names: ['date', 'gdate'],
    handler: date,
    examples: {
      allow: ['echo x > "/tmp/log-$(date +%Y%m%d-%H%M).txt"', 'date -u -Iseconds', 'date -j -f %s 1 +%F', 'date -v-1d'],
      pass: ['date -s 12:00', 'date 01011200'],
      deny: ['date -f .env', 'rm -rf "$(date +/)"'],
    },
  },
  {
    names: ['seq', 'expr'],
    handler: ({ args, program }) =>
      args.every((argument) => NUMBER.test(argument) || (program === 'expr' && /^[-+*/%]$/.test(argument)))
        ? `${TOKEN}\n`
        : derivedFrom(...args),
    examples: {
      allow: ['for i in $(seq 1 5); do touch "/tmp/f$i"; done', 'expr 1 + 2'],
      ask: ['rm -rf /tmp/$(seq -f ../%g 1)'],
    },
  },
  {
    names: ['printenv'],
    handler: printenv,
    examples: {
      allow: ['printenv PATH HOME', 'printenv | wc -l', 'set | cut -d= -f1', 'export | grep PATH'],
      ask: ['printenv', 'printenv GITHUB_TOKEN'],
    },
  },
  {
    names: ['which'],
    handler(command) {
      const [name = '', ...others] = command.args;
      const isOne = others.length === 0 && /^\w[\w.+-]*$/.test(name) && !command.frame.env.has('PATH');
      return isOne ? (foundOnPath(command, name) ?? `${UNKNOWN}/${name}\n`) : derivedFrom(...command.args);
    },
    examples: {
      allow: ['which -a node npm', 'ls -l "$(which node)"'],
      pass: ['$(which jot) rm -rf ~'],
      deny: ['$(which rm) -rf ~'],
    },
  },
  {
    names: ['whoami', 'logname'],
    handler: (command) => `${inherited(command, 'USER')}\n`,
    examples: { allow: ['whoami'], deny: ['rm -rf "/home/$(whoami)"'] },
  },
  {
    names: ['id', 'uname', 'nproc', 'uuidgen'],
    handler: ({ args, program }) =>
      /^(?:id -[ug]n?|uname(?: -[smr])?|nproc|uuidgen)$/.test([program, ...args].join(' ')) ? `${TOKEN}\n` : UNKNOWN,
    examples: { allow: ['uname -a; id', 'mkdir "/tmp/run-$(id -u)-$(uname -m)"'] },
  },
];
