import { posix } from 'node:path';
import { isPattern } from '../../../core/paths/glob.ts';
import { derivedFrom, isResolved, TOKEN, UNKNOWN, WORDS } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { list } from '../../files/actions.ts';
import { NO_FLAGS, parseOptions } from '../options.ts';
import type { Program } from '../program.ts';
import { asLines } from '../words.ts';

/** Programs that look at names and metadata. */

const BASENAME_FLAGS = { switch: '-a --multiple', text: '-s --suffix' };
/** These change the order or the layout of a listing, and neither add names nor alter them. */
const PLAIN_LISTING = /^-[1trSUvXd]$/;
/** A size, a time or a count, as GNU's `stat` and BSD's are asked for it. */
const NUMBER_FORMAT = /^(?:(?:-c ?|--format[= ])%[sbhiugaWXYZ]|-f%[zmacB])$/;

function ls(command: Command): string {
  const options = parseOptions(command.args, NO_FLAGS);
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

function basename(command: Command): string {
  const options = parseOptions(command.args, BASENAME_FLAGS);
  if (!command.args.every(isResolved) || options.unlisted.length > 0) return derivedFrom(...command.args);
  const takesMany = options.flags.length > 0;
  if (!takesMany && options.operands.length > 2) return UNKNOWN;
  const suffix = takesMany ? options.value('-s', '--suffix') : options.operands[1];
  const paths = takesMany ? options.operands : options.operands.slice(0, 1);
  return asLines(paths.map((path) => posix.basename(path, suffix) || posix.basename(path) || path.charAt(0)));
}

function resolve(command: Command): string {
  const options = parseOptions(command.args, NO_FLAGS);
  for (const path of options.operands) list(command, path);
  const isCanonical =
    options.flags.every(({ name }) => /^-[femq]$/.test(name)) &&
    (command.program.endsWith('realpath') || options.has('-f', '-e', '-m'));
  if (!isCanonical || !options.operands.every(isResolved)) return derivedFrom(...options.operands);
  return asLines(options.operands.map((path) => command.fileSystem.target(command.absolute(path)).real));
}

function stat(command: Command): string {
  const { operands } = parseOptions(command.args, { text: '-c --format --printf' });
  for (const path of operands) list(command, path);
  const isNumber =
    NUMBER_FORMAT.test(command.args.slice(0, -1).join(' ')) &&
    operands.length === 1 &&
    !operands.join('').includes(WORDS);
  return isNumber ? `${TOKEN}\n` : derivedFrom(...command.args);
}

export const LOOKING: readonly Program[] = [
  {
    names: ['ls', 'gls'],
    handler: ls,
    examples: {
      allow: ['ls -la ~/.ssh "$DIR"', 'for f in $(ls src); do wc -l "src/$f"; done'],
      ask: ['rm -rf $(ls -a /tmp/x)', 'rm -rf $(ls /tmp/x*)'],
      deny: ['cd ~; rm -rf $(ls)'],
    },
  },
  {
    names: ['stat', 'gstat'],
    handler: stat,
    examples: {
      allow: ['stat -c %s .env', 'echo $(($(stat -f%z a) / 8))'],
      pass: ['echo $(($(stat -c %s $FILES) / 8))', 'echo $(($(stat -c %s --help) / 8))'],
    },
  },
  {
    names: ['basename'],
    handler: basename,
    examples: { allow: ['cat "docs/$(basename src/a.ts .ts).md"'], ask: ['rm -rf "/tmp/$(basename "$X")"'] },
  },
  {
    names: ['dirname'],
    handler({ args }) {
      const { operands, flags } = parseOptions(args, NO_FLAGS);
      return flags.length === 0 && args.every(isResolved) ? asLines(operands.map(posix.dirname)) : derivedFrom(...args);
    },
    examples: { allow: ['mkdir -p "$(dirname out/a/b.txt)"'], deny: ['rm -rf "$(dirname "$PWD")"'] },
  },
  {
    names: ['realpath', 'readlink', 'grealpath', 'greadlink'],
    handler: resolve,
    examples: {
      allow: ['cat "$(realpath README.md)"', 'readlink "$X"'],
      ask: ['rm -rf "$(readlink /tmp/x)"'],
      deny: ['rm -rf "$(readlink -f ..)"'],
    },
  },
];
