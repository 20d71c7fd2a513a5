import { isLoopback } from '../../../core/address.ts';
import type { Action } from '../../../core/program.ts';
import type { Command } from '../../engine/command.ts';
import { use } from '../../files/actions.ts';
import { hostOf, payloadOf, request } from '../../servers/requests.ts';
import type { Flag, Options } from '../options.ts';

/** The ways in which a command line points a client away from its usual server and settings. */
export interface Reach {
  /** Flags and variables that name the server, which then gets the client's credentials. */
  readonly servers?: string;
  /** Those that name a settings file, which may in turn name a server or a program to run. */
  readonly settings?: string;
  /** Switches that do what no table accounts for, such as logging credentials or loading plugins. */
  readonly unknownSwitches?: string;
  /** A URL among the operands names a resource, and is not fetched. */
  readonly namesByUrl?: true;
}

/**
 * Clients gain flags faster than any table. One that is not listed is not taken for harmless if it is named like
 * this.
 */
const TELLING_FLAG =
  /(?:^--|-)(?:(?:out|log)?file|dir|directory|folder|out|dest|destination|save|write|exec|command|cmd|script|hook|plugins?|binary|url|endpoint|server|proxy|secrets?|passwords?|credentials?|sensitive|reveal|decrypt|unmask|fix|force|delete|prune)$|^--(?:output|log|config)-(?:path|to)$/;

/** Reports the servers and settings that a command line names, and flags that may do more than the table knows. */
export function noteReach(command: Command, reach: Reach, options: Options, action: Action): void {
  const given = (list = ''): string[] =>
    list.split(/\s+/).flatMap((name) => command.frame.env.get(name) ?? options.values(name));
  for (const server of given(reach.servers)) connect(command, server);
  for (const path of given(reach.settings).flatMap((paths) => paths.split(/:(?![\\/]\w+\\)/))) load(command, path);
  if (action !== 'read' && action !== 'inert' && action !== 'develop' && action !== 'restore') return;
  const unknownSwitches = reach.unknownSwitches?.split(' ') ?? [];
  const doubtful = options.flags.find(
    (flag) =>
      unknownSwitches.includes(flag.name) || (!flag.role && TELLING_FLAG.test(flag.name)) || mayBeOff(flag, options),
  );
  if (doubtful) command.unknown(`the flag ${doubtful.name} of ${command.program}`);
  if (action === 'inert' || reach.namesByUrl) return;
  for (const url of options.operands.filter((operand) => /^(?:https?|oci):\/\//i.test(operand)))
    request(command, { url: url.replace(/^oci/i, 'https') });
}

/** Some parsers let `--no-dry-run` or a following `false` take back `--dry-run`. */
function mayBeOff({ name, role, position }: Flag, options: Options): boolean {
  return role === 'switch' && (options.has(`--no-${name.slice(2)}`) || options.operands[position] === 'false');
}

function connect(command: Command, server: string): void {
  const host = hostOf(server);
  if (server === '' || isLoopback(host) || /^(?:unix|npipe):\/\//.test(server)) return;
  command.emit({ kind: 'network', direction: 'connect', host, carries: payloadOf([server]) });
}

/** Settings of the user or the project are theirs to trust. Those that the call may have made up are not. */
function load(command: Command, path: string): void {
  use(command, path);
  const { files } = command.fileSystem;
  const { real, zone } = command.fileSystem.target(command.absolute(path));
  const isMadeUp = files.writesAbove(real).length > 0 || files.provenance(real) === 'downloaded';
  if (isMadeUp || zone === 'temp' || zone === 'unresolved' || /^(?:-$|\/dev\/)/.test(path))
    command.unknown(`the settings that ${command.program} takes from ${path}`);
}
