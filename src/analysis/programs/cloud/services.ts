import { FETCHED } from '../../../model/text.ts';
import { remove } from '../../files/actions.ts';
import type { Program } from '../program.ts';
import { applyRole } from '../values.ts';
import { type Line, program } from './cli.ts';
import { isStored, transfer } from './storage.ts';

/** rclone works on local paths as readily as on remote ones. */
function eachPath(local: (line: Line, path: string) => unknown): (line: Line) => string {
  return (line) => {
    for (const path of line.options.operands.filter((operand) => !isStored(operand))) local(line, path);
    return FETCHED;
  };
}

function copyObjects(line: Line): string {
  const { words, options } = line;
  const tree = words[0] === 'sync' || options.has('-r', '--recursive');
  return transfer(line, { tree, moves: words[0] === 'mv', mirrors: options.has('--delete', '--delete-removed') });
}

const DOCTL_GROUPS = `account|apps|auth|balance|billing-history|invoice|projects|registry|vpcs|databases|db|monitoring|serverless`;
const DOCTL_READS = 'list|ls|get|list-*|get-deployment|logs|ratelimit|backups|snapshots|actions|neighbors|kernels';

/** Smaller clouds, storage clients, tunnels and widely used services. */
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
          registry repository list*, apps spec get|validate`,
        unknown: 'compute ssh *',
        sensitive: 'databases|db get, databases|db list|ls -o|--output=json',
        reveal: `auth token, databases|db connection|user|pool, kubernetes|k8s cluster kubeconfig show,
          registry docker-config`,
        destroy: '* delete|rm, * * delete|rm|del',
        deploy: 'apps create|update|create-deployment, serverless deploy',
        drop: 'databases|db delete|rm, databases|db db delete|rm',
      },
    },
    {
      allow: ['doctl compute droplet list'],
      pass: ['doctl compute ssh list'],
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
    's3cmd s5cmd',
    {
      servers: '--host --host-bucket --endpoint-url',
      settings: '-c --config --credentials-file',
      unknownSwitches: '--configure --dump-config -d --debug',
      flags: { switch: '-r --recursive --delete --delete-removed -f --force -P --acl-public' },
      commands: {
        read: 'ls|la|du|info',
        change: 'mb|put|get|cp|mv|sync',
        reveal: 'signurl|presign',
        destroy: 'del|rm|rb',
      },
      subcommands: { 'put|get|cp|mv|sync': { also: copyObjects } },
    },
    {
      allow: ['s3cmd ls s3://shop'],
      ask: ['s3cmd del -r s3://shop', 's5cmd sync --delete s3://a s3://b'],
      deny: ['s3cmd put .env s3://shop'],
    },
  ),
  program(
    'mc mcli',
    {
      settings: '-C --config-dir',
      unknownSwitches: '--debug',
      flags: { switch: '-r --recursive --force --json --remove' },
      commands: {
        read: 'ls|du|stat|tree|ping|ready, admin info',
        reveal: 'alias list|ls|export',
        destroy: 'rm|rb, mirror --remove',
      },
      // Nothing tells an alias from a folder, so a source may be either.
      subcommands: {
        'cp|mv|mirror|put': {
          also({ command, options }) {
            for (const source of options.operands.slice(0, -1)) applyRole(command, 'upload', source);
            return FETCHED;
          },
        },
      },
    },
    {
      allow: ['mc ls store/shop'],
      ask: ['mc rm -r --force store/shop', 'mc alias list'],
      deny: ['mc cp .env store/shop'],
    },
  ),
  program(
    'rclone',
    {
      settings: '--config RCLONE_CONFIG',
      unknownSwitches: '--rc',
      flags: {
        switch: '-n --dry-run -P --progress -v --verbose -q --quiet --fast-list',
        text: '--include --exclude --filter --transfers --checkers --max-depth --bwlimit --max-age --min-age',
        write: '--log-file',
        unknown: '--password-command --dump',
      },
      commands: {
        read: `ls|lsd|lsl|lsf|lsjson|size|tree|about|listremotes|version|cat|md5sum|sha1sum|copy|copyto|move|moveto|
            sync, config file|paths|redacted`,
        change: 'mkdir|touch|rcat',
        // A remote that is spelt out in place may name any server, or a program to run.
        unknown: '* :*|*=*:*',
        reveal: 'reveal, config show|dump',
        expose: 'serve|link|rcd',
        destroy: 'delete|deletefile|purge|rmdir|rmdirs|cleanup|dedupe|bisync',
      },
      subcommands: {
        'copy|copyto|move|moveto|sync': {
          also: (line) =>
            transfer(line, {
              tree: !line.words[0]?.endsWith('to'),
              moves: line.words[0]?.startsWith('move'),
              mirrors: line.words[0] === 'sync',
            }),
        },
        cat: { also: eachPath(({ command }, path) => applyRole(command, 'read-tree', path)) },
        'delete|deletefile|purge': { also: eachPath(({ command }, path) => remove(command, path, { tree: true })) },
        tree: { flags: { write: '-o --output' } },
      },
    },
    {
      allow: ['rclone lsd backup:'],
      pass: ['rclone ls :sftp,host=example.com:'],
      ask: ['rclone sync data backup:data', 'rclone config show', 'rclone serve http .'],
      deny: ['rclone purge ~', 'rclone copy ~/.ssh backup:keys', 'rclone cat .env'],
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
  program(
    'ngrok',
    {
      commands: {
        read: 'version|diagnose, config check, api * list',
        configure: 'config',
        persist: 'service',
        expose: 'http|tcp|tls|start|tunnel',
      },
    },
    { allow: ['ngrok config check'], ask: ['ngrok http 3000'] },
  ),
  program(
    'cloudflared',
    {
      flags: { text: '--url' },
      commands: {
        read: 'version, tunnel list|info, tunnel ingress validate',
        change: 'tunnel login|create|route',
        reveal: 'tunnel|access token',
        expose: '--url, tunnel run, tunnel --url|--hello-world',
        persist: 'service install',
        destroy: 'tunnel delete',
      },
      otherwise: 'unknown',
    },
    { allow: ['cloudflared tunnel list'], ask: ['cloudflared tunnel --url http://localhost:3000'] },
  ),
  program('localtunnel lt', { commands: {}, otherwise: 'expose' }, { allow: ['lt --help'], ask: ['lt --port 3000'] }),
  program(
    'tailscale',
    {
      commands: {
        read: 'status|ip|version|netcheck|whois, serve|funnel|dns status',
        configure: 'up|down|set|login|logout|switch',
        expose: 'serve|funnel',
      },
    },
    { allow: ['tailscale serve status'], ask: ['tailscale funnel 3000'] },
  ),
];
