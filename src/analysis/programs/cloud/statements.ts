import type { Command } from '../../command.ts';

/** Reports what SQL does to the database behind a client. */
export function runSql(command: Command, statements: readonly string[]): undefined {
  command.unknown(`the SQL ${statements.join('; ')}`, 'code');
}
