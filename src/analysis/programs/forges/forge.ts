import { derivedFrom, isResolved, SECRET, TOKEN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { read } from '../../files/actions.ts';
import { payloadOf } from '../../servers/requests.ts';
import { Git } from '../git/git.ts';
import { variablesIn } from '../jq-filter.ts';
import type { Options } from '../options.ts';
import type { Line, Printed } from '../program.ts';
import { applyRole } from '../values.ts';

/** What the command lines of GitHub and GitLab have in common. */

/** Adds the file effects of one command to what the entry says of it. It may return what is printed. */
export type Detail = (command: Command, options: Options, operands: readonly string[]) => Printed;

/** By the command's first two words, of which the second may be `*`. */
export type Details = Readonly<Record<string, Detail>>;

/** The repository that a command works on, for what it does to branches. */
export function gitIn(command: Command): Git {
  return new Git(command, { name: 'push', overrides: new Map(), redirected: false });
}

/** Reports uploading files, each of which may have a label after `#`. */
export function upload(command: Command, paths: readonly string[]): void {
  for (const path of paths) applyRole(command, 'upload', path.replace(/#.*/, ''));
}

/** Reports that a file, or standard input, is sent. Text that the call itself wrote is as good as typed. */
export function sendFile(command: Command, path: string, host: string): string {
  const text = read(command, path);
  if (!isResolved(text)) command.emit({ kind: 'network', direction: 'send', host, carries: payloadOf([text], true) });
  return text;
}

/** `clone SOURCE [FOLDER] [-- FLAGS]`, where the flags are git's. */
export function clones(host: string): Detail {
  return (command, options) => {
    const [source, folder] = options.operands.slice(2, options.separator);
    if (source === undefined) return;
    const flags = options.operands.slice(options.separator ?? options.operands.length);
    const address = source.includes(':') ? source : `https://${host}/${source}`;
    command.run(['git', 'clone', ...flags, address, ...(folder === undefined ? [] : [folder])]);
  };
}

/** What a command prints, given its `--jq` filter, which can also read the environment. */
export function filtered(command: Command, options: Options, printed: string): string {
  const filter = options.value('-q', '--jq');
  if (filter === undefined) return printed;
  if (!isResolved(filter)) command.unknown(`the filter ${filter}`);
  if (variablesIn(filter, command).includes(SECRET)) return SECRET;
  const isWord = /^[\w.[\] |]*(?:\.(?:number|id|databaseId|sha|oid|headRefOid|total_count)|\blength)$/.test(filter);
  return isWord ? `${TOKEN}\n` : derivedFrom(printed);
}

/** Reports what a forge's entry cannot say: other servers, secrets that are sent, and the details of a command. */
export function followForge({ command, whole: options, action }: Line, host: string, details: Details): string {
  const [group, verb, ...rest] = options.operands;
  const elsewhere = [...options.values('-R', '--repo'), ...rest].find(
    (word) =>
      /^https?:\/\/|^[\w-]+\.[\w.-]+\/[^/]+\/[^/]+$/.test(word) &&
      !word.replace(/^https?:\/\//, '').startsWith(`${host}/`),
  );
  if (elsewhere !== undefined) command.unknown(`the server of ${elsewhere}`);
  if (group !== 'secret' && command.args.some((argument) => argument.includes(SECRET)))
    command.emit({ kind: 'network', direction: 'send', host, carries: 'secret' });
  const detail = [`${group} ${verb}`, `${group} *`].find((name) => Object.hasOwn(details, name));
  const printed = detail === undefined ? undefined : details[detail]?.(command, options, rest);
  return filtered(command, options, printed ?? (action === 'reveal' ? SECRET : derivedFrom(command.stdin)));
}
