import { basename, join } from 'node:path';
import { DAY_MS } from '../../core/text/units.ts';
import { Cache } from '../../core/util/memo.ts';
import { attempt, inspect, namesIn, removeIdle } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { appendRecord, readRecords } from '../../platform/json-lines.ts';
import { locationsOf } from '../../platform/locations.ts';
import { runsHost } from '../../platform/processes/agents.ts';
import type { Identity, Process } from '../../platform/processes/process.ts';
import { processTable } from '../../platform/processes/table.ts';

/** A process that started a hook. */
export interface Caller extends Identity, Pick<Process, 'leader'> {
  readonly v: 1;
  readonly type: 'caller';
  readonly time: string;
  readonly session: string;
  readonly host: string;
  /** If not, somebody ran the hook by hand, and what else that process starts says nothing of the session. */
  readonly isAgent: boolean;
}

interface Contact {
  readonly host: string;
  readonly session?: string;
  readonly caller?: number;
}

const KEPT_MS = 90 * DAY_MS;
/** Callers that were looked at and have nothing to do with their session, by the file that they would have had. */
const strangers = new Cache<true>(10_000);

/** Notes which process runs a session, once for each. It never rejects: without the note, less is attributed. */
export async function noteCaller(home: string, { host, session, caller }: Contact): Promise<void> {
  if (session === undefined || caller === undefined) return;
  const file = fileFor(home, session, caller);
  if (strangers.get(file) || inspect(file)) return;
  const [found] = await processTable.read([caller]).catch(() => []);
  if (!found) return;
  const isAgent = runsHost(found, host) || holdsSandbox(found);
  if (!isAgent && !found.marks.includes(session)) return strangers.set(file, true);
  const { pid, start, leader } = found;
  const time = new Date().toISOString();
  const record: Caller = { v: 1, type: 'caller', time, session, host, pid, start, leader, isAgent };
  attempt(() => appendRecord(file, record));
  removeIdle(locationsOf(home).callers, KEPT_MS);
}

/** Oldest first. */
export function readCallers(home: string): Caller[] {
  const folder = locationsOf(home).callers;
  return (attempt(() => namesIn(folder)) ?? [])
    .flatMap((name) => readRecords<Caller>(join(folder, name), 'caller'))
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}

function fileFor(home: string, session: string, pid: number): string {
  return join(locationsOf(home).callers, `${nameFor(session)}.${pid}.jsonl`);
}

/** `gatehouse run` stands for its agent. Nothing leaves its process tree, so all in the sandbox is the session's. */
function holdsSandbox({ args }: Process): boolean {
  return /^gatehouse(?:\.cjs)?$/.test(basename(args[args.indexOf('run') - 1] ?? ''));
}
