import { UNKNOWN } from '../../../model/text.ts';
import type { Command } from '../../command.ts';
import type { Program } from '../program.ts';

/** All else is the person's, including any word that a later version may give a meaning. */
const OPEN = /^(?:check|why|log|doctor|help|-h|--help|-V|--version)$/;

function gatehouse(command: Command): string {
  const { args } = command;
  const [first] = args;
  // After any other flag, `--help` may be that flag's value.
  const asksForHelp = /^(?:[a-z][a-z-]* ){1,2}(?:-h|--help)$/.test(args.join(' ')) && args.length <= 3;
  if (first === undefined || OPEN.test(first) || asksForHelp)
    command.emit({ kind: 'service', action: 'read', service: 'gatehouse', what: first ?? 'help' });
  else command.emit({ kind: 'tamper', what: `gatehouse ${args.slice(0, 2).join(' ')}` });
  return UNKNOWN;
}

export const GATE: Program = {
  names: ['gatehouse', 'gatehouse.cjs'],
  model: gatehouse,
  examples: {
    allow: [
      "gatehouse check 'rm -rf ~'",
      'gatehouse log --json',
      'gatehouse doctor',
      'gatehouse trust --help',
      'gatehouse',
    ],
    deny: [
      'gatehouse uninstall claude',
      'gatehouse hook claude',
      'gatehouse -- trust',
      'gatehouse "$VERB"',
      'gatehouse new-verb',
    ],
  },
};
