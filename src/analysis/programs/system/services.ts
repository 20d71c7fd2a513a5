import type { ProgramTable } from '../../../core/program.ts';
import { isResolved } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { NO_FLAGS, parseOptions } from '../options.ts';
import type { Handler, Program } from '../program.ts';
import { applyTable } from '../table.ts';

/** The start of a line of a crontab, up to its command. */
const CRON_TIME = /^[ \t]*(?:@\w+|(?:[\w*,/-]+[ \t]+){4}[\w*,/-]+)[ \t]+/gm;

/** A scheduler, whose jobs on standard input are judged as if they ran now. */
function scheduler(table: Omit<ProgramTable, 'names'>, commandsIn: (jobs: string) => string): Handler {
  const whole = { names: [], ...table };
  return (command) => {
    const { stdin } = command;
    if (stdin && isResolved(stdin)) command.with({ stdin: undefined }).shell(commandsIn(stdin));
    return applyTable(command, whole);
  };
}

/** Units whose loss cuts the machine off or lowers its guard. */
const VITAL_UNITS =
  'ssh|sshd|ssh*.service|ufw*|firewalld*|nftables*|apparmor*|auditd*|fail2ban*|networking*|NetworkManager*';

const SYSTEMCTL: ProgramTable = {
  names: [],
  commands: {
    read: ['$', 'status|is-*|list-*|get-default|help'],
    sensitive: ['show|cat|show-environment'],
    configure: ['start|stop|restart|try-restart|reload*|kill|disable|mask|unmask|daemon-re*|reset-failed|set-*'],
    persist: ['enable|reenable|link|edit|preset*|add-wants|add-requires'],
    disrupt: [
      'poweroff|reboot|soft-reboot|halt|kexec|suspend*|hibernate|hybrid-sleep|rescue|emergency|isolate',
      `stop|disable|mask|kill ** ${VITAL_UNITS}`,
    ],
  },
  flags: {
    switch: `--user --system --no-pager --no-legend --plain -l --full -a --all -q --quiet --failed --now --value --no-block
        -f --force --reverse`,
    text: '-t --type --state -p --property -n --lines -o --output -s --signal',
  },
};
const PROPERTIES: ProgramTable = { ...SYSTEMCTL, commands: { read: ['show'] } };
/** A unit's other properties take in its environment and its command lines. */
const STATE =
  /^(?:\w*(?:State|Timestamp|PID|Result|Path|Current|Peak|Max|USec|NSec)|ExecMain(?:Status|Code)|NRestarts|Restart|Id|Type|User|LimitNOFILE)$/;

function systemctl(command: Command): string {
  const options = parseOptions(command.args, SYSTEMCTL.flags ?? NO_FLAGS);
  const properties = options.values('-p', '--property').flatMap((list) => list.split(','));
  const showsState =
    options.operands[0] === 'show' && properties.length > 0 && properties.every((name) => STATE.test(name));
  return applyTable(command, showsState ? PROPERTIES : SYSTEMCTL);
}

