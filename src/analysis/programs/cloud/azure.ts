import { read } from '../../files/actions.ts';
import type { Options } from '../options.ts';
import type { Program } from '../program.ts';
import { withHome } from '../words.ts';
import { type Cli, type Line, program, runsRemotely } from './cli.ts';
import { statementsIn } from './statements.ts';
import { transfer } from './storage.ts';
import { noteVariables } from './variables.ts';

/** Any other first word may be an alias, or an extension that is installed on the spot. */
const GROUPS = new Set(
  `account acr ad advisor afd aks ams apim appconfig appservice aro artifacts automation backup batch bicep billing
  boards bot cdn cloud cognitiveservices communication config configure consumption container containerapp cosmosdb
  costmanagement databricks datafactory deployment devops disk dls dms eventgrid eventhubs extension feature find
  functionapp grafana graph group hdinsight identity image iot keyvault kusto lock logic logicapp login logout
  managedapp maps mariadb ml monitor mysql netappfiles network pipelines policy postgres ppg provider quota redis
  relay repos reservations resource role search security servicebus sf sig signalr snapshot spring sql sshkey stack
  staticwebapp storage synapse tag ts upgrade version vm vmss webapp webpubsub`.split(/\s+/),
);
const TAKES_OPERANDS = /^(?:import|delete|purge|remove|create|add|set|unset|push)$/;

/** The command is the words before the next flag, as resources are nearly always named by flags. */
function commandWords({ operands, flags }: Options): readonly string[] {
  if (!GROUPS.has(operands[0] ?? '')) return [];
  const words = operands.slice(0, flags.find(({ position }) => position > 0)?.position);
  const verb = words.findIndex((word) => TAKES_OPERANDS.test(word));
  return verb < 0 ? words : words.slice(0, verb + 1);
}

/** Any value may be given as `@FILE`. */
function readValueFiles({ command }: Line): undefined {
  for (const argument of command.args) {
    const path = /^(?:[^=]*=)?@(.+)/.exec(argument)?.[1];
    if (path !== undefined) read(command, withHome(command, path));
  }
}

function noteDeletion({ command, options }: Line): undefined {
  if (options.value('-m', '--method')?.toLowerCase() === 'delete')
    command.emit({ kind: 'service', action: 'destroy', service: command.program, what: 'az rest --method delete' });
}

/** A table leaves out nested values, unless a query picks them. */
function noteWorkload({ command, whole }: Line): undefined {
  const query = whole.value('--query');
  if (query !== undefined || whole.value('-o', '--output') !== 'table') noteVariables(command, query);
}

