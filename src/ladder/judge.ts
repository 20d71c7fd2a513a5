import { analyse } from '../analysis/analyse.ts';
import { findKnownBad } from '../analysis/artifacts/known-bad.ts';
import type { Call } from '../model/call.ts';
import type { Machine } from '../model/machine.ts';
import { internalError } from '../model/verdict.ts';
import type { Policy } from '../policy/policy.ts';
import { decide, type Judgement } from './decide.ts';
import { guardingClassifier } from './guard.ts';

export type { Judgement };

/** The pure core: call to effects, effects to verdict. It never throws; a fault inside it is a deny. */
export function judge(call: Call, policy: Policy, given: Machine): Judgement {
  try {
    const machine = guardingClassifier(given, policy.classifier, call);
    const analysed = analyse(call, machine, policy);
    const effects = [...analysed, ...findKnownBad(call, analysed, machine, (other) => analyse(other, machine, policy))];
    return decide(effects, { call, policy, machine, now: machine.now() });
  } catch (error) {
    return { effects: [], unsettled: [], verdict: internalError(error) };
  }
}
