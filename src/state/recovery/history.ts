import { join } from 'node:path';
import type { Sighting } from '../../gate/recovery/sightings.ts';
import { nameFor } from '../../platform/hash.ts';
import { appendRecord, readRecords } from '../../platform/json-lines.ts';
import { locationsOf } from '../../platform/locations.ts';

/** What the person did to a session, with the processes as they were just then. */
export interface Intervention {
  readonly v: 1;
  readonly type: 'intervention';
  readonly time: string;
  readonly action: 'halt' | 'freeze' | 'resume';
  readonly processes: readonly Sighting[];
}

export function recordIntervention(
  home: string,
  session: string,
  { action, processes }: Pick<Intervention, 'action' | 'processes'>,
): void {
  const record: Intervention = { v: 1, type: 'intervention', time: new Date().toISOString(), action, processes };
  appendRecord(historyFile(home, session), record);
}

/** Oldest first. */
export function readInterventions(home: string, session: string): Intervention[] {
  return readRecords<Intervention>(historyFile(home, session), 'intervention');
}

function historyFile(home: string, session: string): string {
  return join(locationsOf(home).interventions, `${nameFor(session)}.jsonl`);
}
