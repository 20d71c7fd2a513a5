import type { VNode } from 'preact';
import type { Waiting } from '../replies.ts';
import { type QueryState, request, useAction } from './client.ts';
import { moment } from './format.ts';
import { Confirm, Empty, Notice, Text } from './parts.tsx';
import { Circumstances, Explanation } from './verdict.tsx';

type Answer = 'approved' | 'rejected';

export function ApprovalsView({ pending }: { readonly pending: QueryState<Waiting[]> }): VNode {
  const action = useAction(pending.refresh);
  const answer = ({ id, key }: Waiting, state: Answer): Promise<void> =>
    action.run(async () => {
      const { expires } = await request<{ expires: number }>('answer', { key, state });
      return state === 'approved'
        ? `Approved ${id}. It runs once, if the agent makes the call again by ${moment(expires)}.`
        : `Rejected ${id}.`;
    });
  return (
    <div class="sheet">
      <h1>Approvals</h1>
      <Notice done={action.done} error={action.error ?? pending.error} />
      {pending.data?.length === 0 && (
        <Empty title="No call is waiting">A call waits here when it needs you and its host cannot ask.</Empty>
      )}
      {pending.data?.map((call) => (
        <WaitingCall key={call.key} call={call} onAnswer={(state) => answer(call, state)} />
      ))}
    </div>
  );
}

function WaitingCall({ call, onAnswer }: { call: Waiting; onAnswer(state: Answer): void }): VNode {
  const { id, record, input, caveats } = call;
  return (
    <article class="card" aria-label={`Call ${id}`}>
      <Explanation subject={record.subject} verdict={{ ...record, retry: undefined, next: undefined }} />
      <h3>Call {id}</h3>
      <Circumstances record={record} />
      <div class="actions">
        <button type="button" class="button" onClick={() => onAnswer('rejected')}>
          Reject
        </button>
        <Confirm
          label="Approve"
          tone="primary"
          question="Let this exact call run once?"
          onConfirm={() => onAnswer('approved')}
        >
          <p>
            <Text of={`${record.call?.tool} in ${record.call?.cwd}`} />
          </p>
          {Object.entries(input).map(([name, value]) => (
            <div key={name}>
              <code class="quiet">
                <Text of={name} />
              </code>
              <pre>
                <Text of={typeof value === 'string' ? value : JSON.stringify(value)} />
              </pre>
            </div>
          ))}
          {caveats.map((caveat) => (
            <p key={caveat}>{caveat}</p>
          ))}
        </Confirm>
      </div>
    </article>
  );
}
