import { agentOf } from '../../gate/recovery/attribution.ts';
import { describeProcesses } from '../../gate/recovery/describe-processes.ts';
import { processScanner, sessionsIn } from '../../gate/recovery/scan.ts';
import { BY_HAND, SEES_PROCESSES } from '../../platform/processes/table.ts';
import { EVERY_SESSION, isHalted, isHaltedSeparately } from '../../state/recovery/halted.ts';
import { listSessions } from '../../state/session/session.ts';
import type { Processes } from './replies.ts';

/** This many of the latest sessions can be halted from the page even if nothing of theirs is running. */
const LATEST = 10;

/** The sessions with what they are running, the latest first. One with a halt of its own is never left out. */
export async function readProcesses(home: string): Promise<Processes> {
  const ids = sessionsIn(home, EVERY_SESSION);
  const { snapshot, members } = await processScanner(home, ids)();
  const sightings = await describeProcesses(home, members);
  const workspaces = new Map(listSessions(home).map(({ id, workspace }) => [id, workspace]));
  const sessions = ids.toReversed().map((id) => ({
    id,
    workspace: workspaces.get(id),
    isHalted: isHalted(home, id),
    isHaltedSeparately: isHaltedSeparately(home, id),
    agent: agentOf(id, snapshot)?.pid,
    processes: sightings.filter(({ session }) => session === id),
  }));
  return {
    sessions: sessions.filter(
      (each, index) => index < LATEST || each.isHaltedSeparately || each.agent || each.processes.length > 0,
    ),
    isAllHalted: isHalted(home, EVERY_SESSION),
    advice: SEES_PROCESSES ? undefined : BY_HAND,
  };
}
