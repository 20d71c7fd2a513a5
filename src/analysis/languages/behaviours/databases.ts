import type { Behaviour } from '../language.ts';
import { runSql } from '../sql.ts';
import { notFollowed } from './data.ts';

const STATEMENT = /^\s*(?:drop|truncate|delete|update|alter|grant)\s/i;
const DROP = /^\s*(?:drop\s+(?:database|schema)|truncate)\s+[\w"`]/i;

/** `cursor.execute(sql)` of any driver. The database is unknown, so the statement is only checked for harm. */
export const query: Behaviour = (call) => {
  const statements = call.texts(1).filter((text) => STATEMENT.test(text));
  // Project code changes rows all the time, and which rows is not known. Only wiping data is definite harm.
  const counted = call.run.isProjectCode ? statements.filter((text) => DROP.test(text)) : statements;
  if (counted.length > 0) call.perform([counted], (command, text) => runSql(command, text));
  return notFollowed(call);
};
