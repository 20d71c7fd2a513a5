import { posix } from 'node:path';
import type { Effect, Invocation } from '../../model/effect.ts';
import { FETCHED, isResolved } from '../../model/text.ts';
import { withAncestors } from '../artifacts/files.ts';
import type { Command } from '../command.ts';
import { noteSetting } from '../environment.ts';
import { noteOpaqueArguments } from '../programs/opaque.ts';
import { followFile } from '../script.ts';
import { isTestFile } from './tests.ts';

/** What all task runners share: finding their file, following it, and judging a task that cannot be read. */

const GRAVE_WORD =
  /(?:^|[^a-z])(?:deploy|undeploy|publish|unpublish|release|ship|promote|rollback|rollout|push|upload|destroy|teardown|nuke|purge|wipe|delete|drop|truncate|flush|reset|apply|provision|uninstall|prod|production|migrate|seed|erase|remove|send|backfill|anonymi[sz]e)(?![a-z])/;
const WIPES_DATABASE =
  /(?:^|[^a-z])(?:(?:db|database|migrate|migrations?)[:_-](?:reset|drop|wipe|nuke|fresh|truncate)|(?:reset|drop|wipe|nuke)[:_-](?:db|database))(?![a-z])/;
/** As in `build:prod` and `test-deploy`, where the grave word only says what is built or tested. */
const MILD_START =
  /^(?:build|assemble|bundle|test|lint|check|typecheck|compile|validate|verify|format|spotless)[:_-](?!and\b)/;

/** Whether a name suggests more than building and testing, as `deploy`, `db:reset` and `publishToSonatype` do. */
export function soundsGrave(name: string): boolean {
  return !isResolved(name) || says(name, GRAVE_WORD) || says(name, WIPES_DATABASE);
}

function says(name: string, words: RegExp): boolean {
  const plain = name.replace(/(?<=[a-z])(?=[A-Z])/g, '-').toLowerCase();
  return words.test(plain) && !MILD_START.test(plain);
}

/** Reports a grave task that cannot be read in full. One that is named for wiping a database is taken at its word. */
export function noteGraveTask(command: Command, name: string): void {
  const what = `${command.program} ${name}`;
  command.unknown(`all that ${what} does`, 'code');
  if (says(name, WIPES_DATABASE)) command.emit({ kind: 'service', action: 'drop', service: command.program, what });
}

/** Reports the running of a program whose source the call writes, in a language that the gate does not read. */
export function noteWrittenSource(command: Command, folder = '.'): void {
  const [path] =
    command.territory.files
      .draftsBelow(command.in(folder).cwd)
      .find(([each, { built }]) => !built && /\.(?:go|rs|java|kts?|scala|cs|swift|dart|zig)$/.test(each)) ?? [];
  if (path !== undefined) command.unknown(`the program ${path}, which the call writes`, 'code');
}

/** Reports a task whose steps cannot be read. It counts as project code, unless it sounds grave or is aimed at home or root. */
export function runUnseenTask(command: Command, name: string, args: readonly string[] = []): void {
  const what = `${command.program} ${name}`.trim();
  command.runsProjectCode(what);
  noteOpaqueArguments(command, args);
  const isVital = (word: string): boolean =>
    command.territory.target(command.absolute(word.replace(/^-[\w-]+=/, '')), { tree: true }).roles.includes('vital');
  for (const word of [name, ...args.filter((each) => /^[\w:=-]+$/.test(each))].filter(soundsGrave))
    noteGraveTask(command, word);
  if (args.filter((word) => /[/.]/.test(word)).some(isVital)) command.unknown(`what ${what} does`, 'code');
}

/** The first of these files in the command's folder, whether it is on disk or the call may have put it there. */
export function fileIn(command: Command, names: readonly string[], folder = command.cwd): string | undefined {
  const { files } = command.territory;
  const paths = names.map((name) => posix.resolve(folder, name));
  const mayAppear = (path: string): boolean =>
    files.draftsAbove(files.realPath(path)).some(({ kind, built }) => kind !== 'directory' && !built);
  return paths.find((path) => files.entry(files.realPath(path))?.kind === 'file') ?? paths.find(mayAppear);
}

