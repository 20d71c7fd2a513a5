import type { VNode } from 'preact';
import type { VerdictRecord } from '../../ledger/record.ts';
import type { Row } from '../replies.ts';
import { useReading } from './client.ts';
import { moment, shortMoment } from './format.ts';
import { Badge, Notice, Text } from './parts.tsx';
import { Circumstances, Explanation } from './verdict.tsx';

const STEPS: Readonly<Record<string, number>> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };

interface Props {
  readonly rows: readonly Row[];
  readonly chosen?: string;
  onChoose(id: string): void;
}

/** The list is one stop for Tab. The arrow keys move within it, and the choice follows the focus. */
export function Timeline({ rows, chosen, onChoose }: Props): VNode {
  const stop = rows.find(({ id }) => id === chosen) ?? rows[0];
  function move(event: KeyboardEvent, from: number): void {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    document.getElementById(`call-${rows[from + step]?.id}`)?.focus();
  }
  return (
    <ol class="timeline" aria-label="Calls">
      {rows.map(({ id, at, decision, tool, subject, rule }, index) => (
        <li key={id}>
          <button
            type="button"
            id={`call-${id}`}
            tabIndex={id === stop?.id ? 0 : -1}
            aria-current={id === chosen}
            onFocus={() => onChoose(id)}
            onClick={({ currentTarget }) => currentTarget.focus()}
            onKeyDown={(event) => move(event, index)}
          >
            <time title={moment(at)}>{shortMoment(at)}</time>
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
