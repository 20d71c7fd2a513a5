import { isRiskyName } from '../../core/policy/risky-words/tasks.ts';
import { FETCHED, isResolved } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { mayAimElsewhere, mayBeCommand } from '../scripts/project-code.ts';
import { noteSetting } from '../shells/environment.ts';

/** Following one step of a task, with its arguments and variables. */

/** A step that the caller aims beyond the workspace, or tells to do something risky, is tolerated no more than the caller. */
export function givenArguments(task: Command, caller: Command, args: readonly string[]): Command {
  const steers = (word: string): boolean =>
    mayAimElsewhere(caller, word) || mayBeCommand(word) || (!word.includes('/') && isRiskyName(word));
  return caller.frame.definiteOnly || !args.some(steers) ? task : task.with({ definiteOnly: false });
}

/** Follows a line of shell with arguments added to its end. */
export function runWithArguments(task: Command, line: string, args: readonly string[]): void {
  if (args.length === 0 || /\$\{?[\d@*]/.test(line)) runStep(task, line);
  if (args.length > 0) runStep(task, `${line.trimEnd()} "$@"`, args);
}

/** Follows a step into which the task runner has put values. One that is not known makes the step unknown, as a variable would. */
export function runStep(task: Command, source: string, args: readonly string[] = []): string {
  const parameters = ['sh', ...args];
  if (isResolved(source) || source.includes(FETCHED)) return task.shell(source, parameters);
  task.unknown(`a value that ${task.program} puts into a step`, 'code');
  const inner = task.deeper();
  return inner ? inner.interpret(source, parameters) : source;
}

/** Follows a step with the interpreter that the task file names, if that is no shell. */
export function runStepWith(
  task: Command,
  interpreter: readonly string[],
  source: string,
  args: readonly string[] = [],
): void {
  const [program = 'sh', ...flags] = interpreter.filter((word) => !/^(?:\/usr\/bin\/)?env$|^-S$/.test(word));
  const isShell = /^(?:(?:\/usr(?:\/local)?)?\/bin\/)?(?:ba|da|k)?sh$/.test(program);
  if (isShell && flags.every((flag) => /^-*[a-z]+$/.test(flag))) runStep(task, source, args);
  else task.run([...interpreter, source, ...args]);
}

/** The interpreter that a step's first line names. */
export function shebangOf(source: string): string[] | undefined {
  return /^\s*#!(.*)/.exec(source)?.[1]?.trim().split(/\s+/);
}

/** Follows a step that is a whole script. Without an interpreter it is shell. */
export function runScriptStep(
  task: Command,
  interpreter: readonly string[],
  source: string,
  args: readonly string[],
): void {
  if (interpreter.length === 0 || interpreter.some((word) => /(?:^|\/)(?:ba|da)?sh$/.test(word)))
    runStep(task, source, args);
  else task.with({ stdin: source }).run([...interpreter, '-', ...args]);
}

/** The command with variables that a task file or its caller sets, and what setting them does. */
export function withSettings(command: Command, settings: readonly (readonly [string, string])[]): Command {
  for (const [name, value] of settings) noteSetting(command, name, value);
  return withVariables(command, settings);
}

/** `NAME=value` as a pair. */
export function splitSetting(word: string): [string, string] {
  const equals = word.indexOf('=');
  return [word.slice(0, equals), word.slice(equals + 1)];
}

export function isSetting(word: string): boolean {
  return /^[\w.-]+=/.test(word);
}

export function withVariables(command: Command, variables: Iterable<readonly [string, string]>): Command {
  return command.with({ env: command.frame.env.withAll(variables) });
}
