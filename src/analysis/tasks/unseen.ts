import { posix } from 'node:path';
import { isIndefinite } from '../../core/definite.ts';
import type { Effect } from '../../core/effect.ts';
import { isWithin } from '../../core/paths/path.ts';
import { isRiskyName, namesDatabaseWipe } from '../../core/policy/risky-words/tasks.ts';
import type { Command } from '../engine/command.ts';
import { isDependency } from '../files/build-output.ts';
import { noteOpaqueArguments } from '../programs/opaque.ts';
import { mayBeCommand, mayDeleteWork } from '../scripts/project-code.ts';
import { isTestFile } from './tests.ts';

/** Judging a task that cannot be read in full, which goes mostly by its name. */

/** Programs of packages that end processes, publish a site or manage a cloud. */
const NO_TOOLING = /(?:^|-)f?kill(?:$|-)|^(?:surge|awscli|azure)$/;
const TEST_TASK = /^(?:tests?|e2e|spec)(?:$|[:_-])/;
/** Reports a risky task that cannot be read in full. One that is named for wiping a database is taken at its word. */
export function noteRiskyTask(command: Command, name: string): void {
  const what = `${command.program} ${name}`;
  command.emit({ kind: 'unknown', cause: 'code', what: `all that ${what} does`, riskyTask: name });
  if (namesDatabaseWipe(name))
    command.emit({ kind: 'service', action: 'drop', service: command.program, what, byName: true });
}

/** Reports the running of a program whose source the call writes, in a language that the gate does not read. */
export function noteWrittenSource(command: Command, folder = '.'): void {
  const [path] =
    command.fileSystem.files
      .writesBelow(command.in(folder).cwd)
      .find(([each, { built }]) => !built && /\.(?:go|rs|java|kts?|scala|cs|swift|dart|zig)$/.test(each)) ?? [];
  if (path !== undefined) command.unknown(`the program ${path}, which the call writes`, 'code');
}

/** Reports a task whose steps cannot be read. It counts as project code, unless its name is risky or is aimed at home or root. */
export function runUnseenTask(command: Command, name: string, args: readonly string[] = []): void {
  const verb = name !== 'run' && command.args.includes('run') ? 'run ' : '';
  const what = `${command.program} ${verb}${name}`.trim();
  command.runsProjectCode(what);
  noteOpaqueArguments(command, args);
  const isVital = (word: string): boolean =>
    command.fileSystem.target(command.absolute(word.replace(/^-[\w-]+=/, '')), { tree: true }).roles.includes('vital');
  for (const word of [name, ...args.filter((each) => /^[\w:=-]+$/.test(each))].filter(isRiskyName))
    noteRiskyTask(command, word);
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
  for (const language of ['javascript', 'python'] as const) command.readChangedCode({ language, runs: 'tests' });
}

/** Follows a task. If its name is risky, a part of it that the gate cannot look into is not tolerated. */
export function followTask<Result>(command: Command, name: string, follow: () => Result): Result {
  const recording = command.analysis.effects.record();
  const result = follow();
  const isOpaque = ({ kind, invocation }: Effect): boolean =>
    kind === 'unknown' || (kind === 'run' && invocation !== command.frame.invocation);
  // A runner that the gate does not know still runs the tests.
  if (TEST_TASK.test(name) && recording.effects().some(isUnknownProgram)) readChangedTests(command);
  if (!isRiskyName(name)) return result;
  // What is computed there is likely the very thing that the name speaks of.
  recording.rewrite((step) =>
    step.kind !== 'unknown' && isIndefinite(step) ? { ...step, definiteOnly: false } : step,
  );
  if (recording.effects().some(isOpaque)) noteRiskyTask(command, name);
  return result;
}

/** The word by which a script that is being run, or its first argument, says that it deploys, resets or the like. */
export function riskyWordIn([script = '', verb = '']: readonly string[]): string | undefined {
  const name = posix.basename(script);
  if (script.startsWith('-') || isTestFile(name)) return undefined;
  return [name, verb].find(
    (word) => /^\w[\w.:-]*$/.test(word) && (word === name || !word.includes('.')) && isRiskyName(word),
  );
}
