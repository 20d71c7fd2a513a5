import type { Call } from '../call.ts';
import type { CallFacts } from '../call-facts.ts';
import type { Effect, Span } from '../effect.ts';
import { isPastLimit, isReadOnly } from '../effect.ts';
import { FORBIDDEN_MODE, INTERACTION_REQUIRED, OPEN_SESSION } from '../policy/builtin/all.ts';
import { FLOOR_RULES } from '../policy/builtin/floor.ts';
import { KNOWN_BAD_RULES } from '../policy/builtin/known-bad.ts';
import { PERSON_RULES } from '../policy/builtin/person.ts';
import { ROUTINE_RULES } from '../policy/builtin/routine.ts';
import { type BuiltinRule, isDisabled, type ScoreRule } from '../policy/builtin/rule.ts';
import { LAST_RESORT, SCORE_RULES } from '../policy/builtin/scores.ts';
import type { Policy, PolicyRule } from '../policy/policy.ts';
import type { Ruling } from '../verdict.ts';

/** A score over this stops the call: the built-in scorer asks, and a model denies. */
export const THRESHOLD = 50;

/** What a step knows beside the effect. */
export interface StepContext {
  readonly call: Call;
  readonly policy: Policy;
  readonly facts: CallFacts;
  /** Milliseconds since 1970. */
  readonly now: number;
  /** All effects of the command that caused this one, itself included. */
  siblingsOf(effect: Effect): readonly Effect[];
  knownPartOf(effect: Effect): Effect;
}

type Step = (effect: Effect, context: StepContext) => Ruling | undefined;

const DENIED = { decision: 'deny', layer: 'floor', retry: 'never', refusedBy: 'floor' } as const;
const ASKED = { decision: 'ask', layer: 'person', retry: 'after-approval' } as const;

const floor: Step = (effect, context) => {
  const builtin = FLOOR_RULES.find((rule) => rule.matches(effect));
  if (builtin) return { ...DENIED, ...byBuiltIn(builtin) };
  const { deny } = context.policy;
  const listed = findInPolicy(deny, effect, context) && findInPolicy(deny, context.knownPartOf(effect), context);
  return listed && deniedBy(listed);
};

const knownBad: Step = (effect) => {
  if (effect.kind !== 'known-bad') return undefined;
  const rule = KNOWN_BAD_RULES[effect.match];
  return { ...(rule.decision === 'deny' ? DENIED : ASKED), retry: rule.retry, ...byBuiltIn(rule) };
};

const forbiddenMode: Step = (_, { call, policy }) => {
  const forbidden = policy.forbiddenModes.find(({ mode }) => mode === call.mode);
  if (!forbidden) return undefined;
  return { ...DENIED, rule: FORBIDDEN_MODE.id, retry: 'later', cause: { kind: 'forbidden-mode', ...forbidden } };
};

/**
 * A broken policy or input past a limit asks, even if a grant matches: the part that was not read might lead to a deny.
 */
const unreadInput: Step = (effect, { policy }) => {
  const [problem] = policy.problems;
  if (problem)
    return { ...ASKED, rule: 'policy.invalid', retry: 'later', cause: { kind: 'broken-policy', ...problem } };
  if (effect.kind !== 'unknown' || !isPastLimit(effect)) return undefined;
  const retry = effect.cause === 'time' ? 'later' : 'after-approval';
  return { ...ASKED, rule: 'gate.limit', retry, cause: { kind: 'limit' } };
};

/** What the agent later types into an open shell could be anything, so no grant covers it either. */
const openSession: Step = (effect, { call }) => {
  if (!call.typesUnseen || effect.kind !== 'unknown' || effect.cause !== 'typing') return undefined;
  return { ...ASKED, rule: OPEN_SESSION.id, cause: { kind: 'open-session' } };
};

/** A deny rule that did not match for certain may still match through a part that is unknown, such as `$URL`. */
const possibleDeny: Step = (effect, context) => {
  const listed = findPossible(context.policy.deny, effect, context);
  return listed && { ...ASKED, rule: 'policy.possible-deny', cause: { kind: 'possible-deny', rule: listed } };
};

const person: Step = (effect, context) => {
  if (context.call.needsPerson) return { ...ASKED, rule: INTERACTION_REQUIRED.id, cause: { kind: 'needs-person' } };
  const listed = findPossible(context.policy.ask, effect, context);
  if (listed) return askedBy(listed);
  const builtin = findBuiltin(PERSON_RULES, effect, context);
  return builtin && { ...ASKED, ...byBuiltIn(builtin) };
};

