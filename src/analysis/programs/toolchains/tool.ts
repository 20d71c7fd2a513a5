import { isLoopback } from '../../../core/address.ts';
import { isWithin } from '../../../core/paths/path.ts';
import { isRiskyName } from '../../../core/policy/risky-words/tasks.ts';
import type { Flags, ProgramTable } from '../../../core/program.ts';
import { splitWords } from '../../../core/text/words.ts';
import type { Command } from '../../engine/command.ts';
import { changing, remove, write } from '../../files/actions.ts';
import { hostOf } from '../../servers/requests.ts';
import { followWrittenTests, type TestLanguage } from '../../tasks/tests.ts';
import { noteRiskyTask, noteWrittenSource } from '../../tasks/unseen.ts';
import { noteOpaqueArguments } from '../opaque.ts';
import { type Options, parseOptions, rolesOf } from '../options.ts';
import { matchCommand } from '../patterns.ts';
import type { Handler, Program } from '../program.ts';
import { applyTable } from '../table.ts';
import { inNamedFolder } from '../values.ts';
import { noteRegistries } from './installed.ts';
import { noteLiveData, noteProperties } from './settings.ts';

/**
 * A table for a development tool. Unless it says otherwise, the tool runs the project's code, its operands are code,
 * and it lists every flag that matters. Each list below is separated by spaces.
 */
export interface Tool extends Omit<ProgramTable, 'names' | 'otherFlags'> {
  /** Flags whose value is a file or folder that the tool builds. */
  readonly outputs?: string;
  /** Those of them whose folder the tool empties first. */
  readonly clears?: string;
  /** It loads the application, with the database of the stage that is selected. */
  readonly loadsApplication?: true;
  /** It takes properties that steer the build, as `-Dname=value` or `name=value`. */
  readonly properties?: true;
  /** Arguments, joined by spaces, with which it logs its environment or its settings. */
  readonly dumps?: RegExp;
  /** Flags and subcommands with which the tool rewrites its operands; `*` if it always does. */
  readonly fixes?: string;
  /** Flags whose value is the address to serve on. */
  readonly hosts?: string;
  /** Its flags are words after one dash or two, as Go's are. They are listed with one. */
  readonly wordFlags?: true;
  /** It fetches what the project declares before it builds. */
  readonly restores?: true;
  /** The subcommands that build nothing, and so restore nothing. */
  readonly buildless?: string;
  /** Its operands name tasks that the project defines in code, so one with a risky name is not routine. */
  readonly tasks?: true;
  /** Subcommands that start the project's program, as opposed to building or testing it; `*` if it always does. */
  readonly starts?: string;
  /** It is a test runner for this language. Any other tool runs tests if an operand says so. */
  readonly tests?: TestLanguage;
  /** It starts an application in this language, unless it is told to build, check or test it. */
  readonly framework?: 'javascript' | 'python';
}

/** As in `test/reset_test.rb:12`, and unlike the label `//app:prod.apply`. */
const SOURCE_PATH = /(?:^|:)[^:/]*\/[^:]*\.\w+(?::\d+)?$/;
const TEST_TASK = /^(?:t|nextest|verify|(?:.*:)?test(?:[A-Z]\w*)?)$/;
const STARTS = /^(?:dev|develop|start|serve|run|runserver|[\w.]+:\w+)$/;
const ONLY_CHECKS = ['--check', '--check-only', '--diff'];
const URL = /^(?:-[\w-]+=)?([a-z+]+:\/\/.*)/is;

/** Joins lists of flags, role by role. */
export function joinFlags(...all: readonly Flags[]): Flags {
  const joined: Record<string, string> = {};
  for (const [role, list] of all.flatMap((flags) => Object.entries(flags)))
    joined[role] = splitWords(`${joined[role] ?? ''} ${list}`).join(' ');
  return joined;
}

export function tool(names: string, description: Tool, examples: Program['examples']): Program {
  return { names: splitWords(names), handler: toolHandler(description), examples };
}

export function toolHandler(description: Tool): (command: Command, args?: readonly string[]) => string {
  let compiled: ProgramTable | undefined;
  return (caller, typed = caller.args) => {
    compiled ??= tableOf(description);
    const flags = compiled.flags ?? {};
    const args = description.wordFlags ? withWordFlags(typed, flags) : typed;
    const printed = applyTable(caller, compiled, args);
    if (asksAboutItself(typed)) return printed;
    const options = parseOptions(args, flags);
    const command = inNamedFolder(caller, options);
    const { action, length } = matchCommand(compiled, options);
    if (action === 'develop') noteBuild(command, description, options.operands, length);
    noteWrittenCode(command, description, options.operands);
    if (isFixing(description, options)) for (const path of options.operands.slice(length)) rewrite(command, path);
    noteOutputs(command, description, options);
    if (description.dumps?.test(typed.join(' '))) noteDump(command);
    noteAddresses(command, options, splitWords(description.hosts));
    noteOpaqueArguments(command, args, flags);
    noteRegistries(
      command,
      typed.flatMap((word) => URL.exec(word)?.[1] ?? []),
    );
    return printed;
  };
}

