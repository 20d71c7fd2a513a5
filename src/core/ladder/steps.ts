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
import { describeProblem, type Policy, type PolicyRule } from '../policy/policy.ts';
import type { Verdict } from '../verdict.ts';
import { knownPartOf } from './known-part.ts';

/** A score over this is blocked. */
export const THRESHOLD = 50;

export interface Situation {
  readonly call: Call;
  readonly policy: Policy;
  readonly facts: CallFacts;
  /** Milliseconds since 1970. */
  readonly now: number;
  /** The effects of the same command as one, itself included. */
  siblingsOf(effect: Effect): readonly Effect[];
}

/** Where one effect stopped on the ladder. `why` is the rule's own sentence. */
export type Ruling = Pick<Verdict, 'decision' | 'layer' | 'rule' | 'retry' | 'next' | 'score'> & {
  readonly why: string;
};

type Step = (effect: Effect, situation: Situation) => Ruling | undefined;

const DENIED = { decision: 'deny', layer: 'floor', retry: 'never' } as const;
const ASKED = { decision: 'ask', layer: 'person', retry: 'after-approval' } as const;

const floor: Step = (effect, situation) => {
  const builtin = FLOOR_RULES.find((rule) => rule.matches(effect));
  if (builtin) {
    const final = 'No setting lifts this. If it is really wanted, the person does it in their own terminal.';
    const next = [builtin.instead?.(effect), final].filter(Boolean).join(' ');
    return { ...DENIED, rule: builtin.id, why: builtin.summary, next };
  }
  const { deny } = situation.policy;
  const own = findOwn(deny, effect, situation) && findOwn(deny, knownPartOf(effect), situation);
  return own && deniedBy(own);
};

const knownBad: Step = (effect) => {
  if (effect.kind !== 'known-bad') return undefined;
  const { id, summary, ...outcome } = KNOWN_BAD_RULES[effect.match];
  return { ...outcome, rule: id, why: summary, next: effect.advice };
};

const forbiddenMode: Step = (_, { call, policy }) => {
  const forbidden = policy.forbiddenModes.find(({ mode }) => mode === call.mode);
  if (!forbidden) return undefined;
  return {
    ...DENIED,
    rule: FORBIDDEN_MODE.id,
    why: `The host is in its ${forbidden.mode} mode, which ${forbidden.file} forbids.`,
    retry: 'later',
    next: 'The person switches the host to another mode.',
  };
};

/** What the gate could not take in is asked about before any grant is looked at: the floor may lie in the unseen part. */
const faults: Step = (effect, { policy }) => {
  const [problem] = policy.problems;
  if (problem) {
    const why = `The policy is broken, so every call asks: ${describeProblem(problem)}`;
    return {
      ...ASKED,
      rule: 'policy.invalid',
      why,
      retry: 'later',
      next: `Fix line ${problem.line} of ${problem.file}.`,
    };
  }
  if (effect.kind !== 'unknown' || !isPastLimit(effect)) return undefined;
  const retry = effect.cause === 'time' ? 'later' : 'after-approval';
  return {
    ...ASKED,
    rule: 'gate.limit',
    why: 'Input past a limit is not judged.',
    retry,
    next: 'Split it into smaller calls.',
  };
};

/** What is typed later could be anything, so no grant covers it either. */
const openSession: Step = (effect, { call }) => {
  if (!call.typesUnseen || effect.kind !== 'unknown' || effect.cause !== 'typing') return undefined;
  const next = 'Put the commands in the call itself, such as with -c or a here-document.';
  return { ...ASKED, rule: OPEN_SESSION.id, why: OPEN_SESSION.summary, next };
};

/** A deny rule that the floor let by can match only through a part that is not known yet, or that cannot be seen. */
const possibleDeny: Step = (effect, situation) => {
  const own = findPossible(situation.policy.deny, effect, situation);
  if (!own) return undefined;
  return {
    ...ASKED,
    rule: 'policy.possible-deny',
    why: `Part of it cannot be told beforehand, and could match ${nameOf('deny', own)}.`,
    next: 'Spell that part out, or approve it.',
  };
};

const person: Step = (effect, situation) => {
  if (situation.call.needsPerson)
    return {
      ...ASKED,
      rule: INTERACTION_REQUIRED.id,
      why: INTERACTION_REQUIRED.summary,
      next: 'Approve it each time.',
    };
  const own = findPossible(situation.policy.ask, effect, situation);
  if (own) return askedBy(own);
  const builtin = findBuiltin(PERSON_RULES, effect, situation);
  if (!builtin) return undefined;
  const next = `Approve it at the prompt. To stop being asked, list "${builtin.id}" under "disable" in the user policy.`;
  return { ...ASKED, rule: builtin.id, why: builtin.summary, next };
};

