import { factsOf } from '../../analysis/analyse-call.ts';
import { type Call, subjectOf } from '../../core/call.ts';
import type { Effect } from '../../core/effect.ts';
import type { Machine } from '../../core/machine.ts';
import { isWithin } from '../../core/paths/path.ts';
import type { Policy, PolicyRule } from '../../core/policy/policy.ts';
import { needsOnlyLastStep } from '../../core/verdict.ts';
import { judge } from '../../gate/judge.ts';
import { compileGrant, withGrants } from '../../gate/person/grant-rules.ts';
import { attempt } from '../../platform/files.ts';
import { createMachine } from '../../platform/machine.ts';
import { type Grant, newGrant } from '../../state/approvals/grants.ts';
import { loadPolicy } from '../../state/policy/files.ts';
import { isCutShort, isRedacted } from '../../state/redaction/redact.ts';
import { loadMemory } from '../../state/session/memory.ts';
import { type Outcomes, readHistory } from './history.ts';
import { type Shape, shapeOf, sharedTerms, type Terms } from './shapes.ts';

export interface Suggestion extends Terms {
  readonly project: string;
  /** The sum of `approvals` and `passes`. */
  readonly saved: number;
  readonly approvals: number;
  readonly passes: number;
  /** A few of the calls that it would have allowed. */
  readonly examples: readonly string[];
}

export interface Advice {
  readonly suggestions: readonly Suggestion[];
  readonly asks: number;
  readonly approved: number;
  readonly approvesNearlyAll: boolean;
}

/** A past call that is still not allowed, as it is judged today. */
interface Case extends Outcomes {
  readonly project: string;
  readonly policy: Policy;
  readonly unsettled: readonly Effect[];
  /** Unset if no grant may be made from it. */
  readonly shape?: Shape;
}

export const FEWEST_REPEATS = 3;
const NEARLY_ALL = { asks: 10, share: 0.9 };
const MOST_EXAMPLES = 3;

/** Proposes grants for what the person keeps letting through. It changes nothing. */
export function suggestGrants(home: string): Advice {
  const { calls, asks, approved } = readHistory(home);
  const cases = calls.flatMap((outcomes) => caseOf(home, outcomes) ?? []);
  const suggestions = groupsOf(cases, ({ project }) => project).flatMap((own) => suggestFor(home, own));
  return {
    suggestions: suggestions.sort((a, b) => b.saved - a.saved),
    asks,
    approved,
    approvesNearlyAll: asks >= NEARLY_ALL.asks && approved >= asks * NEARLY_ALL.share,
  };
}

/** The narrowest grant that lets one call through in its project, if there is one. */
export function narrowestGrant(home: string, call: Call): Grant | undefined {
  const found = caseOf(home, { call, approvals: 0, passes: 0, refusals: 0 });
  if (!found?.shape?.exact) return undefined;
  const grant = newGrant({ ...found.shape.exact, secrets: false, scope: { kind: 'project', project: found.project } });
  const rule = attempt(() => compileGrant(home, grant));
  return rule && frees(home, rule, found) ? grant : undefined;
}

function caseOf(home: string, outcomes: Outcomes): Case | undefined {
  const { call } = outcomes;
  const machine = machineFor(home, call);
  const project = machine.repository(call.workspace)?.root ?? call.workspace;
  const policy = withGrants(loadPolicy({ ...call, home }), home, call);
  if (policy.managedOnly || isWithin(call.home, project, call.platform)) return undefined;
  const { verdict, unsettled } = judge(call, policy, machine);
  if (verdict.decision === 'allow') return undefined;
  const isLastStep = needsOnlyLastStep(verdict);
  const isWhole = !isCutShort(call.input) && !isRedacted(subjectOf(call));
  const shape = isLastStep && isWhole && outcomes.refusals === 0 ? shapeOf(call, unsettled) : undefined;
  return { ...outcomes, project, policy, unsettled, shape };
}

/** A family gets one grant if it can, and else one for each of its commands that is repeated enough. */
function suggestFor(home: string, cases: readonly Case[]): Suggestion[] {
  const refused = cases.filter(({ refusals }) => refusals > 0);
  const cover = (group: readonly Case[]): Suggestion | undefined => suggestionFor(home, group, refused);
  const byCommand = (group: readonly Case[]): Suggestion[] =>
    groupsOf(group, ({ shape }) => shape?.exact).flatMap((same) => cover(same) ?? []);
  const families = groupsOf(cases, ({ shape }) => shape?.family && [shape.family, shape.readOnly]);
  return [
    ...families.flatMap((family) => cover(family) ?? byCommand(family)),
    ...byCommand(cases.filter(({ shape }) => !shape?.family)),
  ];
}

/** The grant is tried on the calls themselves: it must free enough of them, and touch none that was refused. */
function suggestionFor(home: string, group: readonly Case[], refused: readonly Case[]): Suggestion | undefined {
  const terms = sharedTerms(group.flatMap(({ shape }) => shape ?? []));
  const project = group[0]?.project;
  if (!terms || project === undefined || tally(group).saved < FEWEST_REPEATS) return undefined;
  const grant = newGrant({ ...terms, secrets: false, scope: { kind: 'project', project } });
  const rule = attempt(() => compileGrant(home, grant));
  if (!rule) return undefined;

  const touches = ({ call, unsettled }: Case): boolean =>
    unsettled.some((effect) => rule.matches(effect, factsOf(call, machineFor(home, call))));
  const freed = refused.some(touches) ? [] : group.filter((each) => frees(home, rule, each));
  const counts = tally(freed);
  const examples = [...new Set(freed.map(({ call }) => subjectOf(call)))].slice(0, MOST_EXAMPLES);
  return counts.saved < FEWEST_REPEATS ? undefined : { ...terms, project, ...counts, examples };
}

function frees(home: string, rule: PolicyRule, { call, policy }: Case): boolean {
  const { verdict } = judge(call, { ...policy, allow: [...policy.allow, rule] }, machineFor(home, call));
  return verdict.decision === 'allow';
}

function machineFor(home: string, call: Call): Machine {
  return createMachine(call, loadMemory(home, call));
}

function tally(cases: readonly Case[]): Pick<Suggestion, 'saved' | 'approvals' | 'passes'> {
  const approvals = cases.reduce((sum, each) => sum + each.approvals, 0);
  const passes = cases.reduce((sum, each) => sum + each.passes, 0);
  return { saved: approvals + passes, approvals, passes };
}

/** Cases without a key are left out. */
function groupsOf(cases: readonly Case[], keyOf: (each: Case) => unknown): Case[][] {
  const groups = new Map<string, Case[]>();
  for (const each of cases) {
    const key: string | undefined = JSON.stringify(keyOf(each));
    if (key === undefined) continue;
    const group = groups.get(key) ?? [];
    group.push(each);
    groups.set(key, group);
  }
  return [...groups.values()];
}
