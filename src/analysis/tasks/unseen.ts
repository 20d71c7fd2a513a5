import { posix } from 'node:path';
import { isIndefinite } from '../../core/definite.ts';
import type { Effect } from '../../core/effect.ts';
import { isWithin } from '../../core/paths/path.ts';
import { isResolved } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { mayBeCommand, mayDeleteWork } from '../engine/project-code.ts';
import { isDependency } from '../files/build-output.ts';
import { noteOpaqueArguments } from '../programs/opaque.ts';
import { isTestFile } from './tests.ts';

/** Judging a task that cannot be read in full, which goes mostly by its name. */

/** Programs of packages that end processes, publish a site or manage a cloud. */
const NO_TOOLING = /(?:^|-)f?kill(?:$|-)|^(?:surge|awscli|azure)$/;
const TEST_TASK = /^(?:tests?|e2e|spec)(?:$|[:_-])/;
const GRAVE_WORD =
  /(?:^|[^a-z])(?:deploy|undeploy|publish|unpublish|release|ship|promote|rollback|rollout|push|upload|destroy|teardown|nuke|purge|wipe|delete|drop|truncate|flush|reset|apply|provision|uninstall|prod|production|migrate|seed|erase|remove|send|backfill|anonymi[sz]e)(?![a-z])/;
const WIPES_DATABASE =
  /(?:^|[^a-z])(?:(?:db|database|migrate|migrations?)[:_-](?:reset|drop|wipe|nuke|fresh|truncate)|db[:_-](?:purge|recreate|(?:schema|structure)[:_-]load|seed[:_-]replant)|(?:reset|drop|wipe|nuke|recreate)[:_-](?:db|database))(?![a-z])/;
/** Words that are mild by themselves, but said of a database often mean replacing what it holds. */
const FILLS_DATABASE =
  /(?:^|[^a-z])(?:(?:db|database|data|fixtures)[:_-](?:setup|init|load|import|restore|populate|rebuild|refresh|clean|clear)|(?:setup|init|load|import|restore|populate|rebuild|refresh|clean|clear)[:_-](?:db|database))(?![a-z])/;
/** As in `build:prod` and `test-deploy`, where the grave word only says what is built or tested. */
const MILD_START =
  /^(?:build|assemble|bundle|test|lint|check|typecheck|compile|validate|verify|format|spotless)[:_-](?!and\b)/;

/** Whether a name suggests more than building and testing, as `deploy`, `db:reset` and `publishToSonatype` do. */
export function soundsGrave(name: string): boolean {
  return !isResolved(name) || says(name, GRAVE_WORD, WIPES_DATABASE, FILLS_DATABASE);
}

function says(name: string, ...words: readonly RegExp[]): boolean {
  const plain = name.replace(/(?<=[a-z])(?=[A-Z])/g, '-').toLowerCase();
  return words.some((each) => each.test(plain)) && !MILD_START.test(plain);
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
    command.fileSystem.files
      .writesBelow(command.in(folder).cwd)
      .find(([each, { built }]) => !built && /\.(?:go|rs|java|kts?|scala|cs|swift|dart|zig)$/.test(each)) ?? [];
  if (path !== undefined) command.unknown(`the program ${path}, which the call writes`, 'code');
}

/** Reports a task whose steps cannot be read. It counts as project code, unless it sounds grave or is aimed at home or root. */
export function runUnseenTask(command: Command, name: string, args: readonly string[] = []): void {
  const verb = name !== 'run' && command.args.includes('run') ? 'run ' : '';
  const what = `${command.program} ${verb}${name}`.trim();
  command.runsProjectCode(what);
  noteOpaqueArguments(command, args);
  const isVital = (word: string): boolean =>
    command.fileSystem.target(command.absolute(word.replace(/^-[\w-]+=/, '')), { tree: true }).roles.includes('vital');
  for (const word of [name, ...args.filter((each) => /^[\w:=-]+$/.test(each))].filter(soundsGrave))
    noteGraveTask(command, word);
  if (args.filter((word) => /[/.]/.test(word)).some(isVital)) command.unknown(`what ${what} does`, 'code');
}

/** Reports a program that a dependency brings. It is tooling, unless it is named for more or the call aims it at something. */
export function runDependency(command: Command, name: string): void {
  const { args, fileSystem } = command;
  runUnseenTask(command, name, args);
  const isPersonal = (word: string): boolean => {
    const { real, zone } = fileSystem.target(command.absolute(word));
    return zone === 'outside' && isWithin(real, fileSystem.home, fileSystem.platform);
  };
  const steers = (word: string): boolean =>
    /\s/.test(word) ? mayBeCommand(word) : /^(?:rm|rb)$/.test(word) || (word.includes('/') && isPersonal(word));
  if (NO_TOOLING.test(name) || args.some(steers) || mayDeleteWork(command, name, args))
    command.unknown(`what ${name} does with its arguments`, 'code');
}

function isUnknownProgram(effect: Effect): boolean {
  return effect.kind === 'unknown' ? effect.cause === 'program' : effect.kind === 'run' && isDependency(effect.what);
}

function readChangedTests(command: Command): void {
  for (const language of ['javascript', 'python'] as const)
    command.analysis.engine.changedCode(command, { language, runs: 'tests' });
}

/** Follows a task. If its name sounds grave, a part of it that the gate cannot look into is not tolerated. */
export function followTask<Result>(command: Command, name: string, follow: () => Result): Result {
  const { effects } = command.analysis;
  const before = effects.length;
  const result = follow();
  const isOpaque = ({ kind, invocation }: Effect): boolean =>
    kind === 'unknown' || (kind === 'run' && invocation !== command.frame.invocation);
  // A runner that the gate does not know still runs the tests.
  if (TEST_TASK.test(name) && effects.slice(before).some(isUnknownProgram)) readChangedTests(command);
  if (!soundsGrave(name)) return result;
  const steps = effects.splice(before);
  // What is computed there is likely the very thing that the name speaks of.
  for (const step of steps)
    effects.push(step.kind !== 'unknown' && isIndefinite(step) ? { ...step, definiteOnly: false } : step);
  if (steps.some(isOpaque)) noteGraveTask(command, name);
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
