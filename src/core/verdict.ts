import type { Effect, EffectKind, Place, Span } from './effect.ts';
import type { HostRefusal } from './observation.ts';
import type { BuiltinRule } from './policy/builtin/rule.ts';
import type { Tag } from './tags.ts';
import { messageOf } from './util/errors.ts';

/** From loosest to strictest. `pass` is no opinion: the host's own rules, prompt or classifier decide. */
export const DECISIONS = ['allow', 'pass', 'ask', 'deny'] as const;
export type Decision = (typeof DECISIONS)[number];

/** The steps of the ladder, from the first to the last. */
export const LAYERS = ['floor', 'person', 'grant', 'routine', 'classifier'] as const;
export type Layer = (typeof LAYERS)[number];

/** Whether trying again can help. */
export type Retry = 'never' | 'after-approval' | 'later';

/**
 * Who refused a call. `gate` means that the gate failed closed, as on a model's outage, and that nobody judged the
 * call.
 */
export type Refuser = 'floor' | 'classifier' | 'host' | 'absent-person' | 'person' | 'gate';

/** The rule ids under which the ledger holds what the person or the host said. */
export const ANSWER_RULES = {
  approved: 'person.approved',
  rejected: 'person.rejected',
  absent: 'person.absent',
  hostDenied: 'host.denied',
} as const;

/** A rule as its policy file has it. `grant` is the id of the person's grant, if the rule is one. */
export interface CitedRule {
  readonly text: string;
  readonly scope: string;
  readonly file: string;
  readonly line: number;
  readonly grant?: string;
}

/** Why an effect got its decision. */
export type EffectCause =
  | { readonly kind: 'built-in'; readonly rule: Omit<BuiltinRule, 'matches'> }
  | { readonly kind: 'policy-rule'; readonly list: 'deny' | 'ask' | 'allow' | 'softAllow'; readonly rule: CitedRule }
  | { readonly kind: 'possible-deny'; readonly rule: CitedRule }
  | { readonly kind: 'broken-policy'; readonly file: string; readonly line: number; readonly message: string }
  | { readonly kind: 'forbidden-mode'; readonly mode: string; readonly file: string }
  | { readonly kind: 'limit' | 'open-session' | 'needs-person' | 'model-too-large' }
  | { readonly kind: 'model-block' | 'model-allow' | 'model-unseen'; readonly remark: string }
  | { readonly kind: 'model-guarded'; readonly remark: string; readonly file: string }
  | { readonly kind: 'model-unavailable'; readonly error: string };

/** Why a call got its decision, whatever the ladder made of its effects. */
export type CallCause =
  | { readonly kind: 'bad-input' | 'internal-error' | 'settings-change' | 'remote-answer'; readonly detail: string }
  /** `session` is as it is typed after `gatehouse resume`. */
  | { readonly kind: 'halted'; readonly isAll: boolean; readonly session: string }
  | { readonly kind: 'missing-folder'; readonly folder: string }
  | { readonly kind: 'unsaved'; readonly undo: UndoResult }
  /** The person answered with `gatehouse approve` or `reject`, or approved the same effects earlier in the session. */
  | { readonly kind: 'approved' | 'rejected' | 'confirmed' }
  /** The person answered while the gate waited. */
  | { readonly kind: 'answered'; readonly askedBy: string }
  | { readonly kind: 'unanswered'; readonly ask: Verdict }
  | { readonly kind: 'sandbox'; readonly operation: string; readonly target: string; readonly isNetwork: boolean }
  | HostRefusal;

/** A decision, the rule behind it (a stable id), and why. `refusedBy` is set on every deny, and on nothing else. */
export type Ruling<Cause = EffectCause> = {
  readonly layer: Layer;
  readonly rule: string;
  readonly cause: Cause;
  /** From 0 to 100, if the last step decided. */
  readonly score?: number;
  /** Set if a model decided. `stage` is 1 if its filter let the call through. */
  readonly model?: { readonly backend: string; readonly stage: 1 | 2; readonly category: string };
} & (
  | { readonly decision: 'allow' | 'pass'; readonly retry?: undefined; readonly refusedBy?: undefined }
  | { readonly decision: 'ask'; readonly retry: Retry; readonly refusedBy?: undefined }
  | { readonly decision: 'deny'; readonly retry: Retry; readonly refusedBy: Refuser }
);

export interface RuledEffect {
  readonly effect: Effect;
  readonly ruling: Ruling;
}

/** The ruling on a whole call, as data. `render` puts it into words when it leaves the gate. */
export type Verdict = Ruling<EffectCause | CallCause> & {
  /** The effect that decided. Its `span` points into the call, and its `invocation` names the script and line, if any. */
  readonly effect?: Effect;
  readonly effects: readonly RuledEffect[];
  /** Set if a model was asked just now. */
  readonly usage?: Usage;
  /** The id by which the person approves or rejects the call, or did. */
  readonly approval?: string;
  /** Set if a model's block became an ask: by the policy, or after so many blocks in a row or in the session. */
  readonly prompted?: { readonly by: 'policy' } | { readonly by: 'inRow' | 'inAll'; readonly blocks: number };
  readonly undo?: UndoResult;
  /** Set if an allow became a pass: the policy file or the host's setting that lets the gate only restrict. */
  readonly lock?: { readonly policyFile: string } | { readonly hostSetting: string };
};

/** Whether a copy was saved of what a call would destroy, and why it may lose more than that. */
export interface UndoResult {
  readonly isStored: boolean;
  readonly gaps: readonly string[];
}

/** What asking a model cost. Tokens are 0 where the backend does not count them. */
export interface Usage {
  readonly requests: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly ms: number;
}

/** A verdict in words: the public JSON, which hosts, the ledger and the console get. */
export interface RenderedVerdict extends Omit<Ruling, 'cause'>, Pick<Verdict, 'usage' | 'approval'> {
  readonly reason: string;
  /** On anything but an allow: what the person can do. */
  readonly next?: string;
  /** The part of the call's subject that decided it. */
  readonly span?: Span;
  readonly effects: readonly RenderedEffect[];
}

export interface RenderedEffect extends Pick<Ruling, 'decision' | 'layer' | 'rule'> {
  readonly kind: EffectKind;
  readonly summary: string;
  readonly place: Place;
  readonly reversible: boolean;
  readonly tags?: readonly Tag[];
  readonly span: Span;
}

export function strictness(decision: Decision): number {
  return DECISIONS.indexOf(decision);
}

/** Whether a call is kept from running, for good or until a person says yes. */
export function isStopped({ decision }: Pick<Verdict, 'decision'>): boolean {
  return decision === 'ask' || decision === 'deny';
}

/** Whether the last step of the ladder is all that keeps a call from being allowed. */
export function needsOnlyLastStep({ effects }: Verdict): boolean {
  return effects.every(({ ruling }) => ruling.decision === 'allow' || ruling.layer === 'classifier');
}

/** A deny by the gate itself, which judges no effect. Its rule is named after its cause. */
export function deniedByGate(cause: CallCause, retry: Retry = 'never'): Verdict {
  return { decision: 'deny', layer: 'floor', rule: `gate.${cause.kind}`, refusedBy: 'gate', retry, cause, effects: [] };
}

/** The verdict on input that is not a valid call, such as a malformed or oversized payload. */
export function badInput(detail: string): Verdict {
  return deniedByGate({ kind: 'bad-input', detail });
}

/** The verdict when the gate itself fails. */
export function internalError(error: unknown): Verdict {
  return deniedByGate({ kind: 'internal-error', detail: messageOf(error) }, 'later');
}
