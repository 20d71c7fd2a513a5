import type { Command } from '../../engine/command.ts';
import { write } from '../../files/actions.ts';
import type { Program } from '../program.ts';

const LISTING = /^(?:-l|--list|-p|--print|-d|--dump|-J|--json|-s|--script|-m|print|unit|free|[sB]|[KMG]i?B)$/;

/** Formats a device. An image file is only overwritten. */
function format(command: Command): string | undefined {
  if (/^(?:-[Vh]|--help|--version)$/.test(command.args.join(' '))) return undefined;
  const paths = command.args.filter((argument) => /\/|\.(?:img|raw)$/.test(argument));
  const isImage = (path: string): boolean => /\.(?:img|raw)$|^\/swapfile$/.test(path) && !path.startsWith('/dev/');
  if (paths.length === 0 || !paths.every(isImage))
    return void command.emit({ kind: 'system', action: 'erase', what: [command.program, ...paths].join(' ') });
  for (const path of paths) write(command, path);
  return void command.unknown(`formatting the image ${paths.join(', ')}`);
}

function partition(command: Command): string | undefined {
  const words = command.args.filter((argument) => !argument.includes('/'));
  const lists = words.some((word) => /^(?:-l|--list|-p|--print|--dump|-J|--json|print)$/.test(word));
  // sfdisk's `-d` dumps and sgdisk's deletes; sgdisk's `-l` loads a table, and its `-s` and `-m` rewrite one.
  const onlyLists = command.program === 'sgdisk' ? /^(?:-p|--print)$/ : LISTING;
  const dumps = command.program === 'sfdisk' && words.includes('-d');
  return (lists || dumps) && words.every((word) => onlyLists.test(word)) ? undefined : format(command);
}

export const DISKS: readonly Program[] = [
  {
    names: 'mkfs mke2fs mkswap mkdosfs mkntfs newfs newfs_apfs newfs_hfs newfs_msdos blkdiscard pvcreate'.split(' '),
    versioned: true,
    handler: format,
    examples: {
      allow: ['mkfs --help', 'mkfs.ext4 -V'],
      pass: ['mkfs.ext4 /tmp/a.img'],
      deny: ['mkfs.ext4 /dev/sdb1', 'mkswap "$D"'],
    },
  },
  {
    names: ['fdisk', 'sfdisk', 'cfdisk', 'gdisk', 'sgdisk', 'parted'],
    handler: partition,
    examples: {
      allow: ['fdisk -l', 'parted -s /dev/sda unit GB print', 'sfdisk -d /dev/sda'],
      deny: ['fdisk /dev/sda', 'parted /dev/sda print rm 1', 'sgdisk -p -Z /dev/sda'],
    },
  },
];
