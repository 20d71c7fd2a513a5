import { isPattern } from '../../../core/paths/glob.ts';
import { isEnvFile } from '../../../core/secrets/variables.ts';
import { derivedFrom, isResolved, TOKEN, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import type { Recording } from '../../engine/effect-log.ts';
import { list, read, use } from '../../files/actions.ts';
import { WHOLE_ENVIRONMENT } from '../../shells/environment.ts';
import type { Options } from '../options.ts';

/** What filters read, and how much stays known of a text that passes through one. */

/** What `grep -n` prints for one file. */
export const NUMBERED_LINES = `${TOKEN}:${UNKNOWN}\n`;

const SHELL_SYNTAX = /[\s'"`\\;&|<>$#]/;

/** Whether every flag that is given has one of some names. */
export function usesOnly({ flags }: Options, ...names: readonly RegExp[]): boolean {
  return flags.every(({ name }) => names.some((each) => each.test(name)));
}

/** The files that a filter reads: with none named, its standard input. */
export function orStandardInput(paths: readonly string[]): readonly string[] {
  return paths.length > 0 ? paths : ['-'];
}

export function inputOf(command: Command, paths: readonly string[]): string {
  return orStandardInput(paths)
    .map((path) => read(command, path))
    .join('');
}

/** Records the effects that make a filter's input. Ask before it reads its own files. */
export function recordInput({ frame, analysis }: Command): Recording {
  return frame.upstream ?? analysis.effects.record();
}

/** Reads a file only to count, hash or compare it, which is harmless even if it cannot be told which file it is. */
export function measure(command: Command, path: string): void {
  (isResolved(path) ? use : list)(command, path);
}

/** Some of a text's lines, in any order. A description that holds for every line still holds. */
export function selected(text: string): string {
  if (text === NUMBERED_LINES || text === WHOLE_ENVIRONMENT) return text;
  const lines = text.split('\n').filter((line) => line !== '');
  const describesEach = lines.length > 0 && lines.every((line) => isPattern(line) && !SHELL_SYNTAX.test(line));
  return describesEach && isResolved(text) ? text : derivedFrom(text);
}

/** Reads files, and returns what comes before the first `delimiter` of each line. */
export function firstFields(command: Command, paths: readonly string[], delimiter: string): string {
  if (delimiter === '=' && showsOnlyNames(command, paths)) return UNKNOWN;
  const text = inputOf(command, paths);
  return text.startsWith(TOKEN + delimiter) && !text.trimEnd().includes('\n') ? `${TOKEN}\n` : derivedFrom(text);
}

/**
 * For a filter that drops the values of `NAME=value` lines: whether its input is such lines, and is accounted for here.
 * An env file that can be inspected is not: `settleEnvReads` looks into it.
 */
export function showsOnlyNames(command: Command, paths: readonly string[]): boolean {
  if (paths.length === 0) return command.stdin === WHOLE_ENVIRONMENT;
  const { fileSystem } = command;
  const isUnseen = (path: string): boolean =>
    isEnvFile(path) && !fileSystem.inspectable && !fileSystem.files.entry(fileSystem.target(path).real);
  if (!paths.every((path) => isUnseen(command.absolute(path)))) return false;
  for (const path of paths) use(command, path);
  command.unknown(`whether a value in ${paths.join(', ')} spans several lines`);
  return true;
}