const grant: Step = (effect, situation) => {
  const { allow } = situation.policy;
  if (allow.length === 0 || !mayAllow(effect, situation)) return undefined;
  const rules = scoreOf(effect, situation).score > THRESHOLD ? allow.filter(({ soft }) => !soft) : allow;
  const own = findOwn(rules, effect, situation);
  if (!own) return undefined;
  const allowed = { decision: 'allow', layer: 'grant' } as const;
  if (!own.grant) return { ...allowed, rule: 'policy.allow', why: cite(own.soft ? 'softAllow' : 'allow', own) };
  return { ...allowed, rule: 'person.grant', why: `The person's grant ${own.grant} covers it: ${own.text}.` };
};

const routine: Step = (effect, situation) => {
  const builtin = mayAllow(effect, situation) ? findBuiltin(ROUTINE_RULES, effect, situation) : undefined;
  return builtin && { decision: 'allow', layer: 'routine', rule: builtin.id, why: builtin.summary };
};

function scorer(effect: Effect, situation: Situation): Ruling {
  const { id, score, summary } = scoreOf(effect, situation);
  const rated = (decision: 'pass' | 'ask', advice: Pick<Ruling, 'retry' | 'next'>): Ruling => ({
    decision,
    layer: 'classifier',
    rule: id,
    score,
    why: summary,
    ...advice,
  });
  if (score <= THRESHOLD && situation.policy.unknown === 'pass')
    return rated('pass', { next: "The host's own rules or prompt decide. An allow rule settles it for good." });
  return rated('ask', {
    retry: 'after-approval',
    next: 'Approve it at the prompt, or add an allow rule to the user policy.',
  });
}

const STEPS = [knownBad, floor, forbiddenMode, faults, openSession, possibleDeny, person, grant, routine];

/** Takes one effect down the ladder, to the first step that matches it. */
export function climb(effect: Effect, situation: Situation): Ruling {
  for (const step of STEPS) {
    const ruling = step(effect, situation);
    if (ruling) return ruling;
  }
  return scorer(effect, situation);
}

/** The ruling of the first deny or ask rule that matches a call's line as it was typed, and the part that it matches. */
export function climbTyped({ facts, policy }: Situation): { ruling: Ruling; span: Span } | undefined {
  for (const rule of [...policy.deny, ...policy.ask]) {
    const span = rule.findTyped?.(facts);
    if (span) return { span, ruling: policy.deny.includes(rule) ? deniedBy(rule) : askedBy(rule) };
  }
  return undefined;
}

function deniedBy(rule: PolicyRule): Ruling {
  return { ...DENIED, rule: 'policy.deny', why: cite('deny', rule), next: `The person can change ${rule.file}.` };
}

function askedBy(rule: PolicyRule): Ruling {
  return { ...ASKED, rule: 'policy.ask', why: cite('ask', rule), next: `Approve it, or change ${rule.file}.` };
}

function scoreOf(effect: Effect, situation: Situation): ScoreRule {
  return findBuiltin(SCORE_RULES, effect, situation) ?? LAST_RESORT;
}

function mayAllow(effect: Effect, { call }: Situation): boolean {
  return !call.planning || isReadOnly(effect);
}

function findBuiltin<Rule extends BuiltinRule>(
  rules: readonly Rule[],
  effect: Effect,
  { policy }: Situation,
): Rule | undefined {
  return rules.find((rule) => rule.matches(effect) && !isDisabled(rule, policy.disabled));
}

function findOwn(rules: readonly PolicyRule[], effect: Effect, { facts, now }: Situation): PolicyRule | undefined {
  if (rules.length === 0) return undefined;
  return rules.find((rule) => isLive(rule, now) && rule.matches(effect, facts));
}

/** Also finds a rule that could hold for what a command does out of the gate's sight. */
function findPossible(rules: readonly PolicyRule[], effect: Effect, situation: Situation): PolicyRule | undefined {
  const { facts, now, siblingsOf } = situation;
  const own = findOwn(rules, effect, situation);
  if (own || (effect.kind !== 'unknown' && effect.kind !== 'run')) return own;
  return rules.find((rule) => isLive(rule, now) && rule.mayMatch?.(effect, siblingsOf(effect), facts));
}

function isLive({ expires }: PolicyRule, now: number): boolean {
  return expires === undefined || now < expires;
}

function cite(list: string, rule: PolicyRule): string {
  return `It matches ${nameOf(list, rule)}.`;
}

function nameOf(list: string, rule: PolicyRule): string {
  return `the ${rule.scope} ${list} rule ${rule.text} (${rule.file}:${rule.line})`;
}
