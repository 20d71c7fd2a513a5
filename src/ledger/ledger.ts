import { constants, readFileSync, readSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, inspect, namesIn, withFile } from '../machine/files.ts';
import { appendRecord, linesOf, parseRecord } from '../machine/json-lines.ts';
import { locationsOf } from '../machine/locations.ts';
import { MIB } from '../model/units.ts';
import { isVerdictRecord, type Judged, toRecord, type VerdictRecord } from './record.ts';

/**
 * The ledger is a row of numbered files. None is ever renamed or rewritten: a writer that finds the last one full
 * starts the next, and all who do so at once agree on its name.
 */

/** A file of this size is full. */
export const FILE_BYTES = 8 * MIB;
const FILES_KEPT = 32;
const DIGITS = 8;
const FILE_NAME = /^\d{8}\.jsonl$/;

/** Appends a verdict and gives its id. It throws if the record was not written. */
export function recordVerdict(home: string, judged: Judged): string {
  const folder = locationsOf(home).ledger;
  const record = toRecord(judged);
  const numbers = fileNumbers(folder);
  const last = numbers.at(-1) ?? 1;
  const current = (inspect(fileAt(folder, last))?.size ?? 0) < FILE_BYTES ? last : last + 1;
  appendRecord(fileAt(folder, current), record);
  for (const number of numbers) {
    if (number <= current - FILES_KEPT) attempt(() => rmSync(fileAt(folder, number)));
  }
  return record.id;
}

interface Search {
  readonly newestFirst?: boolean;
  /** Text that each wanted line holds. It only saves parsing the others. */
  readonly holding?: string;
  /** Told of each line that cannot be read. */
  readonly onDamage?: (file: string) => void;
}

/** The verdicts, oldest first unless asked otherwise. One file is in memory at a time. */
export function* readVerdicts(home: string, search: Search = {}): Generator<VerdictRecord> {
  const { newestFirst, holding = '', onDamage } = search;
  const inOrder = <Item>(items: Item[]): Item[] => (newestFirst ? items.reverse() : items);
  for (const { file } of inOrder(ledgerFiles(home))) {
    if (!inspect(file)?.isFile()) continue;
    const content = withFile(file, constants.O_RDONLY, (opened) => readFileSync(opened));
    if (!content.includes(holding)) continue;
    for (const line of inOrder(linesOf(content))) {
      if (!line.includes(holding)) continue;
      const record = parseRecord(line);
      if (!record) onDamage?.(file);
      else if (isVerdictRecord(record)) yield record;
    }
  }
}

/**
 * Gives a function that tells what `keep` makes of every verdict, oldest first. Each time it reads only what was
 * appended since, and forgets the files that are gone.
 */
export function followVerdicts<Kept>(home: string, keep: (record: VerdictRecord) => Kept): () => Kept[] {
  const folder = locationsOf(home).ledger;
  let known = new Map<number, { readonly offset: number; readonly kept: readonly Kept[] }>();
  return () => {
    const next: typeof known = new Map();
    for (const number of fileNumbers(folder)) {
      const file = fileAt(folder, number);
      const stats = inspect(file);
      if (!stats?.isFile()) continue;
      const earlier = known.get(number);
      const { offset, kept } = earlier && earlier.offset <= stats.size ? earlier : { offset: 0, kept: [] };
      const added = wholeLines(file, offset, stats.size);
      const records = linesOf(added).flatMap((line) => parseRecord(line) ?? []);
      next.set(number, { offset: offset + added.length, kept: kept.concat(records.filter(isVerdictRecord).map(keep)) });
    }
    known = next;
    return ([] as Kept[]).concat(...[...known.values()].map(({ kept }) => kept));
  };
}

/** A part of a file, without a last line that is still being written. */
function wholeLines(file: string, start: number, end: number): Buffer {
  const part = Buffer.alloc(end - start);
  withFile(file, constants.O_RDONLY, (opened) => readSync(opened, part, { position: start }));
  return part.subarray(0, part.lastIndexOf('\n') + 1);
}

/** The one verdict whose id starts with `prefix`. It throws if there is none, or more than one. */
export function findVerdict(home: string, prefix: string): VerdictRecord {
  const start = prefix.trim().toLowerCase();
  let found: VerdictRecord | undefined;
  for (const record of readVerdicts(home, { newestFirst: true, holding: `"id":"${start}` })) {
    if (!record.id.startsWith(start)) continue;
    if (record.id === start) return record;
    if (found) throw new Error(`More than one id starts with "${prefix}", such as ${found.id} and ${record.id}.`);
    found = record;
  }
  if (!found) throw new Error(`No id in the ledger starts with "${prefix}". "gatehouse log" lists the ids.`);
  return found;
}

/** The files that the ledger has now, oldest first. */
export function ledgerFiles(home: string): { readonly number: number; readonly file: string }[] {
  const folder = locationsOf(home).ledger;
  return fileNumbers(folder).map((number) => ({ number, file: fileAt(folder, number) }));
}

function fileNumbers(folder: string): number[] {
  return namesIn(folder)
    .filter((name) => FILE_NAME.test(name))
    .sort()
    .map((name) => Number.parseInt(name, 10));
}

function fileAt(folder: string, number: number): string {
  return join(folder, `${String(number).padStart(DIGITS, '0')}.jsonl`);
}
