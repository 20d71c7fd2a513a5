import { basename, join } from 'node:path';
import { DAY_MS } from '../../core/text/units.ts';
import { Cache } from '../../core/util/memo.ts';
import { attempt, inspect, namesIn, removeIdle } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { jsonLog, logRecord } from '../../platform/json-lines.ts';
import { locationsOf } from '../../platform/locations.ts';
import { runsHost } from '../../platform/processes/agents.ts';
import type { Process } from '../../platform/processes/process.ts';
import { processTable } from '../../platform/processes/table.ts';
import * as is from '../../platform/shape.ts';

/** A process that started a hook: as a rule, the agent. */
const HOOK_PARENT = logRecord('caller', {
  time: is.string,
  session: is.string,
  host: is.string,
  /** These three are as in `Process`. */
  pid: is.number,
  start: is.string,
  leader: is.number,
  /** If not, somebody ran the hook by hand, and what else that process starts says nothing of the session. */
  isAgent: is.boolean,
});
export type HookParent = is.TypeOf<typeof HOOK_PARENT>;

/** A halt has to work with whatever can still be read. */
const PARENT_LOG = jsonLog([HOOK_PARENT], { ifDamaged: 'skip' });

interface HookEvent {
  readonly host: string;
  readonly session?: string;
  readonly caller?: number;
}

const KEPT_MS = 90 * DAY_MS;
/** Parents that turned out to have nothing to do with their session, by the file that they would have had. */
const unrelated = new Cache<true>(10_000);

/** Notes which process runs a session, once for each. It never rejects: without the note, less is attributed. */
export async function noteHookParent(home: string, { host, session, caller }: HookEvent): Promise<void> {
  if (session === undefined || caller === undefined) return;
  const file = fileFor(home, session, caller);
  if (unrelated.get(file) || inspect(file)) return;
  const [found] = await processTable.read([caller]).catch(() => []);
  if (!found) return;
  const isAgent = runsHost(found, host) || holdsSandbox(found);
  if (!isAgent && !found.marks.includes(session)) return unrelated.set(file, true);
  const { pid, start, leader } = found;
  const time = new Date().toISOString();
  attempt(() => PARENT_LOG.append(file, { v: 1, type: 'caller', time, session, host, pid, start, leader, isAgent }));
  removeIdle(locationsOf(home).hookParents, KEPT_MS);
}

/** Oldest first. */
export function readHookParents(home: string): HookParent[] {
  const folder = locationsOf(home).hookParents;
  return (attempt(() => namesIn(folder)) ?? [])
    .flatMap((name) => PARENT_LOG.read(join(folder, name)))
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}

function fileFor(home: string, session: string, pid: number): string {
  return join(locationsOf(home).hookParents, `${nameFor(session)}.${pid}.jsonl`);
}

/** `gatehouse run` stands for its agent. Nothing leaves its process tree, so all in the sandbox is the session's. */
function holdsSandbox({ args }: Process): boolean {
  return /^gatehouse(?:\.cjs)?$/.test(basename(args[args.indexOf('run') - 1] ?? ''));
}
