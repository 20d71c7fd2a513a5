import { type Decision, LAYERS } from '../../core/verdict.ts';
import type { Charts, Period, VerdictRow } from './replies.ts';

const PERIODS = 30;
const SHORTEST_PERIOD_MS = 1000;
const TOP_RULES = 5;
const LATENCY_BANDS_MS = [0, 2, 5, 10, 30, 100, 1000];

/** The charts of some calls, from the first of them until `now`. */
export function chartsOf(rows: readonly VerdictRow[], now: number): Charts {
  return {
    periods: periodsOf(rows, now),
    topRules: topRulesOf(rows),
    allowed: rows.reduce((sum, { decision }) => sum + Number(decision === 'allow'), 0),
    latency: latencyOf(rows),
    modelRequests: rows.reduce((sum, { usage }) => sum + (usage?.requests ?? 0), 0),
  };
}

function periodsOf(rows: readonly VerdictRow[], now: number): Period[] {
  const first = rows.reduce((earliest, { at }) => Math.min(earliest, at), now - PERIODS * SHORTEST_PERIOD_MS);
  const length = (now - first) / PERIODS;
  const periods = Array.from({ length: PERIODS }, (_, index) => ({
    start: first + index * length,
    layers: Object.fromEntries(LAYERS.map((layer) => [layer, 0])) as Period['layers'],
    inputTokens: 0,
    outputTokens: 0,
  }));
  for (const { at, layer, usage } of rows) {
    const period = periods[Math.min(Math.floor((at - first) / length), PERIODS - 1)];
    if (!period) continue;
    period.layers[layer] += 1;
    period.inputTokens += usage?.inputTokens ?? 0;
    period.outputTokens += usage?.outputTokens ?? 0;
  }
  return periods;
}

/** Each rule comes with the decision that it last gave. */
function topRulesOf(rows: readonly VerdictRow[]): Charts['topRules'] {
  const rules = new Map<string, { rule: string; decision: Decision; calls: number }>();
  for (const { rule, decision } of rows) rules.set(rule, { rule, decision, calls: (rules.get(rule)?.calls ?? 0) + 1 });
  return [...rules.values()].sort((a, b) => b.calls - a.calls).slice(0, TOP_RULES);
}

function latencyOf(rows: readonly VerdictRow[]): Charts['latency'] {
  const times = new Float64Array(rows.map(({ durationMs }) => durationMs)).sort();
  const quantile = (share: number): number => times[Math.ceil(times.length * share) - 1] ?? 0;
  const below = (limit: number): number => times.findLastIndex((time) => time < limit) + 1;
  const bands = LATENCY_BANDS_MS.map((from, index) => ({
    from,
    calls: below(LATENCY_BANDS_MS[index + 1] ?? Number.POSITIVE_INFINITY) - below(from),
  }));
  return { median: quantile(0.5), p95: quantile(0.95), bands };
}
