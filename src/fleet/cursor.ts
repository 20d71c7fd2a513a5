import { constants, readSync } from 'node:fs';
import * as v from 'valibot';
import { FILE_BYTES, ledgerFiles } from '../ledger/ledger.ts';
import { attempt, inspect, nameFor, readRegularFile, withFile, writeAtomically } from '../machine/files.ts';
import { MIB } from '../model/units.ts';

/**
 * How far one collector has got. Each ledger file has a position of its own, since a slow writer can still add to a
 * file after another has begun the next.
 */

const COUNT = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const POSITION = v.object({
  number: COUNT,
  /** Stands for the file's first bytes, as a ledger that is deleted starts its numbers again. */
  head: v.string(),
  /** How many bytes the collector has answered for. */
  offset: COUNT,
});
const CURSOR = v.object({ v: v.literal(1), files: v.array(POSITION) });
export type Position = v.InferOutput<typeof POSITION>;

/** Enough to take in the first record's random id. */
const HEAD_BYTES = 64;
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

export interface Bearings {
  /** The position in each file that the ledger has now. */
  readonly positions: (Position & { readonly file: string })[];
  /** How many files have gone before they were sent to their end. */
  readonly lost: number;
}

/** Compares a cursor with the ledger as it is now. */
export function takeBearings(home: string, cursor?: readonly Position[]): Bearings {
  const known = cursor ?? [];
  const positions = ledgerFiles(home).flatMap(({ number, file }) => {
    const head = headOf(file);
    if (head === undefined) return [];
    return [{ number, file, head, offset: known.find((old) => old.head === head)?.offset ?? 0 }];
  });
  if (!cursor) return { positions, lost: 0 };

  const cutShort = known.filter(
    ({ head, offset }) => offset < FILE_BYTES && !positions.some((now) => now.head === head),
  );
  const last = known.at(-1)?.number ?? 0;
  const later = positions.filter(({ number }) => number > last);
  const neverSeen = (later.at(-1)?.number ?? last) - last - later.length;
  return { positions, lost: cutShort.length + neverSeen };
}

/** `undefined` while the first record is not yet written. */
function headOf(file: string): string | undefined {
  const head = Buffer.alloc(HEAD_BYTES);
  const length = withFile(file, constants.O_RDONLY, (opened) => readSync(opened, head));
  return length < HEAD_BYTES ? undefined : nameFor(head.toString('hex'));
}
