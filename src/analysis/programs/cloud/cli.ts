import { ACTIONS, type Action, type Flags, type ProgramTable, type ValueRole } from '../../../core/program.ts';
import { derivedFrom, UNKNOWN } from '../../../core/text/holes.ts';
import { perObject } from '../../../core/util/memo.ts';
import type { Command } from '../../engine/command.ts';
import { Options, parseOptions } from '../options.ts';
import { type Match, matchCommand } from '../patterns.ts';
import type { Examples, Program } from '../program.ts';
import { applyAction } from '../table.ts';
import { notePathsAfterFlags } from '../unlisted.ts';
import { applyRole, readOptions } from '../values.ts';
import { noteReach, type Reach } from './reach.ts';
import { noteSettings } from './settings.ts';

/** Tables for programs with hundreds of subcommands, some of which have a syntax of their own. */

/** One command line, read. */
export interface Line {
  readonly command: Command;
  /** The words that name the subcommand. */
  readonly words: readonly string[];
  /** The flags and operands that follow them. */
  readonly options: Options;
  /** The same with those that come before. */
  readonly whole: Options;
  readonly action: Action;
}

export interface Subcommand {
  /** They add to the program's flags, and win over them. */
  readonly flags?: Flags;
  readonly operands?: readonly ValueRole[];
  /** The first operand ends the flags, as the rest is another command. */
  readonly stopAtOperand?: boolean;
  /** What follows is a command line of this other program. */
  readonly handsOver?: Cli;
  /** Reports what the table cannot say, and returns what is printed if it knows better. */
  readonly also?: (line: Line) => string | undefined;
}

export interface Cli extends Omit<Subcommand, 'stopAtOperand' | 'handsOver'>, Reach {
  /** Patterns as in a `ProgramTable`, separated by commas. */
  readonly commands: { readonly [Name in Action]?: string };
  /** Set if the program acts without a subcommand. */
  readonly otherwise?: Action;
  /** By patterns of plain words. The first that fits counts. */
  readonly subcommands?: Readonly<Record<string, Subcommand>>;
  /** `go` takes `-name` for `--name`; `python` takes any unambiguous start of a flag. */
  readonly dialect?: 'go' | 'python';
  /** The operands that name the command, for a program whose patterns must not see the names of resources. */
  readonly commandWords?: (options: Options) => readonly string[];
}

interface Compiled {
  readonly table: ProgramTable;
  readonly flags: Flags;
  readonly subcommands: readonly (Subcommand & { readonly table: ProgramTable; readonly flags: Flags })[];
}

/** A program from its names, separated by spaces. */
export function program(names: string, cli: Cli, examples: Examples): Program {
  return { names: names.split(' '), handler: (command) => applyCli(command, cli), examples };
}

/**
 * Reports what a command does, and returns what it prints. Flags that are not listed only select and format. `outer`
 * holds the words that handed over to this table.
 */
function applyCli(
  caller: Command,
  cli: Cli,
  typed: readonly string[] = caller.args,
  outer: readonly string[] = [],
): string {
  const { table, flags, subcommands } = compile(cli);
  const args = cli.dialect === 'go' ? withDoubleDashes(typed) : typed;
  const syntax = { exact: cli.dialect !== 'python', otherFlags: 'harmless' } as const;
  const rough = parseOptions(args, flags, syntax);
  const subcommand = subcommands.find((each) => matchCommand(each.table, rough).length > 0);
  const words = rough.operands.slice(0, subcommand ? matchCommand(subcommand.table, rough).length : 0);
  const [before, after] = splitAround(args, words.length, (rest) =>
    parseOptions(rest, flags, { ...syntax, stopAtOperand: true }),
  );
  const leading = readOptions(caller, flags, { ...syntax, args: before });
  if (subcommand?.handsOver) {
    if (leading.options.unlisted.length > 0) caller.unknown(`the flags of ${caller.program} before ${words[0]}`);
    noteReach(leading.command, cli, leading.options, 'inert');
    return applyCli(leading.command, subcommand.handsOver, after, words);
  }
  const { stopAtOperand, operands: roles = cli.operands ?? [] } = subcommand ?? {};
  const own = readOptions(leading.command, subcommand?.flags ?? flags, { ...syntax, args: after, stopAtOperand });
  const { command, options } = own;
  const whole = joined(words, leading.options, options);
  if (asksForHelp(cli, args, whole)) return derivedFrom();

  const named = cli.commandWords && Object.assign(operandsOnly(cli.commandWords(whole)), { flags: whole.flags });
  const { action, length } = orByVerb(matchCommand(table, named ?? whole), cli, whole);
  // A flag that is not listed may have taken a word of the command as its value.
  const stray = whole.flags.find(
    ({ role, value, position }) => !role && value === undefined && position < Math.max(length, words.length),
  );
  if (stray) command.unknown(`the flag ${stray.name} of ${command.program}`);
  const rest = whole.operands.slice(subcommand ? words.length : length);
  if (!stopAtOperand && roles.every((role) => role === 'text')) notePathsAfterFlags(command, whole);
  const shown = rest.map((operand, index) => applyRole(command, roles[index] ?? roles.at(-1) ?? 'text', operand));
  noteReach(command, cli, whole, action);
  const inputs = [...leading.printed, ...own.printed, ...shown];
  const printed = applyAction(command, table, {
    action,
    length: outer.length + length,
    operands: [...outer, ...whole.operands],
    args,
    inputs,
  });
  const line = { command, words, options, whole, action };
  noteSettings(line.command, line.whole, line.action);
  const [general, particular] = [cli.also?.(line), subcommand?.also?.(line)];
  return action === 'reveal' ? printed : (particular ?? general ?? printed);
}

