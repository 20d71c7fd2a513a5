import { constants, readSync } from 'node:fs';
import { inspect, withFile } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { linesOf, parseRecord } from '../../platform/json-lines.ts';
import { ledgerFiles } from './ledger.ts';
import { isVerdictRecord, type VerdictRecord } from './record.ts';

/**
 * Reading the ledger as it grows. A reader has a position in each file, since a slow writer can still add to one after
 * another has begun the next.
 */

export interface Position {
  readonly number: number;
  /** A hash of the file's first bytes. The number is not enough: a ledger that is deleted starts again at 1. */
  readonly head: string;
  /** How many bytes the reader is done with. */
  offset: number;
}

interface FilePosition extends Position {
  readonly file: string;
}

/** Enough to include the first record's random id. */
const HEAD_BYTES = 64;

/** Where a reader stands in each file that the ledger has now, given where it stood. */
export function positionsNow(home: string, earlier: readonly Position[]): FilePosition[] {
  return ledgerFiles(home).flatMap(({ number, file }) => {
    const start = bytesOf(file, 0, HEAD_BYTES);
    if (start.length < HEAD_BYTES) return [];
    const head = nameFor(start.toString('hex'));
    return [{ number, file, head, offset: earlier.find((old) => old.head === head)?.offset ?? 0 }];
  });
}

/** What lies past a position, without a last line that is still being written. */
export function linesPast({ file, offset }: FilePosition): Buffer {
  const rest = bytesOf(file, offset);
  return rest.subarray(0, rest.lastIndexOf('\n') + 1);
}

interface Followed<Kept> {
  readonly kept: readonly Kept[];
  /** How many lines could not be read. */
  readonly damaged: number;
}

/**
 * Gives a function that tells what `keep` makes of every verdict, oldest first. Each time it reads only what was
 * appended since, and forgets the files that are gone.
 */
export function followVerdicts<Kept>(home: string, keep: (record: VerdictRecord) => Kept): () => Followed<Kept> {
  let read: (Position & Followed<Kept>)[] = [];
  return () => {
    read = positionsNow(home, read).map((position) => {
      const added = linesPast(position);
      const records = linesOf(added).map(parseRecord);
      const { kept = [], damaged = 0 } = read.find(({ head }) => head === position.head) ?? {};
      return {
        ...position,
        offset: position.offset + added.length,
        kept: kept.concat(records.filter(isVerdictRecord).map(keep)),
        damaged: damaged + records.filter((record) => !record).length,
      };
    });
    return {
      kept: ([] as Kept[]).concat(...read.map(({ kept }) => kept)),
      damaged: read.reduce((sum, { damaged }) => sum + damaged, 0),
    };
  };
}

function bytesOf(file: string, start: number, end = Number.POSITIVE_INFINITY): Buffer {
  const stats = inspect(file);
  if (!stats?.isFile() || stats.size <= start) return Buffer.alloc(0);
  const part = Buffer.alloc(Math.min(stats.size, end) - start);
  const length = withFile(file, constants.O_RDONLY, (opened) => readSync(opened, part, { position: start }));
  return part.subarray(0, length);
}
