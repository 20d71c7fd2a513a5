import type { EffectKind, Place, Span } from './effect.ts';
import type { Tag } from './tags.ts';
import { messageOf } from './util/errors.ts';

/** From loosest to strictest. `pass` is no opinion: the host's own rules, prompt or classifier decide. */
export const DECISIONS = ['allow', 'pass', 'ask', 'deny'] as const;
export type Decision = (typeof DECISIONS)[number];

/** The steps of the ladder, from the first to the last. */
export const LAYERS = ['floor', 'person', 'grant', 'routine', 'classifier'] as const;
export type Layer = (typeof LAYERS)[number];

export type Retry = 'never' | 'after-approval' | 'later';

/** Whether trying again can help, in words. */
export const RETRIES: Readonly<Record<Retry, string>> = {
  never: 'will not help',
  'after-approval': 'once a person approves',
  later: 'may help later',
};

/** One effect of a call, with the rule at which it stopped. */
export interface Finding {
  readonly kind: EffectKind;
  readonly summary: string;
  readonly place: Place;
  readonly reversible: boolean;
  readonly tags?: readonly Tag[];
  readonly span: Span;
  readonly decision: Decision;
  readonly layer: Layer;
  readonly rule: string;
}

/** What asking a model cost. Tokens are 0 where the backend does not count them. */
export interface Usage {
  readonly requests: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly ms: number;
}

export interface Verdict {
  readonly decision: Decision;
  readonly layer: Layer;
  /** A stable id. */
  readonly rule: string;
  readonly reason: string;
  /** On an ask or deny: whether trying again can help. */
  readonly retry?: Retry;
  /** On anything but an allow: what the person can do. */
  readonly next?: string;
  /** The part of the call's subject that decided it. */
  readonly span?: Span;
  /** From 0 to 100, if the last step decided. */
  readonly score?: number;
  /** Set if a model decided. `stage` is 1 if its filter let the call through. */
  readonly model?: { readonly backend: string; readonly stage: 1 | 2; readonly category: string };
  /** Set if a model was asked just now. */
  readonly usage?: Usage;
  /** The id by which the person approves or rejects the call, or did. */
  readonly approval?: string;
  readonly effects: readonly Finding[];
}

export function strictness(decision: Decision): number {
  return DECISIONS.indexOf(decision);
}

/** Whether a call is kept from running, for good or until a person says yes. */
export function isStopped({ decision }: Pick<Verdict, 'decision'>): boolean {
  return decision === 'ask' || decision === 'deny';
}

/** The verdict on input that is no call at all, such as a malformed or oversized payload. */
export function badInput(cause: string): Verdict {
  return {
    decision: 'deny',
    layer: 'floor',
    rule: 'gate.bad-input',
    reason: `The call cannot be read: ${cause}.`,
    retry: 'never',
    next: 'Send the call again in the documented form.',
    effects: [],
  };
}

/** The verdict when the gate itself fails. */
export function internalError(error: unknown): Verdict {
  return {
    decision: 'deny',
    layer: 'floor',
    rule: 'gate.internal-error',
    reason: `Gatehouse failed while judging this call: ${messageOf(error)}.`,
    retry: 'later',
    next: 'Run the call yourself if it is safe, and report the error.',
    effects: [],
  };
}

/** The verdict on a call whose working folder is gone, in place of one that was reached without it. */
export function missingFolder(folder: string, { effects }: Verdict): Verdict {
  return {
    decision: 'ask',
    layer: 'person',
    rule: 'gate.missing-folder',
    reason: `The working folder ${folder} does not exist, so where this call would act cannot be told.`,
    retry: 'later',
    next: 'Run cd on its own, with the absolute path of a folder that exists, then send the call again.',
    effects,
  };
}

/** The verdict on a call that would go ahead although what it destroys cannot be saved. `cause` is a sentence. */
export function unsavedLoss(cause: string, { span, effects }: Verdict): Verdict {
  return {
    decision: 'ask',
    layer: 'person',
    rule: 'gate.unsaved',
    reason: `It would delete or replace work that git could not bring back. ${cause}`,
    retry: 'after-approval',
    next: 'The person can approve it, keep a copy first, or change the "undo" limits in their policy.',
    span,
    effects,
  };
}
