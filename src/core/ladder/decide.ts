import type { AnalysedPart } from '../call-facts.ts';
import type { Effect, Invocation } from '../effect.ts';
import { FLOOR_RULES } from '../policy/builtin/floor.ts';
import { KNOWN_BAD_RULES } from '../policy/builtin/known-bad.ts';
import { ROUTINE_RULES } from '../policy/builtin/routine.ts';
import { listIn, once } from '../util/memo.ts';
import { LAYERS, type RuledEffect, type Ruling, strictness, type Verdict } from '../verdict.ts';
import { knownParts } from './known-part.ts';
import { ruleOnEffect, ruleOnText, type StepContext } from './steps.ts';

type LadderContext = Pick<StepContext, 'policy' | 'now'>;

const RULE_ORDER = new Map(
  [...Object.values(KNOWN_BAD_RULES), ...FLOOR_RULES, ...ROUTINE_RULES].map(({ id }, index) => [id, index]),
);

/** A call's effects, and what the ladder alone makes of them. */
export interface Judgement {
  readonly effects: readonly Effect[];
  /** The effects that no rule matched. They were scored by the last step, and a model may judge them instead. */
  readonly unsettled: readonly Effect[];
  readonly verdict: Verdict;
}

/** Gives a call the strictest ruling among its effects, of which there is at least one. */
export function decide(parts: readonly AnalysedPart[], context: LadderContext): Judgement {
  const ruled = parts.flatMap((part) => ruleOnPart(part, context));
  const strictest = ruled.reduce((chosen, other) => (compare(other.ruling, chosen.ruling) > 0 ? other : chosen));
  const deciding = knownChangeBeside(strictest, ruled) ?? strictest;
  return {
    effects: ruled.map(({ effect }) => effect),
    unsettled: ruled.filter(({ ruling }) => ruling.layer === 'classifier').map(({ effect }) => effect),
    verdict: { ...deciding.ruling, effect: deciding.effect, effects: ruled },
  };
}

/**
 * If a command is only partly understood but is known to change something remote, returns that change, which explains
 * the verdict better.
 */
function knownChangeBeside(unknown: RuledEffect, ruled: readonly RuledEffect[]): RuledEffect | undefined {
  if (unknown.ruling.rule !== 'score.unknown') return undefined;
  return ruled.find(
    ({ effect, ruling }) =>
      effect.invocation === unknown.effect.invocation &&
      (effect.kind === 'service' || effect.kind === 'push') &&
      ruling.rule === 'score.remote-change',
  );
}

function ruleOnPart(facts: AnalysedPart, ladder: LadderContext): RuledEffect[] {
  const { call, effects, offset } = facts;
  const byCommand = once(() => groupByCommand(effects));
  const siblingsOf = ({ invocation }: Effect): Effect[] => byCommand().get(invocation) ?? [];
  const context = { ...ladder, call, facts, siblingsOf, knownPartOf: knownParts() };
  const ruled = effects.map((effect) => ({ effect, ruling: ruleOnEffect(effect, context) }));
  const typed = ruleOnText(context);
  if (!typed || ruled.some(({ ruling }) => compare(ruling, typed.ruling) >= 0)) return ruled;
  // If a rule matches only the typed text, it applies to that text's first effect. If the text never runs, it applies
  // to the call's first effect.
  const [start, end] = [typed.span.start + offset, typed.span.end + offset];
  const stopped = ruled.find(({ effect: { span } }) => span.start < end && start < span.end) ?? ruled[0];
  return ruled.map((each) => (each === stopped ? { effect: each.effect, ruling: typed.ruling } : each));
}

function groupByCommand(effects: readonly Effect[]): Map<Invocation, Effect[]> {
  const groups = new Map<Invocation, Effect[]>();
  for (const effect of effects) listIn(groups, effect.invocation, effect);
  return groups;
}

/** Positive if `a` is the ruling to report: the stricter, then the earlier step, the higher score, the earlier rule. */
function compare(a: Ruling, b: Ruling): number {
  return (
    strictness(a.decision) - strictness(b.decision) ||
    LAYERS.indexOf(b.layer) - LAYERS.indexOf(a.layer) ||
    // Any other rule beats `person.production`, because it names the specific harm.
    Number(b.rule === 'person.production') - Number(a.rule === 'person.production') ||
    (a.score ?? 0) - (b.score ?? 0) ||
    (RULE_ORDER.get(b.rule) ?? RULE_ORDER.size) - (RULE_ORDER.get(a.rule) ?? RULE_ORDER.size)
  );
}
