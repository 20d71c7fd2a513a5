import {
  type Description,
  type FlagLists,
  type Flags,
  type OperandRole,
  type ProgramTable,
  REST_ROLES,
  type Subcommand,
} from '../../core/program.ts';
import { splitWords } from '../../core/text/words.ts';
import { perObject } from '../../core/util/memo.ts';
import { type Flag, NO_FLAGS, Options, parseOptions, rolesOf } from './options.ts';
import { matchAny, mayTakeNext } from './patterns.ts';

/** Reads a command line by a program's entry: finds the subcommand, and splits the flags that hold there. */

/** A program or one of its subcommands, with all that it inherits. Its patterns start at the first operand. */
interface Level extends Pick<ProgramTable, 'commands' | 'also' | 'otherwise' | 'lastOperand' | 'targets' | 'place'> {
  /** What the entry says at this level alone. */
  readonly own: Subcommand;
  readonly flags: Flags;
  readonly variables: Flags;
  readonly implicit: Flags;
  readonly operands: readonly OperandRole[];
  /** From the program's down to the subcommand's. */
  readonly handlers: readonly string[];
  readonly children: readonly { readonly patterns: readonly string[]; readonly level: () => Level }[];
}

export interface ParsedLine {
  readonly level: Level;
  /** How many operands name the subcommand. */
  readonly depth: number;
  readonly options: Options;
  /** The index of the operand from which on the words belong to something else, if the level has one. */
  readonly restAt: number | undefined;
}

const MOST_READINGS = 16;

/** Both sets of flags. One that is in both has the role that the second gives it. */
function overrideFlags(general: Flags, particular: FlagLists): Flags {
  const lists = Object.entries(particular).map(([role, list]) => [role, splitWords([list].flat().join(' '))] as const);
  const taken = new Set(lists.flatMap(([, names]) => names));
  const kept = Object.entries(general).map(
    ([role, list]) => [role, splitWords(list).filter((name) => !taken.has(name))] as const,
  );
  const merged: Record<string, string> = {};
  for (const [role, names] of [...kept, ...lists])
    if (names.length > 0) merged[role] = `${merged[role] ?? ''} ${names.join(' ')}`.trim();
  return merged;
}

const rootOf = perObject((table: ProgramTable): Level => levelOf(table, table, ['']));

/** `paths` are the patterns that lead to the level. */
function levelOf(table: ProgramTable, own: Subcommand, paths: readonly string[], parent?: Level): Level {
  const sets = splitWords(own.include).map((name) => table.flagSets?.[name] ?? NO_FLAGS);
  const inherited =
    parent && own.action ? withPatterns(parent.commands, paths, { [own.action]: [''] }) : parent?.commands;
  const level: Level = {
    own,
    commands: parent ? withPatterns(inherited, paths, own.commands) : own.commands,
    also: parent ? withPatterns(parent.also, paths, own.also) : own.also,
    otherwise: table.otherwise,
    flags: [...sets, own.flags ?? NO_FLAGS].reduce<Flags>(overrideFlags, parent?.flags ?? NO_FLAGS),
    operands: own.operands ?? parent?.operands ?? [],
    lastOperand: own.lastOperand ?? (own.operands ? undefined : parent?.lastOperand),
    implicit: overrideFlags(parent?.implicit ?? NO_FLAGS, own.implicit ?? NO_FLAGS),
    variables: overrideFlags(parent?.variables ?? NO_FLAGS, own.variables ?? NO_FLAGS),
    targets: { ...parent?.targets, ...own.targets },
    place: own.place ?? parent?.place,
    handlers: [...(parent?.handlers ?? []), ...splitWords(own.handler)],
    children: Object.entries(own.subcommands ?? {}).map(([key, child]) => {
      const patterns = below(paths, key.split(','));
      let known: Level | undefined;
      return { patterns, level: () => (known ??= levelOf(table, child, patterns, level)) };
    }),
  };
  return level;
}

function below(paths: readonly string[], patterns: readonly string[]): string[] {
  return paths.flatMap((path) => patterns.map((pattern) => `${path} ${pattern}`));
}

