import { posix } from 'node:path';
import { isPattern } from '../../../core/paths/glob.ts';
import { derivedFrom, isResolved, TOKEN, UNKNOWN, WORDS } from '../../../core/text/holes.ts';
import { list } from '../../files/actions.ts';
import type { Line, LineHandlers } from '../program.ts';
import { asLines } from '../words.ts';

/** Programs that look at names and metadata. */

/** These change the order or the layout of a listing, and neither add names nor alter them. */
const PLAIN_LISTING = /^-[1trSUvXd]$/;
/** A size, a time or a count, as GNU's `stat` and BSD's are asked for it. */
const NUMBER_FORMAT = /^(?:(?:-c ?|--format[= ])%[sbhiugaWXYZ]|-f%[zmacB])$/;

function ls({ command, options }: Line): string {
  const paths = options.operands.length > 0 ? options.operands : ['.'];
  for (const path of paths) list(command, path);
  if (!paths.every(isResolved) || !options.flags.every(({ name }) => PLAIN_LISTING.test(name)))
    return derivedFrom(...paths);
  const isFile = (path: string): boolean => {
    const entry = command.fileSystem.files.entry(command.fileSystem.target(command.absolute(path)).real);
    return entry ? entry.kind === 'file' : /[^/.]\.\w+$/.test(path);
  };
  if (options.has('-d') || paths.every(isFile)) return asLines(paths);
  return paths.length === 1 && !paths.some(isPattern) ? '*\n' : UNKNOWN;
}

function basename({ command, options }: Line): string {
  if (!command.args.every(isResolved) || options.unlisted.length > 0 || options.has('-z', '--zero'))
    return derivedFrom(...command.args);
  const takesMany = options.flags.length > 0;
  if (!takesMany && options.operands.length > 2) return UNKNOWN;
  const suffix = takesMany ? options.value('-s', '--suffix') : options.operands[1];
  const paths = takesMany ? options.operands : options.operands.slice(0, 1);
  return asLines(paths.map((path) => posix.basename(path, suffix) || posix.basename(path) || path.charAt(0)));
}

function resolve({ command, options }: Line): string {
  for (const path of options.operands) list(command, path);
  const isCanonical =
    options.flags.every(({ name }) => /^-[femq]$/.test(name)) &&
    (command.program.endsWith('realpath') || options.has('-f', '-e', '-m'));
  if (!isCanonical || !options.operands.every(isResolved)) return derivedFrom(...options.operands);
  return asLines(options.operands.map((path) => command.fileSystem.target(command.absolute(path)).real));
}

function stat({ command, options: { operands } }: Line): string {
  for (const path of operands) list(command, path);
  const isNumber =
    NUMBER_FORMAT.test(command.args.slice(0, -1).join(' ')) &&
    operands.length === 1 &&
    !operands.join('').includes(WORDS);
  return isNumber ? `${TOKEN}\n` : derivedFrom(...command.args);
}

function dirname({ command: { args }, options: { operands, flags } }: Line): string {
  return flags.length === 0 && args.every(isResolved) ? asLines(operands.map(posix.dirname)) : derivedFrom(...args);
}

export const LOOKING: LineHandlers = { ls, stat, basename, dirname, resolve };
