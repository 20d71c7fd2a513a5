import { UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { isStandardInput } from '../../files/actions.ts';
import type { Language } from '../../languages/language.ts';
import { followCode } from '../../languages/run.ts';
import type { Start } from '../../languages/start.ts';
import { followOwnProgram, followScript, followSource } from '../../scripts/follow.ts';
import { noteOpaqueArguments } from '../opaque.ts';

/** Marks a script as a program that the project declares. */
interface OwnProgram {
  /** A function of it that is called once it has loaded. */
  readonly main?: string | undefined;
}

/** Follows code that stands in the call, and returns what it prints. */
export function runInline(command: Command, language: Language, start: Start): string {
  return followSource(command, start.source, (_, inner) => followCode(inner, language, start));
}

/** Follows a script, or with `-` the code on standard input, and returns what it prints.  */
export function runScript(
  command: Command,
  language: Language,
  path: string,
  argv: readonly string[],
  own?: OwnProgram,
): string {
  if (isStandardInput(path) && command.stdin === undefined) {
    command.unknown(`an interactive ${command.program}`, 'typing');
    return UNKNOWN;
  }
  let isUnderstood = false;
  const printed = (own ? followOwnProgram : followScript)(command, path, (text, script) => {
    const source = own?.main === undefined ? text : `${text}\n${own.main}()\n`;
    isUnderstood = !script.frame.definiteOnly;
    return followCode(script, language, { source, argv, path: isStandardInput(path) ? undefined : path });
  });
  if (!isUnderstood) noteOpaqueArguments(command, argv.slice(argv.indexOf(path) + 1));
  return printed;
}
