import { derivedFrom, UNKNOWN } from '../../../model/text.ts';
import type { Dialect } from '../../code/sql/tokens.ts';
import { runSql } from '../../code/sql.ts';
import type { Command } from '../../command.ts';

/**
 * Reports what SQL does to a hosted database. If the command line shows none, it comes from standard input or
 * elsewhere.
 */
export function runStatements(command: Command, given: readonly string[], dialect?: Dialect): string {
  const sources = given.length > 0 ? given : [command.stdin ?? UNKNOWN];
  // Google's dialects end a string in triple quotes where no other does.
  if (dialect === undefined && sources.some((source) => /'''|"""/.test(source)))
    command.unknown('SQL with triple quotes', 'code');
  return derivedFrom(...sources.map((source) => runSql(command, source, { dialect })));
}
