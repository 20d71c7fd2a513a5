import { isWithin } from '../../core/paths/path.ts';
import type { Command } from '../engine/command.ts';
import { changing, write } from '../files/actions.ts';

/** A formatter keeps what a file means, so the text on disk still stands for it in the rest of the call. */
export function rewrite(command: Command, path: string): void {
  if (path === '-') return;
  for (const target of changing(command, path, {}, 'edit')) command.emit({ kind: 'write', target, mode: 'edit' });
}

/** Writes a file or folder that a build makes. A script that is already there may survive, so it does not count as built. */
export function writeOutput(command: Command, path: string): void {
  if (path === '-' || path === '') return;
  const { files, workspace, platform } = command.fileSystem;
  const { real } = command.fileSystem.target(command.absolute(path));
  const holdsProject = isWithin(workspace, real, platform) || command.fileSystem.rootOf(real) === real;
  const isFree = files.entry(real) === undefined && !/^\/tmp$/.test(real) && !holdsProject;
  if (isFree || real.startsWith('/dev/') || files.machine.isCompiled(real)) {
    write(command, path, { kind: 'tree', built: true });
    return;
  }
  const tree = !holdsProject;
  for (const target of changing(command, path, { tree }, 'replace'))
    command.emit({ kind: 'write', target, mode: 'replace' });
}
