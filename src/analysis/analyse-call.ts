import { type Call, partsOf, subjectOf } from '../core/call.ts';
import type { AnalysedPart, CallFacts } from '../core/call-facts.ts';
import type { Effect, Invocation } from '../core/effect.ts';
import type { Machine } from '../core/machine.ts';
import type { Policy } from '../core/policy/policy.ts';
import { once, perObject } from '../core/util/memo.ts';
import { analyse } from './analyse.ts';
import { callsToAlertChannels } from './checks/alert-addresses.ts';
import defer * as argumentFacts from './facts/arguments.ts';
import defer * as onDisk from './facts/on-disk.ts';
import defer * as typedCommands from './facts/typed-commands.ts';
import { withoutStaleFilters } from './files/read-filters.ts';
import { findKnownBad } from './packages/known-bad.ts';
import { guardingPolicyFiles } from './policy-files.ts';

/** The entry point of the analysis: all that the ladder needs to decide on a call. A batch has a part for each of its calls. */
export function analyseCall(call: Call, given: Machine, policy: Policy): AnalysedPart[] {
  const machine = guardingPolicyFiles(given, policy, call);
  let next = 0;
  return partsOf(call).map((part) => {
    const offset = next;
    next += subjectOf(part).length + 1;
    const effects = withoutStaleFilters(analyse(part, machine, policy));
    const knownBad = findKnownBad(part, effects, machine, (other) => analyse(other, machine, policy));
    const tampering = callsToAlertChannels(effects, policy.alerts);
    return { ...factsOf(part, machine), effects: shifted([...effects, ...knownBad, ...tampering], offset), offset };
  });
}

/** For matching a rule against effects that are already known. */
export function factsOf(call: Call, machine: Machine): CallFacts {
  const facts: CallFacts = {
    call,
    machine,
    cache: new Map(),
    typedCommands: once(() => typedCommands.typedCommands(call)),
    hostsNamed: perObject((invocation: Invocation) => argumentFacts.hostsNamed(invocation)),
    possibleFileEffects: (effect) => argumentFacts.possibleFileEffects(effect, call, machine),
    expandGlob: (glob, effect, pattern) => onDisk.expandGlob(glob, effect, pattern, facts),
    holdsMatch: (pattern, start, fileFilter) => onDisk.holdsMatch(pattern, start, facts, fileFilter),
  };
  return facts;
}

/** Spans point into the subject of the whole call, which has a line for each part. */
function shifted(effects: Effect[], by: number): Effect[] {
  if (by === 0) return effects;
  return effects.map((effect) => ({ ...effect, span: { start: effect.span.start + by, end: effect.span.end + by } }));
}
