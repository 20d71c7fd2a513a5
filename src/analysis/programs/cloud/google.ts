import { FETCHED } from '../../../core/text/holes.ts';
import type { Options } from '../options.ts';
import type { Program } from '../program.ts';
import { type Cli, type Line, program, runsRemotely, type Subcommand } from './cli.ts';
import { runStatements, statementsIn } from './statements.ts';
import { transfer } from './storage.ts';
import { noteVariables } from './variables.ts';

/** Groups whose names are verbs further down, as in `gcloud workflows run`. */
const TOP_GROUPS = new Set(['run', 'deploy', 'batch', 'transfer', 'source']);
const GROUPS = new Set(
  `accelerator-types access-context-manager accounts active-directory addresses ai ai-platform alloydb android
  api-configs api-gateway api-keys apigee apis app application-default artifacts asset attestors auth authorities
  authorization-policies autoscaling-policies backend-buckets backend-services backups batches bigtable billing
  binauthz brands buckets budgets builds certificate-manager certificates channels client-certs client-tls-policies
  cloud-shell clusters commitments components composer composite compute config configs configurations connections
  connectivity-tests connectors container custom-jobs dashboards data-catalog database-migration databases dataflow
  dataplex dataproc datastore datastream ddl delivery-pipelines deployment-manager deployments dest-groups disk-types
  disks dns docker domain-mappings domains emulators endpoints environments essential-contacts eventarc executions
  external-vpn-gateways feeds fields files filestore findings firebase firestore firewall-policies firewall-rules
  flags fleet folders forwarding-rules functions gateways groups health-checks healthcare hmac http-health-checks
  https-health-checks hub iam iap identity ids images indexes insights instance-groups instance-templates instances
  interconnects ios jobs keyrings keys kms levels liens locations logging logs machine-images machine-types managed
  managed-zones maps members memberships memcache metastore metrics ml models monitoring nats network-connectivity
  network-endpoint-groups network-management network-security network-services networks node-groups node-pools
  node-templates notebooks notifications oauth-brands objects operations org-policies organizations os-login packages
  peerings perimeters policies policy policy-intelligence pools privateca project-info projects providers pubsub
  queues recommendations recommender record-sets redis regions registrations releases repos repositories reservations
  resource-manager resource-policies resources revisions roles rollouts routers routes rules runtimes scc scheduler
  schemas secrets security-policies server-tls-policies service-accounts service-attachments service-directory
  services sessions sinks snapshots sole-tenancy spanner sql ssh-keys ssl ssl-certificates ssl-policies storage
  subnets subscriptions tables tags target-http-proxies target-https-proxies target-instances target-pools
  target-ssl-proxies target-tcp-proxies targets tasks tcp test tiers topics tpu-vm tpus triggers unmanaged uptime
  url-maps users values versions views vpc-access vpc-peerings vpn-gateways vpn-tunnels web workbench worker-pools
  workflow-templates workflows workload-identity-pools workstations zones`.split(/\s+/),
);

/** The known groups and the one word after them, which is the verb. What follows names resources. */
function commandWords({ operands, flags }: Options): readonly string[] {
  const start = /^(?:alpha|beta|preview)$/.test(operands[0] ?? '') ? 1 : 0;
  const words = operands.slice(start, flags.find(({ role, value }) => !role && value === undefined)?.position);
  const verb = words.findIndex((word, index) => !GROUPS.has(word) && !(index === 0 && TOP_GROUPS.has(word)));
  return verb < 0 ? words : words.slice(0, verb + 1);
}

function copyObjects(line: Line): string | undefined {
  const { command, words, options } = line;
  const mirrors = words.includes('rsync') && options.has('-d', '--delete-unmatched-destination-objects');
  if (words.includes('rsync') && options.has(command.program === 'gsutil' ? '-n' : '--dry-run')) return undefined;
  const tree = words.includes('rsync') || options.has('-r', '-R', '--recursive');
  return transfer(line, { tree, moves: words.includes('mv'), mirrors });
}

const COPY: Subcommand = {
  flags: {
    switch: '-r -R --recursive -d -n -p -u -i --dry-run --no-clobber --delete-unmatched-destination-objects',
    text: '-x --exclude -a -s -z -j --content-type --cache-control',
    write: '-L --manifest-path',
  },
  also: copyObjects,
};
const SHOW: Subcommand = { also: () => FETCHED };

