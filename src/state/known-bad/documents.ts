import { basename } from 'node:path';
import type { Options } from 'csv-parse/sync';
import defer * as csv from 'csv-parse/sync';
import { parseJson } from '../../analysis/packages/data.ts';
import { isRecord } from '../../core/read-call.ts';
import { decodeText } from '../../core/text/decode.ts';
import { messageOf } from '../../core/util/errors.ts';
import type { Batch } from './batch.ts';
import { isOsv, readOsv } from './osv.ts';
import { columnOf, kindOf, readRow, rowOf } from './row.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const CSV: Options = {
  bom: true,
  comment: '#',
  comment_no_infix: true,
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  ltrim: true,
};
/** A header is looked for in this many rows, as titles and notes may come first. */
const ROWS_BEFORE_HEADER = 50;
const DEFAULT_HEADER = ['ecosystem', 'name', 'version', 'id'];

/** Reads one JSON or CSV file into a batch. What cannot be read becomes a problem of the batch, and the rest counts. */
export function readDocument(batch: Batch, name: string, bytes: Buffer): void {
  noting(batch, name, () => {
    const text = decodeText(bytes);
    if (/\.jsonc?$/i.test(name) || /^\s*[{[]/.test(text)) readJson(batch, name, text);
    else readCsv(batch, name, bytes);
  });
}

function noting(batch: Batch, where: string, read: () => void): void {
  try {
    read();
  } catch (error) {
    batch.addProblem(where, messageOf(error));
  }
}

function readJson(batch: Batch, name: string, text: string): void {
  const items = itemsOf(parseJson(text));
  items.forEach((item, index) => {
    noting(batch, items.length > 1 ? `${name}, item ${index + 1}` : name, () => {
      if (!isRecord(item)) throw new Error('expected an object, such as {"ecosystem": "npm", "name": "evil"}');
      if (isOsv(item)) batch.addRecord(readOsv(item));
      else batch.addRow(readRow(rowOf(Object.entries(item).map(cellOf)), basename(name)));
    });
  });
}

/** One record, an array of them, or an object that wraps such arrays, as in `{"vulns": […]}`. */
function itemsOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  if (!isRecord(value) || isOsv(value)) return [value];
  const wrapped = Object.values(value).filter((each) => Array.isArray(each) && each.some(isRecord));
  const isRow = Object.keys(value).some((key) => columnOf(key) === 'ecosystem');
  return wrapped.length > 0 && !isRow ? wrapped.flat() : [value];
}

function cellOf([key, value]: [string, unknown]): [string, string] {
  const values = [value ?? []].flat();
  if (columnOf(key) === 'versions' && values.some((each) => typeof each !== 'string')) {
    throw new Error(`"${key}" must be in quotes: as a number, 1.10 would be 1.1`);
  }
  return [key, values.join(';')];
}

function readCsv(batch: Batch, name: string, bytes: Buffer): void {
  const { delimiter, header, rowsAbove } = layoutOf(bytes);
  csv.parse(bytes, {
    ...CSV,
    delimiter,
    from: rowsAbove + 1,
    on_record: (cells, { lines }) => {
      const row = rowOf(header.map((heading, index) => [heading, cells[index] ?? '']));
      if (Object.keys(row).length === 0 || isHeader(cells)) return null;
      noting(batch, `${name}:${lines}`, () => {
        if (cells.slice(header.length).some((cell) => cell.trim())) {
          throw new Error(`it has more cells than the header; put a cell that holds "${delimiter}" in quotes`);
        }
        batch.addRow(readRow(row, basename(name)));
      });
      return null;
    },
  });
}

function isHeader(cells: readonly string[]): boolean {
  const columns = new Set(cells.map(columnOf));
  return columns.has('ecosystem') && (columns.has('name') || columns.has('url') || columns.has('sha256'));
}

/** The delimiter is the one under which a header shows. Without a header, rows must start with an ecosystem. */
function layoutOf(bytes: Buffer): { delimiter: string; header: readonly string[]; rowsAbove: number } {
  const readings = DELIMITERS.map((delimiter) => {
    const options = { ...CSV, delimiter, to: ROWS_BEFORE_HEADER, skip_records_with_error: true };
    return { delimiter, rows: csv.parse(bytes, options) };
  });
  for (const { delimiter, rows } of readings) {
    const header = rows.find(isHeader);
    if (header) return { delimiter, header, rowsAbove: rows.indexOf(header) + 1 };
  }
  for (const { delimiter, rows } of readings) {
    const [kind = '', name] = rows.find((cells) => cells.some(Boolean)) ?? [];
    if (kindOf(kind) && name) return { delimiter, header: DEFAULT_HEADER, rowsAbove: 0 };
  }
  throw new Error('found no header row with the columns "ecosystem" and "name"');
}
