import { analyse } from '../analysis/analyse.ts';
import { withSafeFilters } from '../analysis/files/read-filters.ts';
import { findKnownBad } from '../analysis/packages/known-bad.ts';
import { type Call, partsOf, subjectOf } from '../core/call.ts';
import type { Effect } from '../core/effect.ts';
import { isPastLimit } from '../core/effect.ts';
import { decide, type Judgement } from '../core/ladder/decide.ts';
import type { Machine } from '../core/machine.ts';
import type { Policy } from '../core/policy/policy.ts';
import { internalError, type Verdict } from '../core/verdict.ts';
import { guardingClassifier } from './classifier-files.ts';

export type { Judgement };

/** The pure core: call to effects, effects to verdict. It never throws; a fault inside it is a deny. */
export function judge(call: Call, policy: Policy, machine: Machine): Judgement {
  try {
    return judgeEffects(call, policy, machine);
  } catch (error) {
    return { effects: [], unsettled: [], verdict: internalError(error) };
  }
}

function judgeEffects(call: Call, policy: Policy, given: Machine): Judgement {
  const machine = guardingClassifier(given, policy.classifier, call);
  let offset = 0;
  const parts = partsOf(call).map((part) => {
    const analysed = withSafeFilters(analyse(part, machine, policy));
    const knownBad = findKnownBad(part, analysed, machine, (other) => analyse(other, machine, policy));
    const effects = shifted([...analysed, ...knownBad], offset);
    const judged = { call: part, effects, offset };
    offset += subjectOf(part).length + 1;
    return judged;
  });
  return decide(parts, { policy, machine, now: machine.now() });
}

/** The verdict on just what the known-bad look-up finds in a call, or fails to finish. */
export function judgeArtifacts(call: Call, policy: Policy, machine: Machine): Verdict | undefined {
  const { effects, verdict } = judge(call, policy, machine);
  if (effects.length === 0) return verdict;
  const found = effects.filter((effect) => effect.kind === 'known-bad' || isPastLimit(effect));
  return found.length > 0
    ? decide([{ call, effects: found }], { policy, machine, now: machine.now() }).verdict
    : undefined;
}

/** Spans point into the subject of the whole call, which has a line for each part. */
function shifted(effects: Effect[], by: number): Effect[] {
  if (by === 0) return effects;
  return effects.map((effect) => ({ ...effect, span: { start: effect.span.start + by, end: effect.span.end + by } }));
}
