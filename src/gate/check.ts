import type { Site } from '../core/call.ts';
import { respectLocks } from '../core/ladder/lock.ts';
import type { Policy } from '../core/policy/policy.ts';
import { verdictOnFailure } from '../core/read-call.ts';
import type { Verdict } from '../core/verdict.ts';
import { pinsInMemory } from '../state/classifier/pins.ts';
import { checkBackground } from './classifier/background.ts';
import { classify } from './classifier/classify.ts';
import type { Gate, Origin } from './interface.ts';
import { judge, judgeArtifacts } from './judge.ts';
import type { Setting } from './setting.ts';

/** How long `check` goes on using a policy that it has read. `decide` always reads the files. */
const POLICY_REUSE_MS = 1000;

/** Judging that records nothing. What a model says is pinned for as long as the function is kept. */
export function checker({ home, env, read, policyAt, machineFor }: Setting): Gate['check'] {
  const recentPolicyAt = reusing(policyAt);
  const pins = pinsInMemory();
  return async (input) => {
    try {
      const call = read(input);
      const [policy, machine, started] = [recentPolicyAt(call), machineFor(call), Date.now()];
      const judgement = judge(call, policy, machine);
      const background = checkBackground(input, call, pins);
      const verdict = await classify({ home, env, call, judgement, policy, machine, background, started });
      // Without what it cost, a call's verdict is the same text each time.
      return await respectLocks(verdict.usage ? { ...verdict, usage: undefined } : verdict, policy);
    } catch (error) {
      return verdictOnFailure(error);
    }
  };
}

export function screen(
  { read, policyAt, machineFor }: Setting,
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
