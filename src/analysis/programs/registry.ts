import { recent } from '../../core/util/memo.ts';
import type { Command } from '../engine/command.ts';
import { FAMILIES } from './families.ts';
import FAMILY_NAMES from './family-names.json' with { type: 'json' };
import type { Handler, Program } from './program.ts';
import { applyTable } from './table.ts';

const byName = new Map<string, Program>();
const loaded = new Set<string>();

const familyOf = recent(
  (name) => Object.entries(FAMILY_NAMES).find(([, names]) => names.includes(` ${name} `))?.[0] ?? '',
);

function programNamed(name: string): Program | undefined {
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

/** The handler of a program. A user's own description counts only for a program that the gate does not know. */
export function findHandler(command: Command, name: string): Handler | undefined {
  const described = (): Program | undefined => {
    const table = command.analysis.settings.programs.find(({ names }) => names.includes(name));
    return table && { ...table, examples: {} };
  };
  const versioned = (): Program | undefined => {
    const variant = programNamed(name.replace(VARIANT, ''));
    return variant?.versioned ? variant : undefined;
  };
  const program = programNamed(name) ?? described() ?? versioned();
  if (!program) return undefined;
  return 'handler' in program ? program.handler : (each) => applyTable(each, program);
}
