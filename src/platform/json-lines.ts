import { constants, fstatSync, readSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { decodeText } from '../core/text/decode.ts';
import { MIB } from '../core/text/units.ts';
import { attempt, inspect, makePrivateFolder, readRegularFile, withFile } from './files.ts';
import { NEWLINE } from './lines.ts';
import * as is from './shape.ts';

/**
 * One of the two ways to store a record: a log with one JSON object a line, to which any number of processes append
 * without a lock. The other is `json-file.ts`.
 */

/** `v` is the version of the format. A reader passes over versions and types that it does not know. */
export interface StoredRecord {
  readonly v: number;
  readonly type: string;
}

type RecordOf<Type, Of extends is.Fields> = { readonly v: 1; readonly type: Type } & is.ObjectOf<Of>;
type RecordShape<Value extends StoredRecord = StoredRecord> = is.Shape<Value> & { readonly type: string };

interface JsonLog<Value> {
  /** Oldest first; none if there is no such file. `last` reads only that many lines at the end. */
  read(path: string, options?: { readonly last?: number; readonly onDamage?: () => void }): Value[];
  append(path: string, record: Value): void;
}

interface Options {
  readonly maxBytes?: number;
  /**
   * For a line that is not JSON, or does not fit the shape of its type. `forget-earlier` also drops the records before
   * it, which it may have cancelled. `throw` also applies to a file that is unreadable or too large.
   */
  readonly ifDamaged: 'skip' | 'forget-earlier' | 'throw';
}

const RECORD_START = '{"v":';

/** The shape of one type of record in a log. */
export function logRecord<Type extends string, Of extends is.Fields>(
  type: Type,
  fields: Of,
): RecordShape<RecordOf<Type, Of>> {
  const fits = is.object({ ...fields, v: is.oneOf(1), type: is.oneOf(type) });
  return Object.assign((value: unknown): value is RecordOf<Type, Of> => fits(value), { type });
}

/** Declares a kind of log, with a shape for each type of record in it. */
export function jsonLog<Shapes extends RecordShape>(
  shapes: readonly Shapes[],
  { maxBytes = 64 * MIB, ifDamaged }: Options,
): JsonLog<is.TypeOf<Shapes>> {
  type Value = is.TypeOf<Shapes>;
  const byType = new Map(shapes.map((shape) => [shape.type, shape]));

  /** `unknown` stands for another version or type, which a later Gatehouse may have written. */
  function parse(line: string): Value | 'unknown' | 'damaged' {
    const record = parseRecord(line);
    if (!record) return 'damaged';
    const fits = byType.get(record.type);
    if (!fits || record.v !== 1) return 'unknown';
    return fits(record) ? (record as Value) : 'damaged';
  }

  return {
    read(path, { last = Number.POSITIVE_INFINITY, onDamage } = {}) {
      const mustRead = ifDamaged === 'throw' && inspect(path) !== undefined;
      const content = readRegularFile(path, maxBytes);
      const parsed = content ? linesOf(content).slice(-last).map(parse) : [];
      const lastDamaged = parsed.lastIndexOf('damaged');
      if (lastDamaged >= 0 || (mustRead && !content)) {
        if (ifDamaged === 'throw') throw new Error(`${path} is damaged`);
        onDamage?.();
      }
      const kept = ifDamaged === 'forget-earlier' ? parsed.slice(lastDamaged + 1) : parsed;
      return kept.filter((record): record is Value => typeof record !== 'string');
    },
    append: appendRecord,
  };
}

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
  // If one writer dies after another has checked the file's last byte, a line holds half a record and then a whole one.
  const record =
    attempt(() => JSON.parse(line)) ?? attempt(() => JSON.parse(line.slice(line.lastIndexOf(RECORD_START))));
  return typeof record?.v === 'number' && typeof record.type === 'string' ? record : undefined;
}

/** The lines of a file's content, without blank ones. */
export function linesOf(content: Buffer): string[] {
  return decodeText(content)
    .split('\n')
    .filter((line) => line.trim() !== '');
}
