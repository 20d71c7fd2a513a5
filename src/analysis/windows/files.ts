import { posix } from 'node:path';
import { isPattern } from '../../core/paths/glob.ts';
import { portablePath } from '../../core/paths/path.ts';
import { derivedFrom, UNKNOWN } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { read, remove } from '../files/actions.ts';
import { search } from '../files/search.ts';
import { copy, destinationPaths, move } from '../files/transfer.ts';

/** Files as PowerShell, cmd and Windows programs name them. */

const MAX_FOLDERS = 4;
const MAX_PATH = 4096;

/**
 * Converts a typed path to a portable one, still relative if it was. On other systems, a drive maps to where WSL mounts
 * it.
 */
export function windowsPath(command: Command, typed: string): string {
  if (typed.length > MAX_PATH) {
    command.unknown(`a path is longer than the limit of ${MAX_PATH} characters`, 'limit');
    return UNKNOWN;
  }
  const path = typed.replace(/\*\.\*$/, '*');
  if (command.fileSystem.platform !== 'win32')
    return path
      .replaceAll('\\', '/')
      .replace(/^([a-z]):(?=\/|$)/i, (_, drive: string) => `/mnt/${drive.toLowerCase()}`);
  // Unlike in Git Bash, a leading slash is the root of the current drive.
  const rooted = path.replace(/^\/(?![a-z](?:[\\/]|$)|[\\/])/i, '\\');
  return /^(?:\\|[a-z]:)/i.test(rooted) ? command.absolute(rooted) : portablePath(rooted, 'win32');
}

/** A path, and the files with a leading dot that its wildcard matches too, as it does on Windows. */
function withDotFiles(command: Command, path: string): string[] {
  const name = posix.basename(path);
  if (!/^[*?]/.test(name)) return [path];
  const dotted = command.absolute(`${posix.dirname(path)}/.${name.replace(/^\?/, '')}`);
  return [path, ...(command.fileSystem.files.matches(posix.normalize(dotted)) ?? [dotted])];
}

/** Reads a file or what a pattern matches. With `patterns`, only matching lines are shown. */
export function readFiles(command: Command, path: string, patterns?: readonly string[]): string {
  const [, folder, name] = /^(.*)\/\*\*\/([^/]*)$/s.exec(path) ?? [];
  if (folder !== undefined && name !== undefined)
    return search(command, `${folder}/`, { patterns, include: name === '*' ? [] : [name] });
  const { inspectable, workspace } = command.fileSystem;
  if (!inspectable && command.absolute(path).replace('/./', '/') === `${workspace}/*`)
    return search(command, workspace, { patterns });
  return isPattern(path)
    ? derivedFrom(...withDotFiles(command, path).map((each) => read(command, each)))
    : read(command, path);
}

export function removeFiles(command: Command, path: string): void {
  for (const each of withDotFiles(command, path)) remove(command, each, { tree: true });
}

/** Copies or moves to a path that may be a folder. */
export function transferFiles(command: Command, how: 'copy' | 'move', source: string, destination: string): void {
  const tree = command.fileSystem.files.isDirectory(command.absolute(source)) || !/[^/]\.\w+$/.test(source);
  for (const each of withDotFiles(command, source)) {
    for (const landing of destinationPaths(command, each, destination)) {
      if (how === 'move') move(command, each, landing);
      else copy(command, each, landing, { tree });
    }
  }
}

export function renameFile(command: Command, path: string, name: string): void {
  move(command, path, name.startsWith('/') ? name : `${posix.dirname(path)}/${name}`);
}

/** The folders that a shell may be in after `cd`. Both PowerShell and cmd carry on if the change fails. */
export function foldersAfter(command: Command, path: string): string[] {
  const { cwd } = command.in(path);
  return command.fileSystem.files.isDirectory(cwd) ? [cwd] : [cwd, command.cwd];
}

/** The distinct folders, or one unknown folder if there are too many to follow. */
export function fewFolders(folders: readonly string[]): string[] {
  const distinct = [...new Set(folders)];
  return distinct.length > MAX_FOLDERS ? [`/${UNKNOWN}`] : distinct;
}
