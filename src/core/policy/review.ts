import type { Verdict } from '../verdict.ts';
import { BUILTIN_RULES } from './builtin/all.ts';
import { covers } from './covers.ts';
import { isCompound, isFragment } from './match/command.ts';
import { EDITORS, parseToolRule, READERS, SHELLS, TOOLS } from './match/tool-rule.ts';
import type { Policy, PolicyProblem, PolicyRule } from './policy.ts';
import { RULE_LISTS, type RuleList } from './schema.ts';
import { closest } from './suggest.ts';

/**
 * A `dead` rule matches nothing, or not what it seems to. A `shadowed` rule never decides, because another rule gets
 * there first.
 */
export interface PolicyWarning extends PolicyProblem {
  readonly kind: 'dead' | 'shadowed';
}

interface Reviewer {
  /** Milliseconds since 1970. */
  readonly now: number;
  /** The verdict on a Bash command under the policy. */
  judge(command: string): Verdict;
}

interface Listed {
  readonly list: RuleList;
  readonly rule: PolicyRule;
}

const LOOKS_ABSOLUTE = /^\/(?:home|Users|root|etc|usr|opt|mnt|Volumes)\//;

/** At most one warning for each rule. */
export function reviewPolicy(policy: Policy, reviewer: Reviewer): PolicyWarning[] {
  const all = RULE_LISTS.flatMap((list) => policy[list].map((rule) => ({ list, rule })));
  return all.flatMap((listed, index) => {
    const { file, line, text } = listed.rule;
    const dead = whyDead(listed, reviewer.now);
    const why = dead ?? whyShadowed(listed, all.slice(0, index)) ?? whyOutranked(listed, reviewer);
    return why ? [{ kind: dead ? 'dead' : 'shadowed', file, line, message: `${text} ${why}` } as const] : [];
  });
}

function whyDead({ list, rule: { entry, expires } }: Listed, now: number): string | undefined {
  if (typeof entry !== 'string') return expires !== undefined && expires <= now ? 'has expired' : undefined;
  const { tool, specifier = '' } = parseToolRule(entry);
  if (list === 'allow' && SHELLS.includes(tool) && isCompound(specifier)) {
    return 'never matches: an allow rule names one command, without operators, redirections or variables';
  }
  if (list === 'allow' && SHELLS.includes(tool) && isFragment(specifier))
    return 'is a fragment of a script, not a command';
  if ([...READERS, ...EDITORS].includes(tool) && LOOKS_ABSOLUTE.test(specifier)) {
    return `names a path inside the project; the absolute path is /${specifier}`;
  }
  const meant = TOOLS.includes(tool) || tool.includes('*') ? undefined : closest(tool, TOOLS);
  return meant && `names no tool that the gate knows; did you mean ${meant}?`;
}

function whyShadowed({ list, rule }: Listed, earlier: readonly Listed[]): string | undefined {
  const outlasts = ({ expires = Infinity }: PolicyRule): boolean => expires >= (rule.expires ?? Infinity);
  const outranks = (other: PolicyRule): boolean => outlasts(other) && (!other.soft || rule.soft === true);
  const first = earlier.find((other) => outranks(other.rule) && covers(other.rule.entry, rule.entry));
  if (!first) return undefined;
  const other = `the ${first.list} rule ${first.rule.text} (${first.rule.file}:${first.rule.line})`;
  return first.list === list ? `is already covered by ${other}` : `never decides, as ${other} comes first`;
}

/** Why an allow rule has no effect, if a built-in rule of the first two steps overrides it. */
function whyOutranked({ list, rule: { entry } }: Listed, { judge }: Reviewer): string | undefined {
  if (list !== 'allow' || typeof entry !== 'string') return undefined;
  const { tool, specifier = '*' } = parseToolRule(entry);
  const command = specifier.replace(/[ :]\*$/, '');
  if (tool !== 'Bash' || command.includes('*')) return undefined;
  const { rule, layer } = judge(command);
  const outranked = (layer === 'floor' || layer === 'person') && BUILTIN_RULES.some(({ id }) => id === rule);
  return outranked ? `does not lift ${rule}, which stops \`${command}\` first` : undefined;
}
