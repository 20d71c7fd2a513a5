import { derivedFrom, isLiteral } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { read, remove, write } from '../../files/actions.ts';
import type { Line, LineHandlers, Program } from '../program.ts';
import { readOptions } from '../values.ts';

/** Programs that make, empty and delete files, or change their attributes. */

const LONGEST_COUNTER = 20;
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

function mktemp({ command, options }: Line): string {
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
function rmdir({ command, options }: Line): void {
  for (const path of options.operands) {
    const target = command.fileSystem.target(command.absolute(path), { link: true });
    if (target.zone === 'workspace' || target.zone === 'temp')
      command.emit({ kind: 'delete', target: { ...target, roles: [] }, loss: 'nothing' });
    else command.unknown(`removing the empty folder ${path}`);
  }
}

function split({ command, options }: Line): void {
  const [source = '-', prefix = 'x'] = options.operands;
  const content = derivedFrom(read(command, source));
  const length = Number(options.value('-a', '--suffix-length') ?? 2);
  const counter = length > 0 && length < LONGEST_COUNTER ? '?'.repeat(length) : '*';
  write(command, prefix + counter + (options.value('--additional-suffix') ?? ''), { content });
}

function csplit({ command, options }: Line): void {
  const content = derivedFrom(read(command, options.operands[0] ?? '-'));
  const counter = (options.value('-b', '--suffix-format') ?? '%d').replace(/%[^a-z]*[a-z]/i, '[0-9]*');
  write(command, (options.value('-f', '--prefix') ?? 'xx') + counter, { content });
}

export const CHANGES: LineHandlers = {
  rm({ command, options }) {
    const tree = options.has('-r', '-R', '--recursive') || options.uncertain.length > 0;
    // Nobody means to delete nothing, so its targets probably come by a way that was not followed.
    if (options.operands.length === 0 && !options.has('--help', '--version')) command.unknown('what rm deletes');
    for (const path of options.operands) remove(command, path, { tree, erases: options.has('-P') });
  },
  rmdir,
  shred({ command, options }) {
    for (const path of options.operands) remove(command, path, { tree: false, erases: true });
  },
  wipe({ command, options }) {
    for (const path of options.operands) remove(command, path, { tree: true, erases: true });
  },
  truncate({ command, options }) {
    const grows = /^[+>%]/.test(options.value('-s', '--size') ?? '');
    for (const path of options.operands) write(command, path, grows ? { mode: 'append' } : { content: '' });
  },
  mkdir({ command, options }) {
    for (const path of options.operands) write(command, path, { mode: 'create', kind: 'directory' });
  },
  mkfifo({ command, options }) {
    for (const path of options.operands) write(command, path);
    command.unknown('what passes through a named pipe');
  },
  mktemp,
  split,
  csplit,
};

/** Their modes, such as `-x`, look like flags. */
export const CHANGING: readonly Program[] = [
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
];
