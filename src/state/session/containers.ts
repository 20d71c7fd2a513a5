import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '../../core/call.ts';
import type { Effect } from '../../core/effect.ts';
import type { CallResult } from '../../core/observation.ts';
import type { OwnContainer } from '../../core/running.ts';
import { attempt, inspect, removeIdle } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { locationsOf } from '../../platform/locations.ts';
import { CONTAINER_LOG, EXPECTATION_FILE } from './container-format.ts';
import defer * as containerProof from './container-proof.ts';
import { SESSION_KEPT_MS } from './session.ts';

/**
 * The containers that a session has created. Before a call runs, what it should create is stored, and its result
 * confirms that or not. What cannot be stored is not the session's.
 */

export function readOwnContainers(home: string, { session }: Call): OwnContainer[] {
  if (session === undefined) return [];
  return CONTAINER_LOG.read(logOf(home, session)).reduce<OwnContainer[]>(
    (own, { removes = [], created = [] }) => [
      ...own.filter(({ keys }) => removes !== 'all' && !keys.some((key) => removes.includes(key))),
      ...created,
    ],
    [],
  );
}

/** For a call that may go ahead. A name that it frees is no longer the session's, as anybody may take it next. */
export function noteContainers(home: string, call: Call, effects: readonly Effect[]): void {
  const { session } = call;
  const changes = effects.flatMap((effect) => (effect.kind === 'service' && effect.containers) || []);
  if (session === undefined || changes.length === 0) return;
  const log = logOf(home, session);
  try {
    for (const { removes = [] } of inspect(log) ? changes : [])
      if (removes.length > 0) CONTAINER_LOG.append(log, { v: 1, type: 'containers', removes });
    const expectation = containerProof.expectationOf(call, effects);
    if (expectation) EXPECTATION_FILE.write(expectationFile(log, call), expectation);
    removeIdle(locationsOf(home).containers, SESSION_KEPT_MS);
  } catch {
    attempt(() => rmSync(log));
  }
}

export function confirmContainers(home: string, call: Call, result: CallResult): void {
  const { session, input } = call;
  if (session === undefined || !/docker|podman/.test(String(input.command))) return;
  const log = logOf(home, session);
  const file = expectationFile(log, call);
  const expectation = EXPECTATION_FILE.read(file);
  if (!expectation) return;
  attempt(() => {
    rmSync(file);
    const created = containerProof.provenBy(expectation, result);
    if (created.length > 0) CONTAINER_LOG.append(log, { v: 1, type: 'containers', created });
  });
}

function logOf(home: string, session: string): string {
  return join(locationsOf(home).containers, `${nameFor(session)}.jsonl`);
}

/** The file name leaves out the working folder, because the result event reports the folder that the call ended in. */
function expectationFile(log: string, { input }: Call): string {
  return log.replace(/jsonl$/, `${nameFor(String(input.command))}.json`);
}
