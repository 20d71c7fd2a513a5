import { print } from '../files/actions.ts';
import { echo, printf } from '../shells/bash/printing.ts';
import type { Program } from './program.ts';

/** Commands that a shell has built in and that leave its state alone. */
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
    names: ['pwd'],
    handler: ({ cwd }) => `${cwd}\n`,
    examples: { allow: ['rm -rf "$(pwd)/dist"'], deny: ['cd; rm -rf "$(pwd)"'] },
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
  {
    names: ['sleep', 'umask', 'ulimit', 'disown', 'unalias'],
    handler(command) {
      // An error quotes the argument.
      print(command, command.args.join(' '));
      return '';
    },
    examples: { allow: ['sleep 2'], ask: ['sleep "$API_TOKEN"'] },
  },
];
