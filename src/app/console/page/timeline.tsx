import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { VerdictRecord } from '../../../state/ledger/record.ts';
import type { VerdictRow } from '../replies.ts';
import { useReading } from './client.ts';
import { clock, day, isSameDay, moment } from './format.ts';
import { moveFocus } from './keys.ts';
import { Badge, Text } from './parts.tsx';
import { Arguments, Circumstances, Explanation } from './verdict.tsx';

interface Props {
  readonly rows: readonly VerdictRow[];
  readonly chosen?: string;
  /** The list returns to the chosen call, or to its top, when this changes. */
  readonly place: string;
  onChoose(id: string): void;
  onScroll(): void;
}

/** Focusing a call selects it. */
export function Timeline({ rows, chosen, place, onChoose, onScroll }: Props): VNode {
  const stop = rows.find(({ id }) => id === chosen) ?? rows[0];
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    const row = list.current?.querySelector<HTMLElement>('[aria-current="true"]');
    list.current?.scrollTo({ top: row ? row.offsetTop - list.current.clientHeight / 2 : 0 });
  }, [place]);
  return (
    <ol
      ref={list}
      class="timeline"
      aria-label="Calls"
      onKeyDown={moveFocus}
      onScroll={({ currentTarget }) => currentTarget.scrollTop > 0 && onScroll()}
    >
      {rows.map(({ id, at, decision, tool, subject, rule }, index) => (
        <li key={id}>
          {!isSameDay(at, rows[index - 1]?.at ?? Date.now()) && <h3>{day(at)}</h3>}
          <button
            type="button"
            tabIndex={id === stop?.id ? 0 : -1}
            aria-current={id === chosen}
            onFocus={() => onChoose(id)}
            onClick={({ currentTarget }) => {
              currentTarget.focus();
              onChoose(id);
            }}
          >
            <time title={moment(at)}>{clock(at)}</time>
            <Badge decision={decision} />
            <code>
              {tool !== 'Bash' && tool !== subject && (
                <span class="quiet">
                  <Text of={tool ?? '(no readable call)'} />{' '}
                </span>
              )}
              <Text of={subject} />
            </code>
            <span class="quiet">
              <Text of={rule} />
            </span>
          </button>
        </li>
      ))}
    </ol>
  );
}

export function Detail({ id }: { readonly id: string }): VNode {
  const { data: record, error } = useReading<VerdictRecord>(`verdicts/${encodeURIComponent(id)}`, { once: true });
  if (!record) return <Text of={error} />;
  return (
    <>
      <Explanation subject={record.subject} verdict={record}>
        {record.call?.tool.startsWith('mcp__') && <Arguments input={record.call.input} />}
      </Explanation>
      <h3>
        Record <Text of={record.id} />
      </h3>
      <Circumstances record={record} />
    </>
  );
}
