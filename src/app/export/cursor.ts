import { MIB } from '../../core/text/units.ts';
import { inspect } from '../../platform/files.ts';
import { jsonFile } from '../../platform/json-file.ts';
import * as is from '../../platform/shape.ts';
import type { Position } from '../../state/ledger/follow.ts';
import { FILE_BYTES } from '../../state/ledger/ledger.ts';

/** How far into each ledger file one collector has answered. */

const isCount = (value: unknown): value is number => is.number(value) && Number.isSafeInteger(value) && value >= 0;
const POSITION = is.object({ number: isCount, head: is.string, offset: isCount });
const CURSOR = is.object({ v: is.oneOf(1), files: is.array(POSITION) });
const CURSOR_FILE = jsonFile(CURSOR, { maxBytes: MIB, ifDamaged: 'ignore' });

/** `undefined` before the first export. */
export function readCursor(path: string): readonly Position[] | undefined {
  if (!inspect(path)) return undefined;
  const cursor = CURSOR_FILE.read(path);
  if (!cursor) throw new Error(`${path} is damaged or of a later version. Delete it to send the whole ledger again.`);
  return cursor.files;
}

export function saveCursor(path: string, positions: readonly Position[]): void {
  CURSOR_FILE.write(path, { v: 1, files: positions.map(({ number, head, offset }) => ({ number, head, offset })) });
}

/** How many files have gone before they were sent to their end. */
export function filesLost(cursor: readonly Position[], now: readonly Position[]): number {
  const cutShort = cursor.filter(({ head, offset }) => offset < FILE_BYTES && !now.some((file) => file.head === head));
  const last = cursor.at(-1)?.number ?? 0;
  const later = now.filter(({ number }) => number > last);
  const neverSeen = (later.at(-1)?.number ?? last) - last - later.length;
  return cutShort.length + neverSeen;
}
