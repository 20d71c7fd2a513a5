import type { Invocation, Role } from '../../core/effect.ts';
import { expandHome, isWithin } from '../../core/paths/path.ts';
import { FETCHED, UNKNOWN } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import type { Options } from './options.ts';

/**
 * A table that takes unlisted flags for harmless may have missed one that writes. So a flag that it does not list is not
 * accounted for if its value names a path outside the workspace or a guarded one.
 */

/** The name in `--out=PATH`, `-MF/PATH` or `-Z.name`, if it is clear where that ends. */
const FLAG_NAME = /^-[\w-]*(?=[=:,~./\\@]|$)/;
/** Between the parts of a value such as `json:PATH`, `-Map,PATH`, `@PATH` or `{"out":"PATH"}`, but not after a drive. */
const BETWEEN_PARTS = /[=,;@"'\s]|(?<!\b[A-Za-z]):|:(?!\\)/;
const URL = /\b(?!file:)[a-z][\w+.-]*:\/\/[^\s,"']*/gi;
/** Writing these takes more than a routine edit does. */
const GUARDED: readonly Role[] = ['host', 'gate', 'history', 'autorun'];

/** Reports such a path in some words, each of which is an unlisted flag with its value. */
export function noteKnownPathsInFlags(command: Command, words: readonly string[]): void {
  for (const path of words.flatMap((word) => pathsIn(word).find((each) => isOutOfBounds(command, each)) ?? [])) {
    const definiteOnly = command.frame.definiteOnly && !isHandedIn(command.frame.invocation, path);
    command.with({ definiteOnly }).unknown(`what ${command.program} does with ${path}`, 'program');
  }
}

/** For a build or test tool, many of whose flags write: a value that cannot be seen may be such a path too. */
export function notePathsInFlags(command: Command, words: readonly string[]): void {
  noteKnownPathsInFlags(command, words);
  const unseen = words.find((word) => word.includes(UNKNOWN) || word.includes(FETCHED));
  if (unseen !== undefined) command.unknown(`the argument ${unseen} of ${command.program}`);
}

/** Reports such a path in each operand that follows an unlisted flag, and so may be its value. */
export function notePathsAfterFlags(command: Command, { flags, operands }: Options): void {
  const lastBefore = new Map(flags.map((flag) => [flag.position, flag]));
  const open = [...lastBefore.values()].filter(({ role, value }) => role === undefined && value === undefined);
  noteKnownPathsInFlags(
    command,
    open.map(({ position }) => `=${operands[position] ?? ''}`),
  );
}

/** The parts of a flag's value, and the whole of it, since a path may hold any character. */
function pathsIn(word: string): string[] {
  const value = word.replace(FLAG_NAME, '').replace(URL, '');
  return [...new Set([...value.split(BETWEEN_PARTS), value.replace(/^=/, '')])].filter((part) => part !== '');
}

function isOutOfBounds(command: Command, path: string): boolean {
  const { files, home, platform } = command.fileSystem;
  const absolute = command.absolute(expandHome(path, home));
  // Most words without a slash are no path.
  const isBareName = !/[/\\]|^(?:~|\.\.)$/.test(path);
  if (isBareName && !path.startsWith('.') && !files.entry(absolute)) return false;
  const { real, zone, roles } = command.fileSystem.target(absolute);
  if (zone === 'workspace' || zone === 'temp') {
    // A pattern or a folder's bare name, as in `--exclude=.git`, chooses files and is not written to.
    const onlyChooses = path.includes('*') || (isBareName && files.isDirectory(real));
    return !onlyChooses && roles.some((role) => GUARDED.includes(role));
  }
  if (zone !== 'outside' || real === '/' || /^\/dev\/(?:null|std\w+)$/.test(path)) return false;
  // `/aws/lambda/api` and `/health` look like paths, but no folder of this machine starts so.
  return isWithin(real, home, platform) || files.entry(real.split('/', 2).join('/')) !== undefined;
}

/** Whether the call itself gives the path to the script that this command stands in. */
function isHandedIn({ file, args, parent }: Invocation, path: string): boolean {
  if (file === undefined && args.some((argument) => argument.includes(path))) return true;
  return parent !== undefined && isHandedIn(parent, path);
}
