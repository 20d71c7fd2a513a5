import { isLoopback } from '../../core/address.ts';
import { UNKNOWN } from '../../core/text/holes.ts';
import { Exhausted } from '../engine/budget.ts';
import type { Command } from '../engine/command.ts';
import { parseYaml } from '../formats/yaml.ts';
import { at, textAt } from '../packages/data.ts';
import { hostOf } from '../servers/requests.ts';
import { type Destination, flagValue, named, settingsIn } from './destination.ts';
import { commandsBefore, currentValues } from './switches.ts';

const LOCAL_TOOL = /^(?:(?:kind|k3d|colima)-.+|minikube|docker-desktop|orbstack|rancher-desktop|colima|microk8s)$/;
/** Besides loopback: Docker's names for this machine, and the networks of minikube's drivers. */
const LOCAL_ADDRESS = /^(?:0\.0\.0\.0|(?:kubernetes|host)\.docker\.internal|192\.168\.(?:39|49|58|59|64|105)\.\d+)$/;

/** Each parsed file, by its text. */
class Kubeconfigs extends Map<string, unknown> {}

/** The clusters that a command may reach, each followed by its namespace. `given` is the context that the command names. */
export function kubeDestinations(command: Command, given: string | undefined): Destination[] {
  const { args } = command;
  const paths = configPaths(command);
  const configs = paths.flatMap((path) => settingsIn(command, path)).map((text) => parsed(command, text));
  const stored = configs.map((config) => textAt(config, 'current-context')).find(Boolean);
  const entry = (list: string, name: string | undefined): unknown =>
    configs.flatMap((config) => at(config, list) ?? []).find((item) => at(item, 'name') === name);
  const earlier = commandsBefore(command);
  const server = flagValue(args, '-s', '--server', '--kube-apiserver') ?? command.frame.env.get('HELM_KUBEAPISERVER');
  const isRewritten =
    paths.some((path) => command.fileSystem.files.writesAbove(command.absolute(path)).length > 0) ||
    earlier.some((each) =>
      /\bconfig (?:set |set-cluster|rename-context|set-context.* --cluster)/.test(each.args.join(' ')),
    );

  return (given === undefined ? currentValues(command, [stored], contextAfter) : [given]).flatMap((name) => {
    const context = at(entry('contexts', name), 'context');
    const otherCluster = flagValue(args, '--cluster');
    const cluster = otherCluster ?? textAt(context, 'cluster');
    const address = server ?? textAt(at(entry('clusters', cluster), 'cluster'), 'server');
    const host = address === undefined ? undefined : hostOf(address);
    const isHere =
      host === undefined
        ? earlier.some((each) => createdCluster(each) === name && command.follows(each))
        : isLoopback(host) || LOCAL_ADDRESS.test(host);
    const isLocalCluster = LOCAL_TOOL.test(name ?? '') && isHere && !isRewritten && !server && !otherCluster;
    const namespace = flagValue(args, '-n', '--namespace');
    const namespaces = namespace ? [namespace] : currentValues(command, [textAt(context, 'namespace')], namespaceAfter);
    return [
      { names: [...named('context', name, cluster).names, ...named('host', host).names], isLocalCluster },
      ...namespaces.map((each) => ({ ...named('environment', each), isLocalCluster })),
    ];
  });
}

function configPaths({ args, frame, fileSystem }: Command): string[] {
  const listed = flagValue(args, '--kubeconfig') ?? frame.env.get('KUBECONFIG');
  return listed?.split(fileSystem.platform === 'win32' ? ';' : ':') ?? [`${fileSystem.home}/.kube/config`];
}

/** A file that does not parse names nothing: the tool refuses it too. */
function parsed({ analysis }: Command, text: string): unknown {
  const known = analysis.state(Kubeconfigs);
  try {
    if (!known.has(text)) known.set(text, parseYaml(text));
  } catch (error) {
    if (error instanceof Exhausted) throw error;
    known.set(text, undefined);
  }
  return known.get(text);
}

/** The context that a command makes the current one. Those that fetch a cluster's login name it after the cluster. */
function contextAfter(line: string, earlier: Command): string | undefined {
  if (/^(?:aws .*\bupdate-kubeconfig|az aks get-credentials)\b/.test(line))
    return flagValue(earlier.args, '--name', '-n') ?? UNKNOWN;
  const name =
    /^(?:(?:kubectl|oc|kubecolor) (?:.* )?(?:use-context|config use|ctx|set current-context)|kubectx|gcloud .*\bclusters get-credentials|doctl .*\bkubeconfig save) (\S+)/.exec(
      line,
    )?.[1];
  if (name === undefined) return createdCluster(earlier);
  return /^(?:-c|--current|-h|--help)$/.test(name) ? undefined : name.startsWith('-') ? UNKNOWN : name;
}

function createdCluster({ program, args }: Command): string | undefined {
  const line = [program, ...args].join(' ');
  if (line.startsWith('kind create cluster')) return `kind-${flagValue(args, '-n', '--name') ?? 'kind'}`;
  if (line.startsWith('k3d cluster create')) return `k3d-${/^\w\S*/.exec(args[2] ?? '')?.[0] ?? 'k3s-default'}`;
  return line.startsWith('minikube start') ? (flagValue(args, '-p', '--profile') ?? 'minikube') : undefined;
}

function namespaceAfter(line: string, { args }: Command): string | undefined {
  if (/^kubectl config set-context\b/.test(line)) return flagValue(args, '--namespace');
  return /^(?:kubens|kubectl ns|oc project) (\w\S*)/.exec(line)?.[1];
}
