import { UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { type Database, reportAction } from '../../languages/sql.ts';
import type { Line } from '../program.ts';
import {
  asAddress,
  asksAboutItself,
  clientPath,
  noteServer,
  reachServer,
  redirectOutput,
  runGiven,
  runSqlFile,
  shellEscape,
} from './client.ts';

/** The clients of MySQL, ClickHouse, SQL Server and others. */

function mysqlServer({ command, options }: Line): string | undefined {
  const { env } = command.frame;
  const port = options.value('-P', '--port') ?? env.get('MYSQL_TCP_PORT') ?? '3306';
  return reachServer(command, [options.value('-h', '--host') ?? env.get('MYSQL_HOST')], port);
}

export function mysql(line: Line): string {
  const { command, options } = line;
  if (asksAboutItself(options)) return UNKNOWN;
  const host = mysqlServer(line);
  const database: Database = { dialect: 'mysql', host, meta: (inner, text) => followMysql(inner, text, database) };
  if (options.has('--init-command')) runGiven(command, database, options.values('--init-command'));
  return runGiven(command, database, options.values('-e', '--execute'));
}

function followMysql(command: Command, line: string, database: Database): string | undefined {
  const [, name = '', rest = ''] = /^(\\.|\w+)\s*(.*?);?$/s.exec(line) ?? [];
  if (/^\\[gG]$/.test(name)) return undefined;
  if (/^(?:\\!|system|\\P|pager)$/i.test(name)) shellEscape(command, rest);
  if (/^(?:\\T|tee)$/i.test(name)) redirectOutput(command, rest);
  if (/^(?:\\\.|source)$/i.test(name)) return runSqlFile(command, clientPath(command, rest), database);
  return void command.unknown(`the mysql command ${line}`, 'code');
}

export function mysqlUtility(line: Line): string {
  noteServer(line.command, mysqlServer(line));
  return UNKNOWN;
}

/** It takes several commands at once, each of which may be shortened. */
export function mysqladmin(line: Line): string {
  const { command, options } = line;
  const host = mysqlServer(line);
  for (const word of options.operands.map((operand) => operand.toLowerCase())) {
    const isRead = /^(?:ping|status|version|processlist|variables|extended-status)$/.test(word);
    if ('shutdown'.startsWith(word)) command.emit({ kind: 'system', action: 'disrupt', what: 'mysqladmin shutdown' });
    else if ('drop'.startsWith(word)) reportAction(command, 'drop', options.operands.join(' '), { host });
    else reportAction(command, isRead ? 'read' : 'change', word, { host });
  }
  return UNKNOWN;
}

export function clickhouse({ command, options }: Line): string {
  if (asksAboutItself(options)) return UNKNOWN;
  const [stray] = options.operands.filter((word) => !/^(?:client|local)$/.test(word));
  if (stray !== undefined) command.unknown(`the argument ${stray} of ${command.program}`);
  const host = reachServer(
    command,
    [options.value('-h', '--host'), asAddress(stray)],
    options.value('--port') ?? '9000',
  );
  const queries = options.values('-q', '--query');
  return runGiven(command, { dialect: 'clickhouse', host }, queries, options.values('--queries-file'));
}

export function sqlcmd({ command, options }: Line): string {
  if (asksAboutItself(options)) return UNKNOWN;
  const server = options.value('-S') ?? command.frame.env.get('SQLCMDSERVER');
  const address = server?.replace(/^tcp:|[,\\].*/g, '').replace(/^(?:\.|\(local\w*\))$/, '');
  const host = reachServer(command, [address], server?.split(',')[1] ?? '1433');
  const queries = options.values('-Q', '-q');
  if (options.operands.length > 0 || queries.some((query) => query.includes('$(')))
    command.unknown('the subcommand or variables of sqlcmd');
  const database: Database = {
    dialect: 'mssql',
    host,
    meta: (inner, line) => {
      if (/^:?!!/.test(line)) return shellEscape(inner, line.replace(/^:?!!/, ''));
      if (/^:r\s/i.test(line)) return runSqlFile(inner, clientPath(inner, line.slice(2).trim()), database);
      return void inner.unknown(`the sqlcmd command ${line}`, 'code');
    },
  };
  return runGiven(command, database, queries, options.values('-i'));
}

/** Each has commands and settings of its own, so its statements are only searched for harm. */
export function otherClient({ command, options }: Line): string {
  if (asksAboutItself(options)) return UNKNOWN;
  command.unknown(`the session of ${command.program}`, 'code');
  const statements = options.values('-c', '--command', '-e', '--execute', '-q', '--query');
  return runGiven(command, {}, statements, options.values('-f', '--file'));
}
