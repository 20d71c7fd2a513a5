import { isPattern } from '../../../core/paths/glob.ts';
import { foldPath, isWithin } from '../../../core/paths/path.ts';
import { isResolved, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { print } from '../../files/actions.ts';
import { startsOf } from '../../files/pending-writes.ts';
import { parseOptions } from '../../programs/options.ts';
import type { Builtin } from './context.ts';
import { lookUp } from './parameters.ts';
import { ANY_FOLDERS, ends, type Outcome, type State, variableOf, withVariable } from './state.ts';

function movedTo(cwd: string, state: State): State {
  const named = variableOf(state, 'PWD');
  const moved = withVariable({ ...state, cwd }, 'OLDPWD', named?.values[0] ?? state.cwd);
  return named ? withVariable(moved, 'PWD', cwd) : moved;
}

function changeFolder(command: Command, state: State, folder: string): Outcome[] {
  const { cwd } = command.in(folder);
  // An error quotes the folder.
  print(command, folder);
  const moved = ends(movedTo(cwd, state), 'ok');
  // If `cd` fails, what follows a `;` runs in the old folder.
  return surelyExists(command, cwd) ? moved : [...moved, ...ends(state, 'failed')];
}

/** A folder that the call only tries to make, or has tried to delete, may be missing. */
function surelyExists({ fileSystem, analysis, cwd }: Command, folder: string): boolean {
  if (!isResolved(folder) || isPattern(folder)) return false;
  const { files, home, workspace, platform } = fileSystem;
  const real = files.realPath(folder);
  const { deleted, call } = analysis;
  if (deleted.size > 0 && [...startsOf(foldPath(real, call.platform), Infinity), '/'].some((path) => deleted.has(path)))
    return false;
  if (
    (files.machine.entry(real)?.kind === 'directory' && !fileSystem.newWorktrees.holding(real)) ||
    files.pendingWrite(real)?.unique
  )
    return true;
  return ['/tmp', cwd, home, workspace].some((known) => isWithin(known, folder, platform));
}

export const cd: Builtin = (command, state, context) => {
  const { operands, flags } = parseOptions(command.args, {});
  const [folder = lookUp('HOME', state, context.shell)[0] ?? UNKNOWN] = operands;
  const target = folder === '-' ? (lookUp('OLDPWD', state, context.shell)[0] ?? UNKNOWN) : folder;
  const physical = flags.some(({ name }) => name === '-P')
    ? command.fileSystem.files.realPath(command.absolute(target))
    : target;
  // With a second operand, bash fails and zsh edits the current path.
  return changeFolder(command, state, operands.length > 1 ? UNKNOWN : physical || '.');
};

/** The outcomes of a command that rotates or edits the directory stack, after which the folder is unknown. */
export function anywhere(state: State): Outcome[] {
  return ends({ ...movedTo(ANY_FOLDERS.cwd, state), folders: ANY_FOLDERS });
}

export const pushd: Builtin = (command, state) => {
  const [folder = ''] = command.args;
  if (command.args.length !== 1 || /^[+-]/.test(folder)) return anywhere(state);
  return changeFolder(command, state, folder).map((outcome) =>
    outcome.status === 'ok'
      ? { ...outcome, state: { ...outcome.state, folders: { cwd: state.cwd, below: state.folders } } }
      : outcome,
  );
};

export const popd: Builtin = ({ args }, state) => {
  const { folders } = state;
  if (args.length > 0 || folders === ANY_FOLDERS) return anywhere(state);
  return ends(folders ? { ...movedTo(folders.cwd, state), folders: folders.below } : state);
};