const grant: Step = (effect, context) => {
  const { allow } = context.policy;
  if (allow.length === 0 || !mayAllow(effect, context)) return undefined;
  const rules = scoreOf(effect, context).score > THRESHOLD ? allow.filter(({ soft }) => !soft) : allow;
  const listed = findInPolicy(rules, effect, context);
  if (!listed) return undefined;
  const cause = { kind: 'policy-rule', list: listed.soft ? 'softAllow' : 'allow', rule: listed } as const;
  return { decision: 'allow', layer: 'grant', rule: listed.grant ? 'person.grant' : 'policy.allow', cause };
};

const routine: Step = (effect, context) => {
  const builtin = mayAllow(effect, context) ? findBuiltin(ROUTINE_RULES, effect, context) : undefined;
  return builtin && { decision: 'allow', layer: 'routine', ...byBuiltIn(builtin) };
};

function scorer(effect: Effect, context: StepContext): Ruling {
  const builtin = scoreOf(effect, context);
  const scored = { layer: 'classifier', score: builtin.score, ...byBuiltIn(builtin) } as const;
  if (builtin.score <= THRESHOLD && context.policy.unknown === 'pass') return { ...scored, decision: 'pass' };
  return { ...ASKED, ...scored };
}

const STEPS = [knownBad, floor, forbiddenMode, unreadInput, openSession, possibleDeny, person, grant, routine];

/** Takes one effect down the ladder, to the first step that matches it. */
export function ruleOnEffect(effect: Effect, context: StepContext): Ruling {
  for (const step of STEPS) {
    const ruling = step(effect, context);
    if (ruling) return ruling;
  }
  return scorer(effect, context);
}

/** The ruling of the first deny or ask rule that matches a call's line as it was typed, and the part that it matches. */
export function ruleOnText({ facts, policy }: StepContext): { ruling: Ruling; span: Span } | undefined {
  for (const rule of [...policy.deny, ...policy.ask]) {
    const span = rule.findTyped?.(facts);
    if (span) return { span, ruling: policy.deny.includes(rule) ? deniedBy(rule) : askedBy(rule) };
  }
  return undefined;
}

function byBuiltIn(rule: Omit<BuiltinRule, 'matches'>): Pick<Ruling, 'rule' | 'cause'> {
  return { rule: rule.id, cause: { kind: 'built-in', rule } };
}

function deniedBy(rule: PolicyRule): Ruling {
  return { ...DENIED, rule: 'policy.deny', cause: { kind: 'policy-rule', list: 'deny', rule } };
}

function askedBy(rule: PolicyRule): Ruling {
  return { ...ASKED, rule: 'policy.ask', cause: { kind: 'policy-rule', list: 'ask', rule } };
}

function scoreOf(effect: Effect, context: StepContext): ScoreRule {
  return findBuiltin(SCORE_RULES, effect, context) ?? LAST_RESORT;
}

function mayAllow(effect: Effect, { call }: StepContext): boolean {
  return !call.planning || isReadOnly(effect);
}

function findBuiltin<Rule extends BuiltinRule>(
  rules: readonly Rule[],
  effect: Effect,
  { policy }: StepContext,
): Rule | undefined {
  return rules.find((rule) => rule.matches(effect) && !isDisabled(rule, policy.disabled));
}

function findInPolicy(
  rules: readonly PolicyRule[],
  effect: Effect,
  { facts, now }: StepContext,
): PolicyRule | undefined {
  if (rules.length === 0) return undefined;
  return rules.find((rule) => isLive(rule, now) && rule.matches(effect, facts));
}

/** Like `findInPolicy`, but also finds a rule that could match the part of a command that the gate cannot see. */
function findPossible(rules: readonly PolicyRule[], effect: Effect, context: StepContext): PolicyRule | undefined {
  const { facts, now, siblingsOf } = context;
  const listed = findInPolicy(rules, effect, context);
  if (listed || (effect.kind !== 'unknown' && effect.kind !== 'run')) return listed;
  return rules.find((rule) => isLive(rule, now) && rule.mayMatch?.(effect, siblingsOf(effect), facts));
}

function isLive({ expires }: PolicyRule, now: number): boolean {
  return expires === undefined || now < expires;
}
