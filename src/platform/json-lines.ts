import { constants, fstatSync, readSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { MIB } from '../core/text/units.ts';
import { attempt, inspect, makePrivateFolder, readRegularFile, withFile } from './files.ts';
import { NEWLINE } from './lines.ts';

/** Files of records, one JSON object a line, to which any number of processes append without a lock. */

/** `v` is the version of the format. A reader passes over versions and types that it does not know. */
export interface StoredRecord {
  readonly v: number;
  readonly type: string;
}

const FILE_BYTES = 64 * MIB;
const RECORD_START = '{"v":';

/** Adds a record with a single write. It throws unless all of the record was written. */
export function appendRecord(path: string, { v, ...fields }: StoredRecord): void {
  if (!inspect(path)) makePrivateFolder(dirname(path));
  withFile(path, constants.O_RDWR | constants.O_APPEND | constants.O_CREAT, (file) => {
    const stats = fstatSync(file);
    if (!stats.isFile()) throw new Error(`${path} is not a regular file`);
    const last = Buffer.of(NEWLINE);
    if (stats.size > 0) readSync(file, last, 0, 1, stats.size - 1);
    const line = Buffer.from(`${last[0] === NEWLINE ? '' : '\n'}${JSON.stringify({ v, ...fields })}\n`);
    if (writeSync(file, line) < line.length) throw new Error(`${path} has no room for another record`);
  });
}

/** The record on a line, or `undefined` if the line is damaged. */
export function parseRecord(line: string): StoredRecord | undefined {
  // A writer that dies between another's look at the last byte and its write leaves half a record before a whole one.
  const record =
    attempt(() => JSON.parse(line)) ?? attempt(() => JSON.parse(line.slice(line.lastIndexOf(RECORD_START))));
  return typeof record?.v === 'number' && typeof record.type === 'string' ? record : undefined;
}

/** The lines of a file's content, without blank ones. */
export function linesOf(content: Buffer): string[] {
  return new TextDecoder()
    .decode(content)
    .split('\n')
    .filter((line) => line.trim() !== '');
}

/** The first-version records of one type that can still be read from a file. Not for state that must fail closed. */
export function readRecords<Stored extends StoredRecord>(path: string, type: Stored['type']): Stored[] {
  const content = readRegularFile(path, FILE_BYTES);
  const records = content ? linesOf(content).map(parseRecord) : [];
  return records.filter((record): record is Stored => record?.v === 1 && record.type === type);
}
