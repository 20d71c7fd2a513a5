import type { LineHandlers } from '../program.ts';
import { runGiven, runSqlFile } from './client.ts';
import { embedded } from './embedded.ts';
import { mongodump, mongosh } from './mongo.ts';
import { postgresUtility, psql } from './postgres.ts';
import { redis } from './redis.ts';
import { clickhouse, mysql, mysqladmin, mysqlUtility, otherClient, sqlcmd } from './servers.ts';

export const DATABASES: LineHandlers = {
  psql,
  postgres: postgresUtility,
  mysql,
  mysqladmin,
  'mysql-server': mysqlUtility,
  clickhouse,
  sqlcmd,
  other: otherClient,
  embedded,
  redis,
  mongosh,
  mongodump,
  // For tools that hand SQL of any dialect to the project's database.
  'sql-file': ({ command, options }) => runSqlFile(command, options.value('--file') ?? '-', {}),
  'sql-operands': ({ command, options }) => runGiven(command, {}, options.operands),
};
