import type { Flags, ProgramTable } from '../../../core/program.ts';
import { UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { parseOptions } from '../options.ts';
import type { Examples, Program } from '../program.ts';
import { applyTable } from '../table.ts';
import { runSqlFile } from './client.ts';

/** ORMs and migration tools. Going forward is a change; going back destroys what the migration held. */

type Description = Pick<ProgramTable, 'commands'> & { readonly flags?: Flags };

/** Each of them loads settings or migrations that are code. */
function follow(command: Command, description: Description): string {
  const recording = command.analysis.effects.record();
  // Some spell long flags with one dash.
  const args = command.args.map((argument) => argument.replace(/^-(?=[a-zA-Z]{3})/, '--'));
  applyTable(command, { names: [], ...description }, args);
  if (recording.effects().length > 0) command.runsProjectCode();
  return UNKNOWN;
}

function migrator(names: string, description: Description, examples: Examples): Program {
  return { names: names.split(' '), handler: (command) => follow(command, description), examples };
}

const PRISMA: Description = {
  commands: {
    develop: ['generate|validate|format|version|init', 'db pull', 'migrate diff'],
    read: ['migrate status'],
    change: ['migrate dev|deploy|resolve', 'db push|seed|execute', 'studio'],
    destroy: ['db push --accept-data-loss', 'migrate diff --shadow-database-url'],
    drop: ['migrate reset', 'db push --force-reset'],
  },
  flags: {
    switch: '--script --print --no-engine --no-hints --watch --check --exit-code --from-empty --stdin',
    text: '--name -n --generator --file --url --shadow-database-url --datasource-provider',
    read: '--schema --from-schema-datamodel --to-schema-datamodel --from-schema --to-schema',
    code: '--config',
  },
};

function prisma(command: Command): string {
  const options = parseOptions(command.args, PRISMA.flags ?? {});
  if (options.operands[1] === 'execute') runSqlFile(command, options.value('--file') ?? '-', {});
  return follow(command, PRISMA);
}

export const MIGRATIONS: readonly Program[] = [
  {
    names: ['prisma'],
    handler: prisma,
    examples: {
      allow: ['prisma generate --schema prisma/schema.prisma', 'prisma migrate status', 'prisma migrate reset --help'],
      pass: ['prisma migrate dev --name reset', 'prisma db push'],
      ask: [
        'pnpm exec prisma migrate reset -f',
        'npx prisma db push --force-reset',
        "prisma db execute --stdin <<< 'drop table users'",
      ],
    },
  },
  migrator(
    'drizzle-kit',
    {
      commands: {
        develop: ['generate*|check|up|export'],
        change: ['migrate|push*|pull|introspect*|studio|drop'],
        destroy: ['push* --force'],
      },
      flags: { switch: '--custom', text: '--name --dialect', code: '--config --schema', edit: '--out' },
    },
    { allow: ['drizzle-kit generate --name a'], pass: ['drizzle-kit push'], ask: ['drizzle-kit push --force'] },
  ),
  migrator(
    'knex',
    {
      commands: {
        develop: ['migrate:make|seed:make|init'],
        read: ['migrate:status|migrate:list|migrate:currentVersion'],
        change: ['migrate:latest|migrate:up|migrate:unlock|seed:run'],
        destroy: ['migrate:rollback|migrate:down'],
        drop: ['migrate:rollback --all'],
      },
      flags: { text: '--env -x', code: '--knexfile', folder: '--cwd' },
    },
    { allow: ['knex migrate:make a'], pass: ['knex migrate:latest'], ask: ['knex migrate:rollback --all'] },
  ),
  migrator(
    'sequelize sequelize-cli',
    {
      commands: {
        develop: ['migration:*|model:*|seed:generate|seed:create|init*'],
        read: ['db:migrate:status'],
        change: ['db:migrate|db:create|db:seed|db:seed:all'],
        destroy: ['db:migrate:undo|db:seed:undo*'],
        drop: ['db:drop|db:migrate:undo:all'],
      },
      flags: { text: '--name --attributes --env' },
    },
    { allow: ['sequelize db:migrate:status'], ask: ['sequelize-cli db:drop'] },
  ),
  migrator(
    'typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm',
    {
      commands: {
        read: ['migration:show|migration:list|migration:pending|schema:log'],
        change: ['migration:run|migration:up|migration:create|migration:generate|schema:create|cache:clear'],
        destroy: ['migration:revert|migration:down|schema:sync|schema:update', 'query'],
        drop: ['schema:drop|schema:fresh|migration:fresh'],
      },
      flags: { code: '-d --dataSource' },
    },
    { allow: ['typeorm -d src/db.ts migration:show'], ask: ['typeorm -d src/db.ts schema:drop'] },
  ),
  migrator(
    'alembic',
    {
      commands: {
        develop: ['revision|merge|heads|history|branches|show', 'upgrade|downgrade ** --sql'],
        read: ['current|check'],
        change: ['upgrade|stamp'],
        destroy: ['downgrade'],
      },
      flags: { switch: '--autogenerate --sql -v --verbose', text: '-m --message -n -r --rev-id', code: '-c --config' },
    },
    {
      allow: ['alembic revision --autogenerate -m downgrade', 'alembic downgrade b:a --sql'],
      pass: ['alembic upgrade head'],
      ask: ['alembic downgrade -1'],
    },
  ),
  migrator(
    'flyway',
    {
      commands: {
        read: ['info|validate $'],
        change: ['migrate|baseline|repair'],
        destroy: ['** undo'],
        drop: ['** clean'],
      },
    },
    { allow: ['flyway info'], pass: ['flyway migrate'], ask: ['flyway -url=jdbc:h2:a migrate clean'] },
  ),
  migrator(
    'liquibase',
    {
      commands: {
        read: ['status|history|validate|diff|update-sql|updateSQL'],
        change: ['update|update-count|tag|changelog-sync'],
        destroy: ['rollback|rollback-count|rollbackCount|rollback-to-date|rollbackToDate|execute-sql'],
        drop: ['drop-all|dropAll'],
      },
    },
    { allow: ['liquibase status'], ask: ['liquibase --url x drop-all'] },
  ),
  migrator(
    'dbmate migrate sql-migrate',
    {
      commands: {
        develop: ['new'],
        read: ['status|version'],
        change: ['up|migrate|create|force|load'],
        destroy: ['down|rollback|redo|goto'],
        drop: ['drop'],
      },
      flags: { list: '--path -d --migrations-dir', unknown: '--database --source -u --url' },
    },
    { allow: ['dbmate status'], pass: ['dbmate up'], ask: ['migrate -path db -database "$DB_URL" drop -f'] },
  ),
  migrator(
    'goose',
    {
      commands: {
        read: ['status|validate'],
        change: ['** up|up-by-one|up-to'],
        destroy: ['** down|down-to|redo'],
        drop: ['** reset'],
      },
      flags: { list: '--dir' },
    },
    { allow: ['goose -dir db status'], ask: ['goose postgres "dbname=shop" reset'] },
  ),
  migrator(
    'diesel sqlx',
    {
      commands: {
        develop: ['migration generate', 'migrate add', 'prepare'],
        read: ['migration list|pending', 'migrate info', 'print-schema'],
        change: ['migration|migrate run', 'setup', 'database|db setup|create'],
        destroy: ['migration|migrate revert|redo'],
        drop: ['database|db reset|drop'],
      },
      flags: { switch: '-r --check --workspace', unknown: '--database-url -D' },
    },
    { allow: ['sqlx migrate info'], pass: ['diesel migration run'], ask: ['sqlx database reset -y'] },
  ),
  migrator(
    'atlas',
    {
      commands: {
        develop: ['migrate new|hash', 'schema fmt', 'version'],
        read: ['schema inspect', 'migrate status'],
        change: ['migrate apply|set'],
        destroy: ['schema apply', 'migrate down', '** delete|terminate'],
        drop: ['schema clean'],
      },
      flags: { text: '--env', unknown: '-u --url --dev-url' },
    },
    { allow: ['atlas migrate status --env local'], ask: ['atlas schema clean -u "$DB_URL"'] },
  ),
];
