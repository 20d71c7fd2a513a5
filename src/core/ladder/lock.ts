import type { Policy } from '../policy/policy.ts';
import type { Verdict } from '../verdict.ts';

/**
 * Looks for a setting of the host that refuses calls, and that an `allow` would override. It gives a clause that names
 * the setting. It is asked only about an `allow`.
 */
export type FindLock = (verdict: Verdict, policy: Policy) => Promise<string | undefined>;

/**
 * The last word on a verdict: where the policy or the host wants the gate only to restrict, an `allow` becomes a `pass`.
 * It keeps the layer and rule that cleared the call.
 */
export async function respectLocks(verdict: Verdict, policy: Policy, findLock?: FindLock): Promise<Verdict> {
  if (verdict.decision !== 'allow') return verdict;
  const lock = policy.restrictOnly ? `${policy.restrictOnly} sets "restrictOnly"` : await findLock?.(verdict, policy);
  if (lock === undefined) return verdict;
  return {
    ...verdict,
    decision: 'pass',
    reason: `${verdict.reason} The gate only restricts here, because ${lock}.`,
    next: "The host's own rules decide. No rule, grant or approval of the gate changes that.",
  };
}
