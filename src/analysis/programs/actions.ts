import type { Act } from '../../core/effect.ts';
import type { Action, ProgramTable } from '../../core/program.ts';
import { derivedFrom, FETCHED, isResolved, SECRET, UNKNOWN } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import type { Match } from './patterns.ts';

interface Matched extends Match {
  readonly args: readonly string[];
  readonly operands: readonly string[];
  /** What the files and commands among the arguments may add to the output. */
  readonly inputs: readonly (string | undefined)[];
}

/** Reports the action that a command line was found to have, and returns what it prints. */
export function applyAction(command: Command, table: ProgramTable, matched: Matched): string {
  const { action, length, args, operands } = matched;
  const rest = operands.slice(length);
  const what = [command.program, ...operands.slice(0, Math.max(length, 3))].join(' ');
  for (const act of actsOf(action, command, { table, what, rest })) command.emit(act);
  if (action === 'develop' || action === 'restore') command.runsProjectCode(what);
  const inputs = [command.stdin, ...matched.inputs];
  if (action === 'inert') return derivedFrom(...inputs, ...args);
  if (action === 'reveal') return SECRET;
  // An unseen word could name a more harmful command, and a secret or a download could be carried anywhere.
  const unseen =
    (table.commands ?? table.subcommands) && action === 'read'
      ? operands.find((operand) => !isResolved(operand))
      : undefined;
  const doubtful = unseen ?? args.find((argument) => argument.includes(SECRET) || argument.includes(FETCHED));
  if (doubtful !== undefined) command.unknown(`the argument ${doubtful} of ${command.program}`);
  return derivedFrom(...inputs);
}

interface Subject {
  readonly table: ProgramTable;
  readonly what: string;
  /** The operands after the matched pattern. */
  readonly rest: readonly string[];
}

function actsOf(action: Action, command: Command, { table, what, rest }: Subject): Act[] {
  const ecosystem = table.ecosystem ?? 'other';
  switch (action) {
    case 'inert':
    case 'develop':
      return [];
    case 'sensitive':
      return [{ kind: 'secret', action: 'fetch', what: `what may be a secret through ${what}` }];
    case 'reveal':
      // Whether it is shown is settled where the output goes. Even unshown, fetching a secret is no routine read.
      return [{ kind: 'secret', action: 'fetch', what: `a secret through ${what}` }];
    case 'restore':
      return [{ kind: 'restore', ecosystem, folder: command.cwd }];
    case 'install':
    case 'install-global': {
      const scope = action === 'install' ? 'project' : 'global';
      return (rest.length > 0 ? rest : [UNKNOWN]).map((spec) => ({ kind: 'install', ecosystem, spec, scope }));
    }
    case 'configure':
      return [{ kind: 'system', action: 'change', what }];
    case 'persist':
    case 'disrupt':
    case 'erase':
      return [{ kind: 'system', action, what }];
    case 'expose':
      return [{ kind: 'listen', exposed: true, what }];
    case 'unknown':
      return [{ kind: 'unknown', cause: 'argument', what }];
    default:
      return [{ kind: 'service', action, service: command.program, what }];
  }
}
