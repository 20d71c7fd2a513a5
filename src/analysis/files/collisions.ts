import { posix } from 'node:path';
import { isPattern, overlaps, patternBase } from '../../core/paths/glob.ts';
import { foldPath } from '../../core/paths/path.ts';
import { isLiteral, TOKEN } from '../../core/text/holes.ts';
import { listIn } from '../../core/util/memo.ts';
import type { Command } from '../engine/command.ts';
import type { Writing } from './actions.ts';
import type { Files } from './files.ts';
import { movedTo } from './loss.ts';

/** Which files a copy or move of many would replace, so that no more than those need to be saved. */

/** Each one becomes an effect. Past this many, their folder stands for them. */
const MAX_REPLACED = 300;
const MAX_COMPARED = 20_000;

type Transfer = readonly [source: string, destination: string];

function unlessTooMany(paths: string[]): string[] | undefined {
  return paths.length > MAX_REPLACED ? undefined : paths;
}

/** The existing files that a copy or move replaces, and the paths that it adds. */
export type Collisions = Pick<Writing, 'replaces' | 'adds'>;

/** Sorts the paths that are about to be written into existing and new. A new folder stands for everything below it. */
export function collisionsOf({ machine }: Files, paths: readonly string[]): Collisions {
  const topmostNew = (path: string): string =>
    machine.entry(posix.dirname(path)) ? path : topmostNew(posix.dirname(path));
  return {
    replaces: unlessTooMany(paths.filter((path) => machine.entry(path))),
    adds: [...new Set(paths.filter((path) => !machine.entry(path)).map(topmostNew))],
  };
}

/**
 * The files that bringing `source` to exactly `destination` would replace and add; neither if that is the destination
 * itself, or cannot be told. With `merges` a folder is merged into one that is there, and else it stops at that.
 */
export function collisionsOfTransfer(
  command: Command,
  source: string,
  destination: string,
  { merges }: { readonly merges: boolean },
): Collisions {
  const { files } = command.fileSystem;
  const [from, to] = realTransfer(command, source, destination);
  const isMany = isPattern(to) || files.entry(to)?.kind === 'directory';
  // What the call itself puts among the sources is not on disk yet.
  if (!isMany || mayGrow(command, from)) return {};
  const pending = transfersOf(files, from, to);
  if (!pending?.length) return {};
  const replaced: string[] = [];
  const adds: string[] = [];
  for (const [each, destinationPath] of pending) {
    const real = files.realPath(destinationPath);
    const kind = files.entry(real)?.kind;
    const holdsMoved = movedTo(real, command.fileSystem).some((origin) => origin !== each);
    if (holdsMoved || (kind !== 'directory' && files.machine.entry(real))) replaced.push(destinationPath);
    else if (kind !== 'directory') adds.push(real);
    else if (merges && kind === 'directory')
      for (const { name } of files.machine.children(each) ?? [])
        pending.push([`${each}/${name}`, `${destinationPath}/${name}`]);
    if (pending.length > MAX_COMPARED) return {};
  }
  return { replaces: unlessTooMany([...new Set(replaced)]), adds };
}

/** The sources of a move that would overwrite one another, as in `for f in *; do mv $f out; done`. */
export function sourcesWithSameDestination(command: Command, source: string, destination: string): string[] {
  const { files, platform } = command.fileSystem;
  const [from, to] = realTransfer(command, source, destination);
  // A name with a hole, such as today's date, may be the same each time.
  if (isPattern(from) && to.includes(TOKEN) && !to.includes('*')) return [from];
  const byDestination = new Map<string, string[]>();
  for (const [each, destinationPath] of isPattern(from) ? (transfersOf(files, from, to) ?? []) : [])
    if (files.entry(each)?.kind === 'file') listIn(byDestination, foldPath(destinationPath, platform), each);
  return unlessTooMany([...byDestination.values()].filter(({ length }) => length > 1).flat()) ?? [from];
}

function realTransfer(command: Command, source: string, destination: string): Transfer {
  const real = (path: string): string => command.fileSystem.target(command.absolute(path)).real;
  return [real(source), real(destination)];
}

function mayGrow({ fileSystem: { files }, analysis }: Command, from: string): boolean {
  const pendingWrites = [
    ...files.writesAbove(from),
    ...files.writesBelow(from).flatMap(([path, pendingWrite]) => (overlaps(from, path) ? pendingWrite : [])),
  ];
  const folder = patternBase(from);
  return (
    pendingWrites.some(({ kind, origins }) => kind !== 'directory' && (!origins || !isPattern(from))) ||
    analysis.effects.soFar.some(({ kind, invocation }) => kind === 'run' && `${folder}/`.startsWith(invocation.cwd))
  );
}

/** Each path that a source names, with its destination; `undefined` if the destination does not say. */
function transfersOf(files: Files, from: string, to: string): Transfer[] | undefined {
  const sources = isLiteral(from + to) ? files.matches(from, { hidden: true }) : undefined;
  if (!isPattern(to)) return sources?.map((each) => [each, to]);
  const [folder, name] = [posix.dirname(to), posix.basename(to)];
  if (isPattern(folder) || name !== posix.basename(from)) return undefined;
  return sources?.map((each) => [each, posix.join(folder, posix.basename(each))]);
}
