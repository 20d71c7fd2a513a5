import type { Options } from '../options.ts';
import type { Line, LineHandlers } from '../program.ts';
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
export function googleCommandWords({ operands, flags }: Options): readonly string[] {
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

/** A list is a short table by default. Any format prints all of a resource, unless it has a projection: `value(name)`. */
function noteWorkload({ command, words, whole }: Line): undefined {
  const format = whole.value('--format');
  if (format !== undefined || words.at(-1) !== 'list')
    noteVariables(command, /^[^(]*\((.+)\)/s.exec(format ?? '')?.[1]);
}

export const GOOGLE: LineHandlers = { copy: copyObjects, workload: noteWorkload };
