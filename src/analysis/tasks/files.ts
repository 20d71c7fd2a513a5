import { posix } from 'node:path';
import type { Invocation } from '../../core/effect.ts';
import { Exhausted } from '../engine/budget.ts';
import type { Command } from '../engine/command.ts';
import { withAncestors } from '../packages/files.ts';
import { followFile } from '../scripts/follow.ts';

/** Finding and reading the file of a task runner. */

/** The first of these files in the command's folder, whether it is on disk or the call may have put it there. */
export function fileIn(command: Command, names: readonly string[], folder = command.cwd): string | undefined {
  const { files } = command.fileSystem;
  const paths = names.map((name) => posix.resolve(folder, name));
  const mayAppear = (path: string): boolean =>
    files.writesAbove(files.realPath(path)).some(({ kind, built }) => kind !== 'directory' && !built);
  return paths.find((path) => files.entry(files.realPath(path))?.kind === 'file') ?? paths.find(mayAppear);
}

/** The same, looked for in the folders above too. */
export function nearestFile(command: Command, names: readonly string[]): string | undefined {
  for (const folder of withAncestors(command.cwd)) {
    const path = fileIn(command, names, folder);
    if (path !== undefined) return path;
  }
  return undefined;
}

/** Follows each text that a task file may hold. A task that starts itself again is followed once. */
export function followTaskFile(command: Command, path: string, follow: (text: string, task: Command) => void): void {
  if (isRepeated(command.frame.invocation)) {
    command.unknown(`what ${command.program} does when it starts itself again`, 'code');
    return;
  }
  followFile(command, path, (source, task) => {
    follow(source.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'), task);
    return undefined;
  });
}

function isRepeated(invocation: Invocation): boolean {
  const keyOf = ({ program, cwd, args }: Invocation): string => [program, cwd, ...args].join('\0');
  for (let outer = invocation.parent; outer; outer = outer.parent) if (keyOf(outer) === keyOf(invocation)) return true;
  return false;
}

/** Parses a task file, and reports one that does not parse. */
export function parsed(task: Command, text: string, parse: (text: string) => unknown): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (error instanceof Exhausted) throw error;
    task.with({ definiteOnly: false }).unknown(`${task.frame.file}, which does not parse`, 'code');
    return undefined;
  }
}

/** A setting that may be one item or a list of them. */
export function listOf(value: unknown): unknown[] {
  return value === undefined || value === null ? [] : Array.isArray(value) ? value : [value];
}
