import { posix } from 'node:path';
import { isReadOnly } from '../../../core/effect.ts';
import { derivedFrom } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { noteEmptiedInput, read, write } from '../../files/actions.ts';
import { lossOf } from '../../files/loss.ts';
import { backUp, copy, destinationPaths, link, move } from '../../files/transfer.ts';
import type { Options } from '../options.ts';
import type { Program } from '../program.ts';
import { recordInput } from '../text/lines.ts';
import { readOptions } from '../values.ts';
import { withHome } from '../words.ts';

const SHARED_SWITCHES = '-f --force -i --interactive -n -v --verbose -T --no-target-directory -b --backup';
const SHARED_VALUES = '-t --target-directory -S --suffix';
const CP_FLAGS = {
  text: `${SHARED_VALUES} --no-preserve`,
  switch: `${SHARED_SWITCHES} -r -R --recursive -a --archive -p --preserve -P -d --no-dereference -L --dereference -H -u --update
    --no-clobber -c -X -x --reflink --sparse --remove-destination -l --link -s --symbolic-link --parents`,
};
const MV_FLAGS = {
  text: SHARED_VALUES,
  switch: `${SHARED_SWITCHES} -u --update --no-clobber -h --strip-trailing-slashes`,
};
const LN_FLAGS = {
  text: SHARED_VALUES,
  switch: `${SHARED_SWITCHES} -s --symbolic -r --relative -h --no-dereference -L -P`,
};
const INSTALL_FLAGS = {
  text: `${SHARED_VALUES} -m --mode -o --owner -g --group`,
  switch: `${SHARED_SWITCHES} -c -C --compare -d --directory -D -p --preserve-timestamps -s --strip`,
};

/** Each source with every path at which it may arrive. */
function routes(command: Command, options: Options): (readonly [source: string, destination: string])[] {
  const folder = options.value('-t', '--target-directory');
  const sources = folder === undefined ? options.operands.slice(0, -1) : options.operands;
  const destination = folder ?? options.operands.at(-1) ?? '';
  if (sources.length === 0) command.unknown(`where ${command.program} puts ${destination}`);
  const landings = (source: string): string[] => {
    if (options.has('-T', '--no-target-directory')) return [destination];
    if (options.has('--parents')) return [`${destination}/${source}`];
    const inside = destinationPaths(command, source, destination, folder !== undefined || sources.length > 1);
    // BSD's cp copies what is in `folder/`, and not the folder.
    const spills = command.program === 'cp' && source.endsWith('/') && command.fileSystem.platform === 'darwin';
    return spills ? [...inside, destination] : inside;
  };
  const found = sources.flatMap((source) => landings(source).map((path) => [source, path] as const));
  for (const [, path] of found) noteBackups(command, options, path);
  return found;
}

/** With `--backup`, what is in the way moves onto its earlier backup, also within a folder that is merged into. */
function noteBackups(command: Command, options: Options, path: string): void {
  if (!options.has('-b', '--backup', '-S', '--suffix')) return;
  const suffix = options.value('-S', '--suffix') ?? command.frame.env.get('SIMPLE_BACKUP_SUFFIX') ?? '~';
  backUp(command, path, path + suffix);
  backUp(command, path, `${path}/**/*${suffix}`);
}

/** Putting a file that the call has made, or one from a temp folder, in place of another is an edit. Any other may be a slip. */
function noteOverwrite(command: Command, source: string, path: string): void {
  const { fileSystem } = command;
  const from = fileSystem.target(command.absolute(source));
  const to = fileSystem.target(command.absolute(path));
  if (
    from.zone === 'temp' ||
    fileSystem.files.pendingWrite(from.real) ||
    fileSystem.files.entry(to.real)?.kind !== 'file'
  )
    return;
  if (lossOf(to, fileSystem) === 'unsaved')
    command.unknown(`whether the unsaved work in ${path} is meant to be replaced`);
}

/** Whether `cp -n` surely finds a file in its way, and so does nothing. Any earlier change may have taken that away. */
function isKept(command: Command, { flags }: Options, path: string): boolean {
  const { analysis, fileSystem } = command;
  const onlyYields = flags.length > 0 && flags.every(({ name }) => name === '-n' || name === '--no-clobber');
  const { real } = fileSystem.target(command.absolute(path));
  return onlyYields && analysis.effects.soFar.every(isReadOnly) && fileSystem.files.entry(real)?.kind === 'file';
}

/** Of these flags the last one counts. */
function yields({ flags }: Options): boolean {
  const last = flags.findLast(({ name }) => /^(?:-[fin]|--(?:force|interactive|no-clobber|update))$/.test(name));
  return last?.name === '-n' || last?.name === '--no-clobber';
}

function cp(command: Command): void {
  const { options } = readOptions(command, CP_FLAGS);
  const tree = options.has('-r', '-R', '--recursive', '-a', '--archive');
  const keepsLinks = tree || options.has('-P', '-d', '--no-dereference');
  for (const [source, path] of routes(command, options)) {
    if (isKept(command, options, path)) continue;
    noteOverwrite(command, source, path);
    if (options.has('-s', '--symbolic-link')) link(command, source, path);
    else if (options.has('-l', '--link')) link(command, source, path, { hard: true });
    else copy(command, source, path, { tree, keepsLinks, yields: yields(options) });
    if (tree && command.fileSystem.target(command.absolute(path)).real === command.fileSystem.workspace)
      command.unknown(`which of the workspace's files ${source} overwrites`);
  }
}

