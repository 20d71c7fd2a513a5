import { ARTIFACT_KINDS, DamagedListError, isRegistry, type KnownBadList } from '../../core/artifact.ts';
import type { Call } from '../../core/call.ts';
import { type Act, type Effect, type EffectOf, type Invocation, sharesFiles } from '../../core/effect.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Machine } from '../../core/machine.ts';
import { quoted } from '../../core/text/words.ts';
import { listIn, once } from '../../core/util/memo.ts';
import { Exhausted } from '../engine/budget.ts';
import { calledSkill } from './agents/bundles.ts';
import { commandRequests } from './agents/commands.ts';
import type { ExtensionContext } from './agents/context.ts';
import { calledServer } from './agents/servers.ts';
import { writeRequests } from './agents/writes.ts';
import { changesBefore } from './changes.ts';
import { textAt } from './data.ts';
import { actOf } from './describe.ts';
import { type Changes, PackageFiles } from './files.ts';
import type { Lead } from './leads.ts';
import { type Hit, lookUp } from './look-up.ts';
import { packagesNamedBy } from './other-installers.ts';
import { installRequests, restoreHits } from './packages.ts';
import { type PackageRequest, sourceRequests } from './request.ts';

/** A lockfile can match thousands of records; the worst few explain the verdict. */
const HITS_REPORTED = 20;
/** How many earlier states of the files are checked besides the last and the first. */
const STATES_CHECKED = 8;

/** Wraps a machine so that it aborts the search once the look-up's time is over. */
function withDeadline(machine: Machine): Machine {
  const deadline = machine.now() + LIMITS.lookUpMs;
  const timed =
    <Result>(read: (path: string) => Result) =>
    (path: string): Result => {
      if (machine.now() < deadline) return read(path);
      throw new Exhausted('time', `the known-bad look-up takes more than the limit of ${LIMITS.lookUpMs / 1000} s`);
    };
  return { ...machine, entry: timed(machine.entry), children: timed(machine.children) };
}

/** Follows the leads of one call to the listed artifacts. */
export class KnownBadSearch {
  readonly #call: Call;
  readonly #machine: Machine;
  readonly #list: KnownBadList;
  readonly #analyse: (call: Call) => readonly Effect[];
  readonly #changes: () => (index: number) => Changes;
  readonly #byInvocation = new Map<Invocation, Effect[]>();

