import { posix } from 'node:path';
import { isPattern } from '../../../../core/paths/glob.ts';
import { expandHome } from '../../../../core/paths/path.ts';
import { UNKNOWN } from '../../../../core/text/holes.ts';
import type { Command } from '../../../engine/command.ts';
import { windowsPath } from '../../../windows/files.ts';
import { changeRegistry, readRegistry } from '../../../windows/settings.ts';
import { WHOLE_ENVIRONMENT } from '../../environment.ts';
import type { Bound } from '../cmdlet.ts';
import { derived, type Item, textOf, type Value } from '../values.ts';

/** The paths that cmdlets take: files, and the drives that look like them. */

export const PATH = 'Path|LiteralPath|PSPath|LP';
export const FILTERS = 'Filter Include Exclude';
export const CHANGE = 'Force PassThru WhatIf|wi';
const REGISTRY = /^(?:HK[A-Z]{1,2}:|(?:[\w.]+\\)?Registry::)/i;
export const OTHER_DRIVE = /^(?:\w{2,}:|[\w.\\]+::)/;

export function withHome(command: Command, word: string): string {
  return expandHome(word, command.fileSystem.home, { backslash: true });
}

/** A file's portable path. */
export function filePath(command: Command, typed: string): string {
  return windowsPath(command, withHome(command, typed));
}

type Use = 'read' | 'set' | 'delete';

/** Applies `act` to each path that is a file's, and reports the use of any other drive. */
export function eachFile(call: Bound, use: Use, items: Value, act: (path: string) => Value | undefined): Value {
  return items.flatMap((item) => {
    const path = textOf(item).replace(/^(?:[\w.]+\\)?FileSystem::/i, '');
    return (OTHER_DRIVE.test(path) ? onOtherDrive(call, use, path) : act(filePath(call.command, path))) ?? [];
  });
}

function onOtherDrive(call: Bound, use: Use, path: string): Value | undefined {
  const { command, state } = call;
  const name = /^env:[\\/]?(\w+)$/i.exec(path)?.[1]?.toLowerCase();
  if (use === 'read') {
    if (/^env:/i.test(path)) return name === undefined ? [WHOLE_ENVIRONMENT] : state.get(command, `env:${name}`);
    if (REGISTRY.test(path)) return [readRegistry(command, call.has('Recurse') ? `${path}\\*` : path)];
  } else if (name !== undefined) {
    return void state.set(command, `env:${name}`, use === 'set' ? derived(call.piped('Value')) : []);
  } else if (REGISTRY.test(path)) return void changeRegistry(command, path, use);
  command.unknown(`the drive of ${path}`);
  return [UNKNOWN];
}

export function file(command: Command, path: string): Item {
  const absolute = posix.normalize(command.absolute(path));
  const mayBeAbsent = absolute !== command.cwd && command.fileSystem.files.entry(absolute) === undefined;
  return { kind: 'file', path: command.absolute(path), mayBeAbsent };
}

/** The paths that `-Filter`, `-Include` and `-Recurse` pick at or below a path. */
export function picked(call: Bound, path: string): string[] {
  const names = call.has('Filter') ? call.texts('Filter') : call.texts('Include');
  const base = path.replace(/(?:^|\/)\*$|\/$/, '') || (path.startsWith('/') ? '' : '.');
  const isDeep = call.has('Recurse') || call.has('Depth');
  if (isPattern(posix.basename(base))) return isDeep ? [`${posix.dirname(base)}/**/${posix.basename(base)}`] : [base];
  return (names.length > 0 ? names : ['*']).map(
    (name) => `${base}/${isDeep ? '**/' : ''}${windowsPath(call.command, name)}`,
  );
}
