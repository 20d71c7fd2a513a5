import { derivedFrom, isResolved } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { read } from '../../files/actions.ts';
import { type Follow, followFile, reportUnseenCode } from '../../scripts/follow.ts';

/**
 * Follows the program of a small language such as sed's: the texts that stand in the call, and the files that it names.
 * A variable inside such a program is an everyday thing, so that is merely unknown; a program that is all hole is hidden.
 */
export function followProgram(
  command: Command,
  { texts, files }: { readonly texts: readonly string[]; readonly files: readonly string[] },
  follow: Follow,
): string {
  const source = texts.join('\n');
  const what = `the program given to ${command.program}`;
  if (!isResolved(source) && [...source].every((character) => !isResolved(character)))
    reportUnseenCode(command, source, what);
  else if (!isResolved(source)) command.unknown(what, 'code');
  command.noteSource(source);
  const fromFiles = files.map((path) => {
    // A syntax error quotes the line that has it.
    read(command, path);
    return followFile(command, path, follow);
  });
  return derivedFrom(source, follow(source, command), ...fromFiles);
}
