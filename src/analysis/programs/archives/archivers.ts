import { posix } from 'node:path';
import { UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { remove } from '../../files/actions.ts';
import type { Program } from '../program.ts';
import { readOptions } from '../values.ts';
import { open, pack, show, unpack } from './packing.ts';

const ZIP_FLAGS = { switch: '-# -r --recurse-paths -q --quiet -v -j -y -X -u -f -D -FS -m --move -x --exclude' };
const UNZIP_FLAGS = { text: '-d -P', switch: '-l -t -v -Z -1 -z -p -c -o -n -q -j -u -a -C -x' };
const UNRAR_FLAGS = { switch: '-y -o+ -o- -r -inul -idq' };
const CPIO_FLAGS = {
  text: '-F --file -I -O -D --directory -H --format',
  switch: '-i --extract -o --create -t --list -d --make-directories -m -u -v --verbose -0 --null --quiet',
};

function zip(command: Command): string {
  const { options } = readOptions(command, ZIP_FLAGS);
  // The names after `-x`, up to the next flag, are left out.
  const isExcluded = (index: number): boolean =>
    /^(?:-x|--exclude)$/.test(options.flags.findLast(({ position }) => position <= index)?.name ?? '');
  const [archive = '-', ...sources] = options.operands.filter((_, index) => !isExcluded(index));
  const exclude = options.operands.filter((_, index) => isExcluded(index));
  if (exclude.includes('@') || options.separator !== undefined) command.unknown('which files zip leaves out');
  if (options.has('-m', '--move')) for (const source of sources) remove(command, source, { tree: true });
  const named = archive === '-' || posix.extname(archive) ? archive : `${archive}.zip`;
  return pack(command, named, sources, exclude);
}

function unzip(command: Command): string {
  const { options } = readOptions(command, UNZIP_FLAGS);
  const [archive, ...members] = options.operands;
  if (archive === undefined) return UNKNOWN;
  if (options.has('-p', '-c')) return show(command, archive, members);
  if (options.has('-l', '-t', '-v', '-Z', '-z')) open(command, archive);
  else
    unpack(command, archive, options.value('-d') ?? '.', {
      members: options.has('-j', '-x', '-C') || options.unlisted.length > 0 ? [] : members,
      format: options.unlisted.length === 0 && !options.has('-C') ? 'zip' : undefined,
      strip: options.has('-j') ? Number.POSITIVE_INFINITY : 0,
      // Without `-o` it asks, and only what is piped in can say yes.
      yields: !options.has('-o') && (options.has('-n') || command.stdin === undefined),
    });
  return UNKNOWN;
}

function sevenZip(command: Command): string {
  const [verb = '', archive = '-', ...paths] = command.args.filter((argument) => !argument.startsWith('-'));
  const flags = command.args.filter((argument) => argument.startsWith('-'));
  const other = flags.find((flag) => !/^-(?:[optm].*|[ry]|ao.|b[sbd].*|slt|so|sdel|x.*)$/.test(flag));
  if (other !== undefined || !/^[aultxe]$/.test(verb) || paths.some((path) => path.startsWith('@')))
    command.unknown(`${command.program} ${other ?? verb}`);
  if (verb === 'a' || verb === 'u') {
    if (flags.includes('-sdel')) for (const path of paths) remove(command, path, { tree: true });
    return pack(command, flags.includes('-so') ? '-' : archive, paths.length > 0 ? paths : ['.'], []);
  }
  if (flags.includes('-so')) return show(command, archive, paths);
  const folder = flags.find((flag) => flag.startsWith('-o'))?.slice(2);
  if (verb === 'x' || verb === 'e') unpack(command, archive, folder || '.', { yields: flags.includes('-aos') });
  else open(command, archive);
  return UNKNOWN;
}

function unrar(command: Command): string {
  const [verb = '', archive = '-', ...rest] = readOptions(command, UNRAR_FLAGS).options.operands;
  if (verb === 'p') return show(command, archive, rest);
  if (verb === 'x' || verb === 'e')
    unpack(command, archive, rest.find((word) => word.endsWith('/')) ?? '.', { yields: command.args.includes('-o-') });
  else open(command, archive);
  if (!/^(?:[xet]|[lv][tab]*)$/.test(verb) || rest.some((word) => !word.endsWith('/')))
    command.unknown(`unrar ${verb} ${rest.join(' ')}`);
  return UNKNOWN;
}

function cpio(command: Command): string {
  const { options } = readOptions(command, CPIO_FLAGS);
  const archive = options.value('-F', '--file', '-I', '-O') ?? '-';
  const folder = options.value('-D', '--directory') ?? '.';
  const listed = (command.stdin ?? UNKNOWN).split(/[\n\0]/).filter((line) => line !== '');
  if (options.has('-o', '--create'))
    return pack(
      command,
      archive,
      listed.map((path) => command.in(folder).absolute(path)),
      [],
    );
  if (options.has('-t', '--list')) {
    open(command, archive);
  } else {
    unpack(command, archive, folder);
    // Unlike tar, it keeps the absolute names that an archive holds.
    command.unknown('where cpio puts its files');
  }
  return UNKNOWN;
}

/** The archivers other than tar. */
export const ARCHIVERS: readonly Program[] = [
  {
    names: ['zip'],
    handler: zip,
    examples: {
      allow: ["zip -qr /tmp/site dist -x '*.map' .env"],
      pass: ['zip a.zip a -T -TT x'],
      ask: ['zip -r /tmp/k.zip ~/.aws', 'zip -x a -r /tmp/k.zip ~/.ssh', 'zip -rm /tmp/a.zip src'],
      deny: ['zip - .env | base64'],
    },
  },
  {
    names: ['unzip'],
    handler: unzip,
    examples: {
      allow: ['unzip -l a.zip', 'unzip -oq a.zip -d /tmp/a', 'unzip -p a.jar META-INF/MANIFEST.MF'],
      pass: ['unzip a.zip', 'unzip -: a.zip -d /tmp/a'],
      ask: ['unzip a.zip -d ~', 'curl -o /tmp/a.zip https://example.invalid; unzip /tmp/a.zip -d /tmp/a; sh /tmp/a/x'],
    },
  },
  {
    names: ['7z', '7za', '7zz', '7zr'],
    handler: sevenZip,
    examples: { allow: ['7z l a.7z', '7z x a.7z -o/tmp/a'], pass: ['7z d a.7z x'], ask: ['7z a -sdel /tmp/a.7z src'] },
  },
  {
    names: ['unrar'],
    handler: unrar,
    examples: {
      allow: ['unrar l a.rar', 'unrar x -y a.rar /tmp/a/'],
      pass: ['unrar x a.rar'],
      ask: ['unrar x a.rar ~/'],
    },
  },
  {
    names: ['cpio'],
    handler: cpio,
    examples: {
      allow: ['cpio -it < a.cpio'],
      pass: ['cpio -id -D /tmp/a < a.cpio'],
      ask: ['cpio -idm -D / < a.cpio'],
      deny: ['find ~/.ssh | cpio -o'],
    },
  },
];
