import type { Policy } from '../policy/policy.ts';
import type { Verdict } from '../verdict.ts';

/**
 * Looks for a lock: a host setting that refuses calls, and that an `allow` would override. It returns a clause that
 * names the setting, such as "Codex's approval policy is never". It is called only for an `allow`.
 */
export type FindLock = (verdict: Verdict, policy: Policy) => Promise<string | undefined>;

/** Where the policy or the host wants the gate only to restrict, an `allow` becomes a `pass` with the same rule. */
export async function respectLocks(verdict: Verdict, policy: Policy, findLock?: FindLock): Promise<Verdict> {
  if (verdict.decision !== 'allow') return verdict;
  if (policy.restrictOnly) return { ...verdict, decision: 'pass', lock: { policyFile: policy.restrictOnly } };
  const hostSetting = await findLock?.(verdict, policy);
  return hostSetting === undefined ? verdict : { ...verdict, decision: 'pass', lock: { hostSetting } };
}
