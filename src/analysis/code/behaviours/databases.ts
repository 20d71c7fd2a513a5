import type { Behaviour } from '../language.ts';
import { runSql } from '../sql.ts';
import { notFollowed } from './data.ts';

const STATEMENT = /^\s*(?:drop|truncate|delete|update|alter)\s/i;

/** `cursor.execute(sql)` of any driver. Which database it reaches is not known, so the statement is followed for harm alone. */
export const query: Behaviour = (call) => {
  const statements = call.texts(1).filter((text) => STATEMENT.test(text));
  if (statements.length > 0 && !call.run.command.frame.committed)
    call.perform([statements], (command, text) => runSql(command, text));
  return notFollowed(call);
};
