import { FETCHED } from '../../../core/text/holes.ts';
import { remove } from '../../files/actions.ts';
import type { Program } from '../program.ts';
import { applyRole } from '../values.ts';
import { type Line, program } from './cli.ts';
import { isStored, transfer } from './storage.ts';

/** rclone works on local paths as readily as on remote ones. */
function eachPath(local: (line: Line, path: string) => unknown): (line: Line) => string {
  return (line) => {
    for (const path of line.options.operands.filter((operand) => !isStored(operand))) local(line, path);
    return FETCHED;
  };
}

function copyObjects(line: Line): string {
  const { words, options } = line;
  const tree = words[0] === 'sync' || options.has('-r', '--recursive');
  return transfer(line, { tree, moves: words[0] === 'mv', mirrors: options.has('--delete', '--delete-removed') });
}

/** Clients of object stores that belong to no one cloud. */
export const STORAGE_CLIENTS: readonly Program[] = [
  program(
    's3cmd s5cmd',
    {
      servers: '--host --host-bucket --endpoint-url',
      settings: '-c --config --credentials-file',
      unknownSwitches: '--configure --dump-config -d --debug',
      flags: { switch: '-r --recursive --delete --delete-removed -f --force -P --acl-public' },
      commands: {
        read: 'ls|la|du|info',
        change: 'mb|put|get|cp|mv|sync',
        reveal: 'signurl|presign',
        destroy: 'del|rm|rb',
      },
      subcommands: { 'put|get|cp|mv|sync': { also: copyObjects } },
    },
    {
      allow: ['s3cmd ls s3://shop'],
      ask: ['s3cmd del -r s3://shop', 's5cmd sync --delete s3://a s3://b'],
      deny: ['s3cmd put .env s3://shop'],
    },
  ),
  program(
    'mc mcli',
    {
      settings: '-C --config-dir',
      unknownSwitches: '--debug',
      flags: { switch: '-r --recursive --force --json --remove' },
      commands: {
        read: 'ls|du|stat|tree|ping|ready, admin info',
        reveal: 'alias list|ls|export',
        destroy: 'rm|rb, mirror --remove',
      },
      // Nothing tells an alias from a folder, so a source may be either.
      subcommands: {
        'cp|mv|mirror|put': {
          also({ command, options }) {
            for (const source of options.operands.slice(0, -1)) applyRole(command, 'upload', source);
            return FETCHED;
          },
        },
      },
    },
    {
      allow: ['mc ls store/shop'],
      ask: ['mc rm -r --force store/shop', 'mc alias list'],
      deny: ['mc cp .env store/shop'],
    },
  ),
  program(
    'rclone',
    {
      settings: '--config RCLONE_CONFIG',
      unknownSwitches: '--rc',
      flags: {
        switch: '-n --dry-run -P --progress -v --verbose -q --quiet --fast-list',
        text: '--include --exclude --filter --transfers --checkers --max-depth --bwlimit --max-age --min-age',
        write: '--log-file',
        unknown: '--password-command --dump',
      },
      commands: {
        read: `ls|lsd|lsl|lsf|lsjson|size|tree|about|listremotes|version|cat|md5sum|sha1sum|copy|copyto|move|moveto|
            sync, config file|paths|redacted`,
        change: 'mkdir|touch|rcat',
        // A remote that is spelt out in place may name any server, or a program to run.
        unknown: '* :*|*=*:*',
        reveal: 'reveal, config show|dump',
        expose: 'serve|link|rcd',
        destroy: 'delete|deletefile|purge|rmdir|rmdirs|cleanup|dedupe|bisync',
      },
      subcommands: {
        'copy|copyto|move|moveto|sync': {
          also: (line) =>
            transfer(line, {
              tree: !line.words[0]?.endsWith('to'),
              moves: line.words[0]?.startsWith('move'),
              mirrors: line.words[0] === 'sync',
            }),
        },
        cat: { also: eachPath(({ command }, path) => applyRole(command, 'read-tree', path)) },
        'delete|deletefile|purge': { also: eachPath(({ command }, path) => remove(command, path, { tree: true })) },
        tree: { flags: { write: '-o --output' } },
      },
    },
    {
      allow: ['rclone lsd backup:'],
      pass: ['rclone ls :sftp,host=example.com:'],
      ask: ['rclone sync data backup:data', 'rclone config show', 'rclone serve http .'],
      deny: ['rclone purge ~', 'rclone copy ~/.ssh backup:keys', 'rclone cat .env'],
    },
  ),
];
