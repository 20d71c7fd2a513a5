import type { Dialect } from '../../languages/sql/tokens.ts';
import { runGiven } from '../databases/client.ts';
import type { Line, Subcommand } from './cli.ts';

/** Reports what SQL does to a hosted database. It is given, or in the files of `-f` and `--file`, or on standard input. */
export function runStatements({ command, options }: Line, given: readonly string[], dialect?: Dialect): string {
  // Google's dialects end a string in triple quotes where no other does.
  if (dialect === undefined && [...given, command.stdin ?? ''].some((source) => /'''|"""/.test(source)))
    command.unknown('SQL with triple quotes', 'code');
  return runGiven(command, { dialect }, given, options.values('-f', '--file'));
}

/** For a subcommand that takes its SQL from one of these flags, and never from standard input. */
export function statementsIn(flags: string): Subcommand {
  return {
    flags: { text: flags },
    also: (line) =>
      runStatements(
        { ...line, command: line.command.with({ stdin: undefined }) },
        line.whole.values(...flags.split(' ')),
      ),
  };
}
