import { render, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Waiting } from '../replies.ts';
import { ActivityView } from './activity.tsx';
import { ApprovalsView } from './approvals.tsx';
import { access, open, useReading } from './client.ts';
import { GrantsView } from './grants.tsx';
import { Empty } from './parts.tsx';
import { ProcessesView } from './processes.tsx';
import { TrialView } from './trial.tsx';

function Console(): VNode {
  const pending = useReading<Waiting[]>('pending');
  const waiting = pending.data?.length ?? 0;
  const views = {
    Activity: <ActivityView />,
    Approvals: <ApprovalsView pending={pending} />,
    Grants: <GrantsView />,
    Processes: <ProcessesView />,
    'Try a command': <TrialView />,
  };
  const names = Object.keys(views) as (keyof typeof views)[];
  const [shown, show] = useState<keyof typeof views>('Activity');
  useEffect(() => {
    document.title = waiting > 0 ? `(${waiting}) Gatehouse` : 'Gatehouse';
  }, [waiting]);
  return (
    <>
      <header class="bar">
        <img src="/icon.svg" alt="" width="26" height="26" />
        <strong>Gatehouse</strong>
        <nav>
          {names.map((name) => (
            <button key={name} type="button" aria-current={name === shown} onClick={() => show(name)}>
              {name}
              {name === 'Approvals' && waiting > 0 && <span class="badge ask">{waiting}</span>}
            </button>
          ))}
        </nav>
      </header>
      <main>{views[shown]}</main>
    </>
  );
}

function lock(): void {
  render(
    <main>
      <Empty title="The console is locked">
        A link works once. For a new one, press Enter in the terminal that runs <code>gatehouse ui</code>.
      </Empty>
    </main>,
    document.body,
  );
}

function openLink(): void {
  const code = location.hash.slice(1);
  history.replaceState(null, '', '/');
  if (code) open(code).then(() => render(<Console />, document.body), lock);
  else lock();
}

access.addEventListener('locked', lock);
addEventListener('hashchange', openLink);
openLink();
