import type { Program } from '../program.ts';
import { EMBEDDED } from './embedded.ts';
import { MIGRATIONS } from './migrations.ts';
import { MONGO } from './mongo.ts';
import { POSTGRES } from './postgres.ts';
import { REDIS } from './redis.ts';
import { SQL_SERVERS } from './servers.ts';

export const DATABASES: readonly Program[] = [...POSTGRES, ...SQL_SERVERS, EMBEDDED, REDIS, ...MONGO, ...MIGRATIONS];
