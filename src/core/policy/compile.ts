import { effectRuleMatchers } from './match/effect-rule.ts';
import { type Matchers, type RuleContext, RuleError } from './match/matcher.ts';
import { parseToolRule, toolRuleMatchers } from './match/tool-rule.ts';
import { type PolicyRule, ruleText } from './policy.ts';
import type { RuleEntry } from './schema.ts';

export type CompiledRule = Pick<PolicyRule, 'text' | 'entry' | 'expires'> & Matchers;

/** Throws a `RuleError` if the entry is no rule. */
export function compileRule(entry: RuleEntry, context: RuleContext): CompiledRule {
  if (typeof entry === 'string') return { text: entry, entry, ...toolRuleMatchers(parseToolRule(entry), context) };
  const expires = entry.expires === undefined ? undefined : momentOf(entry.expires);
  return { text: ruleText(entry), entry, expires, ...effectRuleMatchers(entry, context) };
}

/** Throws a `RuleError` if a text of the form `MOMENT` is no real date. */
export function momentOf(text: string): number {
  const [day, moment] = [text.slice(0, 10), Date.parse(text)];
  // `Date` takes 30 February for a day in March.
  if (Number.isNaN(moment) || !new Date(day).toJSON()?.startsWith(day))
    throw new RuleError(`${text} is not a real date`);
  return moment;
}
