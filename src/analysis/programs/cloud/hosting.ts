import { UNKNOWN } from '../../../core/text/holes.ts';
import type { Program } from '../program.ts';
import { program, runsCommand, runsRemotely, type Subcommand } from './cli.ts';
import { runStatements } from './statements.ts';

const ON_DYNO: Subcommand = {
  stopAtOperand: true,
  flags: { text: '-s --size -e --env --type', switch: '-x --exit-code --no-tty' },
  also: ({ command, options, whole }) =>
    command.at({ kind: 'pod', name: whole.value('-a', '--app') ?? UNKNOWN }).shell(options.operands.join(' ')),
};

/** Platforms that host applications. A preview deploy is a change; one that users see is a deploy. */
export const HOSTING: readonly Program[] = [
  program(
    'vercel vc',
    {
      servers: '--api',
      namesByUrl: true,
      settings: '-Q --global-config',
      flags: {
        switch: '--prod --production -y --yes -d --debug --no-color',
        text: '-S --scope -t --token -T --team --target --environment',
        folder: '--cwd',
        use: '-A --local-config',
      },
      commands: {
        inert: 'help',
        read: `ls|list|inspect|logs|log|whoami, ls|list|inspect|logs --prod|--target, certs|dns|domains|project|projects $,
          alias|certs|dns|domains|env|project|projects|teams|integration|target|blob ls|list,
          domains|project inspect, promote|rollback status`,
        develop: 'build, build --prod|--target',
        change: '$, deploy|link|login|logout|switch, env|domains|dns|project add|update',
        sensitive: 'pull, pull --prod|--target, env pull',
        destroy: 'rm|remove, alias|certs|dns|domains|env|project|projects|blob rm|remove|del, blob store remove|rm',
        // Any word that is no subcommand is a folder to deploy.
        deploy: `promote|rollback|redeploy, --prod|--production, --target=production, $ --prod|--production,
          $ --target=production, deploy --prod|--production, deploy --target=production, alias set, alias *.*`,
      },
      otherwise: 'unknown',
      subcommands: { 'env run': runsCommand({ text: '-e --git-branch' }) },
    },
    {
      allow: ['vercel ls --prod', 'vercel build --prod', 'vercel env ls', 'vercel inspect https://shop.vercel.app'],
      pass: ['vercel', 'vercel env pull'],
      ask: [
        'vercel --prod',
        'vercel deploy --prod --yes',
        'vercel dist --prod',
        'vercel env run -- prisma migrate reset',
      ],
    },
  ),
  program(
    'netlify ntl',
    {
      flags: { text: '--auth --filter -s --site --context', folder: '--cwd' },
      commands: {
        read: 'status|status:hooks|logs|logs:*|watch|sites:list|functions:list|blobs:list|version',
        develop: 'build|functions:build',
        change: 'deploy|link|unlink|login|logout|env:set|env:import|sites:create',
        sensitive: 'env:list',
        reveal: 'env:get, env:list --plain|--json',
        expose: 'dev --live',
        destroy: 'sites:delete|env:unset|blobs:delete',
        deploy: 'deploy --prod|-p|--prod-if-unlocked',
      },
      subcommands: { 'dev:exec': runsCommand() },
    },
    { allow: ['netlify status'], pass: ['netlify deploy'], ask: ['netlify deploy --prod', 'netlify env:get KEY'] },
  ),
  program(
    'fly flyctl',
    {
      flags: {
        switch: '--verbose -j --json',
        text: '-a --app -t --access-token -o --org -r --region',
        use: '-c --config',
      },
      commands: {
        read: `status|logs, version|releases|doctor $, auth whoami, config validate, image|scale show,
          platform regions|status|vm-sizes,
          apps|app|machine|machines|m|volumes|volume|vol|ips|certs|secrets|orgs|regions|checks|services|postgres|pg|
            mpg|redis|tokens|storage|wireguard list|ls, machine|machines|m status,
          volumes|volume|vol|certs|orgs show, certs check, apps releases, volumes|volume|vol snapshots list,
          postgres|pg db|users|backup list, postgres|pg config show, ips private, incidents list`,
        change: `scale, auth login|logout, secrets set|unset|import,
          apps|machine|machines|m|volumes create|start|stop|restart|extend`,
        sensitive: `config show|env, status -j|--json, machine|machines|m list|ls -j|--json,
          machine|machines|m status -d|--display-config`,
        reveal: 'auth token, tokens create, redis status',
        destroy: 'destroy, * destroy|delete|remove|rm, ips release',
        deploy: 'deploy|launch, secrets deploy',
        drop: 'mpg destroy',
      },
      subcommands: {
        'ssh console': runsRemotely('-C --command'),
        'machine|machines|m exec': runsRemotely('--command', 1),
      },
    },
    {
      allow: ['fly -a shop status', 'flyctl secrets list'],
      pass: ['fly ssh console', 'fly config show', 'fly machine status 1 -d', 'fly machine list --json'],
      ask: [
        'fly deploy',
        "fly machine exec 1 'dropdb shop'",
        'fly volumes destroy vol_1',
        'fly auth token',
        "fly ssh console -C 'rm -rf /data'",
      ],
    },
  ),
  program(
    'railway',
    {
      flags: { switch: '--json', text: '-s --service -e --environment -p --project' },
      commands: {
        read: 'status|whoami|list|logs|run|local, deployment|volume|project|service|environment list|ls|status',
        change: `link|unlink|login|logout|init|add|domain, variables|variable|vars set|delete,
          variables|variable|vars --set`,
        reveal: 'variables|variable|vars',
        destroy: 'delete, volume|environment|project|service delete|rm|remove',
        deploy: 'up|down|deploy|redeploy',
      },
      subcommands: { 'run|local': runsCommand(), ssh: { ...runsRemotely('--command'), stopAtOperand: true } },
    },
    {
      allow: ['railway logs -s web'],
      ask: ['railway up', 'railway variables', 'railway volume delete'],
      deny: ['railway run rm -rf ~'],
    },
  ),
  program(
    'heroku',
    {
      flags: { text: '-a --app -r --remote -t --team -n --num' },
      commands: {
        read: `apps|addons|ps|releases|domains|certs|buildpacks|pipelines|regions|stack|features|labs|access|teams|
            orgs|spaces|maintenance|status|whoami|version|info|logs|pg|redis|plugins|auth:whoami|apps:errors|
            apps:stacks|addons:services|pipelines:diff|pg:backups|ps:type|ps:scale|members|keys|webhooks|builds|ci $,
          addons:plans|releases:output|pg:ps|pg:locks|pg:outliers|pg:diagnose|pg:bloat|pg:settings|pg:backups:schedules,
          apps:info|addons:info|domains:info|certs:info|pipelines:info|pg:info|pg:backups:info|redis:info|pg:psql|
            psql`,
        change: `run|run:detached|restart|login|logout|create|config:set|config:unset|ps:*|*:create|*:add|
            maintenance:*|pg:backups:capture`,
        sensitive: 'releases:info, redis:info --json|-j',
        reveal: `config|config:get|auth:token|authorizations:create|authorizations:info|*:credentials|
            pg:credentials:url|pg:backups:url`,
        destroy: 'destroy|*:destroy|*:delete|*:remove|*:clear',
        deploy: 'rollback|releases:rollback|pipelines:promote|container:release',
        drop: 'pg:reset|pg:backups:restore|pg:copy|pg:push, pg reset, pg:backups restore',
      },
      subcommands: {
        'run|run:detached': ON_DYNO,
        'local:run': runsCommand(),
        logs: { flags: { switch: '-t', text: '-d --dyno -s --source -p --process-type' } },
        'pg:psql|psql': {
          flags: { text: '-c --command -f --file' },
          also: (line) => runStatements(line, line.options.values('-c', '--command'), 'postgres'),
        },
      },
    },
    {
      allow: ['heroku logs -t -n 100 -a shop', 'heroku ps:scale -a shop', "heroku pg:psql -c 'SELECT 1'"],
      pass: [
        'heroku run -a shop ls',
        'heroku maintenance on',
        'heroku ps:scale web=0',
        'heroku redis:info --json',
        'heroku pg:psql',
      ],
      ask: [
        'heroku config -a shop',
        'heroku pg:reset DATABASE',
        'heroku apps:destroy shop',
        'heroku run --size standard-2x rails db:reset',
        "echo 'drop table users' > q.sql; heroku pg:psql -f q.sql",
        "heroku pg:psql -c 'TRUNCATE users'",
      ],
    },
  ),
  program(
    'render',
    {
      flags: { text: '-o --output' },
      commands: {
        read: 'whoami|logs, services|projects $, deploys|jobs|services list, workspace current',
        change: 'restart|login, jobs create|cancel',
        deploy: 'deploys create',
      },
    },
    { allow: ['render services -o json'], ask: ['render deploys create srv-1'] },
  ),
  program(
    'eas',
    {
      commands: {
        read: 'whoami|account:view|project:info|diagnostics|*:list|*:view',
        change: 'build|login|logout|deploy|*:create|*:edit|build:cancel',
        sensitive: 'env:list|env:pull|config',
        reveal: 'env:get, env:list --include-sensitive|--include-file-content',
        destroy: '*:delete',
        deploy: 'update|update:republish|update:rollback|update:roll-back-to-embedded, deploy --prod',
        publish: 'submit|metadata:push, build --auto-submit|-s',
      },
    },
    {
      allow: ['eas build:list --limit 5'],
      pass: ['eas build -p ios'],
      ask: ['eas submit', 'eas update --branch production'],
    },
  ),
  program(
    'cap',
    { commands: { deploy: '* deploy|deploy:rollback' } },
    { pass: ['cap sync ios'], ask: ['cap production deploy'] },
  ),
  program(
    'amplify eb kamal',
    {
      commands: {
        read: 'status|version|list|health|events|details, env list, app logs|details|containers',
        reveal: 'printenv, secrets print|fetch|extract',
        deploy: 'push|publish|delete|deploy|redeploy|rollback|terminate|setup|remove, env remove',
      },
    },
    { allow: ['amplify status'], ask: ['eb terminate shop', 'kamal deploy'] },
  ),
];
