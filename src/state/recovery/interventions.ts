import { join } from 'node:path';
import { nameFor } from '../../platform/hash.ts';
import { jsonLog, logRecord } from '../../platform/json-lines.ts';
import { locationsOf } from '../../platform/locations.ts';
import * as is from '../../platform/shape.ts';

/**
 * Why a process counts as a session's: its `environment` names the session; its `output` goes to one of the session's
 * task files; an earlier halt `recorded` it; its `parent` is the agent or one of the session's processes; or it is left
 * in the `group` of one of those.
 */
const ATTRIBUTION = is.oneOf('environment', 'output', 'recorded', 'parent', 'group');
export type Attribution = is.TypeOf<typeof ATTRIBUTION>;

/** A session's process as it is shown and stored: without secrets, and with its connections and its call. */
const PROCESS_REPORT = is.object({
  session: is.string,
  pid: is.number,
  start: is.string,
  parent: is.number,
  /** ISO 8601, in UTC. */
  time: is.string,
  command: is.string,
  state: is.oneOf('running', 'frozen'),
  evidence: ATTRIBUTION,
  /** Why a halt leaves it alone. */
  spared: is.optional(is.string),
  connections: is.array(
    is.object({ protocol: is.oneOf('tcp', 'udp'), local: is.string, remote: is.optional(is.string) }),
  ),
  /** `inferred` unless the call's command appears in the command line of the process or of an ancestor. */
  call: is.optional(is.object({ id: is.string, command: is.string, inferred: is.boolean })),
});
export type ProcessReport = is.TypeOf<typeof PROCESS_REPORT>;

/** What the person did to a session, with the processes as they were just then. */
const INTERVENTION = logRecord('intervention', {
  time: is.string,
  action: is.oneOf('halt', 'freeze', 'resume'),
  processes: is.array(PROCESS_REPORT),
});
export type Intervention = is.TypeOf<typeof INTERVENTION>;

/** A halt has to work with whatever can still be read. */
const INTERVENTION_LOG = jsonLog([INTERVENTION], { ifDamaged: 'skip' });

export function recordIntervention(
  home: string,
  session: string,
  { action, processes }: Pick<Intervention, 'action' | 'processes'>,
): void {
  const time = new Date().toISOString();
  INTERVENTION_LOG.append(historyFile(home, session), { v: 1, type: 'intervention', time, action, processes });
}

/** Oldest first. */
export function readInterventions(home: string, session: string): Intervention[] {
  return INTERVENTION_LOG.read(historyFile(home, session));
}

function historyFile(home: string, session: string): string {
  return join(locationsOf(home).interventions, `${nameFor(session)}.jsonl`);
}
