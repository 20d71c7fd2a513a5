import type { Act } from '../../core/effect.ts';
import type { Action, ProgramTable } from '../../core/program.ts';
import { derivedFrom, FETCHED, isResolved, SECRET, UNKNOWN } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { NO_FLAGS, parseOptions } from './options.ts';
import { type Match, matchCommand } from './patterns.ts';
import { notePathsAfterFlags } from './unlisted.ts';
import { applyRole, readOptions } from './values.ts';

/** Reports what a command does according to a table, and returns what it prints. */
export function applyTable(caller: Command, table: ProgramTable, args: readonly string[] = caller.args): string {
  if (asksForHelp(table, args)) return UNKNOWN;
  const { options, command, printed } = readOptions(caller, table.flags ?? NO_FLAGS, {
    args,
    otherFlags: table.otherFlags,
  });
  const { action, length } = matchCommand(table, options);
  const rest = options.operands.slice(length);
  const roles = table.operands ?? [];
  if (table.otherFlags && action !== 'inert' && roles.every((role) => role === 'text'))
    notePathsAfterFlags(command, options);
  const fromOperands = rest.map((operand, index) =>
    applyRole(command, roles[index] ?? roles.at(-1) ?? 'text', operand),
  );
  return applyAction(command, table, {
    action,
    length,
    operands: options.operands,
    args,
    inputs: [...printed, ...fromOperands],
  });
}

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
  // An unseen word could name a graver command, and a secret or a download could be carried anywhere.
  const unseen = table.commands && action === 'read' ? operands.find((operand) => !isResolved(operand)) : undefined;
  const doubtful = unseen ?? args.find((argument) => argument.includes(SECRET) || argument.includes(FETCHED));
  if (doubtful !== undefined) command.unknown(`the argument ${doubtful} of ${command.program}`);
  return derivedFrom(...inputs);
}

/** `--version` alone, or `--help` after nothing but the names of subcommands. */
function asksForHelp(table: ProgramTable, args: readonly string[]): boolean {
  if (args.length === 1 && args[0] === '--version') return true;
  if (args.at(-1) !== '--help') return false;
  const { operands, flags, separator } = parseOptions(args, NO_FLAGS);
  const namesSubcommand = table.commands !== undefined && operands.every((operand) => /^[a-z][\w:-]*$/.test(operand));
  return flags.length === 1 && separator === undefined && (operands.length === 0 || namesSubcommand);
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
