import type { VNode } from 'preact';
import type { Grant } from '../../../state/approvals/grants.ts';
import type { Grants } from '../replies.ts';
import { request, useAction, useReading } from './client.ts';
import { moment } from './format.ts';
import { Confirm, Empty, Facts, Notice, Text } from './parts.tsx';

export function GrantsView(): VNode {
  const { data, error, refresh } = useReading<Grants>('grants');
  const action = useAction(refresh);
  const revoke = (id: string): Promise<void> => action.run(async () => `Revoked ${await request('revoke', { id })}.`);
  return (
    <div class="sheet">
      <h1>Grants</h1>
      <Notice done={action.done} error={action.error ?? error} />
      {data?.managedOnly && <p class="notice ask">Under the managed policy, no grant has any effect.</p>}
      {data?.grants.length === 0 && (
        <Empty title="There are no grants">
          Make one in your terminal with <code>gatehouse grant</code>.
        </Empty>
      )}
      {data?.grants.map(({ id, file, grant, allows = `${file} cannot be read, and allows nothing` }) => (
        <article key={id} class="card">
          <header>
            <code>
              <Text of={allows} />
            </code>
            <Confirm label="Revoke" tone="danger" question="End this grant?" onConfirm={() => revoke(id)}>
              <pre>
                <Text of={allows} />
              </pre>
            </Confirm>
          </header>
          {grant && <Facts of={termsOf(grant)} />}
        </article>
      ))}
    </div>
  );
}

function termsOf({ id, scope, expires, note }: Grant): Record<string, string | undefined> {
  const within = scope.kind === 'session' ? `session ${scope.session}` : scope.kind === 'project' && scope.project;
  return { Where: within || 'everywhere', Until: expires ? moment(expires) : 'it is revoked', Note: note, Id: id };
}
