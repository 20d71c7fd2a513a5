import type { Flags, OperandRole } from '../../core/program.ts';
import { isEnvFile } from '../../core/secrets/variables.ts';
import type { Command } from '../engine/command.ts';
import { remove } from '../files/actions.ts';
import { noteGivenAddresses } from './addresses.ts';
import { NO_FLAGS, parseOptions } from './options.ts';
import { mayTakeNext } from './patterns.ts';
import type { Line } from './program.ts';
import { notePathsAfterFlags, notePathsInFlags } from './unlisted.ts';
import { withHome } from './words.ts';

const EVERY_ADDRESS = /^(?![^=]*version)(?:[^=]*=)*(?:\w+:\/\/)?(?:0\.0\.0\.0|\[::\])(?::\d+)?\/?$/i;
/** Flags of test runners for a folder that they take over. Scripts and task runners such as tox hand them on. */
const SCRATCH_FOLDER = /^--(?:basetemp|coverage(?:Directory|-directory|\.reportsDirectory))(?:=(.*))?$/s;
const LOOKS_LIKE_PATH = /^[^\s]{1,300}$/;

/**
 * For a program that cannot be looked into, such as an unknown CLI or a test runner: nothing says what it does with a
 * path, so handing it a credential file or a guarded one is never routine. Given the address that stands for all of the
 * machine's, it is taken to serve there.
 */
export function noteOpaqueArguments(
  command: Command,
  args: readonly string[] = command.args,
  listed: Flags = NO_FLAGS,
): void {
  noteGivenAddresses(command, args);
  // What follows `--` is handed on, and is mostly flags again.
  const options = parseOptions(
    args.filter((argument) => argument !== '--'),
    listed,
  );
  notePathsInFlags(command, options.unlistedWords);
  notePathsAfterFlags(command, options);
  for (const [index, argument] of args.entries()) {
    const scratch = SCRATCH_FOLDER.exec(argument);
    if (scratch) remove(command, withHome(command, scratch[1] ?? args[index + 1] ?? ''), { tree: true });
    if (EVERY_ADDRESS.test(argument))
      command.emit({ kind: 'listen', exposed: true, what: `${command.program} ${argument}` });
    const path = argument.replace(/^-[\w-]*=|^@/, '');
    if (!LOOKS_LIKE_PATH.test(path) || !/[./]/.test(path) || path.includes('://')) continue;
    const target = command.fileSystem.target(command.absolute(withHome(command, path)));
    if (target.roles.includes('credential') && !isEnvFile(target.real) && path.includes('/')) {
      command.emit({
        kind: 'secret',
        action: 'hand',
        what: `the credential file ${target.path} to ${command.program}`,
      });
    } else if (
      target.roles.some((role) => ['credential', 'private', 'gate', 'host', 'startup', 'disk'].includes(role))
    ) {
      command.unknown(`what ${command.program} does with ${target.path}`);
    }
  }
}

interface Described {
  readonly args: readonly string[];
  /** The role of each operand, up to those that belong to a wrapped command. */
  readonly roles: readonly OperandRole[];
  /** Some flag is not accounted for. */
  readonly hasUnlisted: boolean;
}

/**
 * Treats like an unknown program's the arguments of which an entry does not say what becomes of them: code, unknown
 * values, unlisted flags with the words that may be their values, and the plain operands of anything but a read.
 */
export function noteUndescribedArguments({ command, whole, action }: Line, described: Described): void {
  const { args, roles, hasUnlisted } = described;
  const isRead = action === 'inert' || action === 'read';
  const mayBeValues = new Set(hasUnlisted ? whole.flags.filter(mayTakeNext).map(({ position }) => position) : []);
  const isOpen = (role: OperandRole | undefined, index: number): boolean =>
    role === 'code' || role === 'unknown' || (role === 'text' && (!isRead || mayBeValues.has(index)));
  const words = new Set([
    ...whole.operands.filter((_, index) => isOpen(roles[index], index)),
    ...(hasUnlisted ? whole.unlistedWords : []),
  ]);
  const values = whole.flags.flatMap(({ role, value = [] }) => (role === 'code' || role === 'unknown' ? value : []));
  if (words.size > 0 || values.length > 0)
    noteOpaqueArguments(command, [...values, ...args.filter((word) => words.has(word))]);
}
