import { constants, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { MIB } from '../../core/text/units.ts';
import { attempt, inspect, namesIn, withFile } from '../../platform/files.ts';
import { appendRecord, linesOf, parseRecord } from '../../platform/json-lines.ts';
import { locationsOf } from '../../platform/locations.ts';
import { isVerdictRecord, type Judged, toRecord, type VerdictRecord } from './record.ts';

/**
 * The ledger is a series of numbered files. None is ever renamed or rewritten: a writer that finds the last one full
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
