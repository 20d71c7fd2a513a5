import { posix } from 'node:path';
import type { Invocation } from '../../core/effect.ts';
import { isRiskyName } from '../../core/policy/risky-words/tasks.ts';
import { isResolved } from '../../core/text/holes.ts';

/** What a command that runs project code is for, going by the names of its program and its task. */
export type Activity = 'build' | 'inspection' | 'test' | 'migration' | 'console' | 'application' | 'other';

const BUILDER = /^(?:tsc|eslint|prettier|webpack|rollup|esbuild|tsup|babel|tailwindcss|postcss)$/;
const BUILD_TASK =
  /^(?:build|assemble|compile|package|install|ci|lint|typecheck|check|assets|collectstatic)(?::|$)|:build$|^build\.\w+$|^(?:deps|assets|phx\.digest)\b(?:\.\w+)?$/;
/** These, and the values of the flags that pick a part of the project, may come before the name of a task. */
const BEFORE_TASK = /^(?:-.*|\w+=.*|run|run-script|exec|x|clean|(?:.*\/)?(?:manage\.py|artisan)|bin\/console)$/s;
const PICKS_PART = /^(?:-[CFw]|-pl|--(?:filter|workspace|prefix|dir|cwd|env|environment|settings|app))$/;

const TEST_RUNNER = /^(?:jest|vitest|mocha|ava|cypress|py\.?test|tox|nox|behave|rspec|cucumber|phpunit|pest)$/;
const TEST_TASK = /^(?:t|tests?|spec|e2e|verify|nextest|unittest)(?:$|[:_.-]|[A-Z])|:test$|[a-z]Test$/;
const MIGRATOR =
  /^(?:prisma|drizzle-kit|knex|sequelize(?:-cli)?|typeorm.*|mikro-orm|alembic|flyway|liquibase|dbmate|(?:sql-|node-pg-|db-)?migrate|goose|diesel|sqlx|atlas)$/;
const MIGRATION_TASK = /(?:^|[^a-z])(?:migrat(?:e|ions?)|seeds?|loaddata|fixtures)(?![a-z])|^(?:db|ecto|ef)(?:$|[:.])/;
/** Of a migration tool: it looks at the database, or only writes files. */
const INSPECTS =
  /(?:^|[:._-])(?:status|version|list|show|info|current|history|heads|pending|diff|pull|introspect|dump|generate|gen|make|new|revision|validate|format|check|init|help|plan|pretend|dry-run|sql)(?:$|[:.])|^ecto\.migrations$/;
const CONSOLE_TASK = /^(?:console|tinker|shell(?:_plus)?|dbshell|dbconsole|runner|repl)(?:$|:)/;
/** Their tasks run inside the application, with its database. */
const APPLICATION_TASKS = /^(?:rake|rails|artisan|django-admin)$/;
const INTERPRETER = /^(?:node(?:js)?|bun|deno|tsx|ts-node|python[\d.]*|ruby|php)$/;

/** A step of a task that builds is a build too, except for a migration, and the tests of a task that is there to check. */
export function activityOf(invocation: Invocation): Activity {
  const { parent, file } = invocation;
  const isStep = file !== undefined && parent !== undefined;
  const own = ownActivity(invocation);
  if (!isStep || own === 'migration' || (own === 'test' && /^(?:ci|check)$/.test(taskOf(parent)))) return own;
  return activityOf(parent) === 'build' ? 'build' : own;
}

/** The first word that names a task, a script or a subcommand, without its folder. */
export function taskOf({ program, args }: Invocation): string {
  const task = args.find((word, index) => !BEFORE_TASK.test(word) && !PICKS_PART.test(args[index - 1] ?? ''));
  return /\s/.test(task ?? '') ? '' : posix.basename(task ?? (program === 'yarn' ? 'install' : ''));
}

function ownActivity(invocation: Invocation): Activity {
  const { args } = invocation;
  const [program, task] = [posix.basename(invocation.program), taskOf(invocation)];
  const any = (pattern: RegExp): boolean => pattern.test(program) || pattern.test(task);
  if (any(BUILDER) || any(BUILD_TASK) || `${program} ${task}` === 'mix release') return 'build';
  if (any(TEST_RUNNER) || TEST_TASK.test(task) || args.includes('--test')) return 'test';
  if (/^(?:(?:show|make)migrations|sqlmigrate)$/.test(task)) return 'inspection';
  if (any(MIGRATOR) || any(MIGRATION_TASK))
    return args.some((word) => INSPECTS.test(word)) ? 'inspection' : 'migration';
  if (CONSOLE_TASK.test(task) || /^(?:iex|rails (?:c|r))$/.test(program === 'rails' ? `rails ${task}` : program))
    return 'console';
  const runsCode =
    INTERPRETER.test(program) ||
    APPLICATION_TASKS.test(program) ||
    invocation.program.includes('/') ||
    args[0] === 'run';
  if (runsCode && [program, task].some(changesData)) return 'migration';
  return INTERPRETER.test(program) || /^(?:go|cargo|dotnet) run$/.test(`${program} ${args[0]}`)
    ? 'application'
    : 'other';
}

/** Whether a script is named as `backfill.js` is. Being named for production says nothing of what it does. */
export function changesData(name: string): boolean {
  return isResolved(name) && isRiskyName(name.replace(/prod(?:uction)?/gi, ''));
}

export function isMigrationTool({ program }: Invocation): boolean {
  return MIGRATOR.test(program);
}

export function isDatabaseClient({ program }: Invocation): boolean {
  return /^(?:psql|pgcli|pg_restore|(?:create|drop)(?:db|user)|mysql\w*|mariadb.*|mycli|mongo\w*|(?:redis|valkey)-cli|sqlcmd|clickhouse.*|cockroach|cqlsh|usql)$/.test(
    program,
  );
}
