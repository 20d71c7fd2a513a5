import { posix } from 'node:path';
import type { Provenance } from '../../../core/effect.ts';
import { isPattern } from '../../../core/paths/glob.ts';
import { derivedFrom, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { changing, overwrite, write } from '../../files/actions.ts';
import { trackMovedWork } from '../../files/transfer.ts';
import type { Options } from '../options.ts';
import type { Program } from '../program.ts';
import { inputOf } from '../text/lines.ts';
import { readOptions } from '../values.ts';
import { open } from './packing.ts';

const COMPRESSOR_FLAGS = {
  text: '-o -T --threads',
  switch: `-# -c --stdout --to-stdout -d --decompress --uncompress -z -k --keep -f --force -l --list -t --test -n --no-name
    -q --quiet -v --verbose -e --best --fast --rm --version`,
};
const SUFFIXES: Readonly<Record<string, string>> = { gz: '.gz', bz: '.bz2', xz: '.xz', zs: '.zst', br: '.br' };

const PACKED_TAR = /^\.t(?:gz|bz2?|xz|zst)$/;

/** The files that the results of a pattern's matches would replace. */
function inTheWay(command: Command, path: string, resultOf: (path: string) => string): string[] | undefined {
  const { files } = command.fileSystem;
  const sources = isPattern(path) ? files.matches(command.absolute(path)) : undefined;
  return sources
    ?.map((source) => command.absolute(resultOf(source)))
    .filter((result) => files.entry(result)?.kind === 'file');
}

interface Conversion {
  readonly options: Options;
  readonly resultOf: (path: string) => string;
  readonly provenance: Provenance | undefined;
}

function convert(command: Command, path: string, { options, resultOf, provenance }: Conversion): void {
  const isKept = options.has('-k', '--keep') || (options.has('-o') && !options.has('--rm'));
  const gone = isKept || path === '-' ? [] : changing(command, path, { link: true }, 'delete');
  const handOver = trackMovedWork(command, gone);
  // Without `--force` they stop at a file that is in the way.
  const replaces = options.has('-f', '--force') ? inTheWay(command, path, resultOf) : [];
  // With `--name`, the archive says what its file is called.
  if (options.has('-f', '--force') && options.has('-N', '--name')) overwrite(command, `${posix.dirname(path)}/*`);
  write(command, resultOf(path), { provenance, replaces });
  for (const target of gone) command.emit({ kind: 'delete', target, loss: 'nothing' });
  if (gone.length > 0) handOver(resultOf(path));
}

/** gzip and its kin replace each file with one that holds the same, so nothing is lost. */
function compressor(command: Command): string {
  const { program } = command;
  const { options } = readOptions(command, COMPRESSOR_FLAGS);
  const paths = options.operands.filter((path) => path !== '-');
  const output = options.value('-o');
  if (output === undefined && (paths.length === 0 || options.has('-c', '--stdout', '--to-stdout')))
    return derivedFrom(inputOf(command, options.operands));
  const expands = program.includes('un') || options.has('-d', '--decompress', '--uncompress');
  const suffix = SUFFIXES[program.replace(/^un|^pi/, '').slice(0, 2)] ?? '';
  const resultOf = (path: string): string =>
    output ?? (expands ? path.replace(/\.\w+$/, (end) => (PACKED_TAR.test(end) ? '.tar' : '')) : path + suffix);
  for (const path of paths.length > 0 ? paths : ['-']) {
    const provenance = open(command, path);
    if (options.has('-l', '--list', '-t', '--test')) continue;
    convert(command, path, { options, resultOf, provenance });
  }
  return UNKNOWN;
}

export const COMPRESSORS: readonly Program[] = [
  {
    names: ['gzip', 'gunzip', 'pigz', 'bzip2', 'bunzip2', 'xz', 'unxz', 'zstd', 'unzstd', 'brotli'],
    handler: compressor,
    examples: {
      allow: ['gzip -9 build/a.js', 'gzip -c a.js | wc -c', 'gunzip -k data/a.csv.gz'],
      ask: ['gzip /var/log/app.log', 'gunzip < a.gz | sh'],
      deny: ['gzip -c .env', 'gzip .claude/settings.json'],
    },
  },
];
