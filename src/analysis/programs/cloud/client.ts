import { isLoopback } from '../../../core/address.ts';
import type { ProgramTable } from '../../../core/program.ts';
import type { Command } from '../../engine/command.ts';
import { use } from '../../files/actions.ts';
import { hostOf, payloadOf, request } from '../../servers/requests.ts';
import type { Flag, Options } from '../options.ts';
import { type Match, mayTakeNext } from '../patterns.ts';
import type { Line } from '../program.ts';
import { noteSettings } from './settings.ts';

/** What the clients of services have in common. */

/** A parameter that is named like this may do more than select and format. */
const RISKY_PARAMETER =
  /(?:^--|-)(?:(?:out|log)?file|dir|directory|folder|out|dest|destination|save|write|exec|command|cmd|script|hook|plugins?|binary|url|endpoint|server|proxy|secrets?|passwords?|credentials?|sensitive|reveal|decrypt|unmask|fix|force|delete|prune)$|^--(?:output|log|config)-(?:path|to)$/;
const FILE_OR_ADDRESS = /(?:^|=)(?:[a-z][\w+.-]*:\/\/|@|\.{1,2}[/\\]|~[/\\]|\d+(?:\.\d+){3}:\d)/i;

/** Reports the URLs that a client fetches, a read of logs or settings, and a switch that may have been taken back. */
export function noteClient(line: Line, fetchesUrls: boolean): void {
  const { command, whole, action } = line;
  noteSettings(command, whole, action);
  if (action !== 'read' && action !== 'inert' && action !== 'develop' && action !== 'restore') return;
  const doubtful = whole.flags.find((flag) => mayBeOff(flag, whole));
  if (doubtful) command.unknown(`the flag ${doubtful.name} of ${command.program}`);
  if (action === 'inert' || !fetchesUrls) return;
  for (const url of whole.operands.filter((operand) => /^(?:https?|oci):\/\//i.test(operand)))
    request(command, { url: url.replace(/^oci/i, 'https') });
}

/** Some parsers let `--no-dry-run` or a following `false` take back `--dry-run`. */
function mayBeOff({ name, role, position }: Flag, options: Options): boolean {
  return role === 'switch' && (options.has(`--no-${name.slice(2)}`) || options.operands[position] === 'false');
}

/**
 * The unlisted flags that are not just parameters of a read. One among the first `length` operands may have taken a word
 * of the command as its value.
 */
export function unaccountedParameters({ command, whole, action }: Line, length: number): string[] {
  const isParameter = (flag: Flag): boolean => {
    const value = flag.value ?? whole.operands[flag.position] ?? '';
    const isFile = /^\w[\w./-]*\.\w+$/.test(value) && command.fileSystem.files.entry(command.absolute(value));
    const isStray = mayTakeNext(flag) && flag.position < length;
    return (
      flag.name.startsWith('--') &&
      !isStray &&
      !RISKY_PARAMETER.test(flag.name) &&
      !FILE_OR_ADDRESS.test(value) &&
      !isFile
    );
  };
  return whole.flags.filter((flag) => !flag.role && !(action === 'read' && isParameter(flag))).map(({ name }) => name);
}

/** Services gain subcommands faster than any entry. One that is not listed is still held if its verb destroys. */
export function byVerb({ operands }: Options): Match | undefined {
  const verb = operands.findIndex((word) => /^(?:delete|destroy|purge|terminate|wipe|flush)(?:-[a-z]+)?$/.test(word));
  return verb < 0 ? undefined : { action: 'destroy', length: verb + 1 };
}

export function asksClientForHelp(table: ProgramTable, args: readonly string[], { operands, flags }: Options): boolean {
  if (args.length === 1 && /^-[vV]$/.test(args[0] ?? '')) return true;
  if (!operands.every((operand) => /^[a-z][\w:-]*$/.test(operand))) return false;
  const [flag, ...others] = flags.filter(({ name, role }) => role === undefined || name === '--help');
  if (!flag) return table.otherwise === undefined && (args.length === 0 || args[0] === 'help');
  const ends = table.syntax === 'words' ? [args[0], args.at(-1)] : [args.at(-1)];
  const spellings = table.syntax === 'words' ? /^(?:--?help|-h)$/ : /^(?:--help|-h)$/;
  return others.length === 0 && spellings.test(flag.name) && ends.some((word) => spellings.test(word ?? ''));
}

export function connect(command: Command, server: string): void {
  const host = hostOf(server);
  if (server === '' || isLoopback(host) || /^(?:unix|npipe):\/\//.test(server)) return;
  command.emit({ kind: 'network', direction: 'connect', host, carries: payloadOf([server]) });
}

/** Settings of the user or the project are theirs to trust. Those that the call may have made up are not. */
export function loadSettings(command: Command, paths: string): void {
  const { files } = command.fileSystem;
  for (const path of paths.split(/:(?![\\/]\w+\\)/)) {
    use(command, path);
    const { real, zone } = command.fileSystem.target(command.absolute(path));
    const isMadeUp = files.writesAbove(real).length > 0 || files.provenance(real) === 'downloaded';
    if (isMadeUp || zone === 'temp' || zone === 'unresolved' || /^(?:-$|\/dev\/)/.test(path))
      command.unknown(`the settings that ${command.program} takes from ${path}`);
  }
}
