import type { Flags, ProgramTable } from '../../../core/program.ts';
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

const SYSTEMCTL: ProgramTable & { flags: Flags } = {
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
];
