import { UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import type { Program } from '../program.ts';
import { readOptions } from '../values.ts';

/** All else is the person's, including any word that a later version may give a meaning. */
const OPEN = /^(?:check|why|log|doctor|help|-h|--help|-V|--version)$/;
const OPEN_FLAGS = {
  switch: '--json --batch --pretty -h --help -V --version',
  text: '--tool --input --cwd --workspace --home --platform --user -n --count --session --decision',
};

/** Whether an agent may run the gate with these arguments. */
export function isOpenToAgents(args: readonly string[]): boolean {
  // After any other flag, `--help` may be that flag's value.
  const asksForHelp =
    /^(?:-h|--help)$/.test(args.at(-1) ?? '') && args.slice(0, -1).every((word) => /^[a-z][a-z-]*$/.test(word));
  return OPEN.test(args[0] ?? 'help') || asksForHelp;
}

function gatehouse(command: Command): string {
  const what = ['gatehouse', ...command.args.slice(0, 2)].join(' ');
  if (isOpenToAgents(command.args)) {
    readOptions(command, OPEN_FLAGS, { isComplete: true });
    command.emit({ kind: 'service', action: 'read', service: 'gatehouse', what });
  } else command.emit({ kind: 'tamper', what });
  return UNKNOWN;
}

export const GATE: Program = {
  names: ['gatehouse', 'gatehouse.cjs'],
  handler: gatehouse,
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
