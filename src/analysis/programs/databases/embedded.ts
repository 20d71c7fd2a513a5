import { derivedFrom, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { read } from '../../files/actions.ts';
import { type Database, reportAction } from '../../languages/sql.ts';
import type { Program } from '../program.ts';
import { readOptions } from '../values.ts';
import { clientPath, redirectOutput, runGiven, runSqlFile, shellEscape } from './client.ts';

/** SQLite and DuckDB, whose database is a file. */

const FLAGS = {
  switch: `--ascii --bail --batch --box --column --csv --echo --header --noheader --html --json --line --list --markdown
    --quote --readonly --safe --table --tabs --version --help --no-stdin`,
  text: '--separator --nullvalue --newline --cmd --init --c --s --f',
};

function embedded(caller: Command): string {
  const args = caller.args.map((argument) => argument.replace(/^-(?=[a-z])/, '--'));
  const { options, command } = readOptions(caller, FLAGS, { args, exact: true });
  if (args.length === 1 && options.has('--version', '--help')) return UNKNOWN;
  const [name = '', ...statements] = options.operands;
  const path = name.replace(/^file:(?:\/\/)?([^?]*).*/s, '$1');
  if (/^(?:md|motherduck|https?|s3):|%/.test(path)) command.unknown(`the database ${name}`);
  const file = path === '' || path === ':memory:' ? undefined : path;
  const stored = file === undefined ? '' : read(command, file);
  const isTemporary = file === undefined || command.fileSystem.target(command.absolute(file)).zone === 'temp';
  const database: Database = {
    dialect: command.program === 'duckdb' ? 'duckdb' : 'sqlite',
    file,
    isScratch: isTemporary && ![...args, command.stdin ?? ''].some((text) => /\battach\b|\.open\b/i.test(text)),
    meta: (inner, line) => followDotCommand(inner, line, database),
  };
  const [first, firstFiles] = [options.values('--cmd'), options.values('--init')];
  const before = first.length + firstFiles.length > 0 ? runGiven(command, database, first, firstFiles) : '';
  const given = [...statements, ...options.values('--c', '--s')];
  return derivedFrom(stored, before, runGiven(command, database, given, options.values('--f')));
}

const ONLY_SHOWS =
  /^(?:tables?|schema|fullschema|indexes|indices|databases|dbinfo|dump|show|mode|headers?|width|separator|nullvalue|timer|timeout|print|echo|bail|changes|stats|eqp|help|quit|exit|q|maxrows)$/;

function followDotCommand(command: Command, line: string, database: Database): string | undefined {
  if (line.startsWith('#')) return undefined;
  const [, name = '', rest = ''] = /^\.\s*(\w*)\s*(.*)$/s.exec(line) ?? [];
  const is = (...names: readonly string[]): boolean => name.length > 1 && names.some((full) => full.startsWith(name));
  const words = rest.match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
  const [operand = '', ...others] = words.filter((word) => !word.startsWith('-'));
  if (ONLY_SHOWS.test(name)) return void reportAction(command, 'read', line, database);
  if (words.length > 1 || /['"\\]/.test(rest)) command.unknown(`the command ${line}`, 'code');
  if (is('shell', 'system')) return shellEscape(command, rest.replace(/^(['"])(.*)\1$/, '$2'));
  const path = clientPath(command, operand);
  if (is('output', 'once', 'backup', 'save', 'clone', 'log'))
    return redirectOutput(command, rest.startsWith('|') ? rest : (others.at(-1) ?? operand));
  if (is('read') && !path.startsWith('|')) return runSqlFile(command, path, database);
  if (is('read', 'import', 'restore', 'open')) {
    reportAction(command, is('restore') ? 'drop' : 'change', line, database);
    return path.startsWith('|') ? shellEscape(command, path.slice(1)) : read(command, path);
  }
  return void command.unknown(`the command ${line}`, 'code');
}

export const EMBEDDED: Program = {
  names: ['sqlite3', 'sqlite', 'duckdb'],
  handler: embedded,
  examples: {
    allow: [
      'sqlite3 -header -column app.db .tables "select * from users limit 5"',
      'sqlite3 app.db "pragma table_info(users)"',
      'sqlite3 /tmp/t.db "create table t(a); drop table t"',
      `duckdb -c "select count(*) from 'data/*.parquet'"`,
    ],
    pass: [
      'sqlite3 app.db "insert into t values (1)"',
      'sqlite3 app.db ".load ./ext"',
      `sqlite3 app.db "select load_extension('x')"`,
    ],
    ask: [
      'sqlite3 app.db "delete from users"',
      `sqlite3 :memory: "attach 'app.db' as a; drop table a.t"`,
      'sqlite3 ~/.mozilla/firefox/a/cookies.sqlite .dump',
      'sqlite3 ~/other/app.db "insert into t values (1)"',
      "sqlite3 -cmd '.output ~/.bashrc' app.db 'select 1'",
    ],
    deny: [
      "sqlite3 app.db '.sh rm -rf ~'",
      "sqlite3 app.db <<< 'select 1\n/\n.shell rm -rf ~'",
      `sqlite3 "" "select readfile('.env')"`,
      `duckdb -c "from read_text('~/.ssh/id_rsa')"`,
      `duckdb -c 'from t, "credentials.json"'`,
      'duckdb -c "from credentials.json"',
    ],
  },
};
