import { analyseCall, factsOf } from '../analysis/analyse-call.ts';
import defer * as bareCalls from '../analysis/bare-call.ts';
import type { Call } from '../core/call.ts';
import { isPastLimit } from '../core/effect.ts';
import { decide, type Judgement } from '../core/ladder/decide.ts';
import type { BareCall } from '../core/ladder/identity.ts';
import type { Machine } from '../core/machine.ts';
import type { Policy } from '../core/policy/policy.ts';
import { once } from '../core/util/memo.ts';
import { internalError, type Verdict } from '../core/verdict.ts';

export interface JudgedCall extends Judgement {
  /**
   * The call without the agent's descriptions and comments. That takes more analysis, so it is worked out once, when
   * the classifier or the approval step first needs it.
   */
  readonly bare: () => BareCall;
}

/** The pure core: call to effects, effects to verdict. It never throws; a fault inside it is a deny. */
export function judge(call: Call, policy: Policy, machine: Machine): JudgedCall {
  const judgement = analyseAndDecide(call, policy, machine);
  return { ...judgement, bare: once(() => bareCall(call, judgement, policy, machine)) };
}

function analyseAndDecide(call: Call, policy: Policy, machine: Machine): Judgement {
  try {
    return decide(analyseCall(call, machine, policy), { policy, now: machine.now() });
  } catch (error) {
    return { effects: [], unsettled: [], verdict: internalError(error) };
  }
}

function bareCall(call: Call, judgement: Judgement, policy: Policy, machine: Machine): BareCall {
  const bare = bareCalls.withoutRemarks(call, judgement.effects, machine, policy);
  const again = bare.machine === machine ? judgement : analyseAndDecide(bare.call, policy, bare.machine);
  // An allow rule may match the bare text alone, and the time may run out.
  const { effects, unsettled } = again.unsettled.length === judgement.unsettled.length ? again : judgement;
  return { ...bare, effects, unsettled };
}

/** The verdict on just what the known-bad look-up finds in a call, or fails to finish. */
export function judgeArtifacts(call: Call, policy: Policy, machine: Machine): Verdict | undefined {
  const { effects, verdict } = judge(call, policy, machine);
  if (effects.length === 0) return verdict;
  const found = effects.filter((effect) => effect.kind === 'known-bad' || isPastLimit(effect));
  if (found.length === 0) return undefined;
  return decide([{ ...factsOf(call, machine), effects: found, offset: 0 }], { policy, now: machine.now() }).verdict;
}