const AZ: Cli = {
  dialect: 'python',
  commandWords,
  unknownSwitches: '--debug',
  servers: '--blob-endpoint --file-endpoint --queue-endpoint --table-endpoint --blob-url --endpoint',
  settings: 'AZURE_CONFIG_DIR AZURE_EXTENSION_DIR',
  flags: {
    switch: '--verbose --only-show-errors --all --yes -y --no-wait',
    text: `-o --output --query --subscription -g --resource-group -n --name -l --location --ids --id --account-name
      --vault-name --server --server-name --container-name --resource --namespace --path --assignee --scope --filter
      --project --repository --org --organization --status`,
    read: '--template-file',
  },
  commands: {
    inert: 'version, find',
    read: `ad app|sp credential list $, keyvault key list|show $,
      ** list|list-*|show|show-*|exists|check-name|check-name-availability|check-health|wait|get-instance-view|
        get-upgrades|get-versions|get-boot-log|get-member-groups|get-member-objects|get-history|what-if|validate|
        query|tail|logs|url|summarize $, ** member check $, config get, aks check-acr, bicep version,
      network watcher test-ip-flow, devops configure --list, configure -l|--list-defaults, group export $,
      deployment * export $`,
    develop: 'bicep build|build-params|lint|format',
    change: `** create|update|set|add|start|stop|restart|deallocate|scale|resize|enable|disable|assign|import|attach|
        detach|upgrade|invoke|restore|renew|run|queue|upload|upload-batch|download|download-batch $, login|logout,
      acr login|build`,
    configure: `aks get-credentials|install-cli, configure, configure -d|--defaults, config set|unset,
      extension|bicep add|install|upgrade|remove, upgrade, acr check-health $ --yes|-y`,
    // These take operands, among which may be any word.
    unknown: 'acr build|run|pack ** * $',
    sensitive: `** appsettings|connection-string|kv|key|api-key list|show $, iot ** policy|*-identity list|show $,
      webapp|functionapp auth ** show $, webapp|functionapp config container show $, container list|show $,
      network vpn-connection list|show $, monitor app-insights component show $, afd secret list $`,
    reveal: `account get-access-token, keyvault secret show|download, acr login --expose-token|-t,
      ** keys|credential|credentials|admin-key|query-key|shared-key|secrets list|show|renew|regenerate|reset $,
      ** list-keys|list-*-keys|list-key|list-connection-strings|list-*credentials|list-publishing-profiles|
        list-*secret*|list-*token*|get-shared-keys|list-sas|list-callback-url|show-connection-string|generate-sas|
        create-for-rbac $, ** connection-string show $, ** secret show $, ** secret list --show-values,
      aks get-credentials -f|--file=-`,
    destroy: '** delete|delete-*|purge|remove|reimage $, storage blob sync $',
    deploy: `deployment|stack * create|delete $, webapp|functionapp|containerapp|staticwebapp up|deploy,
      ** deployment source config-zip, ** slot swap $, group delete $, containerapp update $ --image|-i`,
    merge: 'repos pr update $ --status=completed, repos pr create|update $ --auto-complete',
    drop: `sql|postgres|mysql|mariadb|cosmosdb ** db|midb|mi|server|flexible-server|database delete $,
      cosmosdb|redis delete|flush $`,
  },
  also: readValueFiles,
  subcommands: {
    'storage * upload|upload-batch': { flags: { upload: '-f --file -s --source' } },
    'storage * download|download-batch, keyvault * download': { flags: { write: '-f --file --dest -d --destination' } },
    'containerapp show|list, containerapp job|revision show|list': { also: noteWorkload },
    'aks get-credentials': { flags: { text: '-f --file' } },
    'vm|vmss run-command invoke': runsRemotely('--scripts'),
    'aks command invoke': runsRemotely('-c --command'),
    'postgres|mysql flexible-server execute': statementsIn('-q --querytext'),
    rest: { flags: { text: '-m --method -u --url --uri' }, also: noteDeletion },
    bicep: { flags: { code: '-f --file', write: '--outfile --outdir' } },
    'deployment|stack': { flags: { read: '-f' } },
  },
};

export const AZURE: readonly Program[] = [
  program('az', AZ, {
    allow: [
      'az vm list -g "$GROUP" -o table',
      'az --subscription prod aks nodepool show --cluster-name delete -n list',
      'az keyvault secret list --vault-name shop',
      'az deployment group what-if -g shop --template-file main.bicep',
      'az boards work-item show --id 7 --org https://dev.azure.com/shop',
      'az vm delete --help',
      'az containerapp list -o table',
      'az containerapp show -n shop --query properties.configuration.ingress.fqdn',
    ],
    pass: [
      'az vm start --tags list',
      'az nonesuch list',
      'az vm frobnicate --label show',
      'az webapp config appsettings list -n shop',
      'az rest --url x',
      'az containerapp show -n shop',
      `az containerapp list --query "[?name=='shop']"`,
      'az acr check-health --yes',
      'az afd secret list --profile-name shop',
      'az webapp auth show -n shop',
      'az configure --defaults group=shop -l',
    ],
    ask: [
      'az group delete -n list --yes',
      'az vm delete --ids web list',
      'az account get-access-token',
      'az storage account keys list -n shop',
      'az keyvault secret show --vault-name shop -n db',
      'az sql db delete -n shop',
      'az rest -m DELETE -u https://management.azure.com/x',
      'az repos pr update --id 7 --status completed',
      "az aks command invoke -n shop -c 'kubectl delete ns shop'",
      "az postgres flexible-server execute -q 'drop table users'",
      'az storage blob upload -f report.csv',
    ],
    deny: ['az vm list --query @.env'],
  }),
  program(
    'azd',
    {
      flags: { text: '-e --environment -o --output', folder: '-C --cwd' },
      commands: {
        read: 'version|show, env|template|config list|show, auth login --check-status, provision --preview',
        sensitive: 'env get-values|get-value',
        reveal: 'auth token, show --show-secrets',
        deploy: 'up|down|deploy|provision',
      },
    },
    { allow: ['azd env list'], ask: ['azd down --purge'] },
  ),
  program(
    'azcopy',
    {
      flags: { switch: '--recursive --delete-destination' },
      commands: { read: 'list|ls|copy|cp|sync, jobs list|show', destroy: 'remove|rm' },
      subcommands: {
        'copy|cp|sync': {
          also: (line) => transfer(line, { tree: true, mirrors: line.options.has('--delete-destination') }),
        },
      },
    },
    { allow: ['azcopy jobs list'], ask: ['azcopy copy data https://shop.blob.core.windows.net/data --recursive'] },
  ),
];
