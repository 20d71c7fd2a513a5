import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { counted } from '../../../core/text/counts.ts';
import type { Halt } from '../../../gate/recovery/halt.ts';
import { describeConnection } from '../../../platform/processes/process.ts';
import type { ProcessReport } from '../../../state/recovery/interventions.ts';
import type { Processes, SessionProcesses } from '../replies.ts';
import { Confirm } from './buttons.tsx';
import { type ActionState, request, useAction, useReading } from './client.ts';
import { moment, projectName } from './format.ts';
import { Empty, Facts, Listed, Outcome, Text, Trouble } from './parts.tsx';
import { useSteadyList } from './steady.ts';

type Scope = { readonly all: true } | { readonly session: string };

export function ProcessesView(): VNode {
  const { data, error, refresh } = useReading<Processes>('processes');
  const action = useAction(refresh);
  const { sessions = [], isAllHalted = false } = data ?? {};
  const slots = useSteadyList(sessions, ({ id }) => id);
  // The server leaves out only a session that runs nothing and has no halt of its own.
  const idle = { processes: [], agent: undefined, isHalted: isAllHalted, isHaltedSeparately: false };
  return (
    <div class="sheet">
      <h1>Processes</h1>
      <Trouble error={error} />
      <div class="actions">
        <Outcome of={action}>
          {`${action.done ?? ''} ${isAllHalted ? 'Sessions are halted, also those that begin later.' : 'New sessions can work.'}`}
        </Outcome>
        <Switch scope={{ all: true }} sessions={sessions} isHalted={isAllHalted} action={action} />
      </div>
      {data?.advice && <p class="notice ask">{data.advice}</p>}
      {data && slots.length === 0 && <Empty title="No sessions">No session has called the gate yet.</Empty>}
      {slots.map(({ item, isGone }) => (
        <Card key={item.id} of={isGone ? { ...item, ...idle } : item} refresh={refresh} />
      ))}
    </div>
  );
}

/** The list has a fixed height and opens only by hand, so processes that come and go move no button. */
function Card({ of, refresh }: { readonly of: SessionProcesses; refresh(): Promise<void> }): VNode {
  const { id, workspace, isHalted, agent, processes } = of;
  const action = useAction(refresh);
  const [isOpen, setOpen] = useState(processes.length > 0);
  const endable = processes.filter(({ spared }) => !spared);
  return (
    <article class="card" aria-label={`Session ${id}`}>
      <div class="session-name">
        <strong>
          <Text of={projectName(workspace)} />
        </strong>{' '}
        {isHalted && <span class="state halted">halted</span>}
        <p class="quiet">
          Session <Text of={id} />
        </p>
      </div>
      <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          {counted(processes.length, 'process', 'processes')}
          {agent && `, agent running as ${agent}`}
        </summary>
        <div class="processes">
          {processes.map((report) => (
            <Process key={report.pid} of={report} />
          ))}
        </div>
      </details>
      <div class="actions">
        <Outcome
          of={action}
        >{`${action.done ?? ''} Its calls are ${isHalted ? 'denied' : 'judged as usual'}.`}</Outcome>
        {isHalted && (
          <Confirm
            label="End processes"
            tone="danger"
            question="End this session's processes?"
            isOff={endable.length === 0 || action.isBusy}
            onConfirm={() => action.run(() => halt({ session: id }))}
          >
            <Listed title="These are recorded and ended, and the session stays halted:" of={endable.map(nameOf)} />
          </Confirm>
        )}
        <Switch scope={{ session: id }} sessions={[of]} isHalted={isHalted} action={action} />
      </div>
    </article>
  );
}

interface SwitchProps {
  readonly scope: Scope;
  readonly sessions: readonly SessionProcesses[];
  readonly isHalted: boolean;
  readonly action: ActionState;
}

/** Halts or resumes, after saying what that would end, wake or leave halted. */
function Switch({ scope, sessions, isHalted, action }: SwitchProps): VNode {
  const isAll = 'all' in scope;
  const staying = sessions.filter(({ isHaltedSeparately }) => isAll && isHalted && isHaltedSeparately);
  const affected = sessions.flatMap((session) => (staying.includes(session) ? [] : session.processes));
  const processes = affected.filter(({ spared, state }) => !spared && (!isHalted || state === 'frozen')).map(nameOf);
  const verb = isHalted ? 'Resume' : 'Halt';
  return (
    <Confirm
      label={isAll ? `${verb} all` : verb}
      tone={isHalted ? 'primary' : 'danger'}
      question={isAll && isHalted ? 'Lift the halt of all sessions?' : `${verb} ${isAll ? 'every' : 'this'} session?`}
      premise={verb}
      isOff={action.isBusy}
      onConfirm={() => action.run(() => (isHalted ? resume(scope) : halt(scope)))}
    >
      {!isAll && <Facts of={{ Project: sessions[0]?.workspace, Session: scope.session }} />}
      <p>
        {isHalted ? 'Calls are judged as before.' : 'Every call is denied, and the processes are recorded and ended.'}
      </p>
      <Listed title={isHalted ? 'These frozen processes will run again:' : 'Running now:'} of={processes} />
      <Listed
        title="These were halted separately, and stay halted:"
        of={staying.map(({ id, workspace }) => `${projectName(workspace)}, session ${id}`)}
      />
    </Confirm>
  );
}

async function halt(scope: Scope): Promise<string> {
  const { processes, problems } = await request<Halt>('halt', scope);
  if (problems.length > 0) throw new Error(problems.join(' '));
  const ended = processes.filter(({ outcome }) => outcome === 'ended').length;
  return `Halted. Ended ${ended} of ${counted(processes.length, 'process', 'processes')}.`;
}

async function resume(scope: Scope): Promise<string> {
  const { length } = await request<unknown[]>('resume', scope);
  return `The halt is lifted.${length > 0 ? ` ${counted(length, 'process runs', 'processes run')} again.` : ''}`;
}

function nameOf({ pid, command }: ProcessReport): string {
  return `${pid}  ${command}`;
}

function Process({ of }: { of: ProcessReport }): VNode {
  const { pid, state, time, command, call, connections, spared } = of;
  const facts = {
    Process: `${pid}, ${state}, started ${moment(time)}`,
    Call: call && `${call.command}${call.inferred ? ' (inferred)' : ''}`,
    Network: connections.map(describeConnection).join(', '),
    Spared: spared,
  };
  return (
    <>
      <pre>
        <Text of={command} />
      </pre>
      <Facts of={facts} />
    </>
  );
}