function noteBuild(
  command: Command,
  { restores, buildless, ecosystem = 'other', tasks, loadsApplication, properties }: Tool,
  operands: readonly string[],
  subcommands: number,
): void {
  if (restores && !splitWords(buildless).includes(operands[0] ?? '')) restore(command, ecosystem);
  if (loadsApplication) noteLiveData(command, operands);
  if (properties) noteProperties(command, command.args);
  const names = tasks ? operands.slice(subcommands).filter((word) => !SOURCE_PATH.test(word)) : [];
  for (const name of names.filter(isRiskyName)) noteRiskyTask(command, name);
}

/** Reports output that holds the tool's variables or settings, and so whatever secrets are among them. */
export function noteDump(command: Command): void {
  command.emit({ kind: 'secret', action: 'fetch', what: `the variables and settings that ${command.program} prints` });
}

function noteWrittenCode(command: Command, { starts, tests, framework }: Tool, operands: readonly string[]): void {
  if (splitWords(starts).some((verb) => verb === '*' || verb === operands[0])) noteWrittenSource(command);
  if (tests || operands.some((word) => TEST_TASK.test(word)))
    followWrittenTests(command, tests ?? framework ?? 'other');
  else if (framework && STARTS.test(operands[0] ?? 'dev'))
    command.readChangedCode({ language: framework, runs: 'framework' });
}

function noteOutputs(command: Command, { outputs, clears }: Tool, options: Options): void {
  for (const path of options.values(...splitWords(clears))) remove(command, path, { tree: true });
  for (const path of options.values(...splitWords(outputs))) writeOutput(command, path);
}

function tableOf({ flags = {}, outputs = '', hosts = '', ...rest }: Tool): ProgramTable {
  const switches = rest.fixes ? [...splitWords(rest.fixes).filter(isFlag), ...ONLY_CHECKS] : [];
  return {
    names: [],
    otherwise: rest.commands ? 'unknown' : 'develop',
    operands: ['code'],
    ...rest,
    flags: joinFlags(flags, { text: `${outputs} ${hosts}`, switch: switches.join(' ') }),
    otherFlags: 'harmless',
  };
}

function isFlag(word: string): boolean {
  return word.startsWith('-');
}

/** Spells each listed flag with one dash and every other with two, so that none is taken for a cluster of letters. */
export function withWordFlags(args: readonly string[], flags: Flags): string[] {
  const listed = rolesOf(flags);
  return args.map((argument) =>
    argument.replace(/^--?(\w[\w.:-]*)(?==|$)/, (_, name: string) => (listed.has(`-${name}`) ? '-' : '--') + name),
  );
}

function isFixing({ fixes }: Tool, options: Options): boolean {
  const triggers = splitWords(fixes);
  const doesByDefault = triggers.includes('*') || triggers.includes(options.operands[0] ?? '');
  return options.has(...triggers) || (doesByDefault && !options.has(...ONLY_CHECKS));
}

/** Whether the arguments ask for nothing but help or the version. */
function asksAboutItself(args: readonly string[]): boolean {
  return args.length === 1 && /^(?:--version|--help|-h|-V)$/.test(args[0] ?? '');
}

/** A handler that first lets a request for help or the version through. */
export function helpful(handler: Handler): Handler {
  return (command) => (asksAboutItself(command.args) ? undefined : handler(command));
}

export function restore(command: Command, ecosystem: NonNullable<Tool['ecosystem']>, file?: string): void {
  const named = file === undefined ? {} : { file: command.in(file).cwd };
  command.emit({ kind: 'restore', ecosystem, folder: command.cwd, ...named });
}

/** A formatter keeps what a file means, so the text on disk still stands for it in the rest of the call. */
function rewrite(command: Command, path: string): void {
  if (path === '-') return;
  for (const target of changing(command, path, {}, 'edit')) command.emit({ kind: 'write', target, mode: 'edit' });
}

/** Writes a file or folder that a build makes. A script that is already there may survive, so it does not count as built. */
export function writeOutput(command: Command, path: string): void {
  if (path === '-' || path === '') return;
  const { files, workspace, platform } = command.fileSystem;
  const { real } = command.fileSystem.target(command.absolute(path));
  const holdsProject = isWithin(workspace, real, platform) || command.fileSystem.rootOf(real) === real;
  const isFree = files.entry(real) === undefined && !/^\/tmp$/.test(real) && !holdsProject;
  if (isFree || real.startsWith('/dev/') || files.machine.isCompiled(real)) {
    write(command, path, { kind: 'tree', built: true });
    return;
  }
  const tree = !holdsProject;
  for (const target of changing(command, path, { tree }, 'replace'))
    command.emit({ kind: 'write', target, mode: 'replace' });
}

/** A flag for an address that has no value means every address, except that a bare `-h` asks for help. */
export function noteAddresses(command: Command, options: Options, names: readonly string[]): void {
  for (const { name, value = '' } of options.flags.filter((flag) => names.includes(flag.name))) {
    if (name === '-h' && /^(?:-|$)/.test(value)) continue;
    const isLocal = isLoopback(value) || isLoopback(hostOf(value)) || value.startsWith('unix:');
    command.emit({ kind: 'listen', exposed: !isLocal, what: `${command.program} ${name} ${value}`.trim() });
  }
}

/** The subcommand, and the other arguments. */
export function splitVerb(args: readonly string[], flags: Flags = {}): [string, string[]] {
  const { operands } = parseOptions(args, flags, { stopAtOperand: true });
  return [operands[0] ?? '', args.toSpliced(args.length - operands.length, 1)];
}
