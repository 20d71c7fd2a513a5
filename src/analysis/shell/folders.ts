import { foldPath, isWithin } from '../../model/path.ts';
import { isResolved, UNKNOWN } from '../../model/text.ts';
import type { Command } from '../command.ts';
import { startsOf } from '../files/drafts.ts';
import { isPattern } from '../files/pattern.ts';
import { parseOptions } from '../programs/options.ts';
import type { Builtin } from './context.ts';
import { lookUp } from './parameters.ts';
import { ends, type Outcome, type State, withVariable } from './state.ts';

function changeFolder(command: Command, state: State, folder: string): Outcome[] {
  const { cwd } = command.in(folder);
  const moved = ends(withVariable({ ...state, cwd }, 'OLDPWD', [state.cwd]), 'ok');
  // If `cd` fails, what follows a `;` runs in the old folder.
  return surelyExists(command, cwd) ? moved : [...moved, ...ends(state, 'failed')];
}

/** A folder that the call only tries to make, or has tried to delete, may be missing. */
function surelyExists({ territory, analysis, cwd }: Command, folder: string): boolean {
  if (!isResolved(folder) || isPattern(folder)) return false;
  const { files, home, workspace, platform } = territory;
  const real = files.realPath(folder);
  const { deleted, call } = analysis;
  if (deleted.size > 0 && [...startsOf(foldPath(real, call.platform), Infinity), '/'].some((path) => deleted.has(path)))
    return false;
  if (files.machine.entry(real)?.kind === 'directory' || files.draft(real)?.unique) return true;
  return ['/tmp', cwd, home, workspace].some((known) => isWithin(known, folder, platform));
}

export const cd: Builtin = (command, state, context) => {
  const { operands, flags } = parseOptions(command.args, {});
  const [folder = lookUp('HOME', state, context.shell)[0] ?? UNKNOWN] = operands;
  const target = folder === '-' ? (lookUp('OLDPWD', state, context.shell)[0] ?? UNKNOWN) : folder;
  const physical = flags.some(({ name }) => name === '-P')
    ? command.territory.files.realPath(command.absolute(target))
    : target;
  // With a second operand, bash fails and zsh edits the current path.
  return changeFolder(command, state, operands.length > 1 ? UNKNOWN : physical || '.');
};

export const pushd: Builtin = (command, state) => {
  const [folder = UNKNOWN] = command.args;
  return changeFolder(command, state, /^[+-]/.test(folder) ? UNKNOWN : folder).map((outcome) =>
    outcome.status === 'ok'
      ? { ...outcome, state: { ...outcome.state, folders: { cwd: state.cwd, below: state.folders } } }
      : outcome,
  );
};

export const popd: Builtin = (command, state) => {
  const { cwd = state.cwd, below: folders } = state.folders ?? {};
  return ends({ ...state, cwd: command.args.length > 0 ? `/${UNKNOWN}` : cwd, folders });
};
