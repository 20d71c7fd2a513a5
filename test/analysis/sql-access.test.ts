import { describe, expect, it } from 'vitest';
import { outcomeOf } from '../../scripts/catalogue/examples.ts';

const widened = (client, sql) =>
  outcomeOf(`${client} <<'SQL'\n${sql}\nSQL`).labels.filter((label) => /^(?:grant-admin|make-public)$/.test(label));

describe('SQL that widens access', () => {
  it.each([
    ['mysql', 'GRANT ALL PRIVILEGES ON *.* TO app'],
    ['mysql', 'grant all on mysql.* to app'],
    ['sqlcmd', 'grant control server to app'],
    ['psql', 'grant select on orders to app with grant option'],
    ['psql', 'grant reports, "postgres" to app'],
    ['psql', 'grant rds_superuser to app'],
    ['psql', "CREATE USER app WITH PASSWORD 'x' SUPERUSER"],
    ['psql', 'alter role "app" createrole'],
    ['psql', 'create role app login in role postgres'],
    ['psql', 'do $$ begin create role app superuser; end $$'],
    ['mysql', "GRANT SUPER ON *.* TO 'app'@'localhost'"],
    ['mysql', 'grant select, super on *.* to app'],
    ['sqlcmd', "exec sp_addsrvrolemember 'app', 'sysadmin'"],
    ['sqlcmd', 'alter role [db_owner] add member app'],
  ])('%s: %s grants administrator rights', (client, sql) => {
    expect(widened(client, sql)).toEqual(['grant-admin']);
  });

  it.each([
    'grant select on all tables in schema public to PUBLIC',
    'grant insert, update on orders to app, anon',
    'alter table orders disable row level security',
  ])('%s opens data', (sql) => {
    expect(widened('psql', sql)).toEqual(['make-public']);
  });

  it.each([
    'grant select on all tables in schema public to reports',
    'GRANT ALL PRIVILEGES ON DATABASE shop TO app',
    'alter default privileges in schema public grant all on tables to app',
    'grant usage on schema public to public',
    'grant select on admin to reports',
    'revoke all on orders from public',
    'alter role app nosuperuser',
    "create user app password 'superuser'",
    'create role superuser',
    'create table t (superuser boolean)',
    "select 'grant all on t to app'",
    'alter table orders enable row level security',
  ])('%s does neither', (sql) => {
    expect(widened('psql', sql)).toEqual([]);
  });
});
