import type { Command } from '../command.ts';
import { FAMILIES } from './families.ts';
import type { Model, Program } from './program.ts';
import { applyTable } from './table.ts';

const byName = new Map<string, Program>();
const unsearched = new Map(Object.entries(FAMILIES));

function load(family: string): void {
  for (const program of unsearched.get(family)?.() ?? []) for (const known of program.names) byName.set(known, program);
  unsearched.delete(family);
}

function programNamed(name: string): Program | undefined {
  if (!byName.has(name)) load(name);
  for (const family of unsearched.keys()) {
    if (byName.has(name)) break;
    load(family);
  }
  return byName.get(name);
}

/** `python3.12` is `python`, and `mkfs.ext4` is `mkfs`. */
const VARIANT = /-?\d+(?:\.\d+)*$|(?<=^mkfs)\..*/;

/** The model of a program. A user's own description counts only for a program that the gate does not know. */
export function findModel(command: Command, name: string): Model | undefined {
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
  return 'model' in program ? program.model : (each) => applyTable(each, program);
}
