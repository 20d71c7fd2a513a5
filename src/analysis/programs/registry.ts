import type { Command } from '../command.ts';
import { FAMILIES } from './families.ts';
import type { Model, Program } from './program.ts';
import { applyTable } from './table.ts';

const BY_NAME: ReadonlyMap<string, Program> = new Map(
  Object.values(FAMILIES).flatMap((family) =>
    family.flatMap((program) => program.names.map((name) => [name, program] as const)),
  ),
);

/** `python3.12` is `python`, and `mkfs.ext4` is `mkfs`. */
const VARIANT = /-?\d+(?:\.\d+)*$|(?<=^mkfs)\..*/;

/** The model of a program. A user's own description counts only for a program that the gate does not know. */
export function findModel(command: Command, name: string): Model | undefined {
  const described = (): Program | undefined => {
    const table = command.analysis.settings.programs.find(({ names }) => names.includes(name));
    return table && { ...table, examples: {} };
  };
  const variant = BY_NAME.get(name.replace(VARIANT, ''));
  const program = BY_NAME.get(name) ?? described() ?? (variant?.versioned ? variant : undefined);
  if (!program) return undefined;
  return 'model' in program ? program.model : (each) => applyTable(each, program);
}
