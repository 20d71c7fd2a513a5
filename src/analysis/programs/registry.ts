import { entryNamed } from '#catalogue';
import type { ProgramTable } from '../../core/program.ts';
import { recent } from '../../core/util/memo.ts';
import type { Command } from '../engine/command.ts';
import { FAMILIES } from './families.ts';
import FAMILY_NAMES from './family-names.json' with { type: 'json' };
import { commandWordsNamed, handlerNamed } from './handlers.ts';
import { readLine } from './line.ts';
import { matchCommand } from './patterns.ts';
import type { Handler, Program } from './program.ts';
import { applyTable, type Links } from './table.ts';

const byName = new Map<string, Program>();
const loaded = new Set<string>();

const familyOf = recent(
  (name) => Object.entries(FAMILY_NAMES).find(([, names]) => names.includes(` ${name} `))?.[0] ?? '',
);

const LINKS: Links = {
  handler: handlerNamed,
  commandWords: commandWordsNamed,
  entry(name) {
    const entry = entryNamed(name);
    if (!entry) throw new Error(`the catalogue has no program ${name}`);
    return entry;
  },
};

function programNamed(name: string): Program | ProgramTable | undefined {
  const entry = entryNamed(name);
  if (entry) return entry;
  if (!byName.has(name)) load(familyOf(name));
  return byName.get(name);
}

function load(family: string): void {
  if (loaded.has(family)) return;
  for (const program of FAMILIES[family]?.() ?? []) for (const known of program.names) byName.set(known, program);
  loaded.add(family);
}

/** `python3.12` is `python`, and `mkfs.ext4` is `mkfs`. */
const VARIANT = /-?(?<!\d\.?)\d+(?:\.\d+)*$|(?<=^mkfs)\..*/;

/** The handler of a program. A user's own description counts only for a program or subcommand that the gate does not know. */
export function findHandler(command: Command, name: string): Handler | undefined {
  const described = (): ProgramTable | undefined =>
    command.analysis.settings.programs.find(({ names }) => names.includes(name));
  const versioned = (): Program | ProgramTable | undefined => {
    const variant = programNamed(name.replace(VARIANT, ''));
    return variant?.versioned ? variant : undefined;
  };
  const program = programNamed(name) ?? described() ?? versioned();
  if (!program) return undefined;
  if (isInCode(program)) return program.handler;
  return (each) => {
    const own = described();
    const fillsGap =
      own && hasCommand(own, each.args) && !hasCommand(program, each.args) && !program.otherwise && !program.handler;
    return applyTable(each, fillsGap ? own : program, each.args, LINKS);
  };
}

/** Whether a subcommand or a pattern of a description fits a command line. */
function hasCommand(table: ProgramTable, args: readonly string[]): boolean {
  const { level, depth, options } = readLine(table, args);
  return depth > 0 || matchCommand(level, options).length > 0;
}

/** The policies' descriptions of a program or script, other than the one that is its handler. */
export function furtherDescriptions({ analysis: { settings }, program }: Command): ProgramTable[] {
  const name = program.slice(program.lastIndexOf('/') + 1);
  const all = settings.riskierPrograms.filter(({ names }) => names.includes(name));
  if (all.length === 0 || name !== program || programNamed(name)) return all;
  const handler = settings.programs.find(({ names }) => names.includes(name));
  return all.filter((table) => table !== handler);
}

function isInCode(program: Program | ProgramTable): program is Extract<Program, { handler: Handler }> {
  return typeof program.handler === 'function';
}
