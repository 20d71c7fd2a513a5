import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NOWHERE, rowsOf, verdictOf } from '../../support/judge.ts';
import { scratchHome } from '../../support/scratch-home.ts';

const CLIENTS = { psql: 'psql -c', mysql: 'mysql -e', sqlite: 'sqlite3 app.db', mssql: 'sqlcmd -Q' };
const KINDS = {
  'routine.service-read': 'read',
  'score.remote-change': 'change',
  'score.destroy-service-data': 'destroy',
  'person.drop-database': 'drop',
  'score.unknown': 'unknown',
};

function kindOf(sql, client = 'psql') {
  const { rule } = verdictOf(`${CLIENTS[client]} '${sql.replaceAll("'", "'\\''")}'`);
  return KINDS[rule] ?? rule;
}

test.each(
  rowsOf({
    read: [
      'SELECT count(*), lower(name) FROM users WHERE id IN (1, 2) GROUP BY 2',
      'with recent(a) as (select 1) select cast(a as varchar(9)) from recent',
      'select \'drop table t\', "delete" from t -- ; drop table t',
      'select $x$; drop table t; $x$ /* /* */ drop table t */',
      'explain delete from t',
      'explain (analyze, buffers) select 1',
      'begin read only; select 1; commit',
      'copy t to stdout',
    ],
    change: [
      'select pg_terminate_backend(1)',
      'call purge()',
      'insert into t values (1) on conflict (id) do update set a = 1',
      'update t set a = 1 where id = 7',
      "delete from t where id in ('a', 'b')",
      'create table t (a int references u on delete cascade)',
      'grant delete, truncate on t to app',
      'alter table t drop constraint c',
      'select * into copy_of_t from t',
      'select * from t for update',
    ],
    destroy: [
      'update t set a = 1',
      'update t set a = (select b from u where id = 1)',
      'delete from t where created < now()',
      'delete from t where id = 1 or true',
      'delete from t where id = other_id',
      'alter table t drop column a',
    ],
    drop: [
      'DROP/**/TABLE t',
      'truncate t',
      'delete from t',
      'delete from t where 1=1',
      'delete from t -- where id = 1',
      'with gone as (delete from t returning *) select * from gone where id = 1',
      'explain analyze delete from t',
      'do $$ begin drop table t; end $$',
    ],
    unknown: ['select app.count(1)', 'select "purge"()', 'select purge \\x\n(1)', 'set role admin'],
  }),
)('%s: %s', (kind, sql) => {
  expect(kindOf(sql)).toBe(kind);
});

test.each([
  ["select 'a\\'; drop table t; --'", { psql: 'drop', sqlite: 'drop', mysql: 'drop' }],
  ["select 'a\\''; drop table t; --'", { psql: 'read', sqlite: 'read', mysql: 'drop' }],
  ['select 1 /* /* */ ; drop table t; -- */', { psql: 'read', sqlite: 'drop', mysql: 'drop', mssql: 'read' }],
  ['select 1--1; drop table t', { psql: 'read', mysql: 'drop' }],
  ['select 1 # 2; drop table t', { psql: 'drop', mysql: 'read' }],
  ['select 1 /*! ; drop table t */', { psql: 'read', mysql: 'drop' }],
  ["select 1 /*!99999 ' */; drop table t; -- '", { mysql: 'drop' }],
  ['select /*!purge*/(1)', { mysql: 'unknown' }],
  ["select 1 as [']; drop table t; --']", { sqlite: 'drop', mssql: 'drop' }],
  ["select $a('); drop table t; --')", { sqlite: 'drop' }],
  ['select 1 as a$$; drop table t; --$$', { psql: 'drop' }],
])('dialects read %s in their own way', (sql, expected) => {
  expect(Object.fromEntries(Object.keys(expected).map((client) => [client, kindOf(sql, client)]))).toEqual(expected);
});

test.each(['psql -f reset.sql', 'psql < reset.sql', 'cat reset.sql | psql', "psql -c '\\i reset.sql'"])(
  '%s looks into the file',
  (command) => {
    const { home, project } = scratchHome({ 'project/reset.sql': '\uFEFF-- Start over\r\nDROP TABLE users;\r\n' });
    expect(verdictOf(command, { ...NOWHERE, home, workspace: project, cwd: project }).rule).toBe(
      'person.drop-database',
    );
  },
);

test('SQL past the limit of steps is asked about', () => {
  expect(kindOf('select 1;'.repeat(110_000))).toBe('gate.limit');
});

test('quoted text is never a statement, and never hides the next one', () => {
  const parts = fc.array(fc.constantFrom("'", '"', '\\', '--', '/*', '*/', '$$', ';', '\n', 'drop table t'));
  const property = fc.property(parts, (text) => {
    const query = `select '${text.join('').replaceAll("'", "''")}'`;
    expect([kindOf(query), kindOf(`${query}; drop table t`)]).toEqual(['read', 'drop']);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
