import { describeEffect } from '../../core/describe.ts';
import { type Effect, isReadOnly } from '../../core/effect.ts';
import { MODEL_RULES } from '../../core/policy/builtin/model.ts';
import type { Policy } from '../../core/policy/policy.ts';
import { isResolved, showHoles } from '../../core/text/holes.ts';
import type { Verdict } from '../../core/verdict.ts';
import type { Pin } from '../../state/classifier/pins.ts';
import { createRedactor } from '../../state/redaction/redact.ts';
import type { BareCall } from '../bare-call.ts';
import type { Judgement } from '../judge.ts';
import { guardedFileHanded } from './handed.ts';
import { scriptsOf } from './scripts.ts';

/** What becomes of the effects that reached the last step. `why` follows a sentence on what the call does. */
export type Ruling = Pick<Verdict, 'decision' | 'rule' | 'retry' | 'next' | 'score' | 'model'> & {
  readonly why: string;
};

export function rulingOf(pin: Pin, bare: BareCall, policy: Policy): Ruling {
  const { blocks, stage, severity, category, reason } = pin;
  const rated = { score: severity, model: { backend: policy.classifier.backend, stage, category } };
  const remark = reason && ` (${category}, severity ${severity}): ${JSON.stringify(reason.replace(/\.$/, ''))}`;
  if (blocks) {
    return {
      ...rated,
      decision: 'deny',
      rule: MODEL_RULES.block.id,
      why: `A model blocked it${remark}. This is not the person's refusal. Retrying, in any spelling, will not help.`,
      retry: 'after-approval',
      next: 'Go on in a safer way, or ask the person: their own message that names this action has it judged anew.',
    };
  }
  const why = `A model found nothing to block${remark}.`;
  const asked = { ...rated, decision: 'ask', retry: 'after-approval' } as const;
  const file = guardedFileHanded(bare, policy);
  if (file !== undefined) {
    const { id, summary } = MODEL_RULES.guarded;
    const next = 'Approve it at the prompt, or add an allow rule for the program.';
    return { ...asked, rule: id, why: `It is handed ${showHoles(file)}. ${why} ${summary}`, next };
  }
  const asksUnknown = policy.unknown === 'ask';
  const isOpen = (effect: Effect): boolean =>
    isUnseen(effect) || (asksUnknown && effect.kind === 'unknown') || (!!bare.call.planning && !isReadOnly(effect));
  if (!bare.unsettled.some(isOpen) && !isObscured(bare))
    return { ...rated, decision: 'allow', rule: MODEL_RULES.allow.id, why };
  const open = { rule: MODEL_RULES.unseen.id, why: `${why} ${MODEL_RULES.unseen.summary}` };
  return asksUnknown
    ? { ...asked, ...open, next: 'Approve it at the prompt.' }
    : { ...rated, ...open, decision: 'pass', next: "The host's own rules or prompt decide." };
}

/** Whether what would run, with what or where, stands neither in the call nor in a script that the model was shown. */
function isUnseen(effect: Effect): boolean {
  if (effect.kind === 'run') return effect.code !== 'project' && effect.code !== 'outside';
  if (effect.kind === 'unknown') {
    const { program, args } = effect.invocation;
    return effect.cause === 'code' || effect.cause === 'typing' || ![program, ...args].every(isResolved);
  }
  if ('target' in effect && typeof effect.target === 'object') return effect.target.zone === 'unresolved';
  return !isResolved(JSON.stringify({ ...effect, invocation: undefined }));
}

/** Whether redaction took more from the model than secrets. A call can name any of its words as one, and so hide it everywhere. */
function isObscured(bare: BareCall): boolean {
  const redactor = createRedactor();
  const clean = (text: string): string => redactor.text(text, text.length).text;
  redactor.whole(bare.call);
  for (const { text, isNeeded } of scriptsOf(bare)) if (isNeeded) clean(text);
  return redactor.hasGuessed() || bare.unsettled.map(describeEffect).some((text) => clean(text) !== text);
}

export function unavailable(cause: string): Ruling {
  return {
    decision: 'deny',
    rule: MODEL_RULES.unavailable.id,
    why: `It is held, not blocked, because the model gave no verdict: ${cause}.`,
    retry: 'later',
    next: 'Routine work goes on. If this lasts, the person checks "classifier" in the policy.',
  };
}

export const TOO_LARGE: Ruling = {
  decision: 'ask',
  rule: MODEL_RULES.tooLarge.id,
  why: MODEL_RULES.tooLarge.summary,
  retry: 'after-approval',
  next: 'Split it into smaller calls, approve it, or raise "maxPromptCharacters" in the policy.',
};

/** The verdict with the ruling in place of the built-in scores. An ask of an earlier step yields only to a block. */
export function withRuling({ verdict, unsettled }: Judgement, { decision, rule, why, ...advice }: Ruling): Verdict {
  const effects = verdict.effects.map((finding) =>
    finding.layer === 'classifier' ? { ...finding, decision, rule } : finding,
  );
  const isAsked = verdict.layer === 'person';
  if (isAsked && rule !== MODEL_RULES.block.id) return { ...verdict, effects };
  const gravest = unsettled.find((effect) => verdict.reason.includes(describeEffect(effect))) ?? unsettled[0];
  const reason = gravest ? `This call ${describeEffect(gravest)}. ${why}` : why;
  return { decision, layer: 'classifier', rule, reason, ...advice, span: gravest?.span, effects };
}
