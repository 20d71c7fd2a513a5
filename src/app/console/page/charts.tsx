import type { ComponentChildren, VNode } from 'preact';
import { counted, figure } from '../../../core/text/counts.ts';
import { LAYERS } from '../../../core/verdict.ts';
import type { Charts, Period } from '../replies.ts';
import { compact, duration, moment, shortMoment } from './format.ts';
import { moveFocus } from './keys.ts';
import { Text } from './parts.tsx';
import { useHover, useSteadyList } from './steady.ts';

/** One stack of a column chart. The names of its amounts are also their colours' classes. */
interface Column {
  readonly label: string;
  readonly amounts: Readonly<Record<string, number>>;
}

interface Props {
  readonly charts: Charts;
  readonly calls: number;
  onChooseRule(rule: string): void;
}

export function ChartRow({ charts, calls, onChooseRule }: Props): VNode {
  const { periods, topRules, allowed, latency, modelRequests } = charts;
  const overTime = (amountsOf: (period: Period) => Column['amounts']): Column[] =>
    periods.map((period) => ({ label: moment(period.start), amounts: amountsOf(period) }));
  const layers = overTime((period) => period.layers);
  const tokens = overTime((period) => ({ input: period.inputTokens, output: period.outputTokens }));
  const bands = latency.bands.map((band) => ({ label: `From ${duration(band.from)}`, amounts: { calls: band.calls } }));
  const timeAxis = [shortMoment(periods[0]?.start ?? Date.now()), 'now'];
  return (
    <div class="charts">
      <Chart title="Calls by layer" headline={counted(calls, 'call')}>
        <Columns of={layers} axis={timeAxis} />
        <Legend of={layers} names={LAYERS} />
      </Chart>
      <Chart title="Top rules" headline={calls > 0 && `${Math.floor((100 * allowed) / calls)}% allowed`}>
        <Ranking of={topRules} onChoose={onChooseRule} />
      </Chart>
      <Chart title="Latency" headline={calls > 0 && `median ${duration(latency.median)}`}>
        <Columns of={bands} axis={latency.bands.map(({ from }) => compact(from))} />
        {calls > 0 && <p class="legend">In ms. 95% within {duration(latency.p95)}.</p>}
      </Chart>
      <Chart title="Model spend" headline={modelRequests > 0 && counted(modelRequests, 'request')}>
        {modelRequests > 0 ? (
          <>
            <Columns of={tokens} axis={timeAxis} />
            <Legend of={tokens} names={['input', 'output']} unit="tokens" />
          </>
        ) : (
          <p class="blank">No model was asked.</p>
        )}
      </Chart>
    </div>
  );
}

function Ranking({ of, onChoose }: { of: Charts['topRules']; onChoose(rule: string): void }): VNode {
  const [isOver, hover] = useHover();
  const slots = useSteadyList(of, ({ rule }) => rule, isOver);
  const most = Math.max(1, ...slots.map(({ item }) => item.calls));
  return (
    <ol class="ranking" onKeyDown={moveFocus} {...hover}>
      {slots.map(({ item: { rule, decision, calls }, isGone }, index) => (
        <li key={rule} class={isGone ? 'gone' : undefined}>
          <button type="button" title="Show its calls" tabIndex={index === 0 ? 0 : -1} onClick={() => onChoose(rule)}>
            <code>
              <Text of={rule} />
            </code>
            <span>{figure(calls)}</span>
            <i class={decision} style={{ width: `${(100 * calls) / most}%` }} />
          </button>
        </li>
      ))}
    </ol>
  );
}

function Chart({
  title,
  headline,
  children,
}: {
  title: string;
  headline: string | false;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="card chart" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <strong>{headline}</strong>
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
  const totals = names.map((name) => ({ name, total: sum(of.map(({ amounts }) => amounts[name] ?? 0)) }));
  return (
    <p class="legend">
      {totals
        .filter(({ total }) => total > 0)
        .map(({ name, total }) => (
          <span key={name}>
            <i class={name} />
            {name} <b>{figure(total)}</b>
          </span>
        ))}
      {unit}
    </p>
  );
}

function sum(amounts: readonly number[]): number {
  return amounts.reduce((total, amount) => total + amount, 0);
}
