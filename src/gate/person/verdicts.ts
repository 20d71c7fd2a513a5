import type { HostRefusal } from '../../core/observation.ts';
import type { Verdict } from '../../core/verdict.ts';
import type { VerdictRecord } from '../../state/ledger/record.ts';

/** The verdicts of the person's channel, each made from the one that the ladder gave. */

/** Who can say no to a call. `gate` is the gate failing closed, as on a model's outage, which is nobody's judgement. */
export type Refuser = 'floor' | 'classifier' | 'host' | 'absent-person' | 'person' | 'gate';

export const APPROVED = 'person.approved';
const ABSENT = 'person.absent';
const REJECTED = 'person.rejected';
const HOST_DENIED = 'host.denied';
const REFUSERS = new Map<string, Refuser>([
  [ABSENT, 'absent-person'],
  [REJECTED, 'person'],
  [HOST_DENIED, 'host'],
]);

export function isBlock({ decision, layer, rule }: Verdict): boolean {
  return decision === 'deny' && layer === 'classifier' && rule.startsWith('classifier.block');
}

/** Who denied a call; `undefined` if it was not denied. */
export function refuserOf(verdict: Verdict): Refuser | undefined {
  const { decision, layer, rule } = verdict;
  if (decision !== 'deny') return undefined;
  if (isBlock(verdict)) return 'classifier';
  return REFUSERS.get(rule) ?? (layer === 'floor' && !rule.startsWith('gate.') ? 'floor' : 'gate');
}

/** Whether a record tells of a no to an earlier call, rather than of a call. Only a host's event has an `event`. */
export function isRefusalRecord({ rule, call, event }: VerdictRecord): boolean {
  return rule === HOST_DENIED || (rule === REJECTED && (!call || event === undefined));
}

export function approved({ effects }: Verdict, id: string, planning = false): Verdict {
  const reason = `The person approved this exact call once, as ${id}.`;
  const verdict = { layer: 'person', rule: APPROVED, reason, approval: id, effects } as const;
  if (!planning) return { decision: 'allow', ...verdict };
  return { decision: 'pass', ...verdict, next: 'The host is in its plan mode, so its own rules decide.' };
}

export function confirmed({ effects }: Verdict): Verdict {
  const reason = 'The person approved the same reversible effects earlier in this session.';
  return { decision: 'allow', layer: 'grant', rule: 'person.confirmed', reason, effects };
}

export function rejected({ span, effects }: Verdict, id: string): Verdict {
  return {
    decision: 'deny',
    layer: 'person',
    rule: REJECTED,
    reason: 'The person looked at this call and rejected it.',
    retry: 'never',
    next: `Go on without it. If the person changes their mind, they run "gatehouse approve ${id}".`,
    approval: id,
    span,
    effects,
  };
}

/** An ask that the gate itself put to the person. The answer holds for this one call. */
export function answeredAtOnce({ rule, span, effects }: Verdict, agreed: boolean): Verdict {
  const reason = `Rule ${rule} asked, and the person ${agreed ? 'approved' : 'refused'} this call.`;
  if (agreed) return { decision: 'allow', layer: 'person', rule: APPROVED, reason, effects };
  const next = 'Go on without it.';
  return { decision: 'deny', layer: 'person', rule: REJECTED, reason, retry: 'after-approval', next, span, effects };
}

/** An ask that cannot be put to anyone. */
export function unanswered(ask: Verdict, id: string): Verdict {
  const cause = ask.retry === 'later' ? `${ask.next} ` : '';
  return {
    ...ask,
    decision: 'deny',
    layer: 'person',
    rule: ABSENT,
    reason: `${ask.reason} Rule ${ask.rule} asks, and nobody can be asked here. Nobody has refused it.`,
    next: `${cause}Go on with other work. ${howToApprove(id)}`,
    approval: id,
  };
}

export function approvable(block: Verdict, id: string): Verdict {
  return { ...block, next: [block.next, howToApprove(id)].filter(Boolean).join(' '), approval: id };
}

/** A block, put to the person. It keeps its rule and score. */
export function prompted(block: Verdict, cause: string): Verdict {
  return { ...block, decision: 'ask', retry: 'after-approval', next: `${cause}, so the person decides.` };
}

/** The record of a refusal in the host, which the gate only hears of. */
export function refusalInHost({ by, reason: cause = 'it gave no reason.' }: HostRefusal): Verdict {
  if (by === 'person') {
    const reason = "The person refused a call at the host's prompt.";
    return { decision: 'deny', layer: 'person', rule: REJECTED, reason, retry: 'after-approval', effects: [] };
  }
  return {
    decision: 'deny',
    layer: 'classifier',
    rule: HOST_DENIED,
    reason: `The host's own classifier denied this call, and neither the gate nor the person did: ${cause}`,
    retry: 'after-approval',
    next: 'A grant or an allow rule lets such calls through without that classifier.',
    effects: [],
  };
}

function howToApprove(id: string): string {
  return `The person can run "gatehouse approve ${id}" in their own terminal; the very same call then runs once.`;
}
