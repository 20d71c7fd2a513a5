import type { ComponentChildren, VNode } from 'preact';
import { counted } from '../../model/counts.ts';
import { LAYERS } from '../../model/verdict.ts';
import type { Charts, Period } from '../replies.ts';
import { compact, duration, moment, shortMoment } from './format.ts';
import { Text } from './parts.tsx';

/** One stack of a column chart. The names of its amounts are also their colours' classes. */
interface Column {
  readonly label: string;
  readonly amounts: Readonly<Record<string, number>>;
}

export function ChartRow({ charts, calls }: { readonly charts: Charts; readonly calls: number }): VNode {
  const { periods, topRules, latency, modelRequests } = charts;
  const overTime = (amountsOf: (period: Period) => Column['amounts']): Column[] =>
    periods.map((period) => ({ label: moment(period.start), amounts: amountsOf(period) }));
  const layers = overTime((period) => period.layers);
  const tokens = overTime((period) => ({ input: period.inputTokens, output: period.outputTokens }));
  const bands = latency.bands.map((band) => ({ label: `From ${duration(band.from)}`, amounts: { calls: band.calls } }));
  const timeAxis = [shortMoment(periods[0]?.start ?? Date.now()), 'now'];
  return (
    <div class="charts">
      <Chart title="Calls by layer" figure={counted(calls, 'call')}>
        <Columns of={layers} axis={timeAxis} />
        <Legend of={layers} names={LAYERS} />
      </Chart>
      <Chart title="Top rules">
        <ol class="ranking">
          {topRules.map(({ rule, decision, calls: hits }) => (
            <li key={rule}>
              <code>
                <Text of={rule} />
              </code>
              <span>{compact(hits)}</span>
              <i class={decision} style={{ width: `${(100 * hits) / (topRules[0]?.calls ?? 1)}%` }} />
            </li>
          ))}
        </ol>
      </Chart>
      <Chart title="Latency" figure={`median ${duration(latency.median)}`}>
        <Columns of={bands} axis={latency.bands.map(({ from }) => compact(from))} />
        <p class="legend">In ms. 95% took {duration(latency.p95)} or less.</p>
      </Chart>
      <Chart title="Model spend" figure={counted(modelRequests, 'request')}>
        <Columns of={tokens} axis={timeAxis} />
        <Legend of={tokens} names={['input', 'output']} unit="tokens" />
      </Chart>
    </div>
  );
}

function Chart({ title, figure, children }: { title: string; figure?: string; children: ComponentChildren }): VNode {
  return (
    <section class="card chart" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <strong>{figure}</strong>
      </header>
      {children}
    </section>
  );
}

function Columns({ of, axis }: { of: readonly Column[]; axis: readonly string[] }): VNode {
  const tallest = Math.max(1, ...of.map(({ amounts }) => sum(Object.values(amounts))));
  return (
    <div aria-hidden="true">
      <div class="columns">
        {of.map(({ label, amounts }, index) => {
          const parts = Object.entries(amounts).filter(([, amount]) => amount > 0);
          return (
            <div key={index} title={[label, ...parts.map(([name, amount]) => `${name}: ${amount}`)].join('\n')}>
              {parts.map(([name, amount]) => (
                <i key={name} class={name} style={{ height: `${(100 * amount) / tallest}%` }} />
              ))}
            </div>
          );
        })}
      </div>
      <div class={axis.length === of.length ? 'axis even' : 'axis'}>
        {axis.map((label) => (
          <span key={label}>{label}</span>
        ))}
      </div>
    </div>
  );
}

function Legend({ of, names, unit }: { of: readonly Column[]; names: readonly string[]; unit?: string }): VNode {
  return (
    <p class="legend">
      {names.map((name) => (
        <span key={name}>
          <i class={name} />
          {name} <b>{compact(sum(of.map(({ amounts }) => amounts[name] ?? 0)))}</b>
        </span>
      ))}
      {unit}
    </p>
  );
}

function sum(amounts: readonly number[]): number {
  return amounts.reduce((total, amount) => total + amount, 0);
}