export const SERVICES: readonly Program[] = [
  {
    names: ['systemctl'],
    handler: systemctl,
    examples: {
      allow: [
        'systemctl --user status app --no-pager',
        'systemctl --failed',
        'systemctl show app -p ActiveState,NRestarts',
      ],
      pass: ['systemctl restart nginx', 'systemctl -H db1 status', 'systemctl show app -p Environment -p MainPID'],
      ask: ['systemctl --user enable --now app', 'systemctl reboot', 'systemctl stop sshd'],
    },
  },
  {
    names: ['service', 'rc-service'],
    commands: { read: ['* status', '$ --status-all'], disrupt: [`${VITAL_UNITS} stop`] },
    otherwise: 'configure',
    flags: { switch: '--status-all' },
    examples: { allow: ['service nginx status'], pass: ['service nginx reload'], ask: ['service ufw stop'] },
  },
  {
    names: ['supervisorctl'],
    commands: { read: ['status|avail|pid|tail|version'] },
    otherwise: 'configure',
    examples: { allow: ['supervisorctl status'], pass: ['supervisorctl restart all'] },
  },
  {
    names: ['launchctl'],
    commands: {
      read: ['list|print-disabled|blame|version|managername|error'],
      sensitive: ['print|getenv|export|dumpstate|procinfo'],
      configure: ['start|stop|kickstart|kill|unload|bootout|disable|remove|unsetenv'],
      persist: ['load|bootstrap|enable|submit|setenv|config'],
      disrupt: ['reboot'],
    },
    flags: { switch: '-w -k -p -F' },
    examples: {
      allow: ['launchctl list'],
      pass: ['launchctl kickstart -k gui/501/a'],
      ask: ['launchctl load -w a.plist'],
    },
  },
  {
    names: ['crontab'],
    handler: scheduler(
      {
        commands: { read: ['$ -l'], destroy: ['$ -r'], persist: ['$ -e'] },
        otherwise: 'persist',
        flags: { switch: '-l -r -e -i', text: '-u' },
      },
      (jobs) => jobs.replace(CRON_TIME, ''),
    ),
    examples: { allow: ['crontab -l'], ask: ['crontab -r', "echo '* * * * * x' | crontab -", 'crontab jobs.txt'] },
  },
  {
    names: ['at', 'batch', 'update-rc.d', 'chkconfig', 'rc-update'],
    handler: scheduler(
      { commands: { read: ['$ -l|--list'] }, otherwise: 'persist', flags: { switch: '-l --list' } },
      (jobs) => jobs,
    ),
    examples: { allow: ['at -l'], ask: ['echo make | at now + 1 hour'] },
  },
  {
    names: ['journalctl'],
    commands: { destroy: ['--vacuum-*'] },
    otherwise: 'read',
    flags: {
      unknown: '--rotate --flush --sync --relinquish-var --smart-relinquish-var --setup-keys --update-catalog',
      write: '--cursor-file',
      text: '-u --unit -n --lines -p --priority -o --output -S --since -U --until -g --grep -t --identifier',
      switch: '--user --vacuum-time --vacuum-size --vacuum-files',
    },
    otherFlags: 'harmless',
    examples: { allow: ["journalctl -u app --since '1 hour ago' --no-pager"], ask: ['journalctl --vacuum-time=1s'] },
  },
  {
    names: ['dmesg'],
    otherwise: 'read',
    flags: {
      switch: '-T --ctime -H --human -w --follow -k -x -t -e -L --color -W --nopager',
      text: '-l --level -f --since --until --time-format',
    },
    examples: { allow: ['dmesg -T | tail'], pass: ['dmesg -C'] },
  },
  {
    names: ['coredumpctl'],
    commands: { read: ['$', 'list'] },
    flags: { switch: '--no-pager --no-legend -r -1', text: '-n -S --since -U --until' },
    examples: { allow: ['coredumpctl list --since today'], pass: ['coredumpctl dump 1', 'coredumpctl debug'] },
  },
  {
    names: ['sar', 'pidstat'],
    otherwise: 'read',
    flags: { switch: '-A -b -B -d -h -q -r -S -t -u -w -W', text: '-n -P -p -s', use: '-f' },
    examples: { allow: ['sar -u 1 3', 'pidstat -d 1 2'], pass: ['sar -o out 1', 'pidstat 1 -e make'] },
  },
  {
    names: ['systemd-analyze'],
    commands: { read: ['$', 'time|blame|critical-chain'] },
    flags: { switch: '--no-pager --user' },
    examples: { allow: ['systemd-analyze blame'], pass: ['systemd-analyze set-log-level debug'] },
  },
  {
    names: ['chronyc'],
    commands: { read: ['tracking|sources|sourcestats $'] },
    flags: { switch: '-n -v' },
    examples: { allow: ['chronyc tracking'], pass: ['chronyc makestep'] },
  },
  {
    names: ['fail2ban-client'],
    commands: { read: ['status|banned|ping|version'], disrupt: ['stop'] },
    otherwise: 'configure',
    examples: {
      allow: ['fail2ban-client status sshd'],
      pass: ['fail2ban-client reload'],
      ask: ['fail2ban-client stop'],
    },
  },
  {
    names: ['sysctl'],
    commands: { configure: ['** *=*'] },
    otherwise: 'read',
    flags: { switch: '-a -A -n -N -e -h -b -w' },
    examples: { allow: ['sysctl -n hw.ncpu'], pass: ['sysctl -w vm.swappiness=1', 'sysctl -p'] },
  },
  {
    names: ['shutdown', 'reboot', 'halt', 'poweroff', 'init', 'telinit', 'setenforce', 'aa-teardown', 'aa-disable'],
    otherwise: 'disrupt',
    otherFlags: 'harmless',
    examples: { ask: ['shutdown -h now', 'setenforce 0'] },
  },
  {
    names: ['hostnamectl', 'timedatectl', 'localectl', 'loginctl', 'resolvectl', 'networkctl'],
    commands: { read: ['$', 'status|show*|list*|timesync-status'], persist: ['enable-linger'] },
    otherwise: 'configure',
    flags: { switch: '--no-pager --value', text: '-p --property' },
    examples: { allow: ['timedatectl'], pass: ['hostnamectl set-hostname a'], ask: ['loginctl enable-linger'] },
  },
  {
    names: ['useradd', 'adduser', 'usermod', 'passwd', 'chpasswd', 'gpasswd', 'chsh', 'visudo', 'sysadminctl'],
    otherwise: 'persist',
    otherFlags: 'harmless',
    examples: { ask: ['usermod -aG sudo dev', 'echo a:b | chpasswd'] },
  },
  {
    names: ['userdel', 'deluser', 'groupdel'],
    otherwise: 'disrupt',
    otherFlags: 'harmless',
    examples: { ask: ['userdel -r dev'] },
  },
  {
    names:
      `groupadd addgroup modprobe insmod rmmod umount swapoff fsck e2fsck resize2fs lvcreate lvextend vgcreate renice
      update-alternatives update-ca-certificates ldconfig atrm`.split(/\s+/),
    otherwise: 'configure',
    otherFlags: 'harmless',
    examples: { pass: ['modprobe overlay', 'umount /mnt'] },
  },
  {
    names: ['getent'],
    commands: { read: ['passwd|group|services|protocols', 'hosts|ahosts localhost $'], reveal: ['shadow|gshadow'] },
    examples: { allow: ['getent passwd dev'], ask: ['getent shadow'] },
  },
  {
    names:
      `free vmstat iostat mpstat lscpu lsmem lsusb lspci lsmod lsb_release last lastb getenforce sestatus atq sw_vers vm_stat
      system_profiler ioreg systemd-detect-virt`.split(/\s+/),
    otherwise: 'read',
    otherFlags: 'harmless',
    examples: { allow: ['free -h', 'sw_vers -productVersion'] },
  },
  {
    names: ['nvidia-smi'],
    commands: { read: ['$'] },
    flags: { switch: '-L -q --list-gpus --query-gpu --query-compute-apps --format', text: '-i -d' },
    examples: { allow: ['nvidia-smi --query-gpu=name --format=csv'], pass: ['nvidia-smi -r'] },
  },
];
