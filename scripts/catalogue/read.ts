import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Node, type ParseError, parse, parseTree, printParseErrorCode } from 'jsonc-parser';
import * as v from 'valibot';
import { type FlagLists, REST_ROLES, type Subcommand } from '../../src/core/program.ts';
import { splitWords } from '../../src/core/text/words.ts';
import { ENTRY, type Entry } from './schema.ts';

export interface Listed {
  /** Relative to the catalogue, with `/`. */
  readonly file: string;
  readonly entry: Entry;
}

const WITH_PARAMETERS = ['aws', 'az', 'gcloud'];

/** Every entry below a folder. If any is at fault, it throws an error that names the file and field of each fault. */
export function readCatalogue(folder: string): Listed[] {
  const faults: string[] = [];
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.jsonc'));
  const listed = files
    .map((file) => file.replaceAll('\\', '/'))
    .sort()
    .flatMap((file) => {
      const report = (fault: string): void => void faults.push(`catalogue/${file}: ${fault}`);
      return entriesIn(readFileSync(join(folder, file), 'utf8'), report).map((entry) => ({ file, entry }));
    });
  const programs = listed.filter(({ entry }) => describesProgram(entry));
  const byName = new Map<string, Listed>();
  for (const each of programs) {
    for (const name of each.entry.names) {
      const earlier = byName.get(name);
      if (earlier) faults.push(`catalogue/${each.file}: names: ${name} is also in ${earlier.file}`);
      byName.set(name, each);
    }
  }
  for (const { file, entry } of programs)
    faults.push(...faultsOf(entry, byName).map((fault) => `catalogue/${file}: ${fault}`));
  if (faults.length > 0) throw new Error(`The catalogue has errors:\n${faults.join('\n')}`);
  return listed;
}

/** An entry with nothing but `secrets` leaves its programs unknown, or to their own entries. */
export function describesProgram(entry: Entry): boolean {
  return entry.secrets === undefined || Object.keys(entry).some((key) => key !== 'names' && key !== 'secrets');
}

/** An entry and all its subcommands, each with the path of its field. */
export function levelsOf(level: Subcommand, path = ''): [path: string, level: Subcommand][] {
  const below = Object.entries(level.subcommands ?? {});
  return [[path, level], ...below.flatMap(([key, child]) => levelsOf(child, `${path}subcommands.${key}.`))];
}

function entriesIn(text: string, report: (fault: string) => void): Entry[] {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors);
  const lineOf = (offset: number): string => `line ${text.slice(0, offset).split('\n').length}`;
  for (const { error, offset } of errors) report(`${lineOf(offset)}: ${printParseErrorCode(error)}`);
  if (!tree || errors.length > 0) return [];
  for (const { value, offset } of repeatedKeys(tree)) report(`${lineOf(offset)}: the key "${value}" is repeated`);
  const entries = [parse(text)].flat().flatMap((input, index) => {
    const result = v.safeParse(ENTRY, input);
    for (const issue of result.issues ?? [])
      report(`${tree.type === 'array' ? `${index}.` : ''}${v.getDotPath(issue) ?? 'the entry'}: ${issue.message}`);
    return result.success ? [result.output] : [];
  });
  // The entries of a file share their sets of flags.
  const flagSets = Object.assign({}, ...entries.map((entry) => entry.flagSets));
  const includes = (entry: Entry): boolean => levelsOf(entry).some(([, { include }]) => include !== undefined);
  return entries.map((entry) => (includes(entry) ? { ...entry, flagSets } : entry));
}

function repeatedKeys({ type, children = [] }: Node): Node[] {
  const keys = type === 'object' ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  const repeated = keys.filter((key, index) => keys.findIndex(({ value }) => value === key.value) < index);
  return [...repeated, ...children.flatMap(repeatedKeys)];
}

/** What the schema cannot check. */
function faultsOf(entry: Entry, byName: ReadonlyMap<string, Listed>): string[] {
  const faults = entry.names.filter((name) => /[\s/]/.test(name)).map((name) => `names: "${name}" is not one name`);
  if (Object.keys(entry.examples ?? {}).length === 0) faults.push('examples: there are none');
  if (entry.otherFlags && !WITH_PARAMETERS.includes(entry.names[0] ?? ''))
    faults.push(`otherFlags: only ${WITH_PARAMETERS.join(', ')} may have unlisted flags`);
  for (const [name, flags] of Object.entries(entry.flagSets ?? {}))
    faults.push(...flagFaults(flags).map((fault) => `flagSets.${name}: ${fault}`));
  for (const [path, level] of levelsOf(entry))
    faults.push(...levelFaults(entry, level, byName).map((fault) => path + fault));
  return faults;
}

function levelFaults(entry: Entry, level: Subcommand, byName: ReadonlyMap<string, Listed>): string[] {
  const faults = flagFaults(level.flags ?? {}).map((fault) => `flags: ${fault}`);
  for (const name of splitWords(level.include))
    if (!entry.flagSets?.[name]) faults.push(`include: there is no set ${name}`);
  if (level.operands?.slice(0, -1).some((role) => REST_ROLES.some((rest) => rest === role)))
    faults.push(`operands: ${REST_ROLES.join(', ')} can only come last`);
  const delegate = level.delegate === undefined ? undefined : byName.get(level.delegate)?.entry;
  if (level.delegate !== undefined && (!delegate || levelsOf(delegate).some(([, each]) => each.delegate)))
    faults.push(`delegate: ${level.delegate} must be in the catalogue, and must not delegate in turn`);
  const patterns = [level.commands, level.also].flatMap((each) => Object.values(each ?? {}).flat());
  for (const pattern of patterns.filter((each) => /, |\| /.test(each)))
    faults.push(`commands: "${pattern}" has a space after "," or "|"; write each pattern as a string of its own`);
  const keys = Object.keys(level.subcommands ?? {});
  for (const [index, key] of keys.entries()) {
    const hiding = keys.slice(0, index).find((earlier) => hides(earlier, key));
    if (hiding !== undefined)
      faults.push(`subcommands.${key}: "${hiding}" comes first, and takes some of its commands`);
  }
  return faults;
}

/** Whether a key of plain words takes every command that one spelling of a later key would. */
function hides(earlier: string, later: string): boolean {
  const patternsIn = (key: string): string[][][] =>
    key.split(',').map((pattern) => splitWords(pattern).map((word) => word.split('|')));
  return patternsIn(earlier).some((first) =>
    patternsIn(later).some((second) => first.every((names, at) => second[at]?.some((name) => names.includes(name)))),
  );
}

function flagFaults(flags: FlagLists): string[] {
  const names = splitWords(Object.values(flags).flat().join(' '));
  const seen = new Set<string>();
  return names.flatMap((name) => {
    if (!/^-[^=,]+$/.test(name)) return `"${name}" is not a flag`;
    return seen.size === seen.add(name).size ? `${name} is listed twice` : [];
  });
}
