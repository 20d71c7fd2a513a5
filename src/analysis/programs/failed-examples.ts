import { wordsOf } from '../../core/policy/match/command.ts';
import type { Action, ProgramTable } from '../../core/program.ts';
import { readLine } from './line.ts';
import { matchCommand } from './patterns.ts';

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
