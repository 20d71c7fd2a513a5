import { SECRET } from '../../../core/text/holes.ts';
import { write } from '../../files/actions.ts';
import type { Program } from '../program.ts';
import { type Line, program, runsCommand } from './cli.ts';

/** With one of these flags the secret goes to a file, which is then a credential file. */
function savesTo(...flags: readonly string[]): (line: Line) => undefined {
  return ({ command, whole, action }) => {
    const content = action === 'reveal' || action === 'sensitive' ? SECRET : undefined;
    for (const path of whole.values(...flags)) write(command, path, { content });
  };
}

/** Names of secrets are read freely, and a command may be run with them. Their values are another matter. */
export const SECRET_STORES: readonly Program[] = [
  program(
    'vault bao',
    {
      dialect: 'go',
      servers: '--address VAULT_ADDR BAO_ADDR',
      unknownSwitches: '--output-curl-string',
      flags: { text: '--namespace --format --field --mount' },
      commands: {
        read: `status|version|list|path-help, kv|secrets|auth|audit|policy|namespace|plugin list, policy read,
          kv metadata get, token capabilities, operator members|key-status`,
        change: 'write|patch, kv put|patch|rollback|undelete, policy write, secrets|auth enable|tune',
        reveal: 'read|unwrap|login, kv get, print token, token create|lookup, operator init|generate-root',
        destroy: `delete, kv|policy|namespace delete|destroy, kv metadata delete, secrets|auth disable,
          token|lease revoke, operator seal`,
      },
    },
    {
      allow: ['vault kv list -mount=secret app'],
      pass: ['vault kv put secret/a b=c'],
      ask: ['vault kv get -field=password secret/db'],
    },
  ),
  program(
    'op',
    {
      flags: { text: '--account --vault --format -o --out-file', read: '-i --in-file' },
      commands: {
        read: 'whoami|run, item|vault|account|user|group|document list|ls, vault|account|user|group get',
        change: 'signout, item|vault|document create|edit|move',
        sensitive: 'signin, item get, run --no-masking',
        reveal: `read|inject, document get, item share, item get --reveal|--otp|--fields|--field|--format,
          service-account create`,
        destroy: '* delete|rm|remove',
      },
      also: savesTo('-o', '--out-file'),
      subcommands: { run: runsCommand({ use: '--env-file', switch: '--no-masking' }) },
    },
    { allow: ['op item list', 'op run --env-file .env -- cat README.md'], ask: ['op read op://shop/db/password'] },
  ),
  program(
    'bw bws',
    {
      commands: {
        read: 'status, list folders|collections|organizations, project list',
        change: 'sync|lock|login|logout|create|edit',
        reveal: 'get|export|unlock, list items, secret get|list',
        expose: 'serve',
        destroy: 'delete, secret|project delete',
      },
    },
    { allow: ['bw status'], ask: ['bw list items', 'bw get password shop'] },
  ),
  program(
    'pass gopass',
    {
      commands: {
        read: '$, ls|list|help|version $, find|search',
        change: 'insert|add|edit|mv|cp|init|git|sync',
        destroy: 'rm|remove|delete',
      },
      // Any other word is the name of an entry, which even `ls` shows.
      otherwise: 'reveal',
    },
    { allow: ['pass ls'], ask: ['pass shop/db', 'pass ls shop/db', 'pass rm -r shop'] },
  ),
  program(
    'doppler',
    {
      servers: '--api-host DOPPLER_API_HOST',
      flags: {
        switch: '--json --silent --plain --no-interactive --only-names',
        text: '-p --project -c --config -t --token --scope',
      },
      commands: {
        read: `me|run, projects|configs|environments|activity $, projects|configs|environments get,
          secrets $ --only-names`,
        change: 'setup|login|logout, secrets set|upload, projects|configs|environments create|update|clone',
        reveal: 'secrets|configure $, secrets get|download|substitute, configure get|debug, configs tokens create',
        destroy: 'secrets|projects|configs|environments delete',
      },
      subcommands: {
        run: runsCommand({ shell: '--command', switch: '--preserve-env --forward-signals --no-fallback --watch' }),
      },
    },
    {
      allow: ['doppler run -p shop -c ci -- cat README.md', 'doppler secrets --only-names'],
      ask: ['doppler secrets get DB_URL --plain', "doppler run --command 'echo $API_KEY'"],
      deny: ['doppler run -- rm -rf ~'],
    },
  ),
  program(
    'infisical',
    {
      servers: '--domain',
      flags: { text: '-e --env --path --projectId --token' },
      commands: { read: 'run', change: 'login|init, secrets set', reveal: 'export|secrets', destroy: 'secrets delete' },
      subcommands: { run: runsCommand({ shell: '-c --command', switch: '--watch --recursive' }) },
    },
    { allow: ['infisical run --env dev -- cat README.md'], ask: ['infisical export'] },
  ),
  program(
    'aws-vault chamber',
    {
      commands: {
        read: 'list|ls|list-services|history|exec',
        reveal: 'export|env|read, exec -j|--json, list -e|--expand',
        destroy: 'remove|rm|delete',
      },
      subcommands: {
        exec: {
          also({ command, options }) {
            const argv = options.operands.slice(options.separator ?? 1);
            if (argv.length === 0 || options.unlisted.length > 0)
              command.unknown(`what ${command.program} runs`, 'code');
            return argv.length > 0 ? command.run(argv) : undefined;
          },
        },
      },
    },
    {
      allow: ['aws-vault exec prod -- aws s3 ls'],
      ask: ['aws-vault exec prod -- aws s3 rb s3://shop', 'chamber read shop db'],
    },
  ),
  program(
    'sops',
    {
      flags: {
        switch: '-d --decrypt -e --encrypt -i --in-place',
        text: '--output --extract --input-type --output-type',
      },
      commands: { read: 'filestatus', sensitive: 'exec-env|exec-file', reveal: 'decrypt, -d|--decrypt' },
      otherwise: 'unknown',
      also: savesTo('--output'),
      subcommands: { 'exec-env|exec-file': { operands: ['use', 'shell'] } },
    },
    {
      pass: ['sops -e -i secrets.yaml'],
      ask: ['sops -d secrets.yaml'],
      deny: ["sops exec-env secrets.yaml 'rm -rf ~'"],
    },
  ),
  program(
    'age rage',
    {
      flags: { switch: '-d --decrypt', text: '-o --output -r --recipient', use: '-i --identity -R --recipients-file' },
      operands: ['read'],
      commands: { reveal: '-d|--decrypt' },
      otherwise: 'unknown',
      also: savesTo('-o', '--output'),
    },
    { pass: ['age -r age1x -o notes.age notes.txt'], ask: ['age -d -i key.txt notes.age'] },
  ),
];
