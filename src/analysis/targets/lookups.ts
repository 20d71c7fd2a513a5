import type { ServiceTarget } from '../../core/effect.ts';
import type { Command } from '../engine/command.ts';
import { at, parseJson, textAt } from '../packages/data.ts';
import { type Destination, flagValue, named, settingsIn } from './destination.ts';
import defer * as kubernetes from './kubernetes.ts';
import { lineageOf } from './started.ts';
import { currentValues } from './switches.ts';

/** What a tool is aimed at when its command line does not say. It may be one of several. */
type Lookup = (command: Command) => readonly (string | undefined)[];

function firstIn(command: Command, path: string, pattern: RegExp): string | undefined {
  return pattern.exec(settingsIn(command, path).join('\n'))?.[1];
}

function jsonIn(command: Command, path: string): unknown {
  try {
    return parseJson(settingsIn(command, path).at(-1) ?? '{}');
  } catch {
    return undefined;
  }
}

function folderOf({ frame, fileSystem }: Command, variable: string, usual: string): string {
  return frame.env.get(variable) ?? `${fileSystem.home}/${usual}`;
}

const awsProfile: Lookup = ({ frame }) => {
  const vault = lineageOf(frame.invocation).find(({ program }) => program === 'aws-vault');
  const lent = vault?.args.slice(1).find((word) => /^[a-z_]/i.test(word));
  return [lent ?? frame.env.get('AWS_PROFILE') ?? frame.env.get('AWS_DEFAULT_PROFILE') ?? 'default'];
};

const gcloudProject: Lookup = (command) => {
  const usual = command.fileSystem.platform === 'win32' ? 'AppData/Roaming/gcloud' : '.config/gcloud';
  const folder = folderOf(command, 'CLOUDSDK_CONFIG', usual);
  const projectOf = (configuration: string): string =>
    firstIn(command, `${folder}/configurations/config_${configuration}`, /^project\s*[=:]\s*(\S+)/m) ?? configuration;
  const chosen = flagValue(command.args, '--configuration') ?? command.frame.env.get('CLOUDSDK_ACTIVE_CONFIG_NAME');
  if (chosen !== undefined) return [projectOf(chosen)];
  const active = firstIn(command, `${folder}/active_config`, /(\S+)/) ?? 'default';
  return currentValues(command, [projectOf(active)], (line) => {
    const [, project, configuration] =
      /^gcloud config (?:set (?:core\/)?project (\S+)|configurations activate (\S+))/.exec(line) ?? [];
    return configuration === undefined ? project : projectOf(configuration);
  });
};

/** A subscription may be given by its id. */
function azureSubscriptions(command: Command, given: string | undefined): (string | undefined)[] {
  const profile = jsonIn(command, `${folderOf(command, 'AZURE_CONFIG_DIR', '.azure')}/azureProfile.json`);
  const all = [at(profile, 'subscriptions')].flat();
  const nameOf = (id: string | undefined): string | undefined =>
    textAt(
      all.find((each) => id !== undefined && at(each, 'id') === id),
      'name',
    ) ?? id;
  if (given !== undefined) return [nameOf(given)];
  const active = all.find((each) => at(each, 'isDefault') === true);
  return currentValues(command, [textAt(active, 'name')], (line, { args }) =>
    line.startsWith('az account set') ? nameOf(flagValue(args, '-s', '--subscription', '-n', '--name')) : undefined,
  );
}

const dockerContext: Lookup = (command) => {
  const { program, args, frame } = command;
  // These override the current context, and the other engines keep their own.
  const beforeCompose = args.slice(0, Math.max(args.indexOf('compose'), 0));
  const chosen =
    flagValue(args, '-H', '--host') ?? flagValue(beforeCompose, '-c', '--context') ?? frame.env.get('DOCKER_HOST');
  if (chosen || !program.startsWith('docker')) return [];
  const config = jsonIn(command, `${folderOf(command, 'DOCKER_CONFIG', '.docker')}/config.json`);
  const stored = textAt(config, 'currentContext');
  return currentValues(command, [stored], (line) => /^docker context use (\S+)/.exec(line)?.[1]);
};

const terraformWorkspace: Lookup = (command) =>
  currentValues(
    command,
    [firstIn(command, `${flagValue(command.args, '-chdir') ?? '.'}/.terraform/environment`, /(\S+)/)],
    (line) => /^(?:terraform|tofu) (?:-chdir=\S+ )?workspace (?:select|new) (?:-\S+ )*(\S+)/.exec(line)?.[1],
  );

const LOOKUPS: Readonly<Record<string, Lookup>> = {
  'aws-profile': awsProfile,
  'gcloud-project': gcloudProject,
  'docker-context': dockerContext,
  'terraform-workspace': terraformWorkspace,
  // `heroku run` takes its own flags after the command too.
  'heroku-app': ({ args }) => [flagValue(args, '-a', '--app'), flagValue(args, '-r', '--remote')],
  'fly-app': (command) => [
    firstIn(command, flagValue(command.args, '-c', '--config') ?? 'fly.toml', /^app\s*=\s*["']([^"']+)/m),
  ],
};

/** What a target with a look-up leads to. A look-up that does not exist finds nothing. */
export function lookUp(command: Command, target: ServiceTarget): Destination[] {
  const given = 'name' in target ? target.name : undefined;
  const { kind, lookup = '' } = target;
  if (lookup === 'kube-context') return kubernetes.kubeDestinations(command, given);
  if (lookup === 'azure-subscription') return azureSubscriptions(command, given).map((name) => named(kind, name));
  const found = given === undefined && Object.hasOwn(LOOKUPS, lookup) ? LOOKUPS[lookup]?.(command) : undefined;
  return (found ?? [given]).map((name) => named(kind, name));
}
