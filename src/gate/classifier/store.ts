import { join } from 'node:path';
import { MIB } from '../../core/text/units.ts';
import { inspect, readRegularFile, removeIdle } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { linesOf, parseRecord, type StoredRecord } from '../../platform/json-lines.ts';
import { locationsOf } from '../../platform/locations.ts';
import { SESSION_KEPT_MS } from '../../state/session/session.ts';

/** The classifier's state: a folder for each session, of files that are only added to. */

const FILE_BYTES = 64 * MIB;

export function classifierPath(home: string, ...names: string[]): string {
  return join(locationsOf(home).classifier, ...names);
}

/** Calls that name no session share one. */
export function sessionFile(home: string, session: string | undefined, name: string): string {
  return classifierPath(home, 'sessions', nameFor(session ?? ''), name);
}

/** None if there is no such file. It throws if the file is damaged. */
export function readIntact<Record extends StoredRecord>(file: string, type: Record['type']): Record[] {
  if (!inspect(file)) return [];
  const content = readRegularFile(file, FILE_BYTES);
  const records = content ? linesOf(content).map(parseRecord) : [undefined];
  if (records.includes(undefined)) throw new Error(`${file} is damaged`);
  return records.filter((record): record is Record => record?.v === 1 && record.type === type);
}

/** Removes the sessions and launches in which nothing has changed for a month. */
export function pruneStore(home: string): void {
  for (const name of ['sessions', 'launches']) removeIdle(classifierPath(home, name), SESSION_KEPT_MS);
}
