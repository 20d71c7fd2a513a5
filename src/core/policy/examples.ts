import { readLine } from '../../analysis/programs/line.ts';
import { matchCommand } from '../../analysis/programs/patterns.ts';
import type { Action, ProgramTable } from '../program.ts';
import { wordsOf } from './match/command.ts';

/** The examples of a program's description that it does not bear out, each with the reason. */
export function failedExamples(
  table: ProgramTable & { readonly examples?: Readonly<Record<string, Action>> },
): { line: string; message: string }[] {
  return Object.entries(table.examples ?? {}).flatMap(([line, wanted]) => {
    const [program = '', ...args] = wordsOf(line);
    if (!table.names.includes(program)) return [{ line, message: `the example must start with ${table.names[0]}` }];
    const { level, options } = readLine(table, args);
    const { action } = matchCommand(level, options);
    return action === wanted ? [] : [{ line, message: `the example "${line}" comes out as ${action}, not ${wanted}` }];
  });
}
