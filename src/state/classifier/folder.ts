import { join } from 'node:path';
import { removeIdle } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { locationsOf } from '../../platform/locations.ts';
import { SESSION_KEPT_MS } from '../session/session.ts';

/** The classifier's state is a folder of logs for each session. A damaged log throws, so no model judges on part of one. */

export function classifierPath(home: string, ...names: string[]): string {
  return join(locationsOf(home).classifier, ...names);
}

/** Calls that name no session share one. */
export function sessionFile(home: string, session: string | undefined, name: string): string {
  return classifierPath(home, 'sessions', nameFor(session ?? ''), name);
}

/** Removes the sessions and launches in which nothing has changed for a month. */
export function pruneStore(home: string): void {
  for (const name of ['sessions', 'launches']) removeIdle(classifierPath(home, name), SESSION_KEPT_MS);
}
