import { constants, fstatSync, readSync } from 'node:fs';
import { type Artifact, DamagedListError, type Listing } from '../../core/artifact.ts';
import { decodeText } from '../../core/text/decode.ts';
import { attempt, isMissing, withFile } from '../../platform/files.ts';
import { sha256 } from '../../platform/hash.ts';
import { mayHold } from './filter.ts';
import {
  bucketOf,
  checksum,
  decode,
  FORMAT,
  HEADER,
  type Header,
  keyOf,
  type ListEntry,
  MAGIC,
  PREAMBLE_BYTES,
  SLOT_BYTES,
  splitLines,
} from './format.ts';

const BUCKETS_PER_READ = 4096;
/** Fewer names are looked up sooner than the filter is read. */
const FEWEST_FILTERED = 32;

/** Opens the list for the length of `use`, which sees one edition even if the file is replaced. `undefined` if there is no list. */
export function readList<Result>(file: string, use: (list: ListReader) => Result): Result | undefined {
  try {
    return withFile(file, constants.O_RDONLY, (descriptor) => use(new ListReader(file, descriptor)));
  } catch (error) {
    if (isMissing(error)) return undefined;
    const { code } = error as NodeJS.ErrnoException;
    throw code ? new DamagedListError(file, code) : error;
  }
}

class ListReader {
  readonly header: Header;
  readonly #file: string;
  readonly #descriptor: number;
  readonly #size: number;
  readonly #indexStart: number;
  readonly #dataStart: number;

  constructor(file: string, descriptor: number) {
    this.#file = file;
    this.#descriptor = descriptor;
    this.#size = fstatSync(descriptor).size;
    const preamble = this.#read(0, PREAMBLE_BYTES);
    if (preamble.toString('latin1', 0, MAGIC.length) !== MAGIC) this.#fail('it is not a list');
    const format = preamble.readUInt32LE(MAGIC.length);
    if (format !== FORMAT) this.#fail(`it has format ${format}, which this Gatehouse does not read`);
    const header = this.#read(PREAMBLE_BYTES, preamble.readUInt32LE(MAGIC.length + 4));
    if (checksum(header) !== preamble.readUInt32LE(MAGIC.length + 8)) this.#fail('its header is damaged');
    const parsed: unknown = attempt(() => JSON.parse(decodeText(header)));
    this.header = HEADER(parsed) ? parsed : this.#fail('its header is damaged');
    this.#indexStart = PREAMBLE_BYTES + header.length;
    this.#dataStart = this.#indexStart + this.header.buckets * SLOT_BYTES + 4;
    const { dataBytes, filter } = this.header;
    if (this.#dataStart + dataBytes + filter.bytes !== this.#size) this.#fail('it has the wrong length');
  }

  /** Each entry comes once, however often its artifact is named. */
  find(artifacts: readonly Artifact[]): Listing[] {
    const { counts, buckets } = this.header;
    const filter = artifacts.length < FEWEST_FILTERED ? undefined : this.#filter();
    const likely = artifacts.filter(({ kind, name }) => counts[kind] && (!filter || mayHold(filter, name)));
    return [...new Map(likely.map((artifact) => [keyOf(artifact), artifact.kind]))].flatMap(([key, kind]) => {
      const lines = splitLines(this.#buckets(bucketOf(key, buckets), 1));
      return lines.filter((line) => line.key === key).map((line) => ({ ...this.#decode(line), kind }));
    });
  }

  *entries(): Generator<ListEntry> {
    for (const text of this.#pages()) yield* splitLines(text).map((line) => this.#decode(line));
  }

  /** Throws if any part of the file is damaged. */
  verify(): void {
    this.#filter();
    for (const _page of this.#pages());
  }

  #decode(line: { key: string; line: string }): ListEntry {
    return decode(line) ?? this.#fail('a record is damaged');
  }

  #filter(): Buffer {
    const { filter } = this.header;
    const bytes = this.#read(this.#size - filter.bytes, filter.bytes);
    return sha256(bytes) === filter.sha256 ? bytes : this.#fail('its filter is damaged');
  }

  *#pages(): Generator<string> {
    const { buckets } = this.header;
    for (let first = 0; first < buckets; first += BUCKETS_PER_READ) {
      yield this.#buckets(first, Math.min(BUCKETS_PER_READ, buckets - first));
    }
  }

  #buckets(first: number, count: number): string {
    const slots = this.#read(this.#indexStart + first * SLOT_BYTES, count * SLOT_BYTES + 4);
    const base = slots.readUInt32LE(0);
    const start = (slot: number): number => slots.readUInt32LE(slot * SLOT_BYTES) - base;
    const data = this.#read(this.#dataStart + base, start(count));
    for (let slot = 0; slot < count; slot++) {
      const actual = checksum(data.subarray(start(slot), start(slot + 1)), first + slot);
      if (actual !== slots.readUInt32LE(slot * SLOT_BYTES + 4)) this.#fail('a record is damaged');
    }
    return decodeText(data);
  }

  #read(position: number, length: number): Buffer {
    if (length < 0 || position + length > this.#size) this.#fail('it is cut short or damaged');
    const bytes = Buffer.allocUnsafe(length);
    if (readSync(this.#descriptor, bytes, 0, length, position) < length) this.#fail('it is cut short');
    return bytes;
  }

  #fail(cause: string): never {
    throw new DamagedListError(this.#file, cause);
  }
}
