import { guardedFileHanded } from '../../analysis/checks/handed-files.ts';
import { describeEffect } from '../../core/describe.ts';
import { type Effect, isReadOnly } from '../../core/effect.ts';
import type { Judgement } from '../../core/ladder/decide.ts';
import type { BareCall } from '../../core/ladder/identity.ts';
import { MODEL_RULES } from '../../core/policy/builtin/model.ts';
import type { Policy } from '../../core/policy/policy.ts';
import { isResolved } from '../../core/text/holes.ts';
import type { Ruling, Verdict } from '../../core/verdict.ts';
import type { Pin } from '../../state/classifier/pins.ts';
import { createRedactor } from '../../state/redaction/redact.ts';
import { scriptsOf } from './scripts.ts';

const ASKED = { decision: 'ask', layer: 'classifier', retry: 'after-approval' } as const;
const DENIED = { decision: 'deny', layer: 'classifier' } as const;

/** What a model's answer means for the effects that reached the last step. It cannot allow what it could not see. */
export function rulingOf(pin: Pin, bare: BareCall, policy: Policy): Ruling {
  const { blocks, stage, severity, category, reason: remark } = pin;
  const model = { backend: policy.classifier.backend, stage, category };
  const rated = { layer: 'classifier', score: severity, model } as const;
  if (blocks) {
    const cause = { kind: 'model-block', remark } as const;
    return { ...rated, ...DENIED, retry: 'after-approval', refusedBy: 'classifier', rule: MODEL_RULES.block.id, cause };
  }
  const file = guardedFileHanded(bare, policy);
  if (file !== undefined)
    return { ...rated, ...ASKED, rule: MODEL_RULES.guarded.id, cause: { kind: 'model-guarded', remark, file } };
  const asksUnknown = policy.unknown === 'ask';
  const cannotAllow = (effect: Effect): boolean =>
    isUnseen(effect) || (asksUnknown && effect.kind === 'unknown') || (!!bare.call.planning && !isReadOnly(effect));
  if (!bare.unsettled.some(cannotAllow) && !isObscured(bare))
    return { ...rated, decision: 'allow', rule: MODEL_RULES.allow.id, cause: { kind: 'model-allow', remark } };
  const unseen = { ...rated, rule: MODEL_RULES.unseen.id, cause: { kind: 'model-unseen', remark } } as const;
  return asksUnknown ? { ...unseen, ...ASKED } : { ...unseen, decision: 'pass' };
}

/** Whether an effect's code, arguments or target are neither in the call nor in a script that the model was shown. */
function isUnseen(effect: Effect): boolean {
  if (effect.kind === 'run') return effect.code !== 'project' && effect.code !== 'outside';
  if (effect.kind === 'unknown') {
    const { program, args } = effect.invocation;
    return effect.cause === 'code' || effect.cause === 'typing' || ![program, ...args].every(isResolved);
  }
  if ('target' in effect && typeof effect.target === 'object') return effect.target.zone === 'unresolved';
  return !isResolved(JSON.stringify({ ...effect, invocation: undefined }));
}

/** Whether redaction may have hidden more than secrets from the model: `PASSWORD=rm` would hide every `rm`. */
function isObscured(bare: BareCall): boolean {
  const redactor = createRedactor();
  const clean = (text: string): string => redactor.text(text, text.length).text;
  redactor.whole(bare.call);
  for (const { text, isNeeded } of scriptsOf(bare)) if (isNeeded) clean(text);
  return (
    redactor.hasGuessed() || bare.unsettled.map((effect) => describeEffect(effect)).some((text) => clean(text) !== text)
  );
}

export function unavailable(error: string): Ruling {
  const cause = { kind: 'model-unavailable', error } as const;
  return { ...DENIED, retry: 'later', refusedBy: 'gate', rule: MODEL_RULES.unavailable.id, cause };
}

export const TOO_LARGE: Ruling = { ...ASKED, rule: MODEL_RULES.tooLarge.id, cause: { kind: 'model-too-large' } };

/** The verdict with the model's ruling in place of the built-in scores. Only a block overrides an earlier step's ask. */
export function withRuling({ verdict, unsettled }: Judgement, ruling: Ruling): Verdict {
  const effects = verdict.effects.map((each) => (each.ruling.layer === 'classifier' ? { ...each, ruling } : each));
  if (verdict.layer === 'person' && ruling.refusedBy !== 'classifier') return { ...verdict, effects };
  return { ...ruling, effect: verdict.layer === 'classifier' ? verdict.effect : unsettled[0], effects };
}
