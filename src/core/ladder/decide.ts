import type { AnalysedPart } from '../call-facts.ts';
import { describeEffect } from '../describe.ts';
import { type Effect, type Invocation, isReversible } from '../effect.ts';
import { FLOOR_RULES } from '../policy/builtin/floor.ts';
import { KNOWN_BAD_RULES } from '../policy/builtin/known-bad.ts';
import { ROUTINE_RULES } from '../policy/builtin/routine.ts';
import { tagsOf } from '../tags.ts';
import { once } from '../util/memo.ts';
import { type Finding, LAYERS, strictness, type Verdict } from '../verdict.ts';
import { climb, climbTyped, type Ruling, type Situation } from './steps.ts';

type Setting = Pick<Situation, 'policy' | 'now'>;

interface Judged {
  readonly effect: Effect;
  readonly ruling: Ruling;
}

const RULE_ORDER = new Map(
  [...Object.values(KNOWN_BAD_RULES), ...FLOOR_RULES, ...ROUTINE_RULES].map(({ id }, index) => [id, index]),
);

export interface Judgement {
  readonly effects: readonly Effect[];
  /** The effects that reached the last step. */
  readonly unsettled: readonly Effect[];
  readonly verdict: Verdict;
}

/** Gives a call the strictest ruling among its effects, of which there is at least one. */
export function decide(parts: readonly AnalysedPart[], setting: Setting): Judgement {
  const judged = parts.flatMap((part) => judgePart(part, setting));
  const { effect, ruling } = judged.reduce((chosen, other) =>
    compare(other.ruling, chosen.ruling) > 0 ? other : chosen,
  );
  const { decision, layer, rule, why, score, retry, next } = ruling;
  const reason = `This call ${describeEffect(effect)}. ${why}`;
  return {
    effects: judged.map((each) => each.effect),
    unsettled: judged.filter((each) => each.ruling.layer === 'classifier').map((each) => each.effect),
    verdict: { decision, layer, rule, reason, score, retry, next, span: effect.span, effects: findings(judged) },
  };
}

function judgePart(facts: AnalysedPart, setting: Setting): Judged[] {
  const { call, effects, offset } = facts;
  const byCommand = once(() => groupByCommand(effects));
  const situation = {
    ...setting,
    call,
    facts,
    siblingsOf: ({ invocation }: Effect) => byCommand().get(invocation) ?? [],
  };
  const judged = effects.map((effect) => ({ effect, ruling: climb(effect, situation) }));
  const typed = climbTyped(situation);
  if (!typed || judged.some(({ ruling }) => compare(ruling, typed.ruling) >= 0)) return judged;
  // A rule that matches only the text stops the first effect of that text. Text that never runs has none of its own.
  const [start, end] = [typed.span.start + offset, typed.span.end + offset];
  const own = judged.find(({ effect: { span } }) => span.start < end && start < span.end) ?? judged[0];
  return judged.map((each) => (each === own ? { effect: each.effect, ruling: typed.ruling } : each));
}

function groupByCommand(effects: readonly Effect[]): Map<Invocation, Effect[]> {
  const groups = new Map<Invocation, Effect[]>();
  for (const effect of effects) {
    const group = groups.get(effect.invocation);
    if (group) group.push(effect);
    else groups.set(effect.invocation, [effect]);
  }
  return groups;
}

/** Positive if the first ruling is the one to report: the stricter, then the earlier step, then the graver rule. */
function compare(a: Ruling, b: Ruling): number {
  return (
    strictness(a.decision) - strictness(b.decision) ||
    LAYERS.indexOf(b.layer) - LAYERS.indexOf(a.layer) ||
    (a.score ?? 0) - (b.score ?? 0) ||
    (RULE_ORDER.get(b.rule) ?? RULE_ORDER.size) - (RULE_ORDER.get(a.rule) ?? RULE_ORDER.size)
  );
}

/** Each distinct effect once. Those that touch nothing are left out, unless a rule stopped them or there is no other. */
function findings(judged: readonly Judged[]): Finding[] {
  const telling = judged.filter(({ effect, ruling }) => effect.kind !== 'inert' || ruling.decision !== 'allow');
  const distinct = new Map<string, Finding>();
  for (const { effect, ruling } of telling.length > 0 ? telling : judged.slice(0, 1)) {
    const { kind, place, span } = effect;
    const { decision, layer, rule } = ruling;
    const summary = describeEffect(effect);
    const key = `${rule} ${summary}`;
    if (!distinct.has(key))
      distinct.set(key, {
        kind,
        summary,
        place,
        reversible: isReversible(effect),
        tags: tagsOf(effect),
        span,
        decision,
        layer,
        rule,
      });
  }
  return [...distinct.values()];
}
