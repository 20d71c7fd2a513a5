import { render, type VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Approvals } from '../replies.ts';
import { ActivityView } from './activity.tsx';
import { linkTo, takeCode, useAddress } from './address.ts';
import { ApprovalsView } from './approvals.tsx';
import { request, useReading } from './client.ts';
import { moment } from './format.ts';
import { GrantsView } from './grants.tsx';
import { Empty, Trouble } from './parts.tsx';
import { ProcessesView } from './processes.tsx';
import { ignoreRepeatedClicks } from './steady.ts';
import { access, currentToken, setToken, shareToken } from './token.ts';
import { TrialView } from './trial.tsx';

const VIEWS = {
  activity: 'Activity',
  approvals: 'Approvals',
  grants: 'Grants',
  processes: 'Processes',
  try: 'Try a command',
};
/** How long a page without a token stays blank before it says that it is locked. A later token still opens it. */
const TOKEN_WAIT_MS = 1000;

function Console(): VNode {
  const address = useAddress();
  const approvals = useReading<Approvals>('pending');
  const { calls = [], awayUntil } = approvals.data ?? {};
  const waiting = calls.filter(({ state }) => state === 'pending').length;
  const shown = Object.keys(VIEWS).find((view) => view === address.view) ?? 'activity';
  useEffect(() => {
    document.title = waiting > 0 ? `(${waiting}) Gatehouse` : 'Gatehouse';
  }, [waiting]);
  return (
    <>
      <header class="bar">
        <img src="/icon.svg" alt="" width="26" height="26" />
        <strong>Gatehouse</strong>
        <nav>
          {Object.entries(VIEWS).map(([view, name]) => (
            <a key={view} href={linkTo({ ...address, view })} aria-current={view === shown}>
              {name}
              {view === 'approvals' && waiting > 0 && <span class="badge ask">{waiting}</span>}
            </a>
          ))}
        </nav>
        <span class="away">{awayUntil && `Away until ${moment(awayUntil)}`}</span>
      </header>
      <main>
        {shown === 'activity' && <ActivityView address={address} />}
        {shown === 'approvals' && <ApprovalsView approvals={approvals} />}
        {shown === 'grants' && <GrantsView />}
        {shown === 'processes' && <ProcessesView />}
        {/* A command may hold a secret, so it stays in the page and out of the address. */}
        <TrialView isShown={shown === 'try'} />
      </main>
      <Trouble error={approvals.error} />
    </>
  );
}

function Locked(): VNode {
  return (
    <main>
      <Empty title="The console is locked">
        A link works once. For a new one, press Enter in the terminal that runs <code>gatehouse ui</code>.
      </Empty>
    </main>
  );
}

function show(): void {
  render(currentToken() ? <Console /> : <Locked />, document.body);
}

/** Trades a link's code for a token. A spent code changes nothing. */
async function openLink(previous?: string): Promise<void> {
  const code = takeCode(previous);
  const reply = code && (await request<{ token: string }>('open', {}, code).catch(() => undefined));
  if (reply) setToken(reply.token);
}

async function adopt(offered: string): Promise<void> {
  if (await request('site', undefined, offered).catch(() => undefined)) setToken(offered);
}

ignoreRepeatedClicks();
access.addEventListener('change', show);
addEventListener('hashchange', ({ oldURL }) => openLink(oldURL));
shareToken(adopt);
openLink().then(() => setTimeout(show, TOKEN_WAIT_MS));