  constructor(call: Call, effects: readonly Effect[], machine: Machine, analyse: (call: Call) => readonly Effect[]) {
    this.#call = call;
    this.#machine = withDeadline(machine);
    this.#list = machine.knownBad;
    this.#analyse = analyse;
    this.#changes = once(() => changesBefore(effects, call, machine));
    for (const effect of effects) listIn(this.#byInvocation, effect.invocation, effect);
  }

  /** `leads` are those of the effect at `index`. */
  check(leads: readonly Lead[], index: number): Act[] {
    const problems = new Set<string>();
    try {
      const hits = leads.flatMap((lead) => this.#follow(lead, index, problems));
      if (hits.length + problems.size === 0) return [];
      const worst = hits
        .sort((a, b) => Number(b.extent === 'all') - Number(a.extent === 'all'))
        .slice(0, HITS_REPORTED);
      const advice = 'Repair the file, or write it in a call of its own.';
      return [...worst.map(actOf), ...[...problems].map((what) => unchecked('unreadable', what, advice))];
    } catch (error) {
      if (error instanceof Exhausted) return [{ kind: 'unknown', cause: error.resource, what: error.message }];
      if (!(error instanceof DamagedListError)) throw error;
      const advice = 'The person can rebuild the list with: gatehouse known-bad update';
      const installs = leads.some(({ kind }) => kind === 'install' || kind === 'restore');
      return [unchecked(installs ? 'damaged' : 'unreadable', error.message, advice)];
    }
  }

  /**
   * Only a restore adds to `problems`. For other leads an unreadable file is harmless, as a host loads nothing from it.
   */
  #follow(lead: Lead, index: number, problems: Set<string>): Hit[] {
    return lead.kind === 'restore'
      ? this.#restored(lead.effect, index, problems)
      : lookUp(this.#requests(lead, index), this.#list);
  }

  #requests(lead: Exclude<Lead, { kind: 'restore' }>, index: number): PackageRequest[] {
    switch (lead.kind) {
      case 'install':
        return installRequests(lead.effect);
      case 'installer':
        return packagesNamedBy(lead.invocation).flatMap((named) =>
          installRequests({ ...named, invocation: lead.invocation }),
        );
      case 'agent-command':
        return commandRequests(lead.invocation, this.#context(index));
      case 'source':
        return sourceRequests(lead.url);
      case 'agent-file':
        return this.#isEmpty() ? [] : this.#written(lead.effect, index);
      case 'extension':
        return this.#isEmpty() ? [] : this.#called();
    }
  }

  #restored(effect: EffectOf<'restore'>, index: number, problems: Set<string>): Hit[] {
    if (!sharesFiles(effect.place) || !isRegistry(effect.ecosystem)) return [];
    if (!this.#list.covers(effect.ecosystem) && !this.#list.covers('url')) return [];
    const adding = this.#siblings(effect).filter((other) => other.kind === 'install' && other.scope === 'project');
    const named = effect.file ? [] : requestsOfInstalls(adding);
    const hitsIn = (files: PackageFiles): Hit[] => restoreHits(effect, named, this.#list, files);

    // A step that changes a file may fail or be skipped, so the states before it count too.
    const changes = this.#changes()(index);
    const last = new PackageFiles(this.#machine, changes);
    const hits = hitsIn(last);
    const steps = [...last.consulted].sort((a, b) => a.index - b.index);
    const earlier = steps
      .filter((_, count) => count === 0 || count >= steps.length - STATES_CHECKED)
      .map(
        (step): Changes =>
          (path) =>
            changes(path).filter((each) => each.index < step.index && last.consulted.has(each)),
      );
    for (const problem of last.problems) problems.add(problem);
    return [...hits, ...earlier.flatMap((state) => hitsIn(new PackageFiles(this.#machine, state)))];
  }

  #written(effect: EffectOf<'write'>, index: number): PackageRequest[] {
    return writeRequests(effect, this.#siblings(effect), this.#context(index).files, this.#context(index + 1));
  }

  #called(): PackageRequest[] {
    const { tool, input } = this.#call;
    if (tool !== 'Skill') return calledServer(this.#call, this.#context(0));
    const skill = textAt(input, 'skill') ?? textAt(input, 'command') ?? textAt(input, 'name') ?? '';
    return calledSkill(skill, this.#context(0));
  }

  /** The world as the effect at `index` finds it. */
  #context(index: number): ExtensionContext {
    const launched = (words: readonly string[]): PackageRequest[] => {
      const command = words.map(quoted).join(' ');
      return requestsOfInstalls(this.#analyse({ ...this.#call, tool: 'Bash', input: { command } }));
    };
    return {
      site: this.#call,
      files: new PackageFiles(this.#machine, this.#changes()(index)),
      list: this.#list,
      launched,
    };
  }

  #siblings({ invocation }: Effect): readonly Effect[] {
    return this.#byInvocation.get(invocation) ?? [];
  }

  #isEmpty(): boolean {
    return !ARTIFACT_KINDS.some((kind) => this.#list.covers(kind));
  }
}

function requestsOfInstalls(effects: readonly Effect[]): PackageRequest[] {
  return effects.flatMap((effect) => (effect.kind === 'install' ? installRequests(effect) : []));
}

function unchecked(match: 'unreadable' | 'damaged', what: string, advice: string): Act {
  return { kind: 'known-bad', match, records: [], what, advice };
}
