import type { FlagRole, Flags } from '../../core/program.ts';
import { isResolved, mayBeFlag, WORDS } from '../../core/text/holes.ts';
import { perObject } from '../../core/util/memo.ts';

export interface Flag {
  /** As listed: an abbreviation is written out, and a cluster is split. */
  readonly name: string;
  readonly value: string | undefined;
  /** `undefined` for a flag that is not listed. */
  readonly role: FlagRole | undefined;
  /** How many operands came before it. */
  readonly position: number;
}

export interface Syntax {
  /** The first operand ends the flags, as for a program that runs another. */
  readonly stopAtOperand?: boolean;
  /** The program takes no abbreviations of its flags. */
  readonly exact?: boolean;
  /** Flags are words after one dash or two, and are never clustered. */
  readonly words?: boolean;
  /** The operand with this index ends the flags. */
  readonly stopAt?: number | undefined;
  /** Other flags, each set of which holds from a number of operands on. */
  readonly later?: readonly { readonly from: number; readonly flags: Flags }[];
}

const FEW_FLAGS = 32;

/** A command line, split by the conventions that most programs share. */
export class Options {
  readonly operands: string[] = [];
  readonly flags: Flag[] = [];
  /** Flags that are not listed or were abbreviated. */
  readonly unlisted: string[] = [];
  /** The arguments that hold those, each with any value that is joined to it. */
  readonly unlistedWords: string[] = [];
  /** Arguments that were taken for operands and could turn out to be flags. */
  readonly uncertain: string[] = [];
  /** How many operands came before `--`, if there was one. */
  separator: number | undefined;

  private selections: Map<string, readonly Flag[]> | undefined;

  has(...names: readonly string[]): boolean {
    return this.candidates(names).some(({ name }) => names.includes(name));
  }

  values(...names: readonly string[]): string[] {
    return this.candidates(names)
      .map(({ name, value }) => (names.includes(name) ? value : undefined))
      .filter((value) => value !== undefined);
  }

  /** The last value given for any of the names. */
  value(...names: readonly string[]): string | undefined {
    return this.candidates(names).findLast(({ name, value }) => value !== undefined && names.includes(name))?.value;
  }

  /** A handler may ask again for each operand, so a long list is searched only once for the same names. */
  private candidates(names: readonly string[]): readonly Flag[] {
    if (this.flags.length <= FEW_FLAGS) return this.flags;
    const key = `${this.flags.length} ${names.join(' ')}`;
    this.selections ??= new Map();
    const selection = this.selections.get(key) ?? this.flags.filter(({ name }) => names.includes(name));
    this.selections.set(key, selection);
    return selection;
  }
}

/** One object for all, as what is worked out from a list of flags is kept by its identity. */
export const NO_FLAGS: Flags = {};

type Roles = ReadonlyMap<string, FlagRole>;

/** The role of each listed flag, by its name. */
export const rolesOf = perObject((flags: Flags): Roles => {
  const entries = Object.entries(flags) as [FlagRole, string][];
  return new Map(entries.flatMap(([role, list]) => list.split(/\s+/).map((name) => [name, role] as const)));
});

/**
 * Splits arguments and reports nothing. It knows `--name=value`, `--name value`, `-n value`, `-nvalue`, clusters,
 * listed single-dash words such as `-chdir=x`, and `--`. A `switch` may take a value after `=`. `-#` lists `-20`.
 */
export function parseOptions(args: readonly string[], flags: Flags, syntax: Syntax = {}): Options {
  const { stopAt = syntax.stopAtOperand ? 0 : Number.POSITIVE_INFINITY, later } = syntax;
  const options = new Options();
  const pending = args.toReversed();
  let ended = false;
  for (let argument = pending.pop(); argument !== undefined; argument = pending.pop()) {
    if (!ended && argument === '--') {
      options.separator = options.operands.length;
      ended = true;
    } else if (!ended && argument.startsWith('-') && argument !== '-') {
      const earlier = options.unlisted.length;
      const roles = rolesOf(later?.findLast(({ from }) => from <= options.operands.length)?.flags ?? flags);
      for (const flag of splitFlag(argument, roles, options, syntax)) addFlag(flag, pending, options);
      if (options.unlisted.length > earlier) options.unlistedWords.push(argument);
    } else {
      if (!ended && mayBeFlag(argument)) options.uncertain.push(argument);
      options.operands.push(argument);
      ended ||= options.operands.length > stopAt;
    }
  }
  return options;
}