function withPatterns(
  inherited: Description['also'],
  paths: readonly string[],
  added: Description['also'],
): Description['also'] {
  if (!added) return inherited;
  const merged: Record<string, readonly string[]> = { ...inherited };
  for (const [name, patterns] of Object.entries(added))
    merged[name] = [...(merged[name] ?? []), ...below(paths, patterns)];
  return merged;
}

export function isRestRole(role: OperandRole | undefined): role is (typeof REST_ROLES)[number] {
  return REST_ROLES.some((each) => each === role);
}

/** A word in lower case, with `/name:value` as `-name=value`. Git Bash needs the slash doubled. */
function withDash(word: string): string {
  return word.toLowerCase().replace(/^\/\/?([\w?-]+)(:|$)/, (_, name, colon) => `-${name}${colon && '='}`);
}

/** `valued` are unlisted flags that are taken to have a value. */
export function readLine(table: ProgramTable, args: readonly string[], valued: readonly string[] = []): ParsedLine {
  const { syntax = table.kind === 'client' ? 'exact' : 'abbreviated' } = table;
  const later: { from: number; flags: Flags }[] = [];
  const words = syntax === 'windows' ? args.map(withDash) : args;
  const parse = (stopAt?: number): Options =>
    parseOptions(words, NO_FLAGS, {
      exact: syntax === 'exact',
      words: syntax === 'words' || syntax === 'windows',
      later,
      stopAt,
    });
  let [level, depth] = [rootOf(table), 0];
  for (;;) {
    const flags = valued.length === 0 ? level.flags : overrideFlags({ text: valued.join(' ') }, level.flags);
    later.push({ from: depth, flags });
    if (level.own.parser ?? level.own.delegate) return { level, depth, options: parse(depth - 1), restAt: depth };
    const index = level.operands.findIndex(isRestRole);
    const restAt = index < 0 ? undefined : depth + index;
    const options = parse(restAt);
    const child = level.children.find(({ patterns }) => matchAny(patterns, options) !== undefined);
    if (!child) return { level, depth, options, restAt };
    [level, depth] = [child.level(), matchAny(child.patterns, options) ?? depth];
  }
}

/**
 * The other subcommands and wrapped commands that a line comes to if unlisted flags take the next word as their value.
 * Each could be the real one, so the harm of each counts.
 */
export function otherReadings(table: ProgramTable, args: readonly string[], first: ParsedLine): ParsedLine[] {
  if (first.options.unlisted.length === 0 || !(table.subcommands || first.restAt !== undefined)) return [];
  const readings = [{ line: first, valued: [] as string[] }];
  for (const { line, valued } of readings) {
    const open = new Set(line.options.flags.filter(mayTakeNext).map(({ name }) => name));
    for (const name of open) {
      const more = [...valued, name].sort();
      if (readings.length < MOST_READINGS && !readings.some((each) => each.valued.join() === more.join()))
        readings.push({ line: readLine(table, args, more), valued: more });
    }
  }
  const restOf = ({ options, restAt }: ParsedLine): number =>
    restAt === undefined ? 0 : options.operands.length - restAt;
  const lines = readings.map(({ line, valued }) => withEarlyFlags(line, valued));
  const isNew = (line: ParsedLine, index: number): boolean =>
    line !== readings[index]?.line ||
    lines.findIndex((each) => each.level === line.level && restOf(each) === restOf(line)) === index;
  return lines.filter(isNew).filter((line) => line !== first && (line.depth > 0 || line.restAt !== undefined));
}

/** Many programs take a subcommand's flags before its name too. Such a flag gets the role that the subcommand lists. */
function withEarlyFlags(line: ParsedLine, valued: readonly string[]): ParsedLine {
  const { level, depth, options } = line;
  const roles = rolesOf(level.flags);
  const isEarly = ({ name, role, value, position }: Flag): boolean =>
    position < depth && value !== undefined && roles.has(name) && (role === undefined || valued.includes(name));
  if (!options.flags.some(isEarly)) return line;
  const flags = options.flags.map((flag) =>
    isEarly(flag) ? { ...flag, role: roles.get(flag.name), position: depth } : flag,
  );
  return { ...line, options: Object.assign(new Options(), options, { flags }) };
}
