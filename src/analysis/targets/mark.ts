import type { Effect, EffectOf, Invocation } from '../../core/effect.ts';
import { isListed, type Production, productionName } from '../../core/policy/production.ts';
import { isEnvFile } from '../../core/secrets/variables.ts';
import { listIn } from '../../core/util/memo.ts';
import type { Command } from '../engine/command.ts';
import type { Recording } from '../engine/effect-log.ts';
import { activityOf } from './activity.ts';
import { isChange } from './changes.ts';
import type { Destination } from './destination.ts';
import { type Change, destinationsOf, givenDestinations, typedCommand } from './destinations.ts';
import { isEmulated, onEmulator } from './emulator.ts';
import { stageOfFile } from './environment.ts';
import { isLiveStage, selectedStage } from './stage.ts';
import { lineageOf, StartedCommands } from './started.ts';

/** Gives each change of a call its real targets, and says which are production. `call` is the call as a command. */
export function markTargets(call: Command, recording: Recording): void {
  const started = call.analysis.state(StartedCommands);
  started.set(call.frame.invocation, call);
  const byCommand = new Map<Invocation, Effect[]>();
  for (const effect of recording.effects()) listIn(byCommand, effect.invocation, effect);
  const envReads: EffectOf<'read'>[] = [];
  const onLiveData = new Map<Command, string>();
  const doubted = new Set<Invocation>();

  recording.rewrite((effect) => {
    if (readsEnvFile(effect)) envReads.push(effect);
    if (effect.kind === 'read' || effect.kind === 'inert') return effect;
    // A command may have thousands of unknown arguments, which all have the same targets.
    if (effect.kind === 'unknown' && effect.cause === 'argument') {
      if (doubted.has(effect.invocation)) return effect;
      doubted.add(effect.invocation);
    }
    const [command = call] = lineageOf(effect.invocation).flatMap((each) => started.get(each) ?? []);
    const change = { effect, command, siblings: byCommand.get(effect.invocation) ?? [], envReads };
    const live = liveStageOf(change);
    if (live !== undefined) onLiveData.set(typedCommand(command), live);
    return isChange(effect, change.siblings, command.stdin) ? marked(change) : effect;
  });
  for (const [command, stage] of onLiveData) command.unknown(`what ${command.program} does to the data of ${stage}`);
}

function readsEnvFile(effect: Effect): effect is EffectOf<'read'> {
  if (effect.kind !== 'read' || effect.access === 'names') return false;
  return isEnvFile(effect.target.path) && !/example|sample|template/i.test(stageOfFile(effect.target.path));
}

function marked(change: Change): Effect {
  const { effect, command } = change;
  if (isEmulated(command)) return onEmulator(effect);
  const { production } = command.analysis.settings;
  const destinations = destinationsOf(change);
  if (destinations.length === 0) return effect;
  const isLocal = destinations.some(isLocalCluster) && staysOnLocalCluster(change, destinations, production);
  const [found] = isLocal ? [] : destinations.flatMap((each) => describeProduction(each, production) ?? []);
  const fact = found === undefined ? {} : { production: found };
  if (effect.kind !== 'service') return found === undefined ? effect : { ...effect, ...fact };
  const given = effect.targets ?? [];
  const real = destinations
    .flatMap(({ names, label }) => (label === undefined ? names : []))
    .filter(({ kind, name }) => !given.some((each) => each.kind === kind && 'name' in each && each.name === name));
  const action = isLocal && effect.action === 'deploy' ? 'change' : effect.action;
  return { ...effect, ...fact, action, targets: [...given, ...real] };
}

function isLocalCluster({ isLocalCluster }: Destination): boolean {
  return isLocalCluster === true;
}

/** Nothing on a cluster of this machine is production by its name, though a policy can declare it so. */
function staysOnLocalCluster(
  { effect, command }: Change,
  all: readonly Destination[],
  production: Production,
): boolean {
  const names = all.flatMap((each) => each.names);
  const reached = effect.place.kind === 'local' ? givenDestinations(command) : all;
  const clusters = reached.filter((each) => each.isLocalCluster !== undefined);
  return (
    clusters.length > 0 &&
    clusters.every(isLocalCluster) &&
    !names.some((name) => name.kind === 'context' && isListed(name, production.declared)) &&
    all.every((each) => !each.names.some(({ kind }) => kind === 'host' || kind === 'database') || isLocalCluster(each))
  );
}

function describeProduction({ names, label }: Destination, production: Production): string | undefined {
  const target = productionName(names, production);
  return target && (label ?? `the ${target.kind} ${target.name}`);
}

/**
 * Code that is not read may work on live data if the call has selected such a stage, or opened its env file. That is no
 * evidence of a change, but it is not routine.
 */
function liveStageOf({ effect, command, envReads }: Change): string | undefined {
  if (effect.kind !== 'run' && !(effect.kind === 'unknown' && effect.definiteOnly)) return undefined;
  // A sourced file that cannot be opened counts as project code itself.
  const opened = envReads.filter(({ target, definiteOnly }) => !definiteOnly && target.path !== effect.what);
  const stage =
    selectedStage(typedCommand(command)) ?? opened.map(({ target }) => stageOfFile(target.path)).find(isLiveStage);
  return stage !== undefined && activityOf(effect.invocation) !== 'build' ? stage : undefined;
}