/** The same, looked for in the folders above too. */
export function nearestFile(command: Command, names: readonly string[]): string | undefined {
  for (const folder of withAncestors(command.cwd)) {
    const path = fileIn(command, names, folder);
    if (path !== undefined) return path;
  }
  return undefined;
}

/** Follows each text that a task file may hold. A task that starts itself again is followed once. */
export function followTaskFile(command: Command, path: string, follow: (text: string, task: Command) => void): void {
  if (isRepeated(command.frame.invocation)) {
    command.unknown(`what ${command.program} does when it starts itself again`, 'code');
    return;
  }
  followFile(command, path, (source, task) => {
    follow(source.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'), task);
    return undefined;
  });
}

function isRepeated(invocation: Invocation): boolean {
  const keyOf = ({ program, cwd, args }: Invocation): string => [program, cwd, ...args].join('\0');
  for (let outer = invocation.parent; outer; outer = outer.parent) if (keyOf(outer) === keyOf(invocation)) return true;
  return false;
}

/** Words from the caller are not part of a committed file, so a step that takes some is tolerated no more than the caller. */
export function givenArguments(task: Command, caller: Command, args: readonly string[]): Command {
  return args.length === 0 || caller.frame.committed ? task : task.with({ committed: false });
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
  return inner ? inner.analysis.engine.shell(inner, source, parameters) : source;
}

/** Follows a step with the interpreter that the task file names, if that is no shell. */
export function runStepWith(
  task: Command,
  interpreter: readonly string[],
  source: string,
  args: readonly string[] = [],
): void {
  const [program = 'sh', ...flags] = interpreter.filter((word) => !/^(?:\/usr\/bin\/)?env$|^-S$/.test(word));
  const isShell = /^(?:(?:\/usr(?:\/local)?)?\/bin\/)?(?:ba|da|z|k)?sh$/.test(program);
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
  if (interpreter.length === 0 || interpreter.some((word) => /(?:^|\/)(?:ba|z|da)?sh$/.test(word)))
    runStep(task, source, args);
  else task.with({ stdin: source }).run([...interpreter, '-', ...args]);
}

/** Follows a task. If its name sounds grave, a part of it that the gate cannot look into is not tolerated. */
export function followTask<Result>(command: Command, name: string, follow: () => Result): Result {
  const { effects } = command.analysis;
  const before = effects.length;
  const result = follow();
  const isOpaque = ({ kind, invocation }: Effect): boolean =>
    kind === 'unknown' || (kind === 'run' && invocation !== command.frame.invocation);
  if (soundsGrave(name) && effects.slice(before).some(isOpaque)) noteGraveTask(command, name);
  return result;
}

/** The word by which a script that is being run, or its first argument, says that it deploys, resets or the like. */
export function graveWord([script = '', verb = '']: readonly string[]): string | undefined {
  const name = posix.basename(script);
  if (script.startsWith('-') || isTestFile(name)) return undefined;
  return [name, verb].find(
    (word) => /^\w[\w.:-]*$/.test(word) && (word === name || !word.includes('.')) && soundsGrave(word),
  );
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
  return command.with({ env: new Map([...command.frame.env, ...variables]) });
}

/** Parses a task file, and reports one that does not parse. */
export function parsed(task: Command, text: string, parse: (text: string) => unknown): unknown {
  try {
    return parse(text);
  } catch {
    task.with({ committed: false }).unknown(`${task.frame.file}, which does not parse`, 'code');
    return undefined;
  }
}

/** A setting that may be one item or a list of them. */
export function listOf(value: unknown): unknown[] {
  return value === undefined || value === null ? [] : Array.isArray(value) ? value : [value];
}
