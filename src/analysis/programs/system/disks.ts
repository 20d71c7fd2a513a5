import type { Command } from '../../engine/command.ts';
import { write } from '../../files/actions.ts';
import type { Program } from '../program.ts';
import { applyTable } from '../table.ts';

const FORMATTING = { names: [], otherwise: 'erase', otherFlags: 'harmless' } as const;
const LISTING = /^(?:-l|--list|-p|--print|-d|--dump|-J|--json|-s|--script|-m|print|unit|free|[sB]|[KMG]i?B)$/;

/** Formats a device. An image file is only overwritten. */
function format(command: Command): string | undefined {
  if (/^-[Vh]$/.test(command.args.join(' '))) return undefined;
  const paths = command.args.filter((argument) => /\/|\.(?:img|raw)$/.test(argument));
  const isImage = (path: string): boolean => /\.(?:img|raw)$|^\/swapfile$/.test(path) && !path.startsWith('/dev/');
  if (paths.length === 0 || !paths.every(isImage)) return applyTable(command, FORMATTING);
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
  {
    names: ['wipefs'],
    commands: { erase: ['-a|--all|-o|--offset'], read: ['-a|--all|-o|--offset -n|--no-act'] },
    otherwise: 'read',
    flags: { switch: '-a --all -n --no-act -f --force -J --json', text: '-o --offset -t --types' },
    examples: { allow: ['wipefs /dev/sda'], deny: ['wipefs -af /dev/sda'] },
  },
  {
    names: ['diskutil'],
    commands: {
      read: ['list|info|information|activity|listFilesystems|verify*', 'apfs|ap|cs list*'],
      configure: ['mount*|unmount*|eject|rename*|repair*'],
      erase: [
        'erase*|zeroDisk|randomDisk|secureErase|reformat|partitionDisk|splitPartition|mergePartitions',
        'apfs|ap|cs deleteContainer|deleteVolume*|erase*|delete',
      ],
    },
    otherFlags: 'harmless',
    examples: { allow: ['diskutil list'], deny: ['diskutil eraseDisk APFS X disk2', 'diskutil apfs deleteVolume d'] },
  },
  {
    names: ['hdiutil'],
    commands: { read: ['info|imageinfo|verify'], configure: ['attach|detach|mount|unmount|eject'] },
    flags: { switch: '-plist -quiet -nobrowse -readonly -force' },
    examples: { allow: ['hdiutil info'], pass: ['hdiutil attach a.dmg'] },
  },
  {
    names: ['lvremove', 'vgremove', 'pvremove', 'lvreduce'],
    otherwise: 'destroy',
    otherFlags: 'harmless',
    examples: { ask: ['lvremove -f vg/data'] },
  },
  {
    names: ['zfs', 'zpool', 'btrfs', 'lvm'],
    commands: {
      read: [
        'list|get|status|iostat|history|diff|version|lvs|vgs|pvs|*display',
        'filesystem|fi|subvolume|device|scrub show|df|du|usage|list|stats|status',
      ],
      destroy: ['destroy|rollback|labelclear|*remove|lvreduce', 'subvolume|sub|device delete|del|remove'],
    },
    flags: { switch: '-r -R -f -H -p -v -h', text: '-o -t -s' },
    examples: { allow: ['zfs list -t snapshot'], pass: ['zfs snapshot a@b'], ask: ['zfs destroy -r tank/data'] },
  },
  {
    names: ['cryptsetup'],
    commands: {
      read: ['status|isLuks|luksUUID'],
      erase: ['luksFormat|erase|luksErase|reencrypt'],
      destroy: ['luksKillSlot|luksRemoveKey|luksHeaderRestore'],
    },
    flags: { switch: '-q --batch-mode -v -y', text: '--type -c --cipher', use: '-d --key-file' },
    examples: { allow: ['cryptsetup status root'], deny: ['cryptsetup -q luksFormat /dev/sdb'] },
  },
  {
    names: ['mdadm', 'hdparm', 'nvme', 'badblocks'],
    commands: {
      read: ['list|smart-log|id-ctrl', '--detail|--examine|-I'],
      erase: ['format|sanitize', '--zero-superblock|--create|--security-erase*|--trim-sector-ranges|-w'],
    },
    flags: { switch: '--detail --examine -I --scan' },
    examples: { allow: ['nvme list'], deny: ['nvme format /dev/nvme0n1', 'badblocks -wsv /dev/sda'] },
  },
  {
    names: ['mount', 'swapon', 'losetup'],
    commands: { read: ['$'] },
    otherwise: 'configure',
    flags: { switch: '-l --show --list', text: '-t' },
    examples: { allow: ['mount | grep nfs', 'swapon --show'], pass: ['mount -a', 'mount /dev/sdb1 /mnt'] },
  },
  {
    names: 'lsblk findmnt lvs vgs pvs lvdisplay vgdisplay pvdisplay'.split(' '),
    otherwise: 'read',
    otherFlags: 'harmless',
    examples: { allow: ['lsblk -f'] },
  },
  {
    names: ['blkid'],
    otherwise: 'read',
    flags: { switch: '-p -i -k -l', text: '-o -s -t -L -U' },
    examples: { allow: ['blkid -o value -s UUID /dev/sda1'], pass: ['blkid -c ~/cache'] },
  },
];
