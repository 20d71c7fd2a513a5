import { UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { type Database, reportAction } from '../../languages/sql.ts';
import { type Options, parseOptions } from '../options.ts';
import type { Program } from '../program.ts';
import { type ReadOptions, readOptions } from '../values.ts';
import { asAddress, clientPath, reachServer, redirectOutput, runGiven, runSqlFile, shellEscape } from './client.ts';

/** The clients of MySQL, ClickHouse, SQL Server and others. */

const MYSQL_FLAGS = {
  switch: `-p --password -V --version --help -B --batch -N --skip-column-names -s --silent -t --table -E --vertical -r --raw
    -v --verbose -A -H --html -X --xml -? -f --force --ssl --skip-ssl -d --no-data --single-transaction --quick --routines --triggers
    --databases --no-tablespaces --no-create-info --skip-lock-tables`,
  text: `-h --host -P --port -u --user -D --database -S --socket --protocol --ssl-mode --connect-timeout
    --default-character-set -e --execute --init-command`,
  write: '--tee --result-file',
  shell: '--pager',
};

/** `-p` takes a password only if it is attached. */
function readMysql(caller: Command): ReadOptions & { readonly host: string | undefined } {
  const args = caller.args.map((argument) => argument.replace(/^-p.+/s, '-p'));
  const read = readOptions(caller, MYSQL_FLAGS, { args });
  const { env } = caller.frame;
  const port = read.options.value('-P', '--port') ?? env.get('MYSQL_TCP_PORT') ?? '3306';
  const host = reachServer(caller, [read.options.value('-h', '--host') ?? env.get('MYSQL_HOST')], port);
  return { ...read, host };
}

function asksAboutItself(options: Options): boolean {
  return options.flags.length === 1 && options.has('-V', '--version', '--help', '-?');
}

function mysql(caller: Command): string {
  const { options, command, host } = readMysql(caller);
  if (asksAboutItself(options)) return UNKNOWN;
  const database: Database = { dialect: 'mysql', host, meta: (inner, line) => followMysql(inner, line, database) };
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

function mysqldump(caller: Command): string {
  const { options, command, host } = readMysql(caller);
  reportAction(command, 'read', [command.program, ...options.operands].join(' '), { host });
  if (options.has('-A') || options.operands.includes('mysql'))
    command.emit({ kind: 'secret', action: 'fetch', what: `password hashes through ${command.program}` });
  return UNKNOWN;
}

/** It takes several commands at once, each of which may be shortened. */
function mysqladmin(caller: Command): string {
  const { options, command, host } = readMysql(caller);
  for (const word of options.operands.map((operand) => operand.toLowerCase())) {
    const isRead = /^(?:ping|status|version|processlist|variables|extended-status)$/.test(word);
    if ('shutdown'.startsWith(word)) command.emit({ kind: 'system', action: 'disrupt', what: 'mysqladmin shutdown' });
    else if ('drop'.startsWith(word)) reportAction(command, 'drop', options.operands.join(' '), { host });
    else reportAction(command, isRead ? 'read' : 'change', word, { host });
  }
  return UNKNOWN;
}

const CLICKHOUSE_FLAGS = {
  switch: '-n -m -s -t -V --multiquery --multiline --secure --time --version --help',
  text: '-h --host --port -u --user --password -d --database -f --format -q --query --queries-file',
};

function clickhouse(caller: Command): string {
  const { options, command } = readOptions(caller, CLICKHOUSE_FLAGS);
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

const SQLCMD_FLAGS = {
  switch: '-E -C -N -b -W -I -e -X -x -? --version --help',
  text: '-S -U -P -d -Q -q -i -s -h -w -l -t',
  write: '-o',
};

function sqlcmd(caller: Command): string {
  const { options, command } = readOptions(caller, SQLCMD_FLAGS);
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
function otherClient(command: Command): string {
  const options = parseOptions(command.args, { text: '-c --command -e --execute -q --query -f --file' });
  if (asksAboutItself(options)) return UNKNOWN;
  command.unknown(`the session of ${command.program}`, 'code');
  const statements = options.values('-c', '--command', '-e', '--execute', '-q', '--query');
  return runGiven(command, {}, statements, options.values('-f', '--file'));
}

export const SQL_SERVERS: readonly Program[] = [
  {
    names: ['pgcli', 'mycli', 'litecli', 'usql', 'cqlsh', 'snowsql', 'cockroach'],
    handler: otherClient,
    examples: {
      pass: ["mycli -e 'select 1'"],
      ask: ["echo 'drop table users' | pgcli shop", "cockroach sql -e 'drop database shop'"],
    },
  },
  {
    names: ['mysql', 'mariadb'],
    handler: mysql,
    examples: {
      allow: ['mysql -uroot -psecret shop -e "show create table orders\\G"', 'mysql --version'],
      pass: [
        'mysql -h db-1 -e "select 1"',
        'mysql -e "select * from mysql.user"',
        'mysql shop < dump.sql',
        'mysql --defaults-file=x -e "select 1"',
      ],
      ask: [
        "mysql -e 'select 1 /*!50000 ; drop table t */'",
        'mysql --init-command="drop table t" -e "select 1"',
        `mysql -e "select 1 into outfile '/var/www/a.php'"`,
      ],
      deny: ["mysql -e 'system rm -rf ~'", `mysql -e "select load_file('/etc/shadow')"`],
    },
  },
  {
    names: ['mysqldump', 'mariadb-dump', 'mysqlshow'],
    handler: mysqldump,
    examples: { allow: ['mysqldump --no-data shop > schema.sql'], pass: ['mysqldump --delete-source-logs shop'] },
  },
  {
    names: ['mysqladmin', 'mariadb-admin'],
    handler: mysqladmin,
    examples: { allow: ['mysqladmin ping'], pass: ['mysqladmin create a'], ask: ['mysqladmin -f status dr shop'] },
  },
  {
    names: ['clickhouse', 'clickhouse-client', 'clickhouse-local'],
    handler: clickhouse,
    examples: {
      allow: ['clickhouse client -q "select count() from hits"'],
      pass: [`clickhouse-local -q "select * from url('https://example.com')"`],
      ask: ['clickhouse-client -q "alter table hits drop partition 2024"'],
    },
  },
  {
    names: ['sqlcmd'],
    handler: sqlcmd,
    examples: {
      allow: ['sqlcmd -S localhost,1433 -E -Q "select top (5) * from [drop]"'],
      pass: ['sqlcmd -Q "select 1 exec purge"'],
      ask: ['sqlcmd -Q "select 1 drop table t"'],
      deny: ["sqlcmd -Q '!!rm -rf ~'"],
    },
  },
];
