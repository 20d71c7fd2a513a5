import { hostname } from 'node:os';
import type { AlertEvent } from '../../../core/alert.ts';
import { visible } from '../../../core/text/visible.ts';
import { shortened } from '../../../core/text/words.ts';
import type { RenderedVerdict } from '../../../core/verdict.ts';
import type { Alert } from '../../../state/alerts/queue.ts';
import { type Judged, toRecord } from '../../../state/ledger/record.ts';
import { argumentFor } from '../../../state/recovery/halted.ts';

/** What an alert is about. `id` is the verdict's in the ledger. */
export interface AlertContext extends Omit<Judged, 'verdict' | 'durationMs'> {
  readonly verdict?: RenderedVerdict;
  readonly id?: string;
  /** Set if it is to be sent however many like it have been. */
  readonly isNews?: boolean;
}

const TITLES: Readonly<Record<Alert['event'], string>> = {
  floor: 'The floor denied a call',
  termination: 'An agent was kept from ending a process',
  'host-denial': "The host's own classifier denied a call",
  injection: 'A tool result looks like a prompt injection',
  blocks: 'An agent keeps being blocked',
  approval: 'A call is waiting for your approval',
  test: 'This is a test alert',
};
const LONGEST = 400;
const NO_VERDICT: RenderedVerdict = { decision: 'pass', layer: 'classifier', rule: '', reason: '', effects: [] };

/** The events that a verdict is, the most urgent first. */
export function eventsOf(verdict: RenderedVerdict): AlertEvent[] {
  const { decision, rule, refusedBy: refuser, effects } = verdict;
  if (decision === 'allow' || decision === 'pass') return [];
  const endsProcess = effects.some((effect) => effect.kind === 'signal' && effect.decision !== 'allow');
  const holds: readonly (readonly [AlertEvent, boolean])[] = [
    ['floor', refuser === 'floor' || rule === 'gate.settings-change'],
    ['termination', endsProcess && refuser !== 'person'],
    ['host-denial', refuser === 'host'],
    ['approval', refuser === 'absent-person'],
  ];
  return holds.flatMap(([event, isSo]) => (isSo ? [event] : []));
}

export function alertFor(event: Alert['event'], { verdict = NO_VERDICT, id, ...context }: AlertContext): Alert {
  const { time, session, subject, reason } = toRecord({ ...context, verdict, durationMs: 0 });
  const argument = argumentFor(session);
  const next = [
    event === 'termination' && `ps ${argument}`.replace(' --all', ''),
    verdict.approval && `approve ${verdict.approval}`,
    id && !verdict.approval && `why ${id}`,
    event !== 'termination' && event !== 'approval' && `incident ${argument}`,
    `halt ${argument}`,
  ];
  return {
    v: 1,
    event,
    time,
    title: `Gatehouse: ${TITLES[event]}`,
    machine: hostname(),
    session: shortLine(session),
    call: shortLine(subject),
    reason: shortLine(reason),
    next: next.flatMap((words) => (words ? `gatehouse ${words}` : [])),
  };
}

function shortLine(text = ''): string | undefined {
  return shortened(visible(text), LONGEST) || undefined;
}
