import type { Site } from '../core/call.ts';
import { respectLocks } from '../core/ladder/lock.ts';
import type { Policy } from '../core/policy/policy.ts';
import { verdictOnFailure } from '../core/read-call.ts';
import { render } from '../core/render.ts';
import type { Verdict } from '../core/verdict.ts';
import { pinsInMemory } from '../state/classifier/pins.ts';
import { checkBackground } from './classifier/background.ts';
import { classify } from './classifier/classify.ts';
import type { GateContext } from './context.ts';
import type { Gate, Origin } from './interface.ts';
import { judgeArtifacts } from './judge.ts';
import { judgeCall } from './review.ts';

/** How long `check` goes on using a policy that it has read. `decide` always reads the files. */
const POLICY_REUSE_MS = 1000;

/** Judges calls that will not run: the ladder, then the model. Nothing is stored; the model's answers stay in memory. */
export function checker({ home, env, read, policyAt, machineFor }: GateContext): Gate['check'] {
  const recentPolicyAt = reusing(policyAt);
  const pins = pinsInMemory();
  return async (input) => {
    try {
      const call = read(input);
      const policy = recentPolicyAt(call);
      const judged = judgeCall({ home, env, call, policy, machine: machineFor(call), started: Date.now() });
      const verdict = await respectLocks(await classify(judged, checkBackground(input, call, pins)), policy);
      // Leaving out what the model cost makes a call's verdict the same text each time.
      return render({ ...verdict, usage: undefined });
    } catch (error) {
      return render(verdictOnFailure(error));
    }
  };
}

/** Looks a call up in the known-bad list, and judges nothing else. */
export function screen(
  { read, policyAt, machineFor }: GateContext,
  input: unknown,
  { server }: Origin,
): Verdict | undefined {
  try {
    const call = { ...read(input), server };
    return judgeArtifacts(call, policyAt(call), machineFor(call));
  } catch (error) {
    return verdictOnFailure(error);
  }
}

/** Forgets all policies at once when their time is up, which also bounds the memory of a batch with many sites. */
function reusing(load: (site: Site) => Policy): (site: Site) => Policy {
  const known = new Map<string, Policy>();
  let since = 0;
  return (site) => {
    if (Math.abs(Date.now() - since) > POLICY_REUSE_MS) known.clear();
    const key = JSON.stringify([site.cwd, site.workspace, site.home, site.platform]);
    const policy = known.get(key) ?? load(site);
    if (known.size === 0) since = Date.now();
    known.set(key, policy);
    return policy;
  };
}