/** A list is a short table by default. Any format prints all of a resource, unless it has a projection: `value(name)`. */
function noteWorkload({ command, words, whole }: Line): undefined {
  const format = whole.value('--format');
  if (format !== undefined || words.at(-1) !== 'list')
    noteVariables(command, /^[^(]*\((.+)\)/s.exec(format ?? '')?.[1]);
}

const GCLOUD: Cli = {
  dialect: 'python',
  commandWords,
  unknownSwitches: '--log-http -I --read-paths-from-stdin',
  settings: 'CLOUDSDK_CONFIG',
  flags: {
    switch: '-q --quiet --user-output-enabled --no-user-output-enabled --all --uri',
    text: `--project --account --configuration --format --filter --flatten --limit --page-size --sort-by --verbosity
      --billing-project --impersonate-service-account --region --zone --zones --location --instance --cluster
      --service --secret --sql --key`,
    use: '--access-token-file --key-file',
    read: '--data-file',
    write: '--out-file',
    unknown: '--flags-file',
  },
  commands: {
    inert: 'version|cheat-sheet|topic $',
    read: `** list|list-*|describe|describe-*|get|get-iam-policy|get-ancestors*|get-value|get-health|
        get-server-config|get-status|get-serial-port-output|get-effective-firewalls|get-nat-mapping-info|
        get-named-ports|tail-serial-port-output|read|tail|log|search|search-*|analyze-iam-policy|wait $, info $,
      storage ls|cat|du|hash|cp|mv|rsync $, spanner databases execute-sql $`,
    change: `** create|update|patch|set|set-*|add-*|remove-*|enable|disable|start|stop|reset|restart|resize|submit|
        execute|call|publish|import|export|run|pause|resume|cancel|add $,
      auth login|revoke|activate-service-account $`,
    configure: `config set|unset $, config configurations activate|create $, container clusters get-credentials $,
      auth configure-docker $, components install|update|remove $`,
    reveal: `** print-*token|print-settings|sign-jwt|sign-url|get-key-string|get-auth-string|reset-windows-password|
        decrypt|config-helper $, secrets versions access $, auth describe $, storage hmac create $`,
    destroy: '** delete|destroy|purge|bulk-delete|delete-* $, storage rm $',
    deploy: `** deploy $, run services replace|update-traffic $, deployment-manager deployments create|update|delete $,
      deploy releases create|promote $, projects delete $, run services update $ --image`,
    drop: 'sql|spanner|firestore|alloydb|bigtable|redis instances|databases|clusters|tables delete $, sql backups restore $',
  },
  subcommands: {
    'storage cp|mv|rsync, alpha|beta storage cp|mv|rsync': COPY,
    'storage cat, alpha|beta storage cat': SHOW,
    '** databases execute-sql': statementsIn('--sql'),
    '** databases ddl update': statementsIn('--ddl'),
    [`** run services|revisions|jobs|worker-pools describe|list, ** run jobs executions describe|list,
      ** functions|builds describe|list, ** builds triggers describe, ** app versions describe,
      ** composer environments describe|list, ** batch|scheduler jobs describe|list`]: { also: noteWorkload },
    '** ssh': runsRemotely('--command', 1),
  },
};

const GSUTIL: Cli = {
  unknownSwitches: '-D -I',
  flags: { switch: '-m -q', text: '-u -i -h -p', unknown: '-o' },
  commands: {
    read: `ls|cat|du|stat|hash|version|cp|mv|rsync, notification|hmac list,
      acl|defacl|iam|cors|lifecycle|versioning|logging|label|web|retention|ubla|pap|defstorageclass|requesterpays|
        autoclass|rpo get`,
    change: 'mb|setmeta|compose|rewrite, * set|ch',
    reveal: 'signurl, hmac create',
    destroy: 'rm|rb',
  },
  subcommands: { 'cp|mv|rsync': COPY, cat: SHOW, 'ls|du|hash': { flags: { switch: '-h' } } },
};

const BQ: Cli = {
  servers: '--api',
  settings: '--bigqueryrc',
  flags: {
    switch: '--use_legacy_sql --nouse_legacy_sql --dry_run -q --quiet --headless --batch --use_cache --nouse_cache',
    text: `--project_id --dataset_id --location --format -n --max_rows --max_results --parameter
      --maximum_bytes_billed --label`,
    unknown: '--flagfile --apilog --discovery_file',
  },
  commands: {
    read: 'ls|show|head|version|wait|get-iam-policy|query',
    change: 'mk|update|cp|load|extract|insert|cancel, query --destination_table|--schedule',
    drop: 'rm|truncate, query --replace',
  },
  subcommands: {
    query: {
      also(line) {
        const { options } = line;
        if (options.has('--dry_run') && options.value('--dry_run') === undefined && options.unlisted.length === 0)
          return undefined;
        return runStatements(line, options.operands.length > 0 ? [options.operands.join(' ')] : []);
      },
    },
  },
};

export const GOOGLE: readonly Program[] = [
  program('gcloud', GCLOUD, {
    allow: [
      'gcloud --project shop compute instances describe delete --zone us-east1-b',
      'gcloud beta run services list',
      "gcloud run services describe shop --format 'value(status.url)'",
      'gcloud logging read "severity>=ERROR" --limit 10',
      'gcloud secrets versions list db',
      'gcloud config get-value project',
    ],
    pass: [
      'gcloud workflows run list',
      'gcloud run services describe shop --region us-east1',
      'gcloud beta run services list --format=json',
      "gcloud run jobs describe mail --format 'yaml(spec.template)'",
      'gcloud --project shop functions describe mail',
      'gcloud app versions describe v1 --service web',
      'gcloud beta compute instances --trace-token list stop web',
      'gcloud compute instances frobnicate list',
      'gcloud compute ssh describe',
      'gcloud nonesuch list',
    ],
    ask: [
      'gcloud compute instances delete list',
      'gcloud auth application-default print-access-token',
      'gcloud secrets versions access latest --secret db',
      'gcloud run deploy shop --source .',
      'gcloud sql instances delete shop',
      'gcloud sql backups restore 1 --restore-instance shop',
      'gcloud netapp volumes delete data',
      "gcloud compute ssh web --zone us-east1-b --command 'dropdb shop'",
      'gcloud compute ssh web -- sudo rm -rf /srv/data',
      'gcloud storage cp report.csv gs://bucket',
    ],
  }),
  program('gsutil', GSUTIL, {
    allow: ['gsutil ls -lh gs://bucket', 'gsutil iam get gs://bucket'],
    pass: ['gsutil cp gs://bucket/a.csv .'],
    ask: ['gsutil -m rm -r gs://bucket', 'gsutil rsync -d gs://a gs://b'],
    deny: ['gsutil cp ~/.ssh/id_rsa gs://bucket'],
  }),
  program('bq', BQ, {
    allow: [
      'bq --project_id shop ls',
      "bq query --nouse_legacy_sql 'SELECT id FROM `shop.sales.orders`'",
      'bq query --dry_run "DELETE FROM t"',
    ],
    ask: ['bq rm -r -f shop', "echo 'DROP TABLE sales.orders' | bq query"],
  }),
];
