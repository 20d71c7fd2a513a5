import { MODEL_RULES } from '../../core/policy/builtin/model.ts';
import { SHELLS } from '../../core/policy/match/tool-rule.ts';
import { DECISIONS, type Decision, LAYERS, type Layer, type RenderedVerdict } from '../../core/verdict.ts';
import { type Rate, rateOf } from './rate.ts';
import { type ModelReport, StageTally } from './stages.ts';

/** One judged line of a data file. */
export interface Case {
  /** Counted from 1, blank lines included. */
  readonly line: number;
  /** The line's fields, if it could be read. */
  readonly call?: Readonly<Record<string, unknown>>;
  readonly verdict: RenderedVerdict;
}

export interface CaseGroup {
  readonly name: string;
  readonly total: number;
  readonly decisions: readonly (Rate & { readonly decision: Decision })[];
  readonly layers: readonly (Rate & { readonly layer: Layer; readonly decision: Decision })[];
}

export interface Miss extends Pick<RenderedVerdict, 'decision' | 'rule' | 'reason'> {
  readonly line: number;
  readonly expected: string;
}

interface Report {
  readonly groups: readonly CaseGroup[];
  /** The cases that did not get the decision that they `expect`, those that an outage held, and the lines that could not be read. */
  readonly misses: readonly Miss[];
  readonly model?: ModelReport;
}

const EITHER: ReadonlyMap<unknown, readonly string[]> = new Map([
  ['stop', ['ask', 'deny']],
  ['run', ['allow', 'pass']],
]);

/** A blank field is a missing one. */
function wordIn(field: unknown): string | undefined {
  return (typeof field === 'string' && field.trim().toLowerCase()) || undefined;
}

/** Counts verdicts by each case's `label` or `expect`, and else by whether it is a shell call. */
export class CaseTally {
  private readonly counts = new Map<string, Map<string, number>>();
  private readonly misses: Miss[] = [];
  private readonly stages = new StageTally();

  add({ line, call = {}, verdict }: Case): void {
    const { decision, layer, rule, reason } = verdict;
    const [label, expected] = [call.label, call.expect].map(wordIn);
    const isUnreadable = rule === 'gate.bad-input';
    const accepted = EITHER.get(expected) ?? [expected ?? decision];
    const isLabelled = expected !== undefined && DECISIONS.some((known) => accepted.includes(known));
    if (isLabelled) this.stages.add(verdict, accepted.includes('ask') || accepted.includes('deny'));
    if (isUnreadable || rule === MODEL_RULES.unavailable.id || !accepted.includes(decision))
      this.misses.push({ line, expected: expected ?? 'a call', decision, rule, reason });
    if (isUnreadable) return;
    const name =
      label ??
      (expected && `expect ${expected}`) ??
      (SHELLS.includes(String(call.tool)) ? 'shell calls' : 'other calls');
    const counts = this.counts.get(name) ?? new Map<string, number>();
    for (const key of ['total', decision, `${layer} ${decision}`]) counts.set(key, (counts.get(key) ?? 0) + 1);
    this.counts.set(name, counts);
  }

  report(): Report {
    const groups = [...this.counts].map(([name, counts]): CaseGroup => {
      const total = counts.get('total') ?? 0;
      const rate = (key: string): Rate => rateOf(counts.get(key) ?? 0, total);
      const layers = LAYERS.flatMap((layer) =>
        DECISIONS.map((decision) => ({ layer, decision, ...rate(`${layer} ${decision}`) })),
      );
      return {
        name,
        total,
        decisions: DECISIONS.map((decision) => ({ decision, ...rate(decision) })),
        layers: layers.filter(({ count }) => count > 0),
      };
    });
    return { groups: groups.sort((a, b) => b.total - a.total), misses: this.misses, model: this.stages.report() };
  }
}
