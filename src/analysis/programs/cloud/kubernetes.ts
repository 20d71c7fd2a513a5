import { SECRET, UNKNOWN } from '../../../core/text/holes.ts';
import type { Program } from '../program.ts';
import { type Cli, type Line, program, type Subcommand } from './cli.ts';
import { copyAcross, listen } from './container.ts';
import { manifests } from './manifests.ts';
import { noteVariables } from './variables.ts';

/** `POD -- COMMAND...`. Flags may stand on either side of the pod's name. */
function runInPod({ command, options }: Line): string {
  const [name = UNKNOWN] = options.operands;
  const argv = options.operands.slice(options.separator ?? 1);
  if (argv.length === 0 || argv[0]?.startsWith('-')) command.unknown(`what runs in ${name}`, 'code');
  else return command.at({ kind: 'pod', name }).run(argv);
  return UNKNOWN;
}

const SECRETS = /^secrets?(?:$|[./])|^\/.*\/secrets\b/i;
const CONFIG_MAPS = /^(?:cm|configmaps?)(?:$|[./])/i;
const WORKLOADS =
  /^(?:all|po|deploy|rs|rc|sts|ds|cj|dc|ksvc|(?:pod|podtemplate|deployment|deploymentconfig|replicaset|replicationcontroller|statefulset|daemonset|job|cronjob|controllerrevision|rollout)s?)(?:$|[./])/i;

/** The fields that a format picks, or `undefined` if it prints whole objects. */
function selectionOf({ whole }: Line): string | undefined {
  const [format = '', inline] = (whole.value('-o', '--output') ?? '').split(/=(.*)/s);
  if (/^(?:json|k?yaml)$|file$/.test(format)) return undefined;
  // A column's heading and the list that a loop goes through are not printed values.
  return (inline ?? whole.value('--template'))?.replace(/(?<=^|,)[\w -]+:|\brange \.items(?:\[\*\])?/g, '');
}

/** A list of objects shows their names. Nearly every other format shows a secret's data and a workload's variables. */
function showObjects(line: Line): string | undefined {
  const { command, words, options, whole } = line;
  const showsData =
    words.includes('view-last-applied') ||
    whole.has('--template', '--raw') ||
    !/^(?:name|wide)$/.test(whole.value('-o', '--output') ?? 'name');
  if (!showsData) return undefined;
  const kinds = [...options.operands.flatMap((operand) => operand.split(',')), ...options.values('--raw')];
  const asksFor = (wanted: RegExp): boolean => kinds.some((kind) => wanted.test(kind));
  if (asksFor(SECRETS)) {
    command.emit({ kind: 'secret', action: 'fetch', what: 'the data of a Kubernetes secret' });
    return SECRET;
  }
  const selection = selectionOf(line);
  if (asksFor(CONFIG_MAPS))
    return noteVariables(command, /(?<!meta)data|\.\.|\.\*/i.test(selection ?? '') ? undefined : selection);
  return asksFor(WORKLOADS) ? noteVariables(command, selection) : undefined;
}

const IN_POD: Subcommand = {
  flags: { switch: '-i --stdin -t --tty -q --quiet --rm', text: '--image --restart --env --target' },
  also: runInPod,
};
const SERVES: Subcommand = {
  flags: { text: '--address -p --port', unknown: '-w --www' },
  also({ command, options, words }) {
    for (const address of (options.value('--address') ?? 'localhost').split(','))
      listen(command, address, `${command.program} ${words[0]}`);
    return undefined;
  },
};

const PLUGINS = '--enable-alpha-plugins --enable-exec';
const CHANGES = `create|patch|edit|label|annotate|scale|autoscale|expose|set|taint|cordon|uncordon|run|debug|attach|
    certificate|port-forward|proxy`;

