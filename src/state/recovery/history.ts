import { join } from 'node:path';
import { nameFor } from '../../platform/hash.ts';
import { appendRecord, readRecords } from '../../platform/json-lines.ts';
import { locationsOf } from '../../platform/locations.ts';
import type { Connection, Identity } from '../../platform/processes/process.ts';

/**
 * Why a process counts as a session's: its `environment` names the session; its `output` goes to one of the session's
 * task files; an earlier halt `recorded` it; its `parent` is the agent or one of the session's processes; or it is left
 * in the `group` of one of those.
 */
export type Evidence = 'environment' | 'output' | 'recorded' | 'parent' | 'group';

/** A session's process as it is shown and stored: without secrets, and with its connections and its call. */
export interface Sighting extends Identity {
  readonly session: string;
  readonly parent: number;
  /** ISO 8601, in UTC. */
  readonly time: string;
  readonly command: string;
  readonly state: 'running' | 'frozen';
  readonly evidence: Evidence;
  readonly spared?: string;
  readonly connections: readonly Connection[];
  /** `inferred` unless the call's command stands in the command line of the process or of an ancestor. */
  readonly call?: { readonly id: string; readonly command: string; readonly inferred: boolean };
}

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
