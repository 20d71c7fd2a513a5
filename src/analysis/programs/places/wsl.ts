import { UNKNOWN } from '../../../core/text/holes.ts';
import { Bindings } from '../../../core/util/bindings.ts';
import { REMOTE_HOME } from '../../engine/analysis.ts';
import type { Line, LineHandlers } from '../program.ts';

const SETTING = /^(?:-d|--distribution|-u|--user|--cd|--shell-type)$/;
const EXEC = /^(?:-e|--exec)$/;

function wsl({ command, action }: Line): string | undefined {
  const words = [...command.args];
  const settings = new Map<string, string>();
  if (words[0] === '~') return command.run(['wsl', '--cd', ...words]);
  while (SETTING.test(words[0] ?? '')) settings.set(words.shift() ?? '', words.shift() ?? '');
  const [first = ''] = words;
  const isMarked = first === '--' || EXEC.test(first);
  if (first.startsWith('-') && !isMarked) return action === 'inert' ? void command.unknown(`wsl ${first}`) : undefined;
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

export const WSL: LineHandlers = { wsl };
