import type { Program } from '../program.ts';
import { program } from './cli.ts';
import { listen } from './container.ts';
import { runStatements } from './statements.ts';

/** Platforms that hold an application's data as well as its code. */
export const BACKENDS: readonly Program[] = [
  program(
    'wrangler',
    {
      unknownSwitches: '--tunnel',
      flags: {
        switch: '--dry-run --local --remote --json -y --yes',
        text: '-e --env --name --project-name --branch',
        folder: '--cwd',
        use: '-c --config --env-file',
        write: '--outfile --metafile',
        create: '--outdir --persist-to',
      },
      commands: {
        read: `whoami|tail, deployments|versions list|status|view, d1 list|info|insights|execute, d1 migrations list,
          d1 time-travel info, secret|queues|vectorize|hyperdrive|workflows|kv:namespace|kv:key list|info|describe,
          kv namespace|key list, r2 bucket list|info, pages project|deployment|secret list|tail,
          workflows instances list|describe, kv key get, kv:key get, vectorize|hyperdrive get, ai models,
          r2 bucket cors|domain|lifecycle|notification|lock list, versions secret list, containers list|info`,
        develop: `dev|types|check, pages dev, pages functions build, deploy --dry-run, versions upload --dry-run,
          d1 migrations apply --local`,
        change: `login|logout, secret put|bulk, d1|queues|vectorize|hyperdrive create, kv|r2|pages * put|create,
          versions upload, d1 migrations apply, d1 migrations apply --remote, dev --remote|-r`,
        reveal: 'auth token',
        destroy: 'delete, secret|queues|vectorize|hyperdrive|workflows|kv:* delete|purge, kv|r2|pages * delete',
        deploy: 'deploy|publish|rollback, pages|versions|triggers deploy|publish, pages deployment create',
        drop: 'd1 delete, d1 time-travel restore',
      },
      subcommands: {
        'dev, pages dev': {
          flags: { text: '--ip --port', unknown: '--inspector-ip' },
          also({ command, options }) {
            if (options.separator !== undefined) command.run(options.operands.slice(options.separator));
            return listen(command, options.value('--ip') ?? 'localhost', 'wrangler dev');
          },
        },
        types: { operands: ['write'] },
        'd1 execute': {
          flags: { text: '--command --file' },
          also: (line) => runStatements(line, line.options.values('--command'), 'sqlite'),
        },
        'r2 object put': { flags: { upload: '-f --file' } },
      },
    },
    {
      allow: [
        'wrangler deploy --dry-run --outdir /tmp/out',
        'wrangler pages dev dist --port 8788',
        'wrangler secret list',
        "wrangler d1 execute shop --remote --command 'SELECT 1'",
      ],
      pass: ['wrangler dev --remote', 'wrangler deploy --dry-run false', 'wrangler d1 migrations apply shop --remote'],
      ask: [
        'wrangler deploy',
        'wrangler pages deploy dist',
        'wrangler d1 delete shop',
        'wrangler containers delete 1',
        "echo 'DROP TABLE users' > q.sql; wrangler d1 execute shop --file q.sql",
        'wrangler dev --ip 0.0.0.0',
      ],
    },
  ),
  program(
    'supabase',
    {
      servers: '--db-url',
      flags: {
        switch: '--linked --local --debug --experimental --yes --dry-run',
        text: '-o --output --project-ref',
        folder: '--workdir',
      },
      commands: {
        read: `services|inspect,
          projects|orgs|functions|migration|migrations|secrets|branches|snippets|backups|sso list, storage ls,
          db lint|diff|query, db push --dry-run, gen types`,
        develop: 'test db, db test, migration|functions new',
        change: `start|stop|link|unlink|login|logout, db start|pull, migration up|repair, secrets set|unset,
          functions serve`,
        // It prints the keys of the local stack.
        sensitive: 'status, db dump',
        reveal: 'projects api-keys, branches get',
        destroy: 'functions|branches delete, storage rm, stop --no-backup',
        deploy: 'db|config push, functions deploy, migration up --linked',
        drop: 'db reset, migration down, projects delete',
      },
      subcommands: {
        'db diff|dump': { flags: { write: '-f --file' } },
        'db query': {
          flags: { text: '-f --file' },
          also: (line) => runStatements(line, line.options.operands, 'postgres'),
        },
      },
    },
    {
      allow: ['supabase migration list', 'supabase gen types typescript --local'],
      pass: ['supabase start'],
      ask: ['supabase db reset --linked', 'supabase db push', 'supabase projects api-keys'],
    },
  ),
  program(
    'firebase',
    {
      flags: { text: '-P --project --account --token --only --except', use: '-c --config', write: '-o --output --out' },
      commands: {
        read: `*:list|functions:log|firestore:indexes|firestore:locations|database:get|remoteconfig:get|
            apps:sdkconfig|ext:info, use|target $`,
        change: `login|logout|use|hosting:channel:deploy|*:create|*:set|database:push|database:update|emulators:*,
          use $ --add|--clear|--unalias`,
        sensitive: 'auth:export|functions:config:get, login:list --json|-j',
        reveal: 'login:ci|*:secrets:access',
        destroy: '*:delete|*:destroy|*:prune|hosting:disable|database:remove|ext:uninstall',
        deploy: 'deploy|hosting:clone|remoteconfig:rollback',
        drop: 'firestore:databases:delete, firestore:delete --all-collections',
      },
      subcommands: { 'emulators:exec': { operands: ['shell'] } },
    },
    {
      allow: ['firebase projects:list', 'firebase use'],
      ask: ['firebase deploy --only hosting', 'firebase firestore:delete --all-collections'],
      deny: ["firebase emulators:exec 'rm -rf ~'"],
    },
  ),
  program(
    'neon neonctl pscale turso',
    {
      servers: '--api-host --api-url',
      commands: {
        read: `me, auth whoami,
          projects|branches|databases|roles|operations|orgs|org|database|branch|deploy-request|db|group list|get|show`,
        change: 'projects|branches|databases|database|branch|deploy-request|db create',
        reveal: 'connection-string|cs, auth token, password|service-token create, db|group tokens create',
        deploy: 'deploy-request deploy',
        drop: 'projects|branches|databases|database|branch|db|group delete|destroy|reset|restore',
      },
      subcommands: { 'db shell': { also: (line) => runStatements(line, line.options.operands.slice(1), 'sqlite') } },
    },
    {
      allow: ['neonctl branches list'],
      ask: ['turso db destroy shop', "turso db shell shop 'drop table users'", 'neon connection-string'],
    },
  ),
  program(
    'convex',
    {
      commands: {
        read: 'logs|data|function-spec',
        develop: 'codegen',
        change: 'dev|run|import, env set|remove',
        reveal: 'env list|get',
        deploy: 'deploy',
        drop: 'import --replace|--replace-all',
      },
    },
    { allow: ['convex codegen'], ask: ['convex deploy', 'convex env list'] },
  ),
];
