import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Approvals, HeldCall } from '../replies.ts';
import { Button, Confirm } from './buttons.tsx';
import { type QueryState, request, useAction } from './client.ts';
import { moment } from './format.ts';
import { AllowFromNowOn } from './grant-offer.tsx';
import { Empty, Outcome, Text } from './parts.tsx';
import { type Slot, useSteadyList } from './steady.ts';
import { Arguments, Circumstances, Explanation } from './verdict.tsx';

const ABSENCES = { '1 hour': 1, '4 hours': 4, '8 hours': 8, '1 day': 24, '3 days': 72 };
const TONES = { pending: 'ask', approved: 'allow', rejected: 'deny' };

interface Props {
  readonly approvals: QueryState<Approvals>;
}

export function ApprovalsView({ approvals }: Props): VNode {
  const [clearings, setClearings] = useState(0);
  return (
    <div class="sheet">
      <header>
        <h1>Approvals</h1>
        <Button label="Clear finished" onClick={() => setClearings(clearings + 1)} />
      </header>
      <Away approvals={approvals} />
      <Cards key={clearings} approvals={approvals} />
    </div>
  );
}

function Away({ approvals: { data, refresh } }: Props): VNode {
  const [hours, setHours] = useState(8);
  const action = useAction(refresh);
  const until = data?.awayUntil;
  const change = (): Promise<void> =>
    action.run(async () => void (await request('away', { hours: until ? 0 : hours })));
  return (
    <section class="actions" aria-label="Away mode">
      <Outcome of={action} tone={until ? 'ask' : ''}>
        {until
          ? `You are away until ${moment(until)}: each ask is held here.`
          : 'You are not away: an ask opens a prompt.'}
      </Outcome>
      <select
        aria-label="How long"
        disabled={until !== undefined}
        value={hours}
        onChange={({ currentTarget }) => setHours(Number(currentTarget.value))}
      >
        {Object.entries(ABSENCES).map(([name, value]) => (
          <option key={name} value={value}>
            {name}
          </option>
        ))}
      </select>
      <Button label={until ? 'I am back' : 'Go away'} isOff={!data || action.isBusy} onClick={change} />
    </section>
  );
}

function Cards({ approvals: { data, refresh } }: Props): VNode {
  const slots = useSteadyList(data?.calls ?? [], ({ key }) => key);
  return (
    <>
      {data && slots.length === 0 && (
        <Empty title="No call is waiting">A call waits here when it needs you and its host cannot ask.</Empty>
      )}
      {slots.map((slot) => (
        <Card key={slot.item.key} {...slot} refresh={refresh} />
      ))}
    </>
  );
}

/** A card keeps its size and its buttons, whatever becomes of its call. */
function Card({ item: call, isGone, refresh }: Slot<HeldCall> & { refresh(): Promise<void> }): VNode {
  const { id, key, state, atPrompt } = call;
  const [{ record, input, caveats }] = useState(call);
  const action = useAction(refresh);
  const isOff = isGone || atPrompt || action.isBusy;
  const answer = (next: HeldCall['state']): Promise<void> =>
    action.run(async () => void (await request('answer', { key, shown: state, state: next })));
  return (
    <article class={isGone ? 'card gone' : 'card'} aria-label={`Call ${id}`}>
      <Explanation subject={record.subject} verdict={{ ...record, retry: undefined, next: undefined }}>
        <Arguments input={input} except={record.subject} />
      </Explanation>
      <h3>Call {id}</h3>
      <Circumstances record={record} />
      <Caveats of={caveats} />
      <div class="actions">
        <Outcome of={action} tone={isGone ? '' : TONES[state]}>
          {(isGone && action.done) || statusOf(call, isGone)}
        </Outcome>
        {record.layer === 'classifier' && (
          <AllowFromNowOn call={call} isOff={isOff || state !== 'pending'} action={action} />
        )}
        <Button label="Reject" isOff={isOff || state === 'rejected'} onClick={() => answer('rejected')} />
        <Confirm
          label="Approve"
          tone="primary"
          question="Let this exact call run once?"
          premise={state}
          isOff={isOff || state === 'approved'}
          onConfirm={() => answer('approved')}
        >
          <p>
            <Text of={`${record.call?.tool} in ${record.call?.cwd}`} />
          </p>
          <Arguments input={call.input} />
          <Caveats of={call.caveats} />
        </Confirm>
      </div>
    </article>
  );
}

function Caveats({ of }: { readonly of: readonly string[] }): VNode {
  return (
    <>
      {of.map((caveat) => (
        <p key={caveat} class="notice ask">
          {caveat}
        </p>
      ))}
    </>
  );
}

function statusOf({ state, expires, atPrompt }: HeldCall, isGone: boolean): string {
  if (isGone) {
    if (Date.now() >= expires)
      return state === 'pending' ? 'It expired without an answer.' : `It was ${state}, and that has expired.`;
    return state === 'pending'
      ? 'It no longer waits: it was settled elsewhere.'
      : `It was ${state}, and is now finished.`;
  }
  if (state === 'approved') return `Approved. It runs once, if the agent makes the call again by ${moment(expires)}.`;
  if (state === 'rejected') return `Rejected. Until ${moment(expires)}, the agent is told so.`;
  return atPrompt ? "It waits at the agent's own prompt. Answer it there." : 'It waits for your answer.';
}
