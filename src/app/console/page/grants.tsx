import type { VNode } from 'preact';
import type { Grant } from '../../../state/approvals/grants.ts';
import type { Grants } from '../replies.ts';
import { Confirm } from './buttons.tsx';
import { request, useAction, useReading } from './client.ts';
import { moment } from './format.ts';
import { Empty, Facts, Outcome, Text, Trouble } from './parts.tsx';
import { type Slot, useSteadyList } from './steady.ts';

export function GrantsView(): VNode {
  const { data, error, refresh } = useReading<Grants>('grants');
  const slots = useSteadyList(data?.grants ?? [], ({ id }) => id);
  return (
    <div class="sheet">
      <h1>Grants</h1>
      <Trouble error={error} />
      {data?.managedOnly && <p class="notice ask">Under the managed policy, no grant has any effect.</p>}
      {data && slots.length === 0 && (
        <Empty title="There are no grants">
          Make one from a call under Approvals, or in your terminal with <code>gatehouse grant</code>.
        </Empty>
      )}
      {slots.map((slot) => (
        <Card key={slot.item.id} {...slot} refresh={refresh} />
      ))}
    </div>
  );
}

function Card({ item, isGone, refresh }: Slot<Grants['grants'][number]> & { refresh(): Promise<void> }): VNode {
  const { id, file, grant, allows = `${file} cannot be read, and allows nothing` } = item;
  const action = useAction(refresh);
  const revoke = (): Promise<void> => action.run(async () => `Revoked ${await request('revoke', { id })}.`);
  const subject = (
    <pre>
      <Text of={allows} />
    </pre>
  );
  return (
    <article class={isGone ? 'card gone' : 'card'}>
      {subject}
      {grant && <Facts of={{ ...termsOf(grant), Id: id }} />}
      <div class="actions">
        <Outcome of={action}>{isGone ? (action.done ?? 'It was revoked, or has expired.') : ''}</Outcome>
        <Confirm
          label="Revoke"
          tone="danger"
          question="End this grant?"
          isOff={isGone || action.isBusy}
          onConfirm={revoke}
        >
          {subject}
        </Confirm>
      </div>
    </article>
  );
}

export function termsOf({ scope, expires, note }: Grant): Record<string, string | undefined> {
  const within = scope.kind === 'session' ? `session ${scope.session}` : scope.kind === 'project' && scope.project;
  return { Where: within || 'everywhere', Until: expires ? moment(expires) : 'it is revoked', Note: note };
}
