import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { counted, figure } from '../../../core/text/counts.ts';
import { DECISIONS } from '../../../core/verdict.ts';
import type { Filter } from '../activity.ts';
import type { Activity, SessionSummary } from '../replies.ts';
import { ChartRow } from './charts.tsx';
import { useReading } from './client.ts';
import { projectName, shortMoment } from './format.ts';
import { moveFocus, useFocusKey } from './keys.ts';
import { Empty, Notice, Text } from './parts.tsx';
import { Detail, Timeline } from './timeline.tsx';

const RANGES = { 'All time': '', 'Last hour': '1', 'Last 24 hours': '24', 'Last 7 days': '168' };
const SHORT_ID = 8;

interface FilterProps {
  readonly filter: Filter;
  onChange(change: Filter): void;
}

export function ActivityView(): VNode {
  const [filter, setFilter] = useState<Filter>({});
  /** Where each of the pages that led to this one ended. */
  const [cursors, setCursors] = useState<readonly string[]>([]);
  const [picked, pick] = useState<string>();
  const query = new URLSearchParams({ ...filter, before: cursors.at(-1) ?? '' });
  const { data, error } = useReading<Activity>(`activity?${query}`);
  if (!data) return error ? <Notice error={error} /> : <Empty title="One moment">Reading the ledger.</Empty>;

  const { sessions, rows, hasOlder, matching, charts } = data;
  const chosen = picked ?? rows[0]?.id;
  function turnTo(next: readonly string[]): void {
    setCursors(next);
    pick(undefined);
  }
  function onChange(change: Filter): void {
    setFilter((last) => ({ ...last, ...change }));
    turnTo([]);
  }
  const older = (): void => turnTo([...cursors, ...rows.slice(-1).map(({ id }) => id)]);
  return (
    <div class="activity">
      <Sessions sessions={sessions} filter={filter} onChange={onChange} />
      <div class="overview">
        <Notice error={error} />
        <ChartRow charts={charts} calls={matching} onChooseRule={(text) => onChange({ text })} />
      </div>
      <section class="card calls" aria-label="Timeline">
        <Filters filter={filter} onChange={onChange} />
        {rows.length === 0 && <NoCalls filter={filter} />}
        <Timeline key={query.toString()} rows={rows} chosen={chosen} onChoose={pick} />
        <footer>
          <span class="quiet">
            Page {cursors.length + 1}. <kbd>↑</kbd> <kbd>↓</kbd> move, <kbd>/</kbd> searches.
          </span>
          <button
            type="button"
            class="button"
            disabled={cursors.length === 0}
            onClick={() => turnTo(cursors.slice(0, -1))}
          >
            Newer
          </button>
          <button type="button" class="button" disabled={!hasOlder} onClick={older}>
            Older
          </button>
        </footer>
      </section>
      <section class="card detail" aria-label="Verdict">
        {chosen && <Detail id={chosen} />}
      </section>
    </div>
  );
}

function NoCalls({ filter }: { readonly filter: Filter }): VNode {
  return Object.values(filter).some(Boolean) ? (
    <Empty title="No calls match">Try another session, text, decision or period.</Empty>
  ) : (
    <Empty title="No calls yet">
      They appear here once <code>gatehouse install</code> has put the gate in front of an agent.
    </Empty>
  );
}

function Sessions({ sessions, filter, onChange }: FilterProps & { sessions: readonly SessionSummary[] }): VNode {
  return (
    <section class="sessions" aria-label="Sessions" onKeyDown={moveFocus}>
      <button type="button" aria-pressed={!filter.session} onClick={() => onChange({ session: '' })}>
        <strong>All sessions</strong>
        <span class="quiet">{sessions.filter(({ state }) => state === 'live').length} live</span>
      </button>
      {sessions.map(({ id, host, workspace, state, lastAt, calls, stopped }) => (
        <button
          key={id}
          type="button"
          tabIndex={filter.session === id ? 0 : -1}
          aria-pressed={filter.session === id}
          onClick={() => onChange({ session: id })}
        >
          <strong>
            <Text of={projectName(workspace)} />
          </strong>
          <span class={`state ${state}`}>{state === 'idle' ? shortMoment(lastAt) : state}</span>
          <small>
            <Text of={`${host} · ${id.slice(0, SHORT_ID)}`} />
          </small>
          <small>
            {counted(calls, 'call')}, {figure(stopped)} stopped
          </small>
        </button>
      ))}
    </section>
  );
}

function Filters({ filter, onChange }: FilterProps): VNode {
  const search = useFocusKey<HTMLInputElement>('/');
  return (
    <header>
      <input
        ref={search}
        type="search"
        aria-label="Search calls"
        placeholder="Search commands and rules"
        value={filter.text ?? ''}
        onInput={({ currentTarget }) => onChange({ text: currentTarget.value })}
      />
      <select aria-label="Decision" onChange={({ currentTarget }) => onChange({ decision: currentTarget.value })}>
        <option value="">Any decision</option>
        {DECISIONS.map((decision) => (
          <option key={decision}>{decision}</option>
        ))}
      </select>
      <select aria-label="Period" onChange={({ currentTarget }) => onChange({ hours: currentTarget.value })}>
        {Object.entries(RANGES).map(([name, hours]) => (
          <option key={name} value={hours}>
            {name}
          </option>
        ))}
      </select>
    </header>
  );
}
