import { UNKNOWN } from '../../../core/text/holes.ts';
import { Bindings } from '../../../core/util/bindings.ts';
import { REMOTE_HOME } from '../../engine/analysis.ts';
import type { Command } from '../../engine/command.ts';
import type { Program } from '../program.ts';
import { applyTable } from '../table.ts';

const MANAGEMENT = {
  names: ['wsl'],
  commands: {
    read: ['-l|--list|--status|-v|--version|--help $'],
    configure: ['--install|--update|--import|--set-default|-s|--set-version|--set-default-version|--mount|--unmount'],
    disrupt: ['--shutdown|--terminate|-t'],
    destroy: ['--unregister|--uninstall'],
  },
  flags: { switch: '-l --list --status -v --version --help --verbose -q --quiet --all --running -o --online' },
};

const SETTING = /^(?:-d|--distribution|-u|--user|--cd|--shell-type)$/;
const EXEC = /^(?:-e|--exec)$/;

function wsl(command: Command): string {
  const words = [...command.args];
  const settings = new Map<string, string>();
  if (words[0] === '~') words.splice(0, 1, '--cd', '~');
  while (SETTING.test(words[0] ?? '')) settings.set(words.shift() ?? '', words.shift() ?? '');
  const [first = ''] = words;
  const isMarked = first === '--' || EXEC.test(first);
  if (first.startsWith('-') && !isMarked) return applyTable(command, MANAGEMENT, words);
  const linux = command
    .at({ kind: 'wsl', name: settings.get('-d') ?? settings.get('--distribution') ?? '(default)' })
    .with({ env: Bindings.empty<string>().with('HOME', REMOTE_HOME) })
    .in(settings.get('--cd')?.replace(/^~/, REMOTE_HOME) ?? '.');
  if (settings.has('-u') || settings.has('--user'))
    linux.emit({ kind: 'system', action: 'elevate', what: 'wsl as another user' });
  const argv = words.slice(Number(isMarked));
  if (argv.length === 0) return linux.run(['sh']);
  if (EXEC.test(first)) return linux.run(argv);
  // The Linux shell gets the Windows command line, in which an argument with a space stands in double quotes.
  const quoted = argv.map((word) => (/\s/.test(word) ? `"${word.replaceAll('"', '\\"')}"` : word));
  return linux.shell(argv.length === 1 ? (argv[0] ?? UNKNOWN) : quoted.join(' '));
}

export const WSL: Program = {
  names: ['wsl'],
  handler: wsl,
  examples: {
    allow: ['wsl -l -v', 'wsl -d Ubuntu -e ls -la', "wsl sh -c 'ls; pwd'"],
    pass: ['wsl', 'wsl --install', 'wsl -u root ls'],
    ask: ['wsl --unregister Ubuntu', 'wsl --shutdown', "wsl -e sh -c 'rm -rf ~/project/dist'"],
    deny: ["wsl -e sh -c 'rm -rf ~'", "wsl ls ';' rm -rf /mnt/c", "wsl --cd '~' cat .ssh/id_rsa"],
  },
};
