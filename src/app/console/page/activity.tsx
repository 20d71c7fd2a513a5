import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { counted, figure } from '../../../core/text/counts.ts';
import { DECISIONS } from '../../../core/verdict.ts';
import type { Filter } from '../activity.ts';
import type { Activity } from '../replies.ts';
import { type Address, navigate, queryOf } from './address.ts';
import { Button } from './buttons.tsx';
import { ChartRow } from './charts.tsx';
import { useReading } from './client.ts';
import { useFocusKey } from './keys.ts';
import { Empty, Text, Trouble } from './parts.tsx';
import { Sessions } from './sessions.tsx';
import { Detail, Timeline } from './timeline.tsx';

const RANGES = { 'All time': '', 'Last hour': '1', 'Last 24 hours': '24', 'Last 7 days': '168' };
const FOLLOWING = { upto: '', page: '', call: '' };

function changeFilter(change: Filter, replace = false): void {
  navigate({ ...change, ...FOLLOWING }, { replace });
}

export function ActivityView({ address }: { readonly address: Address }): VNode {
  const { view: _, call, upto, page, ...filter } = address;
  const { data, error } = useReading<Activity>(`activity?${queryOf({ ...filter, upto, page })}`);
  /** In a narrow window the verdict lies over the list, from a choice until it is closed. */
  const [isRaised, setRaised] = useState(false);
  useEffect(() => {
    if (isRaised) document.querySelector('.timeline :focus')?.scrollIntoView({ block: 'nearest' });
  }, [isRaised, call]);
  if (!data)
    return <Empty title={error ? 'The ledger cannot be shown' : 'One moment'}>{error ?? 'Reading the ledger.'}</Empty>;

  const { rows, matching, charts, damaged } = data;
  const chosen = call ?? rows[0]?.id;
  /** Stops following: the list and the verdict stay as they are shown. */
  const hold = (id = chosen): void => navigate({ upto: upto ?? data.upto, call: id }, { replace: true });
  function choose(id: string): void {
    hold(id);
    setRaised(true);
  }
  return (
    <div class="activity">
      <Trouble error={error} />
      <Sessions of={data} chosen={filter.session} onChoose={(session) => changeFilter({ session })} />
      <ChartRow charts={charts} calls={matching} onChooseRule={(rule) => changeFilter({ rule })} />
      <section class="card calls" aria-label="Timeline">
        <Filters filter={filter} />
        {rows.length === 0 && <NoCalls filter={filter} />}
        <Timeline
          rows={rows}
          chosen={chosen}
          place={`${rows[0]?.id} ${data.page}`}
          onChoose={choose}
          onScroll={() => hold()}
        />
        {damaged > 0 && <p class="notice ask">{counted(damaged, 'damaged line')} of the ledger cannot be shown.</p>}
        <Pager of={data} upto={upto} />
      </section>
      <section
        key={chosen}
        class={isRaised && call ? 'card detail raised' : 'card detail'}
        aria-label="Verdict"
        onPointerDown={() => hold()}
        onFocusIn={() => hold()}
        onWheel={() => hold()}
      >
        <Button label="Close" onClick={() => setRaised(false)} />
        {chosen && <Detail id={chosen} />}
      </section>
    </div>
  );
}

function Pager({ of, upto }: { readonly of: Activity; readonly upto?: string }): VNode {
  const { page, pages, arrived } = of;
  const turnTo = (next: number): void => navigate({ upto: upto ?? of.upto, page: String(next), call: '' });
  const paused = arrived > 0 ? `${figure(arrived)} new` : 'Follow';
  return (
    <footer>
      <span>
        <Button
          label={upto ? paused : 'Following'}
          tone={upto && arrived > 0 ? 'primary' : undefined}
          isOff={!upto}
          onClick={() => navigate(FOLLOWING)}
        />
      </span>
      <span class="quiet">
        {figure(page)} of {figure(pages)}
      </span>
      <Button label="Newer" isOff={page === 1} onClick={() => turnTo(page - 1)} />
      <Button label="Older" isOff={page === pages} onClick={() => turnTo(page + 1)} />
    </footer>
  );
}

function NoCalls({ filter }: { readonly filter: Filter }): VNode {
  return Object.values(filter).some(Boolean) ? (
    <Empty title="No calls match">Try another session, text, rule, decision or period.</Empty>
  ) : (
    <Empty title="No calls yet">
      They appear here once <code>gatehouse install</code> has put the gate in front of an agent.
    </Empty>
  );
}

function Filters({ filter }: { readonly filter: Filter }): VNode {
  const search = useFocusKey<HTMLInputElement>('/');
  return (
    <header>
      <input
        ref={search}
        type="search"
        aria-label="Search calls"
        placeholder="Search commands, rules, tools and ids"
        value={filter.text ?? ''}
        onInput={({ currentTarget }) => changeFilter({ text: currentTarget.value }, Boolean(filter.text))}
      />
      <select
        aria-label="Decision"
        value={filter.decision ?? ''}
        onChange={({ currentTarget }) => changeFilter({ decision: currentTarget.value })}
      >
        <option value="">Any decision</option>
        {DECISIONS.map((decision) => (
          <option key={decision}>{decision}</option>
        ))}
      </select>
      <select
        aria-label="Period"
        value={filter.hours ?? ''}
        onChange={({ currentTarget }) => changeFilter({ hours: currentTarget.value })}
      >
        {Object.entries(RANGES).map(([name, hours]) => (
          <option key={name} value={hours}>
            {name}
          </option>
        ))}
      </select>
      {filter.rule && (
        <button type="button" class="button" title="Show every rule" onClick={() => changeFilter({ rule: '' })}>
          Rule <Text of={filter.rule} /> ×
        </button>
      )}
    </header>
  );
}
