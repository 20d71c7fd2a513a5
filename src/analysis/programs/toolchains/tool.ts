import type { Flags, ProgramTable } from '../../../core/program.ts';
import { splitWords } from '../../../core/text/words.ts';
import { once } from '../../../core/util/memo.ts';
import type { Command } from '../../engine/command.ts';
import type { TestLanguage } from '../../tasks/tests.ts';
import { overrideFlags } from '../line.ts';
import { parseOptions } from '../options.ts';
import type { Handler, Program } from '../program.ts';
import { applyTable } from '../table.ts';

/**
 * A table for a development tool. Unless it says otherwise, the tool runs the project's code, its operands are code,
 * and it lists every flag that matters. Each list below is separated by spaces.
 */
export interface Tool extends Pick<ProgramTable, 'commands' | 'otherwise' | 'operands' | 'ecosystem'> {
  readonly flags?: Flags;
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

const ONLY_CHECKS = ['--check', '--check-only', '--diff'];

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
  const table = once((): ProgramTable => ({ ...tableOf(description), otherFlags: 'harmless' }));
  return (command, args = command.args) => {
    if (description.dumps?.test(args.join(' '))) noteDump(command);
    return applyTable(command, table(), args);
  };
}

/** Reports output that holds the tool's variables or settings, and so whatever secrets are among them. */
export function noteDump(command: Command): void {
  command.emit({ kind: 'secret', action: 'fetch', what: `the variables and settings that ${command.program} prints` });
}

/** A tool in the catalogue's form. */
export function tableOf(tool: Tool): ProgramTable {
  const { commands, otherwise = commands ? 'unknown' : 'develop', operands = ['code'], ecosystem } = tool;
  const language = [tool.tests, tool.framework].find((each) => each === 'javascript' || each === 'python');
  const clears = splitWords(tool.clears);
  const output = splitWords(tool.outputs).filter((flag) => !clears.includes(flag));
  const fixing = splitWords(tool.fixes).filter(isFlag);
  const added = {
    output: output.join(' '),
    'clean-output': clears.join(' '),
    listen: tool.hosts ?? '',
    switch: tool.fixes ? [...fixing, ...ONLY_CHECKS].join(' ') : '',
  };
  const flags = overrideFlags(tool.flags ?? {}, added);
  const syntax = tool.wordFlags && 'words';
  return {
    names: [],
    kind: 'toolchain',
    language,
    ecosystem,
    syntax,
    commands,
    otherwise,
    also: traitsOf(tool),
    operands,
    flags,
  };
}

function traitsOf(tool: Tool): ProgramTable['also'] {
  const always = (trait: unknown): string[] | undefined => (trait ? ['**'] : undefined);
  const anyOf = (words: readonly string[]): string[] =>
    words.length === 0 ? [] : [words.includes('*') ? '**' : words.join('|')];
  const fixes = splitWords(tool.fixes);
  const byDefault = anyOf(fixes.filter((word) => !isFlag(word))).map((verb) => `${verb} !${ONLY_CHECKS.join('|')}`);
  return {
    rewrites: [...anyOf(fixes.filter(isFlag)), ...byDefault],
    restores: tool.restores && tool.buildless ? ['$', `!${anyOf(splitWords(tool.buildless))}`] : always(tool.restores),
    'runs-tasks': always(tool.tasks),
    'runs-tests': always(tool.tests),
    'runs-program': anyOf(splitWords(tool.starts)),
    'runs-application': tool.framework && ['$', 'dev|develop|start|serve|run|runserver|*:*'],
    'loads-database': always(tool.loadsApplication),
    'takes-properties': always(tool.properties),
  };
}

function isFlag(word: string): boolean {
  return word.startsWith('-');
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

/** The subcommand, and the other arguments. */
export function splitVerb(args: readonly string[], flags: Flags = {}): [string, string[]] {
  const { operands } = parseOptions(args, flags, { stopAtOperand: true });
  return [operands[0] ?? '', args.toSpliced(args.length - operands.length, 1)];
}
