import type { VNode } from 'preact';
import { counted } from '../../../core/text/counts.ts';
import type { Halt } from '../../../gate/recovery/halt.ts';
import { describeConnection } from '../../../platform/processes/process.ts';
import type { ProcessReport } from '../../../state/recovery/interventions.ts';
import type { Processes } from '../replies.ts';
import { type ActionState, request, useAction, useReading } from './client.ts';
import { moment, projectName } from './format.ts';
import { Confirm, Empty, Facts, Notice, Text } from './parts.tsx';

export function ProcessesView(): VNode {
  const { data, error, refresh } = useReading<Processes>('processes');
  const action = useAction(refresh);
  return (
    <div class="sheet">
      <header>
        <h1>Processes</h1>
        <Switch key={data?.isAllHalted} isHalted={data?.isAllHalted ?? false} action={action} />
      </header>
      <Notice done={action.done} error={action.error ?? error} />
      {data?.advice && <p class="notice ask">{data.advice}</p>}
      {data?.sessions.length === 0 && <Empty title="No sessions">No session has called the gate yet.</Empty>}
      {data?.sessions.map(({ id, workspace, isHalted, agent, processes }) => (
        <article key={id} class="card">
          <header>
            <div>
              <strong>
                <Text of={projectName(workspace)} />
              </strong>{' '}
              {isHalted && <span class="state halted">halted</span>}
              <p class="quiet">
                Session <Text of={id} />
                {agent && `, agent running as ${agent}`}, {counted(processes.length, 'process', 'processes')}
              </p>
            </div>
            <Switch key={isHalted} session={id} isHalted={isHalted} action={action} />
          </header>
          {processes.map((sighting) => (
            <Process key={sighting.pid} of={sighting} />
          ))}
        </article>
      ))}
    </div>
  );
}

/** Halts or resumes one session, or all if none is given. */
function Switch({ session, isHalted, action }: { session?: string; isHalted: boolean; action: ActionState }): VNode {
  const isAll = session === undefined;
  const scope = isAll ? { all: true } : { session };
  async function halt(): Promise<string> {
    const { processes, problems } = await request<Halt>('halt', scope);
    if (problems.length > 0) throw new Error(problems.join(' '));
    const ended = processes.filter(({ outcome }) => outcome === 'ended').length;
    return `Halted. Ended ${ended} of ${counted(processes.length, 'process', 'processes')}.`;
  }
  async function resume(): Promise<string> {
    await request('resume', scope);
    return 'The halt is lifted.';
  }
  const verb = isHalted ? 'Resume' : 'Halt';
  return (
    <Confirm
      label={isAll ? `${verb} all` : verb}
      tone={isHalted ? 'primary' : 'danger'}
      question={`${verb} ${isAll ? 'every' : 'this'} session?`}
      onConfirm={() => action.run(isHalted ? resume : halt)}
    >
      <Facts of={{ Session: session }} />
      <p>
        {isHalted ? 'Calls are judged as before.' : 'Every call is denied, and the processes are recorded and ended.'}
      </p>
    </Confirm>
  );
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
