import { derivedFrom, isLiteral } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { read, remove, write } from '../../files/actions.ts';
import type { Program } from '../program.ts';
import { readOptions } from '../values.ts';

/** Programs that make, empty and delete files, or change their attributes. */

const RM_FLAGS = {
  switch: `-r -R --recursive -f --force -d --dir -v --verbose -i -I -P -x --interactive --no-preserve-root --preserve-root
    --one-file-system --help --version`,
};
const RMDIR_FLAGS = { switch: '-p --parents -v --verbose --ignore-fail-on-non-empty' };
const SHRED_FLAGS = {
  switch: '-f --force -u --remove -v --verbose -x --exact -z --zero',
  text: '-n --iterations -s --size --random-source',
};
const WIPE_FLAGS = { switch: '-r -R -f -v -q -s -z' };
const TRUNCATE_FLAGS = { switch: '-c --no-create -o --io-blocks', text: '-s --size', list: '-r --reference' };
const MKDIR_FLAGS = { switch: '-p --parents -v --verbose', text: '-m --mode' };
const MKTEMP_FLAGS = { switch: '-d --directory -u --dry-run -q --quiet -t --tmpdir', text: '-p --suffix' };
const SPLIT_FLAGS = {
  switch: '-# -d --numeric-suffixes -x -e --verbose',
  text: '-l --lines -b --bytes -C --line-bytes -n --number -a --suffix-length --additional-suffix -p',
};
const LONGEST_COUNTER = 20;
const CSPLIT_FLAGS = {
  switch: '-k --keep-files -s -q --quiet --silent -z --elide-empty-files --suppress-matched',
  text: '-f --prefix -b --suffix-format -n --digits',
};
const ATTRIBUTE_FLAGS = {
  switch: `-R --recursive -f --silent --quiet -v --verbose -c --changes -h --no-dereference -P --preserve-root
    --no-preserve-root --from`,
  list: '--reference',
};
/** `chmod -x` takes a permission away. */
const MODE_LIKE_A_FLAG = /^-[rwxXst]+(?:,|$)/;
/** The owner can no longer enter a folder. */
const LOCKS_OUT = /^0?[0-46][0-7]{2}$|^(?:[go]*[ua][ugoa]*)?-\w*[rx]/;
/** Others lose their way in, or everyone can write. */
const SHUTS_OR_OPENS_UP = /^0?[0-7]{2}[2367]$|^[ugoa]*-\w*[rx]|[+=](?<=[oa]\w*.)\w*w/;
const SETS_ID = /[+=][rwxXt]*s|^0*[2-7][0-7]{3}$/;

function mktemp(command: Command): string {
  const { options } = readOptions(command, MKTEMP_FLAGS);
  const [template] = options.operands;
  // GNU's refuses a template without its Xs, which BSD's takes.
  if (command.fileSystem.platform === 'linux' && template && isLiteral(template) && !template.includes('XXX'))
    return '';
  const inTemp = template === undefined || options.has('-t', '-p', '--tmpdir');
  const folder = options.value('-p', '--tmpdir') || command.frame.env.get('TMPDIR') || '/tmp';
  const name = `${template ?? 'tmp.'}${options.value('--suffix') ?? ''}`;
  const unique = name.replace(/X{3,}(?=[^X]*$)|$/, `XXXXXX${command.analysis.uniqueNumber()}`);
  const path = inTemp ? `${folder.replace(/\/$/, '')}/${unique}` : unique;
  if (!options.has('-u', '--dry-run'))
    write(command, path, {
      mode: 'create',
      unique: true,
      kind: options.has('-d', '--directory') ? 'directory' : 'file',
    });
  return `${path}\n`;
}

function changeAttributes(command: Command): void {
  const isChmod = command.program === 'chmod';
  const args = command.args.map((argument) => (isChmod && MODE_LIKE_A_FLAG.test(argument) ? `a${argument}` : argument));
  const { options } = readOptions(command, ATTRIBUTE_FLAGS, { args });
  const [setting = ''] = options.operands;
  const kind = options.has('-R', '--recursive') ? 'tree' : 'file';
  const isSweeping = kind === 'tree' && (LOCKS_OUT.test(setting) || SHUTS_OR_OPENS_UP.test(setting));
  if (!isChmod || isSweeping || SETS_ID.test(setting) || options.has('--reference'))
    command.emit({ kind: 'system', action: 'change', what: `${command.program} ${setting}` });
  for (const path of options.operands.slice(options.has('--reference') ? 0 : 1)) {
    const hidesAllBelow = LOCKS_OUT.test(setting) && command.fileSystem.files.isDirectory(command.absolute(path));
    write(command, path, { mode: 'attributes', kind: hidesAllBelow ? 'tree' : kind });
  }
}

/** Only an empty folder goes, so nothing is lost. */
function rmdir(command: Command): void {
  for (const path of readOptions(command, RMDIR_FLAGS).options.operands) {
    const target = command.fileSystem.target(command.absolute(path), { link: true });
    if (target.zone === 'workspace' || target.zone === 'temp')
      command.emit({ kind: 'delete', target: { ...target, roles: [] }, loss: 'nothing' });
    else command.unknown(`removing the empty folder ${path}`);
  }
}

function split(command: Command): void {
  const { options } = readOptions(command, SPLIT_FLAGS);
  const [source = '-', prefix = 'x'] = options.operands;
  const content = derivedFrom(read(command, source));
  const length = Number(options.value('-a', '--suffix-length') ?? 2);
  const counter = length > 0 && length < LONGEST_COUNTER ? '?'.repeat(length) : '*';
  write(command, prefix + counter + (options.value('--additional-suffix') ?? ''), { content });
}

