import type { Dialect } from '../../languages/sql/tokens.ts';
import { runGiven } from '../databases/client.ts';
import type { Line, LineHandlers } from '../program.ts';

/** Reports what SQL does to a hosted database. It is given, or in the files of `-f` and `--file`, or on standard input. */
function runStatements({ command, options }: Line, given: readonly string[], dialect?: Dialect): string {
  // Google's dialects end a string in triple quotes where no other does.
  if (dialect === undefined && [...given, command.stdin ?? ''].some((source) => /'''|"""/.test(source)))
    command.unknown('SQL with triple quotes', 'code');
  return runGiven(command, { dialect }, given, options.values('-f', '--file'));
}

function queryBigQuery(line: Line): string | undefined {
  const { options } = line;
  if (options.has('--dry_run') && options.value('--dry_run') === undefined && options.unlisted.length === 0)
    return undefined;
  return runStatements(line, options.operands.length > 0 ? [options.operands.join(' ')] : []);
}

export const SQL: LineHandlers = {
  /** For a subcommand that takes its SQL from a flag, and never from standard input. */
  'in-flags': (line) =>
    runStatements(
      { ...line, command: line.command.with({ stdin: undefined }) },
      line.whole.values('--sql', '--statement', '--ddl', '--query-string', '-q', '--querytext'),
    ),
  postgres: (line) => runStatements(line, line.options.values('-c', '--command'), 'postgres'),
  'postgres-operands': (line) => runStatements(line, line.options.operands, 'postgres'),
  sqlite: (line) => runStatements(line, line.options.values('--command'), 'sqlite'),
  /** The first operand names the database. */
  'sqlite-shell': (line) => runStatements(line, line.options.operands.slice(1), 'sqlite'),
  bigquery: queryBigQuery,
};
