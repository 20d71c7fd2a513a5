import { isLoopback } from '../../core/address.ts';
import { subjectOf } from '../../core/call.ts';
import { type Effect, type EffectOf, type Invocation, type ServiceTarget, sharesFiles } from '../../core/effect.ts';
import { isResolved } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { type Activity, activityOf, isDatabaseClient, taskOf } from './activity.ts';
import { hostName, isAddress, namesInAddress } from './addresses.ts';
import { type Destination, named } from './destination.ts';
import { inFiles, inVariables, loadedFiles, stageOfFile } from './environment.ts';
import defer * as lookups from './lookups.ts';
import defer * as sshConfig from './ssh-config.ts';
import { STAGE_VARIABLES, stagesInArguments } from './stage.ts';
import { AddedTargets, GivenTargets, lineageOf, StartedCommands } from './started.ts';

/** An effect that changes something, in its call. */
export interface Change {
  readonly effect: Effect;
  readonly command: Command;
  /** All effects of the same command. */
  readonly siblings: readonly Effect[];
  /** The env files that the call has read until then. */
  readonly envReads: readonly EffectOf<'read'>[];
}

const DATABASE_URL =
  /^(?:-[\w-]+=|(?:db|database)_?url=)?((?:jdbc:)?(?:postgres|mysql|mariadb|mongodb|redis|sqlserver|clickhouse)[\w+]*:\/\/.*|(?:host|dbname|server|data source)=.*)/is;
