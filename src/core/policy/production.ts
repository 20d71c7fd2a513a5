import type { NamedTarget } from '../effect.ts';
import { matches, starPattern } from '../text/wildcard.ts';

/** The key under which a policy lists each kind of target. */
export const TARGET_LISTS = {
  host: 'hosts',
  context: 'contexts',
  profile: 'profiles',
  project: 'projects',
  environment: 'environments',
  database: 'databases',
} as const satisfies Record<NamedTarget['kind'], string>;

/** Names in which `*` is any text. */
type TargetLists = { readonly [Kind in NamedTarget['kind'] as (typeof TARGET_LISTS)[Kind]]?: readonly string[] };

/** What the policies in force declare to be production, and what they exempt. */
export interface Production {
  readonly declared: readonly TargetLists[];
  readonly exempt: readonly TargetLists[];
}

const PRODUCTION_WORD = /(?<![a-z])(?<!(?:^|[^a-z])(?:non|not?|pre)[-_. ])(?:prod|production|prd)(?![a-z])/;

/** Whether `prod`, `production` or `prd` is a whole word of a name, other than in `non-prod` or `pre-prod`. */
export function isProductionName(name: string): boolean {
  return PRODUCTION_WORD.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, '-').toLowerCase());
}

/**
 * Of all the names of one target, the one that marks it as production. If any of the names is exempt, the target is.
 */
export function productionName(names: readonly NamedTarget[], production: Production): NamedTarget | undefined {
  if (names.some((name) => isListed(name, production.exempt))) return undefined;
  return names.find((name) => isListed(name, production.declared) || isProductionName(name.name));
}

/** What one cloud calls a profile, another calls a project, so `profiles` holds for both. */
export function isListed({ kind, name }: NamedTarget, lists: readonly TargetLists[]): boolean {
  return lists
    .flatMap((list) => [...(list[TARGET_LISTS[kind]] ?? []), ...((kind === 'project' && list.profiles) || [])])
    .some((pattern) => matches(starPattern(pattern.toLowerCase()), name.toLowerCase()));
}
