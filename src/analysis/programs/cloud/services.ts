import type { Program } from '../program.ts';
import { program } from './cli.ts';

const DOCTL_GROUPS = `account|apps|auth|balance|billing-history|invoice|projects|registry|vpcs|databases|db|monitoring|serverless`;
const DOCTL_READS = 'list|ls|get|list-*|get-deployment|logs|ratelimit|backups|snapshots|actions|neighbors|kernels';

/** Smaller clouds and widely used services. */
export const SERVICES: readonly Program[] = [
  program(
    'doctl',
    {
      servers: '-u --api-url',
      unknownSwitches: '--trace',
      settings: '-c --config',
      flags: { text: '-t --access-token --context -o --output --format' },
      commands: {
        read: `version, ${DOCTL_GROUPS} ${DOCTL_READS}, compute|kubernetes|k8s * ${DOCTL_READS},
          compute domain records list|ls, kubernetes|k8s cluster node-pool list|get, kubernetes|k8s options,
          registry repository list*, apps spec validate`,
        unknown: 'compute ssh *',
        sensitive: `databases|db get, databases|db list|ls -o|--output=json, apps spec get,
          apps get|list|ls|get-deployment|list-deployments -o|--output=json`,
        reveal: `auth token, databases|db connection|user|pool, kubernetes|k8s cluster kubeconfig show,
          registry docker-config`,
        destroy: '* delete|rm, * * delete|rm|del',
        deploy: 'apps create|update|create-deployment, serverless deploy',
        drop: 'databases|db delete|rm, databases|db db delete|rm',
      },
    },
    {
      allow: ['doctl compute droplet list', 'doctl apps list'],
      pass: ['doctl compute ssh list', 'doctl apps spec get 1', 'doctl apps get 1 -o json'],
      ask: ['doctl compute droplet delete list'],
    },
  ),
  program(
    'hcloud linode-cli vultr-cli civo',
    {
      servers: '--endpoint',
      commands: {
        read: 'version, * list|ls|describe|view',
        change: '* create|update|reboot',
        unknown: 'ssh|*-plugin *',
        destroy: '* delete|rm|remove|destroy|rebuild',
      },
    },
    { allow: ['hcloud server list'], ask: ['hcloud server delete list'] },
  ),
  program(
    'oci',
    {
      servers: '--endpoint',
      settings: '--config-file --cli-rc-file --defaults-file',
      unknownSwitches: '-d --debug -i --cli-auto-prompt',
      flags: { switch: '--all', text: '--profile --region --auth --output --query -c --compartment-id' },
      commandWords: ({ operands, flags }) => operands.slice(0, flags.find(({ position }) => position > 0)?.position),
      commands: {
        read: '** list|list-*|get $',
        change: '** create|update|launch|action $, os object get $',
        reveal: 'secrets secret-bundle get|get-* $, ** generate-token|get-windows-initial-creds $',
        destroy: '** delete|bulk-delete*|terminate $',
        deploy: 'resource-manager job create-apply-job|create-destroy-job $',
      },
      subcommands: { 'os object put|bulk-upload': { flags: { upload: '--file --src-dir' } } },
    },
    {
      allow: ['oci compute instance list -c "$COMPARTMENT" --all'],
      pass: ['oci os object get --name a --file a', 'oci compute instance action --action list'],
      ask: ['oci compute instance terminate --instance-id 1', 'oci secrets secret-bundle get --secret-id 1'],
    },
  ),
  program(
    'auth0',
    {
      flags: { switch: '--json --json-compact --csv --no-input --no-color --debug', text: '--tenant' },
      commands: {
        inert: 'completion',
        read: `* list|ls|show|search|search-by-email|tail|diff|stats, api, users roles|blocks show|list|ls,
          roles permissions|perms list|ls, orgs members|roles|invitations list|ls|show, orgs roles members list|ls,
          apis scopes list|ls, logs streams list|ls, protection|attack-protection|ap * show,
          universal-login|ul|email templates|prompts|provider show`,
        change: 'login|logout, * create|update|use|import|enable|disable|deploy, * * create|update|add|assign|unblock',
        // Without a method, data makes it a POST.
        unknown: 'api post|put|patch|POST|PUT|PATCH, api -d|--data, test *',
        sensitive: 'api ** *client*|*connections*|*keys*|*log-streams*',
        reveal: 'test token|login, * list|ls|show|create|update -r|--reveal-secrets',
        destroy: '* delete|rm, * * delete|rm|remove, api delete|DELETE',
      },
      subcommands: {
        api: {
          flags: { text: '-q --query -d --data' },
          also({ command, options }) {
            const isGet = options.operands.length === 1 || options.operands[0]?.toLowerCase() === 'get';
            return isGet && command.stdin === undefined ? undefined : void command.unknown('the request of auth0 api');
          },
        },
      },
    },
    {
      allow: ['auth0 apps list', 'auth0 users search -q email:a@example.com', 'auth0 api get tenants/settings'],
      pass: ['auth0 api Post users', 'auth0 apps update show', 'echo {} | auth0 api users'],
      ask: ['auth0 apps show 1 --reveal-secrets', 'auth0 users delete list'],
    },
  ),
  program(
    'stripe',
    {
      servers: '--api-base',
      flags: { text: '--api-key -p --project-name' },
      commands: {
        read: `version|status|resources|get, logs tail, * list|retrieve|search,
          checkout|billing_portal|issuing|terminal|radar * list|retrieve`,
        change: 'login|logout, post|trigger|fixtures|listen *, * create|update|cancel|confirm|capture',
        reveal: 'config --list, listen --print-secret',
        expose: 'serve, serve *',
        destroy: 'delete *, * delete',
      },
    },
    {
      allow: ['stripe customers list --limit 3'],
      pass: ['stripe trigger list'],
      ask: ['stripe config --list', 'stripe customers delete cus_1'],
    },
  ),
  program(
    'sentry-cli',
    {
      servers: '--url SENTRY_URL',
      flags: { text: '-o --org -p --project --auth-token' },
      commands: {
        read: 'info, releases|projects|organizations|issues|events|repos|monitors|deploys list|info|propose-version',
        change: 'login|send-event, releases|deploys new|finalize|set-commits, sourcemaps|debug-files upload',
        destroy: 'releases delete',
      },
    },
    { allow: ['sentry-cli releases list'], ask: ['sentry-cli releases delete 1.0'] },
  ),
];
