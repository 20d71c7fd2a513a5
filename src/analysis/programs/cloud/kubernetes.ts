import { SECRET, UNKNOWN } from '../../../core/text/holes.ts';
import type { Line, LineHandlers } from '../program.ts';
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

function serve({ command, options, words }: Line): void {
  for (const address of (options.value('--address') ?? 'localhost').split(','))
    listen(command, address, `${command.program} ${words[0]}`);
}

export const KUBERNETES: LineHandlers = {
  exec: runInPod,
  show: showObjects,
  serve,
  copy: copyAcross('pod'),
  manifests: manifests('-f', '--filename', '-k', '--kustomize'),
  'from-file': manifests('--from-file'),
  'helm-values': manifests('-f', '--values', '--set-file'),
  'minikube-kubectl': ({ command, options }) => command.run(['kubectl', ...options.operands]),
};
