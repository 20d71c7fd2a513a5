import type { VNode } from 'preact';
import type { VerdictRecord } from '../../../state/ledger/record.ts';
import type { VerdictRow } from '../replies.ts';
import { useReading } from './client.ts';
import { clock, day, isSameDay, moment } from './format.ts';
import { moveFocus } from './keys.ts';
import { Badge, Notice, Text } from './parts.tsx';
import { Circumstances, Explanation } from './verdict.tsx';

interface Props {
  readonly rows: readonly VerdictRow[];
  readonly chosen?: string;
  onChoose(id: string): void;
}

/** Focusing a call selects it. */
export function Timeline({ rows, chosen, onChoose }: Props): VNode {
  const stop = rows.find(({ id }) => id === chosen) ?? rows[0];
  return (
    <ol class="timeline" aria-label="Calls" onKeyDown={moveFocus}>
      {rows.map(({ id, at, decision, tool, subject, rule }, index) => (
        <li key={id}>
          {!isSameDay(at, rows[index - 1]?.at ?? Date.now()) && <h3>{day(at)}</h3>}
          <button
            type="button"
            tabIndex={id === stop?.id ? 0 : -1}
            aria-current={id === chosen}
            onFocus={() => onChoose(id)}
            onClick={({ currentTarget }) => currentTarget.focus()}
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
  if (error || !record) return <Notice error={error} />;
  return (
    <>
      <Explanation key={record.id} subject={record.subject} verdict={record} />
      <h3>
        Record <Text of={record.id} />
      </h3>
      <Circumstances record={record} />
    </>
  );
}
