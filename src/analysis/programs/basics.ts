import { derivedFrom, TOKEN } from '../../core/text/holes.ts';
import { print } from '../files/actions.ts';
import { echo, printf } from '../shells/bash/printing.ts';
import type { LineHandlers, Program } from './program.ts';

const ARITHMETIC = new RegExp(`^(?:[\\d.${TOKEN}]+|[-+*/%])$`);

/** Commands that leave the shell's state alone, and that no argument can make do more than print. */
export const BASICS: readonly Program[] = [
  {
    names: ['echo'],
    handler: ({ args }) => echo(args),
    examples: { allow: ["echo 'rm -rf ~'", 'echo "$HOME"'], ask: ['echo "$STRIPE_SECRET_KEY"'] },
  },
  {
    names: ['printf'],
    handler: ({ args }) => printf(args),
    examples: { allow: ["/usr/bin/printf '%s\\n' a b"], deny: ["/usr/bin/printf '%s -rf /' rm | sh"] },
  },
  {
    names: ['expr'],
    handler: ({ args }) => (args.every((argument) => ARITHMETIC.test(argument)) ? `${TOKEN}\n` : derivedFrom(...args)),
    examples: { allow: ['expr 1 + 2'] },
  },
  {
    names: ['wait'],
    handler: (command) => {
      if (command.args.some((argument) => /^-\w*p/.test(argument))) command.unknown('the variable that wait -p sets');
      print(command, command.args.join(' '));
      return '';
    },
    examples: { allow: ['sleep 1 & wait $!'], pass: ['d=dist; wait -p d; rm -rf "./$d"'] },
  },
  {
    names: [':', 'true', 'false', 'test', '['],
    handler: () => '',
    examples: { allow: ['true', '/bin/test -n "$API_TOKEN"'] },
  },
];

export const BASIC_OUTPUT: LineHandlers = {
  pwd: ({ command }) => `${command.cwd}\n`,
  /** It prints nothing, but an error quotes the argument. */
  quote({ command }) {
    print(command, command.args.join(' '));
    return '';
  },
};
