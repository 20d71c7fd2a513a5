import { ACTIONS, type OperandRole, type ProgramTable } from '../../core/program.ts';
import { isLiteral, UNKNOWN } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { applyAction } from './actions.ts';
import defer * as clients from './cloud/client.ts';
import { isRestRole, otherReadings, type ParsedLine, readLine } from './line.ts';
import { noteUndescribedArguments } from './opaque.ts';
import { Options, rolesOf } from './options.ts';
import { type Match, matchAny, matchCommand } from './patterns.ts';
import type { Line, LineHandler } from './program.ts';
import { attachTargets, targetsOf } from './targets.ts';
import defer * as toolchains from './toolchains/traits.ts';
import { noteKnownPathsInFlags, notePathsAfterFlags } from './unlisted.ts';
import { applyFlag, applyRole, inNamedFolder, noFlagMatters, noteUnaccounted } from './values.ts';

/** The interpreter of the catalogue's form. */

/** Finds what an entry refers to by name. Only entries of the catalogue do. */
export interface Links {
  handler(name: string): LineHandler;
  commandWords(name: string): (options: Options) => readonly string[];
  entry(name: string): ProgramTable;
}

interface Call {
  readonly table: ProgramTable;
  readonly args: readonly string[];
  readonly links: Links | undefined;
  /** The words that led from another entry to this one. */
  readonly outer: readonly string[];
}

/** Reports what a command does according to a table, and returns what it prints. */
export function applyTable(
  command: Command,
  table: ProgramTable,
  args: readonly string[] = command.args,
  links?: Links,
): string {
  return applyCall(command, { table, args, links, outer: [] });
}

function applyCall(command: Command, call: Call): string {
  const { table, args } = call;
  const first = readLine(table, args);
  if (asksForHelp(call, first)) return UNKNOWN;
  const printed = applyLine(command, call, first);
  for (const other of otherReadings(table, args, first)) applyLine(command, call, other);
  return printed;
}

function applyLine(caller: Command, call: Call, parsed: ParsedLine): string {
  const { level, depth, options: whole } = parsed;
  const recording = caller.analysis.effects.record();
  const command = inNamedFolder(caller, whole);
  const words = whole.operands.slice(0, depth);
  const targets = targetsOf(command, level.targets, whole, depth);
  const named = targets.find((target) => 'name' in target);
  const there = level.place ? command.at({ kind: level.place, name: named?.name ?? UNKNOWN }) : command;
  const inputs = whole.flags.map((flag) => applyFlag(flag.role === 'shell' ? there : command, flag));
  applyVariables(command, parsed);
  const line = { command, words, whole, options: after(whole, depth) };
  const printed =
    (level.own.parser ?? level.own.delegate)
      ? handOver(call, parsed, line)
      : describe(call, parsed, line, there, inputs);
  attachTargets(command, recording, targets);
  return printed;
}

function handOver({ links, outer }: Call, { level: { own } }: ParsedLine, line: Omit<Line, 'action'>): string {
  const { command, words, whole, options } = line;
  noteUnaccounted(command, [...whole.unlisted, ...whole.uncertain]);
  const table = own.delegate === undefined ? undefined : links?.entry(own.delegate);
  if (table) return applyCall(command, { table, args: options.operands, links, outer: [...outer, ...words] });
  return (own.parser && links?.handler(own.parser)({ ...line, action: 'unknown' })) ?? UNKNOWN;
}

/** Reports all that the entry says of a line. `there` is where wrapped commands run. */
function describe(
  call: Call,
  parsed: ParsedLine,
  partial: Omit<Line, 'action'>,
  there: Command,
  fromFlags: readonly (string | undefined)[],
): string {
  const { table, args, links, outer } = call;
  const { level, depth, restAt } = parsed;
  const { command, whole } = partial;
  const { action, length } = actionOf(call, parsed);
  const line = { ...partial, action };
  const hasUnlisted = noteUnlisted(table, parsed, line, length);

  // Such a pattern makes an exception for some operands, which keep their roles.
  const isException = action === 'unknown' && table.otherwise !== undefined;
  const startsAtSubcommand =
    isException || restAt !== undefined || (depth > 0 && level.own.operands && !level.own.commands);
  const start = startsAtSubcommand ? depth : Math.max(depth, length);
  const operands = whole.operands.slice(start, restAt);
  const roleAt = (index: number): OperandRole =>
    (index === operands.length - 1 ? level.lastOperand : undefined) ??
    level.operands[index] ??
    level.operands.at(-1) ??
    'text';
  const fromOperands = operands.map((operand, index) => {
    const role = roleAt(index);
    return isRestRole(role) ? undefined : applyRole(role === 'shell' ? there : command, role, operand);
  });
  if (table.kind !== 'toolchain') {
    const roles = whole.operands.slice(0, restAt).map((_, index) => (index < start ? 'text' : roleAt(index - start)));
    noteUndescribedArguments(line, { args, roles, hasUnlisted });
  }

  const inputs = [...fromFlags, ...fromOperands, ...applyImplicit(command, parsed)];
  const matched = { length: outer.length + length, operands: [...outer, ...whole.operands], args, inputs };
  const also = Object.entries(level.also ?? {}).flatMap(([name, patterns]) =>
    matchAny(patterns ?? [], whole) === undefined ? [] : name,
  );
  const actions = [action, ...ACTIONS.filter((each) => each !== action && also.includes(each))];
  const outputs = actions.map((each) => applyAction(command, table, { ...matched, action: each }));
  if (table.kind === 'client') clients.noteClient(line, !level.operands.includes('name'));
  if (table.kind === 'toolchain')
    toolchains.noteToolchain(line, { table, args, flags: level.flags, traits: also, operands });

  const wrapped = runWrapped(there, parsed);
  const fromHandlers = level.handlers.map((name) => links?.handler(name)(line) ?? undefined);
  return (
    outputs[actions.indexOf('reveal')] ??
    fromHandlers.findLast((text) => text !== undefined) ??
    wrapped ??
    outputs[0] ??
    UNKNOWN
  );
}