const KUBECTL: Cli = {
  servers: '-s --server',
  unknownSwitches: PLUGINS,
  settings: '--kubeconfig --kuberc KUBECONFIG',
  flags: {
    switch: `-A --all-namespaces --all --insecure-skip-tls-verify --dry-run -R --recursive -w --watch --show-labels
      --no-headers`,
    text: `-n --namespace --context --cluster --user --as --as-group --as-uid --token --request-timeout -o --output
      -l --selector --field-selector --sort-by --template -c --container --tail --since --since-time --timeout --for
      -v --v -L -f --filename -k --kustomize`,
    use: '--certificate-authority --client-certificate --client-key',
    create: '--cache-dir',
    write: '--log-file --profile-output --output-directory',
    unknown: '--helm-command --load-restrictor --profile --raw',
  },
  commands: {
    inert: 'exec|rsh|cp|completion|options',
    develop: 'kustomize',
    read: `get|describe|logs|top|explain|events|version|api-resources|api-versions|cluster-info|diff|wait,
      auth can-i|whoami, config view|current-context|get-contexts|get-clusters|get-users, rollout status|history,
      plugin|krew list, get --raw=/healthz|/livez|/readyz|/version|/metrics $, apply view-last-applied,
      apply|create|delete|replace|patch|run|expose|scale|label|annotate --dry-run=client|server,
      status|projects|whoami, project $, adm top`,
    change: `${CHANGES}, rollout restart|pause|resume, apply edit-last-applied, auth reconcile, new-app|new-project|start-build|login|logout,
      apply --context=kind-*|k3d-*|minikube|docker-desktop|orbstack|rancher-desktop`,
    configure: 'config use-context|use|set*|unset|delete-*|rename-context',
    sensitive: `cluster-info dump, get --raw, get -f|--filename|-k|--kustomize -o|--output,
      create secret --dry-run=client|server`,
    reveal: `config view --raw|--flatten, create token, create token --dry-run, whoami -t|--show-token,
      extract|view-secret`,
    destroy: 'delete|drain|delete-project',
    deploy: 'apply|replace, rollout undo, set image',
  },
  also: manifests('-f', '--filename', '-k', '--kustomize'),
  subcommands: {
    'exec|rsh|run|debug': IN_POD,
    cp: { also: copyAcross('pod') },
    get: { flags: { text: '--raw' }, also: showObjects },
    'patch|label|annotate|scale, apply view-last-applied, rollout history': { also: showObjects },
    logs: { flags: { switch: '-f --follow -p --previous' } },
    'port-forward|proxy': SERVES,
    kustomize: { flags: { write: '-o --output' }, operands: ['code'] },
    create: {
      flags: { text: '--from-file', read: '--from-env-file --key --cert' },
      also: manifests('--from-file'),
    },
  },
};

const CLUSTER_ACCESS = { settings: '--kubeconfig KUBECONFIG', servers: '--server' } as const;