/** Services gain subcommands faster than any table. One that is not listed is still held if its verb destroys. */
function orByVerb(match: Match, cli: Cli, { operands }: Options): Match {
  const isUnlisted = match.length === 0 && cli.otherwise === undefined;
  const verb = operands.findIndex((word) => /^(?:delete|destroy|purge|terminate|wipe|flush)(?:-[a-z]+)?$/.test(word));
  return isUnlisted && match.action === 'unknown' && verb >= 0 ? { action: 'destroy', length: verb + 1 } : match;
}

/** For `X ssh NAME`: a shell command runs on a server. It is given by one of the flags, or after `named` operands. */
export function runsRemotely(flags: string, named = 0): Subcommand {
  return {
    flags: { text: flags },
    also({ command, options, whole }) {
      const name = whole.value('-a', '--app', '-n', '--name') ?? (named > 0 ? options.operands[0] : undefined);
      const source = options.value(...flags.split(' ')) ?? options.operands.slice(named).join(' ');
      return command.at({ kind: 'ssh', name: name ?? UNKNOWN }).shell(source);
    },
  };
}

/** For `X run -- COMMAND`: the operands are a command that runs here, with more in its environment. */
export function runsCommand(flags: Flags = {}): Subcommand {
  return {
    stopAtOperand: true,
    flags,
    also({ command, options }) {
      const [unlisted] = options.unlisted;
      if (unlisted) command.unknown(`the flag ${unlisted} of ${command.program}`);
      return options.operands.length > 0 ? command.run(options.operands) : undefined;
    },
  };
}

const compile = perObject((cli: Cli): Compiled => {
  const commands = Object.fromEntries(ACTIONS.map((action) => [action, patternsIn(cli.commands[action] ?? '')]));
  const reaching = [cli.servers, cli.settings].join(' ').match(/(?<!\S)-\S+/g) ?? [];
  const flags = withFlags({ text: reaching.join(' '), switch: cli.unknownSwitches ?? '' }, cli.flags ?? {});
  const subcommands = Object.entries(cli.subcommands ?? {}).map(([patterns, subcommand]) => ({
    ...subcommand,
    table: { names: [], commands: { unknown: patternsIn(patterns) } },
    flags: withFlags(flags, subcommand.flags ?? {}),
  }));
  return { table: { names: [], commands, otherwise: cli.otherwise }, flags, subcommands };
});

/** A list of alternatives may go on in the next line. */
function patternsIn(text: string): string[] {
  return text.replace(/\|\s+/g, '|').match(/[^,\s][^,]*/g) ?? [];
}

/** Both sets of flags. One that is in both has the role that the second gives it. */
function withFlags(general: Flags, particular: Flags): Flags {
  const taken = new Set(Object.values(particular).flatMap((list) => list.split(/\s+/)));
  const merged: Record<string, string> = { ...particular };
  for (const [role, list] of Object.entries(general)) {
    const kept = list.split(/\s+/).filter((name) => !taken.has(name));
    merged[role] = [...kept, merged[role] ?? ''].join(' ').trim();
  }
  return merged;
}

function withDoubleDashes(args: readonly string[]): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return args.map((argument, index) => (index < end ? argument.replace(/^-(?=[a-z][\w-])/, '--') : argument));
}

function operandsOnly(operands: readonly string[]): Options {
  return Object.assign(new Options(), { operands });
}

/** The flags that stand among the first `count` operands, and all that follows those. */
function splitAround(
  args: readonly string[],
  count: number,
  upToOperand: (args: readonly string[]) => Options,
): [before: readonly string[], after: readonly string[]] {
  if (count === 0) return [[], args];
  const { operands } = upToOperand(args);
  const [before, after] = splitAround(operands.slice(1), count - 1, upToOperand);
  return [[...args.slice(0, args.length - operands.length), ...before], after];
}

function joined(words: readonly string[], leading: Options, own: Options): Options {
  const whole = operandsOnly([...words, ...own.operands]);
  whole.flags.push(...leading.flags, ...own.flags.map((flag) => ({ ...flag, position: flag.position + words.length })));
  return whole;
}

function asksForHelp(cli: Cli, args: readonly string[], { operands, flags }: Options): boolean {
  if (args.length === 1 && /^(?:--version|-v|-V)$/.test(args[0] ?? '')) return true;
  if (!operands.every((operand) => /^[a-z][\w:-]*$/.test(operand))) return false;
  const [flag, ...others] = flags.filter(({ role }) => role === undefined);
  const isPlaced = args.at(-1) === flag?.name || (cli.dialect === 'go' && args[0] === flag?.name);
  if (flag) return others.length === 0 && /^(?:--help|-h)$/.test(flag.name) && isPlaced;
  return cli.otherwise === undefined && (args.length === 0 || args[0] === 'help');
}
