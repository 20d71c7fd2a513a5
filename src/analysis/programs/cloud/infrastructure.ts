import type { Program } from '../program.ts';
import { program, runsCommand, runsRemotely } from './cli.ts';
import { listen } from './container.ts';

/** Infrastructure as code. A preview runs the project's own program, as a build does. */
export const INFRASTRUCTURE: readonly Program[] = [
  program(
    'pulumi',
    {
      flags: {
        switch: '--non-interactive -e --emoji -j --json --show-secrets -y --yes --diff --preview-only',
        text: '-s --stack --color -v --verbose',
        folder: '-C --cwd',
        write: '--file --save-plan --import-file --profiling',
        unknown: '--tracing --policy-pack',
      },
      commands: {
        read: `version|whoami|about|logs, stack|config $, stack ls|list|output|history, stack tag ls|get,
          org get-default, plugin|policy|env|project ls|list, policy group ls, org search, schema check`,
        develop: 'preview|pre, refresh|destroy --preview-only',
        restore: 'install',
        change: 'refresh|import|cancel|login|logout, stack init|select|rename, config set|set-all|rm',
        sensitive: 'config get, stack export',
        reveal:
          'preview|pre --show-secrets, * --preview-only --show-secrets, stack|config * --show-secrets, stack|config $ --show-secrets, env open',
        destroy: 'stack rm|remove|import, state delete, env rm',
        deploy: 'up|update|destroy|down|dn|watch, deployment run, destroy --remove',
      },
    },
    {
      allow: [
        'pulumi preview -s prod --diff',
        'pulumi stack output url',
        'pulumi config',
        'pulumi destroy --preview-only',
      ],
      ask: [
        'pulumi -C infra up -y',
        'pulumi destroy --preview-only=false',
        'pulumi stack output --show-secrets',
        'pulumi config --show-secrets',
      ],
    },
  ),
  program(
    'cdk cdklocal cdktf cdk8s',
    {
      flags: {
        switch: '-v --verbose --json -j --all -q --quiet --no-color --ci --show-template',
        text: '--profile -c --context -r --role-arn --region',
        shell: '-a --app --build',
        write: '-o --output --outputs-file',
        read: '--template',
        unknown: '-p --plugin --proxy',
      },
      commands: {
        inert: 'version|doctor|notices',
        read: 'context $, bootstrap --show-template, init --list',
        develop: 'list|ls|synth|synthesize|diff|drift|metadata|plan',
        change: 'import|acknowledge|ack, context $ --clear|--reset|-e',
        destroy: 'gc',
        deploy: 'deploy|destroy|bootstrap|watch|rollback|apply',
      },
    },
    {
      allow: ['cdk synth --quiet', 'cdk --profile prod diff Shop'],
      ask: ['cdk destroy --all'],
      deny: ["cdk ls --app 'rm -rf ~'"],
    },
  ),
  program(
    'sam samlocal',
    {
      flags: {
        text: '--profile --region --stack-name -n --name --host',
        read: '-t --template --template-file',
        write: '-b --build-dir',
      },
      commands: {
        read: 'validate|logs|traces, list resources|endpoints|stack-outputs, local generate-event',
        develop: 'build',
        change: 'package, local|remote invoke|start-api|start-lambda',
        deploy: 'deploy|delete|sync',
        publish: 'publish',
      },
      subcommands: {
        'local start-*': {
          also: ({ command, options }) => listen(command, options.value('--host') ?? 'localhost', 'sam local'),
        },
      },
    },
    { allow: ['sam validate --lint', 'sam build'], ask: ['sam deploy --guided', 'sam local start-api --host 0.0.0.0'] },
  ),
  program(
    'serverless sls',
    {
      flags: { text: '-s --stage -r --region -f --function --aws-profile', code: '-c --config', write: '-p --package' },
      commands: {
        // Its settings are code, and load the project's plugins.
        develop: 'info|logs|metrics|package|doctor, deploy|plugin list, invoke local',
        change: 'invoke|login|logout',
        sensitive: 'print',
        deploy: 'deploy|remove|rollback',
      },
    },
    { allow: ['sls deploy list', 'serverless logs -f api'], ask: ['serverless deploy --stage prod'] },
  ),
  program(
    'sst',
    {
      flags: { text: '--stage' },
      commands: {
        inert: 'version',
        develop: 'diff|build|types',
        restore: 'install',
        change: 'dev|refresh|unlock|shell, secret|secrets set|load|remove',
        reveal: 'secret|secrets list|get',
        deploy: 'deploy|remove',
      },
      subcommands: { shell: runsCommand({ text: '--target' }) },
    },
    { allow: ['sst diff'], ask: ['sst remove --stage production', 'sst secret list'] },
  ),
  program(
    'packer',
    {
      dialect: 'go',
      flags: { text: '--var --only --except', use: '--var-file' },
      operands: ['list'],
      commands: {
        inert: 'version',
        read: 'plugins installed|required',
        develop: 'validate|inspect, fmt --check',
        change: 'build',
      },
    },
    { allow: ['packer validate -var-file=prod.hcl .'], pass: ['packer build .'] },
  ),
  program(
    'vagrant',
    {
      commands: {
        read: 'version|global-status, box|plugin list',
        develop: 'status|validate|port|ssh-config, snapshot list, box outdated',
        change: 'up|halt|reload|suspend|resume|provision',
        destroy: 'destroy, box remove|prune, snapshot delete|restore',
      },
      subcommands: { ssh: runsRemotely('-c --command', 1) },
    },
    { allow: ['vagrant status'], ask: ['vagrant destroy -f', "vagrant ssh -c 'dropdb shop'"] },
  ),
  program(
    'nomad consul',
    {
      dialect: 'go',
      servers: '--address --http-addr NOMAD_ADDR CONSUL_HTTP_ADDR',
      commands: {
        read: `version|status|members|info, catalog services|nodes|datacenters, server members,
          job|node|alloc|deployment|eval|namespace|service|volume status|list|logs|history|info, var list`,
        sensitive: 'kv get|export',
        reveal: 'var get, acl bootstrap, acl token',
        destroy: 'kv delete, var purge',
        deploy: 'run|stop, job run|stop|revert',
      },
    },
    { allow: ['nomad job status web'], ask: ['nomad job stop -purge web', 'consul kv delete -recurse /'] },
  ),
];