export const KUBERNETES: readonly Program[] = [
  program('kubectl oc kubecolor', KUBECTL, {
    allow: [
      'kubectl -n shop get pods -o wide --show-labels',
      'kubectl get secrets -A',
      'kubectl describe pod web',
      "kubectl get cm -o jsonpath='{.items[*].metadata.name}'",
      'kubectl get svc,ingress -o yaml',
      "kubectl get pods -o jsonpath='{.items[*].spec.containers[*].image}'",
      `kubectl get pods -o jsonpath='{range .items[*]}{.metadata.name}{"\\n"}{end}'`,
      'kubectl get deploy -o custom-columns=NAME:.metadata.name,CONTAINERS:.spec.template.spec.containers[*].name',
      'kubectl get --raw /readyz',
      'kubectl describe secret db',
      'kubectl logs -f deploy/web -c app',
      'kubectl --kubeconfig ~/.kube/staging rollout status deploy/web',
      'kubectl apply -f k8s/web.yaml --dry-run=server',
      'kubectl config view',
    ],
    pass: [
      'kubectl exec web -n shop -- cat /etc/hosts',
      'kubectl get deploy -o yaml',
      'kubectl get svc,deployments.apps -ojson',
      "kubectl get pod/web -o jsonpath='{.spec.containers[0].env}'",
      "kubectl get pods -o jsonpath='{..value}'",
      "kubectl get pods -o go-template --template '{{range .items}}{{.}}{{end}}'",
      "kubectl get cm web -o jsonpath='{.data.url}'",
      "kubectl get cm web -o jsonpath='{.*.url}'",
      "kubectl get pod web -o jsonpath='{.spec.ephemeralContainers}'",
      'kubectl apply view-last-applied deploy/web',
      'kubectl rollout history deploy/web -o yaml',
      'kubectl --frobnicate get delete-me',
      'kubectl --server https://example.com get pods',
      'kubectl scale deploy/web --replicas 2',
      'kubectl delete --dry-run=client --raw /api/v1/namespaces/shop',
      'kubectl --context kind-dev apply -f web.yaml',
      'kubectl port-forward svc/web 8080:80',
      'kubectl diff -f https://example.com/web.yaml',
      'echo x > kc; kubectl --kubeconfig kc get pods',
    ],
    ask: [
      'kubectl delete pod get',
      'kubectl apply -f web.yaml --dry-run=none',
      'kubectl -o yaml get cm,Secret',
      "kubectl get secret/db -ojsonpath='{.data.password}'",
      'kubectl config view --raw',
      'kubectl label secret db a=b --dry-run=client -o yaml',
      'kubectl apply view-last-applied secret/db',
      'kubectl exec -it db -- rm -rf /var/lib/postgresql',
      'kubectl port-forward --address 0.0.0.0 svc/db 5432',
      'kubectl cp report.csv web:/tmp/',
    ],
    deny: ['kubectl create secret generic keys --from-file=key=$HOME/.ssh/id_rsa'],
  }),
  program(
    'kustomize',
    {
      unknownSwitches: PLUGINS,
      flags: { write: '-o --output', unknown: '--helm-command --load-restrictor' },
      commands: { inert: 'version', develop: 'build, cfg tree|cat|count|grep' },
      operands: ['code'],
    },
    {
      allow: ['kustomize build overlays/prod'],
      pass: ['kustomize build --enable-exec .', 'kustomize build https://example.com/x'],
    },
  ),
  program(
    'stern kubetail',
    {
      ...CLUSTER_ACCESS,
      flags: { text: '-n --namespace --context', unknown: '--config' },
      commands: {},
      otherwise: 'read',
    },
    { allow: ['stern -n shop web --since 5m'] },
  ),
  program(
    'kubectx kubens',
    { commands: { read: '$' }, otherwise: 'configure', flags: { unknown: '-u --unset' } },
    { allow: ['kubectx', 'kubens -c'], pass: ['kubectx prod'] },
  ),
  program('k9s', { commands: { read: 'version|info' }, otherwise: 'unknown' }, { allow: ['k9s info'], pass: ['k9s'] }),
  program(
    'argocd',
    {
      servers: '--server',
      settings: '--config',
      flags: { switch: '--grpc-web --insecure --plaintext --core', text: '-o --output' },
      commands: {
        read: `version, context $, app|appset|proj|cluster|repo|repocreds|cert|gpg|account list|get,
          app diff|history|logs|resources|wait, account can-i|get-user-info, proj role|windows list|get,
          app sync --dry-run`,
        change: 'login|logout, * create|add|set|unset|patch',
        sensitive: 'app manifests',
        reveal: 'account generate-token, admin initial-password|export, proj role create-token',
        destroy: '* delete|rm|delete-resource',
        deploy: 'app sync|rollback',
      },
    },
    {
      allow: ['argocd app diff shop'],
      pass: ['argocd app manifests shop'],
      ask: ['argocd app sync shop', 'argocd admin initial-password'],
    },
  ),
  program(
    'flux',
    {
      ...CLUSTER_ACCESS,
      flags: { text: '-n --namespace --context' },
      commands: {
        read: 'get|logs|events|check|stats|tree|trace|version|export, diff|build kustomization',
        change: 'create|reconcile|suspend|resume',
        reveal: 'export --with-credentials',
        destroy: 'delete',
        deploy: 'bootstrap|install|uninstall',
        publish: 'push',
      },
    },
    {
      allow: ['flux get kustomizations -A'],
      ask: ['flux uninstall', 'flux export source git --all --with-credentials'],
    },
  ),
  program(
    'eksctl',
    {
      flags: { read: '-f --config-file', text: '-p --profile -r --region' },
      commands: { read: 'get|info|version, utils describe-*', deploy: 'create|delete|upgrade|scale|drain' },
    },
    { allow: ['eksctl get nodegroup --cluster shop'], ask: ['eksctl delete cluster shop'] },
  ),
  program(
    'kind k3d',
    {
      commands: {
        read: 'version, get clusters|nodes, cluster|node|registry list|ls',
        change: 'create|load, cluster create|start|stop, image import',
        reveal: 'get kubeconfig, kubeconfig get, cluster list|ls --token',
        destroy: 'delete, cluster|node|registry delete|rm',
      },
    },
    { allow: ['kind get clusters'], pass: ['kind create cluster'], ask: ['k3d cluster delete dev'] },
  ),
  program(
    'minikube colima',
    {
      flags: { text: '-p --profile' },
      commands: {
        read: 'status|version|ip|logs|list, profile|addons|service|node|image list|ls, config view|get',
        change: 'start|stop|restart|pause|unpause, addons enable|disable, image load',
        destroy: 'delete',
      },
      subcommands: { kubectl: { also: ({ command, options }) => command.run(['kubectl', ...options.operands]) } },
    },
    { allow: ['minikube status'], ask: ['minikube delete --all', 'minikube kubectl -- delete ns shop'] },
  ),
  program(
    'istioctl velero argo',
    {
      ...CLUSTER_ACCESS,
      flags: { text: '-n --namespace --context' },
      commands: {
        read: `version|analyze|proxy-status|list|get|logs, proxy-config cluster|listener|route|endpoint,
          backup|restore|schedule|backup-location|cron|template get|list|describe|logs`,
        destroy: 'delete, backup|restore|schedule|backup-location|cron|template delete',
        deploy: 'install|uninstall|upgrade, restore create',
      },
    },
    { allow: ['velero backup get', 'istioctl analyze -n shop'], ask: ['istioctl uninstall --purge'] },
  ),
];
