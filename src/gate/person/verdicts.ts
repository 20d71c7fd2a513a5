import type { HostRefusal } from '../../core/observation.ts';
import { ANSWER_RULES, type Verdict } from '../../core/verdict.ts';

/** The verdicts that the person's answer, or their absence, makes of an ask or a block. */

const APPROVED = { decision: 'allow', layer: 'person', rule: ANSWER_RULES.approved } as const;
const REJECTED = { decision: 'deny', layer: 'person', rule: ANSWER_RULES.rejected, refusedBy: 'person' } as const;

/** In the host's plan mode, an approval leaves the call to the host. */
export function approved({ effects }: Verdict, approval: string, planning = false): Verdict {
  return { ...APPROVED, decision: planning ? 'pass' : 'allow', cause: { kind: 'approved' }, approval, effects };
}

export function confirmed({ effects }: Verdict): Verdict {
  return { decision: 'allow', layer: 'grant', rule: 'person.confirmed', cause: { kind: 'confirmed' }, effects };
}

export function rejected({ effect, effects }: Pick<Verdict, 'effect' | 'effects'>, approval: string): Verdict {
  return { ...REJECTED, retry: 'never', cause: { kind: 'rejected' }, approval, effect, effects };
}

/** An ask that the gate itself put to the person. The answer holds for this one call. */
export function answeredAtOnce({ rule, effect, effects }: Verdict, agreed: boolean): Verdict {
  const cause = { kind: 'answered', askedBy: rule } as const;
  return agreed ? { ...APPROVED, cause, effects } : { ...REJECTED, retry: 'after-approval', cause, effect, effects };
}

/** An ask that cannot be put to anyone. */
export function unanswered(ask: Verdict, approval: string): Verdict {
  const denied = { decision: 'deny', layer: 'person', rule: ANSWER_RULES.absent, refusedBy: 'absent-person' } as const;
  return { ...ask, ...denied, retry: ask.retry ?? 'after-approval', cause: { kind: 'unanswered', ask }, approval };
}

/** A model's block, put to the person. It keeps its rule and score. */
export function prompted(block: Verdict, why: Verdict['prompted']): Verdict {
  return { ...block, decision: 'ask', retry: 'after-approval', refusedBy: undefined, prompted: why };
}

/** A refusal in the host, which the gate only hears of and records. */
export function refusalInHost(cause: HostRefusal): Verdict {
  const refusal = { ...REJECTED, retry: 'after-approval', cause, effects: [] } as const;
  if (cause.by === 'person') return refusal;
  return { ...refusal, layer: 'classifier', rule: ANSWER_RULES.hostDenied, refusedBy: 'host' };
}
