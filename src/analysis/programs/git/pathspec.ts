import { posix } from 'node:path';
import type { Change } from '../../../core/machine.ts';
import { isPattern, matchesText, patternBase } from '../../../core/paths/glob.ts';
import { foldPath, isWithin } from '../../../core/paths/path.ts';
import { isResolved, UNKNOWN } from '../../../core/text/holes.ts';
import { changing, isPlain } from '../../files/actions.ts';
import type { Options } from '../options.ts';
import type { Git } from './git.ts';

const MAGIC = /^:(?:\(([^)]*)\)|([/!^]*):?)(.*)$/s;

/** The path or pattern that a pathspec selects; `undefined` for one that only leaves something out. */
export function pathOf(git: Git, pathspec: string): string | undefined {
  const [, long = '', short = '', path] = MAGIC.exec(pathspec) ?? [];
  if (path === undefined) return pathspec;
  if (/[!^]/.test(short) || long.includes('exclude')) return undefined;
  if (long.includes('icase')) return git.root;
  return short.includes('/') || long.includes('top') ? git.fromRoot(path) : path || '.';
}

/** The paths that a command selects, given those of its operands that are pathspecs. */
export function pathsOf(git: Git, options: Options, pathspecs: readonly string[] = options.operands): string[] {
  const paths = pathspecs.flatMap((pathspec) => pathOf(git, pathspec) ?? []);
  if (options.has('--pathspec-from-file')) return [...paths, UNKNOWN];
  return paths.length === 0 && pathspecs.length > 0 ? [git.root] : paths;
}

/** The part of a change that a path selects, if any. In a pathspec, `*` also matches `/`. */
export function selected(git: Git, path: string, change: Change): Change | undefined {
  if (!isResolved(path)) return change;
  const { fileSystem } = git.command;
  const { platform } = fileSystem;
  const { real } = fileSystem.target(git.command.absolute(path), { link: true });
  if (isWithin(change.path, real, platform)) return change;
  if (isWithin(patternBase(real), change.path, platform))
    return change.obstructs && !fileSystem.files.isDirectory(change.path)
      ? change
      : { ...change, path: patternBase(real) };
  if (!isPattern(real) && !real.includes('\\')) return undefined;
  const glob = foldPath(real, platform).replaceAll('**/', '*').replaceAll('\\', '');
  const mayHoldMatch = fileSystem.files.isDirectory(change.path) && isWithin(change.path, patternBase(real), platform);
  const name = foldPath(change.path, platform);
  return mayHoldMatch || matchesText(glob, name) || matchesText(posix.join(glob, '*'), name) ? change : undefined;
}

/**
 * Reports that git rewrites or removes a path. The loss is reported separately, so the write counts as an append, which
 * replaces nothing. It is an edit for an existing file, or if a rule has to see it as one.
 */
export function touch(git: Git, path: string): void {
  const { command } = git;
  const { fileSystem } = command;
  for (const target of changing(command, path, { tree: true, link: true }, 'edit'))
    command.emit({
      kind: 'write',
      target,
      mode: isPlain(target) && fileSystem.files.entry(target.real)?.kind !== 'file' ? 'append' : 'edit',
    });
}
