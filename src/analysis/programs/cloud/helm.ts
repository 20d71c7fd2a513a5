import type { Program } from '../program.ts';
import { type Cli, program } from './cli.ts';
import { LOGIN } from './container.ts';
import { manifests } from './manifests.ts';

const HELM_CLI: Cli = {
  servers: '--kube-apiserver --repo HELM_KUBEAPISERVER',
  settings: '--kubeconfig --registry-config --repository-config KUBECONFIG HELM_PLUGINS',
  flags: {
    switch: '--debug --dry-run -A --all-namespaces -a --all --kube-insecure-skip-tls-verify --install --wait --atomic',
    text: `-n --namespace --kube-context --kube-token --kube-as-user --kube-as-group --burst-limit --qps -o --output
      --version --revision --set --set-string --set-json --set-literal --set-file -f --values -s --show-only
      --timeout`,
    use: '--kube-ca-file --ca-file --cert-file --key-file --keyring',
    create: '--repository-cache',
    write: '--output-dir',
    unknown: '--post-renderer --endpoint',
  },
  commands: {
    inert: 'version|env|completion',
    read: `list|ls|status|history|hist|search|show|inspect|template|lint|verify, get notes|metadata|hooks,
      repo|plugin|dependency|dep|dependencies list|ls, diff upgrade|revision|rollback|release,
      install|upgrade|uninstall|delete|del|un|rollback --dry-run`,
    change: 'test, registry login|logout',
    configure: 'repo add|remove|rm|update|up, plugin install|add|update|up|uninstall|remove|rm',
    // A release's values and manifest hold its Secret objects.
    sensitive: 'get all|values|manifest, status --debug, status -o|--output=json|yaml',
    deploy: 'install|upgrade|uninstall|delete|del|un|rollback',
    publish: 'push',
  },
  also: manifests('-f', '--values', '--set-file'),
  subcommands: { 'registry login': LOGIN, 'list|ls': { flags: { text: '--filter', switch: '-s' } } },
};

export const HELM: readonly Program[] = [
  program('helm', HELM_CLI, {
    allow: [
      'helm -n shop history web',
      'helm template web ./chart -f values.yaml',
      'helm upgrade --install web ./chart --dry-run',
    ],
    pass: [
      'helm repo add shop https://example.com',
      'helm template ./chart --post-renderer ./patch',
      'helm get all web',
      'helm status web -o json',
    ],
    ask: ['helm uninstall list', 'helm upgrade web ./chart --dry-run=none', 'helm push web.tgz oci://example.com'],
    deny: ['helm template ./chart --set-file key=.env'],
  }),
  program(
    'helmfile skaffold tilt',
    {
      flags: {
        text: '-e --environment -n --namespace -l --selector -p --profile',
        code: '-f --file --filename',
        unknown: '-b -k',
      },
      commands: {
        inert: 'version',
        develop: 'list|status|lint|diff|diagnose|template',
        deploy: 'apply|sync|destroy|delete|deploy|run',
      },
    },
    { allow: ['helmfile -e prod diff'], ask: ['helmfile -e prod apply'] },
  ),
];