function takesValue(role: FlagRole | undefined): boolean {
  return role !== undefined && role !== 'switch' && role !== 'unknown-switch';
}

function addFlag(flag: Omit<Flag, 'position'>, pending: string[], options: Options): void {
  const takesNext = flag.value === undefined && takesValue(flag.role);
  const value = takesNext ? pending.pop() : flag.value;
  const second = flag.role === 'pair' ? pending.pop() : undefined;
  for (const word of [value, second]) if (word?.includes(WORDS)) options.uncertain.push(word);
  options.flags.push({ name: flag.name, role: flag.role, value, position: options.operands.length });
}

function splitFlag(
  argument: string,
  roles: Roles,
  options: Options,
  { exact, words }: Syntax,
): Omit<Flag, 'position'>[] {
  // In `cut -d=`, the sign is the value.
  const equals = /^-\w=$/.test(argument) ? -1 : argument.indexOf('=');
  const [given, value] = equals < 0 ? [argument, undefined] : [argument.slice(0, equals), argument.slice(equals + 1)];
  const typed = words ? listedSpelling(given, roles) : given;
  if (roles.has(typed)) return [{ name: typed, value, role: roles.get(typed) }];
  if (/^-\d+$/.test(argument) && roles.has('-#')) return [{ name: '-#', value: argument.slice(1), role: 'switch' }];
  const prefix = prefixesOf(roles).find((each) => given.startsWith(each) && (isResolved(given) || isText(each, roles)));
  if (prefix) return [{ name: given, value: value ?? argument.slice(prefix.length), role: roles.get(`${prefix}*`) }];
  if (!words && !argument.startsWith('--')) return splitCluster(argument, roles, options);
  if (!isResolved(typed)) options.uncertain.push(typed);
  const [name, ...rivals] = exact || words ? [] : [...roles.keys()].filter((listed) => listed.startsWith(typed));
  const isAbbreviation = name !== undefined && rivals.length === 0;
  options.unlisted.push(typed);
  if (isAbbreviation) options.uncertain.push(typed);
  return [isAbbreviation ? { name, value, role: roles.get(name) } : { name: typed, value, role: undefined }];
}

/** A word flag with as many dashes as it is listed with. One that is not listed gets two, unless it is one letter. */
function listedSpelling(typed: string, roles: Roles): string {
  const name = typed.replace(/^--?/, '');
  return [typed, `-${name}`, `--${name}`].find((each) => roles.has(each)) ?? (name.length > 1 ? `--${name}` : typed);
}

/** The starts of the flags that are listed with a `*`, the longest first. */
const prefixesOf = perObject((roles: Roles): readonly string[] =>
  [...roles.keys()]
    .filter((name) => name.endsWith('*'))
    .map((name) => name.slice(0, -1))
    .sort((a, b) => b.length - a.length),
);

/** Whether all that can follow the start of a flag is plain text, as the password after mysql's `-p` is. */
function isText(prefix: string, roles: Roles): boolean {
  return [...roles].every(([name, role]) => name === prefix || !name.startsWith(prefix) || role === 'text');
}

function splitCluster(argument: string, roles: Roles, options: Options): Omit<Flag, 'position'>[] {
  const flags: Omit<Flag, 'position'>[] = [];
  for (let index = 1; index < argument.length; index++) {
    const name = `-${argument.charAt(index)}`;
    const role = roles.get(name) ?? (/\d/.test(name) ? roles.get('-#') : undefined);
    if (role === undefined) options.unlisted.push(name);
    const takesRest = takesValue(role);
    flags.push({ name, role, value: (takesRest && argument.slice(index + 1)) || undefined });
    if (takesRest) break;
  }
  if (!flags.every(({ name }) => isResolved(name))) options.uncertain.push(argument);
  return flags;
}
