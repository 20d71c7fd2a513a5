import { UNKNOWN } from '../../../core/text/holes.ts';
import type { Program } from '../program.ts';
import { type Line, program } from './cli.ts';

const FLAGS = {
  switch: '-v --verbose -b --become -C --check -D --diff -K -k --list-hosts --list-tasks --list-tags --syntax-check',
  text: `-l --limit -t --tags --skip-tags -u --user -f --forks -e --extra-vars -c --connection -T --timeout
    --become-user`,
  // An inventory that is executable is run.
  code: '-i --inventory --inventory-file -M --module-path',
  use: '--private-key --key-file',
  unknown: '--ssh-common-args --ssh-extra-args --scp-extra-args --sftp-extra-args',
};

const COMMON = {
  dialect: 'python',
  // A password file that is executable is run.
  settings: '--vault-password-file --vault-pass-file --vault-id ANSIBLE_CONFIG',
  also: noteTemplates,
} as const;

/** A template can run a command wherever it is expanded. */
function noteTemplates({ command }: Line): undefined {
  const template = command.args.find((argument) => /\{[{%]/.test(argument));
  if (template !== undefined) command.unknown(`the template ${template}`, 'code');
}

/** The modules that run a command are followed to the hosts, which may be this machine. */
function runModule(line: Line): string | undefined {
  const { command, options, action } = line;
  noteTemplates(line);
  const [name = UNKNOWN] = options.operands;
  const source = options.value('-a', '--args');
  const runsShell = /^(?:ansible\.\w+\.)?(?:command|shell|raw)$/.test(
    options.value('-m', '--module-name') ?? 'command',
  );
  if (action === 'develop' || source === undefined || !runsShell) return undefined;
  const isHere = /^(?:localhost|127\.0\.0\.1)$/.test(name) || options.value('-c', '--connection') === 'local';
  return (isHere ? command : command.at({ kind: 'ssh', name })).shell(source);
}

export const ANSIBLE: readonly Program[] = [
  program(
    'ansible',
    {
      ...COMMON,
      flags: { ...FLAGS, text: `${FLAGS.text} -m --module-name -a --args`, write: '--tree' },
      commands: { develop: '--list-hosts', destroy: '-a|--args=*state*absent*', disrupt: '-m|--module-name=*reboot' },
      otherwise: 'change',
      also: runModule,
    },
    {
      allow: ['ansible all -i hosts.ini --list-hosts'],
      pass: ['ansible web -m ping', 'ansible web -a uptime'],
      ask: ["ansible db -m file -a 'path=/srv/data state=absent'", 'ansible all -m reboot'],
      deny: ["ansible all -m shell -a 'rm -rf /'"],
    },
  ),
  program(
    'ansible-playbook',
    {
      ...COMMON,
      flags: FLAGS,
      operands: ['code'],
      // A task can opt out of a check run, so that is no read.
      commands: { develop: '--syntax-check|--list-hosts|--list-tasks|--list-tags', change: '-C|--check' },
      otherwise: 'deploy',
    },
    {
      allow: ['ansible-playbook site.yml --syntax-check'],
      pass: ['ansible-playbook -i hosts.ini site.yml --check --diff'],
      ask: ['ansible-playbook -i production site.yml'],
    },
  ),
  program(
    'ansible-pull',
    { commands: { unknown: '--list-hosts|--check' }, otherwise: 'deploy' },
    { ask: ['ansible-pull -U https://example.com/site.git'] },
  ),
  program(
    'ansible-inventory',
    {
      ...COMMON,
      flags: { ...FLAGS, switch: '--list --graph --vars -y --yaml', write: '--output' },
      commands: {},
      otherwise: 'develop',
    },
    { allow: ['ansible-inventory -i hosts.ini --graph'] },
  ),
  program(
    'ansible-doc',
    { flags: { code: '-M --module-path --playbook-dir' }, commands: {}, otherwise: 'read' },
    { allow: ['ansible-doc -t lookup file'] },
  ),
  program(
    'ansible-config',
    { settings: '-c --config', commands: { read: 'list|dump|view|validate|init' } },
    { allow: ['ansible-config dump --only-changed'] },
  ),
  program(
    'ansible-galaxy',
    {
      servers: '-s --server',
      commands: {
        read: 'list|search|info, role|collection list|search|info|verify',
        publish: 'collection publish, role import',
      },
    },
    { allow: ['ansible-galaxy collection list'], pass: ['ansible-galaxy install someone.role'] },
  ),
  program(
    'ansible-vault',
    {
      ...COMMON,
      flags: { write: '--output' },
      commands: { sensitive: 'decrypt|edit', reveal: 'view, decrypt --output=-' },
    },
    { pass: ['ansible-vault encrypt vars.yml'], ask: ['ansible-vault view vars.yml'] },
  ),
];
