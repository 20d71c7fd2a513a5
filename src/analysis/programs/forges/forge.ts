import { derivedFrom, isResolved, SECRET, TOKEN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { read } from '../../files/actions.ts';
import { payloadOf } from '../../servers/requests.ts';
import { Git } from '../git/git.ts';
import { variablesIn } from '../jq-filter.ts';
import type { Options } from '../options.ts';
import type { Line } from '../program.ts';
import { applyRole } from '../values.ts';

/** What the command lines of GitHub and GitLab have in common. */

export const GITHUB = 'github.com';
export const GITLAB = 'gitlab.com';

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
export function clone({ command, words, options: { operands, separator = operands.length } }: Line): void {
  const [source, ...folder] = operands.slice(0, Math.min(separator, 2));
  if (source === undefined) return;
  const host = command.program === 'glab' ? GITLAB : words[0] === 'gist' ? `gist.${GITHUB}` : GITHUB;
  const address = source.includes(':') ? source : `https://${host}/${source}`;
  command.run(['git', 'clone', ...operands.slice(separator), address, ...folder]);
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

/** Reports what a forge's entry cannot say: other servers, and secrets that are sent. */
export function followForge({ command, whole: options }: Line, host: string): string {
  const [group, , ...rest] = options.operands;
  const elsewhere = [...options.values('-R', '--repo'), ...rest].find(
    (word) =>
      /^https?:\/\/|^[\w-]+\.[\w.-]+\/[^/]+\/[^/]+$/.test(word) &&
      !word.replace(/^https?:\/\//, '').startsWith(`${host}/`),
  );
  if (elsewhere !== undefined) command.unknown(`the server of ${elsewhere}`);
  if (group !== 'secret' && command.args.some((argument) => argument.includes(SECRET)))
    command.emit({ kind: 'network', direction: 'send', host, carries: 'secret' });
  return filtered(command, options, derivedFrom(command.stdin));
}

/** Reports starting a workflow as a deploy if its name or one of its inputs says production. */
export function noteDispatch(command: Command): void {
  if (command.args.some((word) => /(?:^|[=_ /-])prod(?:uction)?(?:$|[._ -])/i.test(word)))
    command.emit({ kind: 'service', action: 'deploy', service: 'gh', what: `gh ${command.args.join(' ')}` });
}