function actionOf({ table, links }: Call, { level, options }: ParsedLine): Match {
  const picked = table.commandWords === undefined ? undefined : links?.commandWords(table.commandWords)(options);
  const match = matchCommand(level, { operands: picked ?? options.operands, flags: options.flags });
  const isUnlisted = match.action === 'unknown' && match.length === 0 && table.otherwise === undefined;
  return (isUnlisted && table.kind === 'client' && clients.byVerb(options)) || match;
}

/** Reports the flags that the entry does not list, and words that could turn out to be such. Returns whether it has one. */
function noteUnlisted(table: ProgramTable, { level, depth, restAt }: ParsedLine, line: Line, length: number): boolean {
  const { command, whole, action } = line;
  const isOpen = table.otherFlags === 'harmless';
  const isComplete = isOpen || (table.checked !== undefined && !table.commands && !table.subcommands);
  const unlisted =
    table.otherFlags === 'parameters'
      ? clients.unaccountedParameters(line, Math.max(depth, length))
      : isOpen
        ? []
        : whole.unlisted;
  const isHarmless = isComplete && restAt === undefined && noFlagMatters(level.flags);
  noteKnownPathsInFlags(command, whole.unlistedWords);
  if ((action !== 'inert' || table.kind === 'client') && level.operands.every((role) => role === 'text'))
    notePathsAfterFlags(command, whole);
  noteUnaccounted(command, isHarmless ? unlisted.filter(isLiteral) : [...unlisted, ...whole.uncertain]);
  return unlisted.length > 0;
}

function applyVariables(command: Command, { level }: ParsedLine): void {
  if (command.frame.env.size === 0) return;
  for (const [name, role] of rolesOf(level.variables)) {
    const value = command.frame.env.get(name);
    if (value !== undefined) applyFlag(command, { name, role, value, position: 0 });
  }
}

function applyImplicit(command: Command, { level }: ParsedLine): (string | undefined)[] {
  return [...rolesOf(level.implicit)].map(([name, role]) =>
    applyFlag(command, { name, role, value: name, position: 0 }),
  );
}

function runWrapped(command: Command, { level, depth, options, restAt }: ParsedLine): string | undefined {
  if (restAt === undefined) return undefined;
  const role = level.operands[restAt - depth];
  const words = options.operands.slice(restAt);
  if (words.length === 0 || role === 'arguments') return undefined;
  return role === 'command' ? command.run(words) : command.shell(words.join(' '));
}

/** The flags and operands that follow the first `count` operands. */
function after(whole: Options, count: number): Options {
  if (count === 0) return whole;
  const { unlisted, unlistedWords, uncertain, separator } = whole;
  return Object.assign(new Options(), {
    unlisted,
    unlistedWords,
    uncertain,
    operands: whole.operands.slice(count),
    flags: whole.flags.flatMap((flag) => (flag.position < count ? [] : { ...flag, position: flag.position - count })),
    separator: separator === undefined ? undefined : Math.max(0, separator - count),
  });
}

/** `--version` alone, or `--help` after nothing but the names of subcommands. */
function asksForHelp({ table, args }: Call, { level, options }: ParsedLine): boolean {
  if (args.length === 1 && args[0] === '--version') return true;
  if (level.own.parser ?? level.own.delegate) return false;
  if (table.kind === 'client') return clients.asksClientForHelp(table, args, options);
  const { operands, flags, separator } = options;
  if (args.at(-1) !== '--help' || flags.length !== 1 || flags[0]?.name !== '--help' || separator !== undefined)
    return false;
  const hasSubcommands = (table.commands ?? table.subcommands) !== undefined;
  if (operands.length === 0) return true;
  // Many tools of the system act on each word as they come to it, or ignore the words that they do not need.
  const actsAtOnce = ['disrupt', 'erase'].includes(matchCommand(level, options).action);
  return hasSubcommands && !actsAtOnce && operands.every((operand) => /^[a-z][\w:-]*$/.test(operand));
}