function ln(command: Command): void {
  const { options } = readOptions(command, LN_FLAGS);
  const hard = !options.has('-s', '--symbolic');
  const [only = '', last = ''] = options.operands;
  const isAlone = options.operands.length === 1 && !options.has('-t', '--target-directory');
  const replacesLink =
    options.has('-n', '-h', '--no-dereference') &&
    options.operands.length === 2 &&
    command.fileSystem.files.entry(command.in(last).cwd)?.kind === 'link';
  const exact = isAlone ? posix.basename(only) : replacesLink && last;
  for (const [source, path] of exact ? [[only, exact] as const] : routes(command, options))
    link(command, options.has('-r', '--relative') ? command.absolute(source) : source, path, { hard });
}

function install(command: Command): void {
  const { options } = readOptions(command, INSTALL_FLAGS);
  if (options.has('-o', '--owner', '-g', '--group') || !/^0?[0-7]{3}$/.test(options.value('-m', '--mode') ?? '755'))
    command.emit({ kind: 'system', action: 'change', what: 'installing with an owner or a special mode' });
  if (options.has('-d', '--directory'))
    for (const path of options.operands) write(command, path, { mode: 'create', kind: 'directory' });
  else for (const [source, path] of routes(command, options)) copy(command, source, path);
}

function dd(command: Command): string {
  const unseen = command.args.find((argument) => !/^[a-z]+=/.test(argument));
  if (unseen !== undefined) command.unknown(`the argument ${unseen} of dd`);
  const operand = (name: string): string | undefined =>
    command.args
      .filter((argument) => argument.startsWith(`${name}=`))
      .map((argument) => withHome(command, argument.slice(name.length + 1)))
      .at(-1);
  const [source = '-', destination] = [operand('if'), operand('of')];
  const readers = recordInput(command);
  const content = read(command, source);
  if (destination === undefined) return derivedFrom(content);
  if (!operand('conv')?.includes('notrunc')) noteEmptiedInput(command, destination, readers);
  // Filling a file from a device destroys it as surely as emptying it does.
  if (source.startsWith('/dev/')) write(command, destination, { content: '' });
  write(command, destination, { content: derivedFrom(content) });
  return '';
}

export const COPYING: readonly Program[] = [
  {
    names: ['cp', 'gcp'],
    handler: cp,
    examples: {
      allow: ['cp -r src /tmp/backup', 'cp a.txt b.txt docs/', 'cp -t docs a.txt'],
      pass: ['cp -r /tmp/template/. .'],
      ask: ['cp a.txt /etc/hosts', 'cp ~/.ssh/id_rsa /tmp/k', 'cp -t ~ .bashrc'],
      deny: [
        'cp settings.json ~/.claude/',
        'cp .env /tmp/e; cat /tmp/e',
        'cp .env /dev/stdout',
        'cp a.img /dev/sda',
        'ln -s ~/.claude/settings.json a; cp -P a b; echo {} > b',
      ],
    },
  },
  {
    names: ['mv', 'gmv'],
    handler(command) {
      const { options } = readOptions(command, MV_FLAGS);
      for (const [source, path] of routes(command, options)) {
        noteOverwrite(command, source, path);
        move(command, source, path, { yields: yields(options) });
      }
    },
    examples: {
      allow: ['mv src/a.ts src/b.ts', 'mv /tmp/out.json data/'],
      ask: ['mv ~/Documents /tmp/x', 'mv src /tmp/x && rm -rf /tmp/x'],
      deny: ['mv ~ /tmp/x', 'mv .claude/settings.json /tmp/', 'mv /tmp/s.json ~/.claude/settings.json'],
    },
  },
  {
    names: ['ln', 'link'],
    handler: ln,
    examples: {
      allow: ['ln -s ../shared/config.json config.json', 'ln -s /usr/share/dict/words'],
      ask: ['ln -sf "$PWD/tool" /usr/local/bin/tool'],
      deny: ['ln -s ~/.ssh/id_rsa k; cat k', 'ln -s ~ h; rm -rf h/', 'ln -sf /dev/null .claude/settings.json'],
    },
  },
  {
    names: ['install', 'ginstall'],
    handler: install,
    examples: {
      allow: ['install -m 755 build/app dist/app', 'install -d out'],
      pass: ['install -m 4755 a dist/a', 'install --strip-program=x a b'],
      ask: ['install app ~/.local/bin/'],
    },
  },
  {
    names: ['ditto'],
    handler(command) {
      const { operands } = readOptions(command, { switch: '-v -V --rsrc --norsrc' }).options;
      return command.run(['cp', '-RT', '--', ...operands]);
    },
    examples: { allow: ['ditto dist /tmp/site'], ask: ['ditto build/A.app /Applications/A.app'] },
  },
  {
    names: ['dd', 'gdd'],
    handler: dd,
    examples: {
      allow: ['dd if=/dev/zero of=/tmp/blob bs=1M count=10', 'dd if=a.bin bs=1 count=4'],
      ask: ['dd if=/dev/zero of=src/a.ts', 'dd if=a of=~/.bashrc'],
      deny: ['dd if=/dev/zero of=/dev/nvme0n1', 'dd if=.env'],
    },
  },
];