const ADDRESS_VARIABLE = /\$\{?(\w*(?:UR[LI]|HOST|SERVER|DSN|DB|DATABASE|CONTEXT|CLUSTER|PROFILE|PROJECT)\w*)/g;
const API_GATEWAY_STAGE = /\.execute-api\.[\w.-]+\/([\w-]+)/;

/** All that a change may reach. */
export function destinationsOf(change: Change): Destination[] {
  const { effect } = change;
  const own = effect.kind === 'network' ? ofRequest(effect) : [...ofCommand(change), ...ofData(change)];
  return [...ofPlaces(change), ...own, ...ofUnknownAddress(change)];
}

/** What a command's own entry says that it is aimed at. */
export function givenDestinations(command: Command): Destination[] {
  return resolve(command, command.analysis.state(GivenTargets).get(command.frame.invocation));
}

function resolve(command: Command, targets: readonly ServiceTarget[] = []): Destination[] {
  return targets.flatMap((target) => {
    if (!('name' in target) || target.lookup !== undefined) return lookups.lookUp(command, target);
    if (isAddress(target.name)) return { names: namesInAddress(target.name) };
    return named(target.kind, target.kind === 'host' ? hostName(target.name) : target.name);
  });
}

/** The ssh hosts on the way to an effect, and the targets of each command that leads to another place. */
function ofPlaces({ effect, command }: Change): Destination[] {
  if (sharesFiles(effect.place)) return [];
  const started = command.analysis.state(StartedCommands);
  let inner = effect.place;
  return lineageOf(effect.invocation).flatMap((invocation) => {
    const [place, outer] = [inner, started.get(invocation) ?? command];
    inner = invocation.place;
    if (place === invocation.place) return [];
    return [
      ...(place.kind === 'ssh' ? [sshConfig.sshDestination(outer, place.name)] : []),
      ...givenDestinations(outer),
    ];
  });
}

function ofRequest({ host, url = '' }: EffectOf<'network'>): Destination[] {
  // An upload through a tool has the tool's name for a host, and the tool's own effect says where it goes.
  if (isLoopback(host) || host.startsWith('mcp__')) return [];
  return [named('host', host), named('environment', API_GATEWAY_STAGE.exec(url)?.[1])];
}

function ofCommand({ effect, command, siblings }: Change): Destination[] {
  const { invocation } = effect;
  if (effect.kind !== 'service' && effect.kind !== 'unknown' && effect.kind !== 'run') return [];
  if (effect.kind !== 'service' && activityOf(invocation) === 'application') return [];
  const servers = siblings.flatMap((each) =>
    each.kind === 'network' && each.direction === 'connect' && !each.host.startsWith('mcp__') ? each.host : [],
  );
  const hosts = new Set(effect.kind === 'service' && effect.host !== undefined ? [effect.host] : servers);
  const overSsh = [...invocation.args, command.frame.env.get('DOCKER_HOST')].some((word) => word?.includes('ssh://'));
  const bucket = invocation.args.findLast((word) => /^(?:s3|gs):\/\//.test(word));
  return [
    ...givenDestinations(command),
    ...resolve(command, command.analysis.state(AddedTargets).get(invocation)),
    ...[...hosts]
      .filter((host) => !isLoopback(host))
      .map((host) => (overSsh ? sshConfig.sshDestination(command, host) : named('host', host))),
    ...stagesInArguments(invocation).map((stage) => named('environment', stage)),
    ...(bucket === undefined ? [] : [{ names: namesInAddress(bucket) }]),
    ...(invocation.args.includes('--live') ? [{ ...named('environment', 'production'), label: 'live mode' }] : []),
  ];
}

/** The database that tests, migrations, consoles, scripts and database clients work on. */
function ofData(change: Change): Destination[] {
  const { effect, command, envReads } = change;
  const { invocation } = effect;
  const activity = activityOf(invocation);
  const isClient = isDatabaseClient(invocation);
  if (!isClient && (activity === 'build' || activity === 'other')) return [];
  const inArguments = invocation.args.flatMap((word) => DATABASE_URL.exec(word)?.[1] ?? []);
  if (inArguments.length > 0) return inArguments.map((address) => ({ names: namesInAddress(address) }));
  const loaded = loadedFiles(invocation, envReads);
  if (isClient) {
    // A client reads its own variables, and any other only if the command line hands it on.
    const takes = ({ label = '' }: Destination): boolean =>
      (/^p/.test(invocation.program) && / PG[A-Z]+\b/.test(label)) ||
      variablesUsed(change).some((name) => label.split(' ').includes(name));
    return [...inVariables(command), ...inFiles(command, activity, loaded)].filter(takes);
  }
  // Starting an application with its usual settings is no evidence of a change, but aiming it at a database is.
  if (activity === 'application' && effect.kind !== 'service') return inVariables(command);
  const stages = [...stagesOf(command, activity), ...loaded.map(stageOfFile)];
  return [
    ...inVariables(command),
    ...inFiles(command, activity, loaded),
    ...stages.map((stage) => named('environment', stage)),
  ];
}

/** A project's own test script may set `NODE_ENV=production`, to test its production build. That selects no data. */
function stagesOf(command: Command, activity: Activity): string[] {
  const { env } = (activity === 'test' ? typedCommand(command) : command).frame;
  const { invocation } = command.frame;
  const outer = lineageOf(invocation).slice(1);
  const given = outer.flatMap((each) => command.analysis.state(GivenTargets).get(each) ?? []);
  return [
    ...STAGE_VARIABLES.flatMap((name) => (name === 'NODE_ENV' ? env : command.frame.env).get(name) ?? []),
    ...outer.flatMap(stagesInArguments),
    ...given.flatMap((target) => (target.kind === 'environment' && 'name' in target ? target.name : [])),
    ...(activity === 'test' ? [] : [taskOf(invocation)].filter((task) => /^[\w-]+(?::[\w-]+)+$/.test(task))),
  ];
}

/** The nearest command that is the agent's own, and no step of the project's code. */
export function typedCommand(command: Command): Command {
  const started = command.analysis.state(StartedCommands);
  const commands = lineageOf(command.frame.invocation).map((each: Invocation) => started.get(each));
  return commands.find((each) => each && !each.frame.definiteOnly) ?? command;
}

/** Where an address cannot be read, the name of the variable that holds it still tells, as in `psql "$PROD_DB_URL"`. */
function ofUnknownAddress(change: Change): Destination[] {
  const { effect } = change;
  const isHidden =
    (effect.place.kind === 'ssh' && !isResolved(effect.place.name)) ||
    ('host' in effect && !isResolved(effect.host ?? '')) ||
    (isDatabaseClient(effect.invocation) && !effect.invocation.args.every(isResolved));
  return isHidden ? variablesUsed(change).map((name) => named('host', `$${name}`)) : [];
}

function variablesUsed({ effect: { span }, command }: Change): string[] {
  const typed = subjectOf(command.analysis.call).slice(span.start, span.end);
  return Array.from(typed.matchAll(ADDRESS_VARIABLE), ([, name = '']) => name);
}
