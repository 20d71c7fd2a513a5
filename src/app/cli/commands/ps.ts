import type { Command } from 'commander';
import { agentOf } from '../../../gate/recovery/attribution.ts';
import { describeProcesses } from '../../../gate/recovery/describe-processes.ts';
import { processScanner, sessionsIn } from '../../../gate/recovery/scan.ts';
import { currentHome, currentSite } from '../../../platform/locations.ts';
import { BY_HAND, SEES_PROCESSES } from '../../../platform/processes/table.ts';
import { EVERY_SESSION, isHalted } from '../../../state/recovery/halted.ts';
import { findSession } from '../../../state/session/session.ts';
import { showProcess } from '../process-view.ts';
import { paint, print, printJson, visible, warn } from '../terminal.ts';

/** This many of the latest sessions are listed even if nothing of theirs is running. */
const LATEST = 5;

export function addPsCommand(program: Command): void {
  program
    .command('ps')
    .description('List the processes that sessions started, also those that outlived the agent')
    .argument('[session]', "the start of a session's id (default: every session)")
    .option('--json', 'print one JSON object a line, for each process')
    .action(ps);
}

async function ps(typed: string | undefined, { json }: { readonly json?: boolean }): Promise<void> {
  const home = currentHome();
  const sessions = sessionsIn(home, typed === undefined ? EVERY_SESSION : findSession(currentSite(), typed).id);
  const { snapshot, members } = await processScanner(home, sessions)();
  const sightings = await describeProcesses(home, members);
  if (!SEES_PROCESSES) warn(BY_HAND);
  if (json) return sightings.forEach(printJson);

  if (sessions.length === 0) print('No session has called the gate yet.');
  for (const session of sessions) {
    const own = sightings.filter((sighting) => sighting.session === session);
    const agent = agentOf(session, snapshot);
    if (own.length === 0 && !agent && !sessions.slice(-LATEST).includes(session)) continue;
    const facts = [
      isHalted(home, session) && paint('red', 'halted'),
      agent && `agent running as ${agent.pid}`,
      own.length === 0 && 'no processes found',
    ];
    print(
      [paint('bold', `Session ${visible(session)}`), ...facts.filter(Boolean)].join(', '),
      ...own.flatMap((sighting) => showProcess(sighting, sighting.state)),
    );
  }
}
