import type { VNode } from 'preact';
import { counted, figure } from '../../../core/text/counts.ts';
import type { Activity } from '../replies.ts';
import { projectName, shortMoment } from './format.ts';
import { moveFocus } from './keys.ts';
import { Text } from './parts.tsx';
import { useHover, useSteadyList } from './steady.ts';

const SHORT_ID = 8;

interface Props {
  readonly of: Activity;
  readonly chosen?: string;
  onChoose(session: string): void;
}

export function Sessions({ of: { sessions, sessionCounts }, chosen, onChoose }: Props): VNode {
  const [isOver, hover] = useHover();
  const slots = useSteadyList(sessions, ({ id }) => id, isOver);
  const unlisted = sessionCounts.all - slots.length;
  return (
    <section class="sessions" aria-label="Sessions" onKeyDown={moveFocus} {...hover}>
      <button type="button" aria-pressed={!chosen} onClick={() => onChoose('')}>
        <strong>All sessions</strong>
        <small>
          {counted(sessionCounts.all, 'session')}, {figure(sessionCounts.live)} live
        </small>
      </button>
      {slots.map(({ item: { id, host, workspace, state, lastAt, calls, stopped } }) => (
        <button
          key={id}
          type="button"
          tabIndex={chosen === id ? 0 : -1}
          aria-pressed={chosen === id}
          onClick={() => onChoose(id)}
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
      {unlisted > 0 && <p class="quiet">Search by id for the {counted(unlisted, 'earlier session')}.</p>}
    </section>
  );
}
