import { writeAtomically } from '../machine/files.ts';
import {
  bucketOf,
  checksum,
  type Entry,
  FORMAT,
  type Header,
  MAGIC,
  PREAMBLE_BYTES,
  SLOT_BYTES,
  splitLines,
} from './format.ts';

/**
 * Replaces the list file in one step, so that a reader or a crash sees the old list or the new one.
 * `texts` are runs of encoded entries. The caller holds the list's lock.
 */
export function writeList(file: string, texts: readonly string[], feeds: Header['feeds']): void {
  const buckets = Math.max(1, texts.length);
  const counts: Partial<Record<Entry['kind'], number>> = {};
  const ends = new Uint32Array(buckets);
  for (const { key, line } of lines(texts)) {
    const [kind]: [Entry['kind']] = JSON.parse(key);
    const bucket = bucketOf(key, buckets);
    counts[kind] = (counts[kind] ?? 0) + 1;
    ends[bucket] = (ends[bucket] ?? 0) + Buffer.byteLength(line);
  }

  // Each bucket's size becomes its start, which moves on to its end as the bucket is filled.
  let dataBytes = 0;
  ends.forEach((size, bucket) => {
    ends[bucket] = dataBytes;
    dataBytes += size;
  });
  const data = Buffer.alloc(dataBytes);
  for (const { key, line } of lines(texts)) {
    const bucket = bucketOf(key, buckets);
    const position = ends[bucket] ?? 0;
    ends[bucket] = position + data.write(line, position);
  }

  const header: Header = { written: Date.now(), buckets, dataBytes, counts, feeds };
  writeAtomically(file, Buffer.concat([...opening(header), index(ends, data), data]));
}

function* lines(texts: readonly string[]): Generator<{ key: string; line: string }> {
  for (const text of texts) yield* splitLines(text);
}

function opening(header: Header): Buffer[] {
  const json = Buffer.from(JSON.stringify(header));
  const preamble = Buffer.alloc(PREAMBLE_BYTES);
  let position = preamble.write(MAGIC);
  for (const number of [FORMAT, json.length, checksum(json)]) position = preamble.writeUInt32LE(number, position);
  return [preamble, json];
}

function index(ends: Uint32Array, data: Buffer): Buffer {
  const slots = Buffer.alloc(ends.length * SLOT_BYTES + 4);
  ends.forEach((end, bucket) => {
    slots.writeUInt32LE(checksum(data.subarray(ends[bucket - 1] ?? 0, end), bucket), bucket * SLOT_BYTES + 4);
    slots.writeUInt32LE(end, (bucket + 1) * SLOT_BYTES);
  });
  return slots;
}
