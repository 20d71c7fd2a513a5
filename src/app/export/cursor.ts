import * as v from 'valibot';
import { MIB } from '../../core/text/units.ts';
import { attempt, inspect, readRegularFile, writeAtomically } from '../../platform/files.ts';
import type { Position } from '../../state/ledger/follow.ts';
import { FILE_BYTES } from '../../state/ledger/ledger.ts';

/** How far into each ledger file one collector has answered. */

const COUNT = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const POSITION = v.object({ number: COUNT, head: v.string(), offset: COUNT });
const CURSOR = v.object({ v: v.literal(1), files: v.array(POSITION) });
const CURSOR_BYTES = MIB;

/** `undefined` before the first export. */
export function readCursor(path: string): Position[] | undefined {
  if (!inspect(path)) return undefined;
  const cursor = attempt(() => v.parse(CURSOR, JSON.parse(String(readRegularFile(path, CURSOR_BYTES)))));
  if (!cursor) throw new Error(`${path} is damaged or of a later version. Delete it to send the whole ledger again.`);
  return cursor.files;
}

export function saveCursor(path: string, positions: readonly Position[]): void {
  writeAtomically(path, JSON.stringify(v.parse(CURSOR, { v: 1, files: positions })));
}

/** How many files have gone before they were sent to their end. */
export function filesLost(cursor: readonly Position[], now: readonly Position[]): number {
  const cutShort = cursor.filter(({ head, offset }) => offset < FILE_BYTES && !now.some((file) => file.head === head));
  const last = cursor.at(-1)?.number ?? 0;
  const later = now.filter(({ number }) => number > last);
  const neverSeen = (later.at(-1)?.number ?? last) - last - later.length;
  return cutShort.length + neverSeen;
}