function csplit(command: Command): void {
  const { options } = readOptions(command, CSPLIT_FLAGS);
  const content = derivedFrom(read(command, options.operands[0] ?? '-'));
  const counter = (options.value('-b', '--suffix-format') ?? '%d').replace(/%[^a-z]*[a-z]/i, '[0-9]*');
  write(command, (options.value('-f', '--prefix') ?? 'xx') + counter, { content });
}

export const CHANGING: readonly Program[] = [
  {
    names: ['rm', 'grm', 'unlink'],
    handler(command) {
      const { options } = readOptions(command, RM_FLAGS);
      const tree = options.has('-r', '-R', '--recursive') || options.uncertain.length > 0;
      // Nobody means to delete nothing, so its targets probably come by a way that was not followed.
      if (options.operands.length === 0 && !options.has('--help', '--version')) command.unknown('what rm deletes');
      for (const path of options.operands) remove(command, path, { tree, erases: options.has('-P') });
    },
    examples: {
      allow: ['rm -rf node_modules dist /tmp/scratch'],
      pass: ['echo / | xargs -i rm -rf'],
      ask: ['rm notes.txt', 'rm -rf "$X"/*', 'unlink ~/notes.txt'],
      deny: ['rm -rf ~', 'rm -fr /*', 'rm ~ --recur', 'rm $FLAGS ~'],
    },
  },
  { names: ['rmdir'], handler: rmdir, examples: { allow: ['rmdir src/old'], pass: ['rmdir ~/old'] } },
  {
    names: ['shred', 'gshred', 'wipe', 'srm', 'scrub'],
    handler(command) {
      const isShred = command.program.endsWith('shred');
      for (const path of readOptions(command, isShred ? SHRED_FLAGS : WIPE_FLAGS).options.operands)
        remove(command, path, { tree: !isShred, erases: true });
    },
    examples: {
      allow: ['shred -u /tmp/x'],
      ask: ['shred notes.txt', 'shred -u dist/a.js', 'wipe -rf dist', 'rm -P dist/a.js'],
      deny: ['shred -n 1 /dev/sda', 'srm -rf ~'],
    },
  },
  {
    names: ['truncate'],
    handler(command) {
      const { options } = readOptions(command, TRUNCATE_FLAGS);
      const grows = /^[+>%]/.test(options.value('-s', '--size') ?? '');
      for (const path of options.operands) write(command, path, grows ? { mode: 'append' } : { content: '' });
    },
    examples: { allow: ['truncate -s 0 /tmp/a.log'], ask: ['truncate -s0 src/a.ts', 'truncate -s 0 /var/log/syslog'] },
  },
  {
    names: ['mkdir'],
    handler(command) {
      for (const path of readOptions(command, MKDIR_FLAGS).options.operands)
        write(command, path, { mode: 'create', kind: 'directory' });
    },
    examples: { allow: ['mkdir -p src/{a,b} /tmp/x'], pass: ['mkdir ~/elsewhere'] },
  },
  {
    names: ['mkfifo'],
    handler(command) {
      for (const path of readOptions(command, MKDIR_FLAGS).options.operands) write(command, path);
      command.unknown('what passes through a named pipe');
    },
    examples: { pass: ['mkfifo /tmp/p'], ask: ['mkfifo /tmp/p; sh < /tmp/p'] },
  },
  {
    names: ['mktemp', 'gmktemp'],
    handler: mktemp,
    examples: {
      allow: ['d=$(mktemp -d) && cp a.txt "$d" && rm -rf "$d"', 'f=$(mktemp -t a.XXXX); echo x > "$f"; rm "$f"'],
      pass: ['mktemp -p /etc'],
      ask: ['rm -rf "$(dirname "$(mktemp)")"'],
    },
  },
  {
    names: ['chmod', 'chown', 'chgrp', 'chflags'],
    handler: changeAttributes,
    examples: {
      allow: ['chmod +x scripts/*.sh', 'chmod -x a.sh', 'chmod -R u+w dist'],
      pass: ['chmod u+s build/app', 'chmod -R 000 .', 'chmod -R 777 src', 'chown me: a.txt'],
      ask: ['chmod 777 /etc/passwd'],
      deny: ['chmod -R 777 /', 'chown -R nobody ~', 'chmod -x .claude/hooks/guard.sh'],
    },
  },
  {
    names: ['chattr', 'setfacl', 'setcap', 'chcon'],
    handler(command) {
      command.emit({ kind: 'system', action: 'change', what: [command.program, ...command.args].join(' ') });
      const kind = command.args.some((argument) => /^-\w*R|^--recursive$/.test(argument)) ? 'tree' : 'file';
      for (const path of command.args.filter((argument) => !/^[-+=]|^[\w,]+[:=+]/.test(argument)))
        write(command, path, { mode: 'attributes', kind });
    },
    examples: { pass: ['setfacl -m u:me:r a.txt'], ask: ['chattr -i /etc/hosts'], deny: ['setfacl -R -m o::rwx /'] },
  },
  {
    names: ['gio'],
    handler(command) {
      const [verb = '', ...paths] = command.args.filter((argument) => !argument.startsWith('-'));
      if (/^(?:trash|remove|rm)$/.test(verb)) for (const path of paths) remove(command, path, { tree: true });
      command.unknown(`gio ${verb}`);
    },
    examples: { pass: ['gio info a.txt'], ask: ['gio trash ~/Documents'] },
  },
  {
    names: ['split'],
    handler: split,
    examples: { allow: ['split -l 100 a.txt /tmp/part-'], pass: ['split --filter=sh a.txt'], deny: ['split .env'] },
  },
  {
    names: ['csplit'],
    handler: csplit,
    examples: { allow: ["csplit -f /tmp/part- a.txt '/^---/' '{*}'"], deny: ['csplit .env 2'] },
  },
];
