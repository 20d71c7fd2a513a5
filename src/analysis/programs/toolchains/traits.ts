import { isRiskyName } from '../../../core/policy/risky-words/tasks.ts';
import type { Flags, ProgramTable, Trait } from '../../../core/program.ts';
import type { Command } from '../../engine/command.ts';
import { followWrittenTests } from '../../tasks/tests.ts';
import { noteRiskyTask, noteWrittenSource } from '../../tasks/unseen.ts';
import { noteOpaqueArguments } from '../opaque.ts';
import { rolesOf } from '../options.ts';
import { rewrite } from '../outputs.ts';
import type { Line } from '../program.ts';
import { noteUnaccounted } from '../values.ts';
import { noteRegistries } from './installed.ts';
import { noteLiveData, noteProperties } from './settings.ts';

interface ToolCall {
  readonly table: ProgramTable;
  readonly args: readonly string[];
  readonly flags: Flags;
  /** The names under `also` whose patterns match. */
  readonly traits: readonly string[];
  /** The operands after the subcommand. */
  readonly operands: readonly string[];
}

/** As in `test/reset_test.rb:12`, and unlike the label `//app:prod.apply`. */
const SOURCE_PATH = /(?:^|:)[^:/]*\/[^:]*\.\w+(?::\d+)?$/;
const TEST_TASK = /^(?:t|nextest|verify|(?:.*:)?test(?:[A-Z]\w*)?)$/;
const URL = /^(?:-[\w-]+=)?([a-z+]+:\/\/.*)/is;

/** Reports a development tool's traits, and what the project's code could do with its arguments. */
export function noteToolchain(line: Line, call: ToolCall): void {
  const { command, whole, action } = line;
  const { table, args, flags, operands } = call;
  const has = (trait: Trait): boolean => call.traits.includes(trait);
  if (action === 'develop') noteBuild(line, call, has);
  noteUnaccounted(
    command,
    whole.operands.filter((word) => isArgumentFile(command, word)),
  );
  if (has('runs-program')) noteWrittenSource(command);
  if (has('runs-tests') || whole.operands.some((word) => TEST_TASK.test(word)))
    followWrittenTests(command, table.language ?? 'other');
  else if (has('runs-application') && table.language)
    command.readChangedCode({ language: table.language, runs: 'framework' });
  if (has('rewrites')) for (const path of operands) rewrite(command, path);
  noteOpaqueArguments(command, table.syntax === 'words' ? withWordFlags(args, flags) : args, flags);
  noteRegistries(
    command,
    args.flatMap((word) => URL.exec(word)?.[1] ?? []),
  );
}

/** Compilers and many other tools take further flags from `@FILE`. Where there is no such file, the word is a name. */
function isArgumentFile(command: Command, word: string): boolean {
  return word.startsWith('@') && command.fileSystem.files.entry(command.absolute(word.slice(1)))?.kind === 'file';
}

function noteBuild({ command, whole }: Line, { table, operands }: ToolCall, has: (trait: Trait) => boolean): void {
  if (has('restores')) command.emit({ kind: 'restore', ecosystem: table.ecosystem ?? 'other', folder: command.cwd });
  if (has('loads-database')) noteLiveData(command, whole.operands);
  if (has('takes-properties')) noteProperties(command, command.args);
  const names = has('runs-tasks') ? operands.filter((word) => !SOURCE_PATH.test(word)) : [];
  for (const name of names.filter(isRiskyName)) noteRiskyTask(command, name);
}

/** Spells each listed flag with one dash and every other with two, so that none is taken for a cluster of letters. */
function withWordFlags(args: readonly string[], flags: Flags): string[] {
  const listed = rolesOf(flags);
  return args.map((argument) =>
    argument.replace(/^--?(\w[\w.:-]*)(?==|$)/, (_, name: string) => (listed.has(`-${name}`) ? '-' : '--') + name),
  );
}
