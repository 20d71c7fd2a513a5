import { posix } from 'node:path';
import { isWithin } from '../../../core/paths/path.ts';
import type { Command } from '../../engine/command.ts';

const ADDS_FOLDERS = /^--(?:add-dir|include-directories)(?:=(.*))?$/s;
const MAKES_WORKTREE = /^git worktree in (.+)$/s;
const SETS_FOLDERS = /additionalDirectories|includeDirectories/;

/**
 * A folder beyond this workspace that an agent which the call starts would take for its own, if there is one. `start` is
 * the command in the folder where it starts, and `settings` are the texts of those that the call's agent may have written.
 */
export function furtherFolder(start: Command, settings: readonly string[]): string | undefined {
  const named = start.args.flatMap((word, index, args) => {
    const flag = ADDS_FOLDERS.exec(word);
    if (!flag) return [];
    const end = args.findIndex((next, at) => at > index && next.startsWith('-'));
    return flag[1] ?? args.slice(index + 1, end < 0 ? undefined : end);
  });
  const isBeyond = (path: string): boolean =>
    start.fileSystem.target(start.absolute(path.replace(/^~(?=\/|$)/, start.fileSystem.home))).zone === 'outside';
  const folder = [start.cwd, ...repositoriesOf(start), ...named.flatMap((value) => value.split(','))].find(isBeyond);
  return folder ?? (settings.some((text) => SETS_FOLDERS.test(text)) ? 'the folders that its settings add' : undefined);
}

/** The checkout that holds the folder, and the main worktree of a linked one, also if the call is yet to make that. */
function repositoriesOf({ fileSystem, cwd, analysis }: Command): string[] {
  const { machine } = fileSystem.files;
  const { real } = fileSystem.target(cwd);
  const makers = analysis.effects.soFar.flatMap((effect) =>
    effect.kind === 'git' && effect.action === 'rewrite' ? (MAKES_WORKTREE.exec(effect.what)?.[1] ?? []) : [],
  );
  const root = machine.repository(real)?.root;
  if (
    root === undefined ||
    machine.worktrees?.holding(root) === root ||
    isWithin(fileSystem.home, root, fileSystem.platform)
  )
    return makers;
  const pointer = machine.entry(`${root}/.git`)?.kind === 'file' ? machine.readText(`${root}/.git`) : undefined;
  const main = /^gitdir: (.+)\/\.git\/worktrees\//.exec(pointer ?? '')?.[1];
  return [...makers, root, ...(main === undefined ? [] : [posix.resolve(root, main)])];
}
