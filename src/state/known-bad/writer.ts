import { writeAtomically } from '../../platform/files.ts';
import { sha256 } from '../../platform/hash.ts';
import { addName, emptyFilter } from './filter.ts';
import {
  bucketOf,
  checksum,
  FORMAT,
  type Header,
  type ListEntry,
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
  const counts: Record<string, number> = {};
  const sizes = new Uint32Array(buckets);
  const names = emptyFilter(buckets);
  for (const { key, line } of lines(texts)) {
    const [kind, name]: [ListEntry['kind'], string] = JSON.parse(key);
    addName(names, name);
    const bucket = bucketOf(key, buckets);
    counts[kind] = (counts[kind] ?? 0) + 1;
    sizes[bucket] = (sizes[bucket] ?? 0) + Buffer.byteLength(line);
  }

  let dataBytes = 0;
  const cursors = sizes.map((size) => {
    dataBytes += size;
    return dataBytes - size;
  });
  const filter = { bytes: names.length, sha256: sha256(names) };
  const start = opening({ written: Date.now(), buckets, dataBytes, filter, counts, feeds });
  const dataStart = start.length + buckets * SLOT_BYTES + 4;
  const whole = Buffer.concat([start], dataStart + dataBytes + names.length);
  names.copy(whole, dataStart + dataBytes);
  const [index, data] = [whole.subarray(start.length), whole.subarray(dataStart)];

  for (const { key, line } of lines(texts)) {
    const bucket = bucketOf(key, buckets);
    const position = cursors[bucket] ?? 0;
    cursors[bucket] = position + data.write(line, position);
  }
  // Each cursor has now reached the end of its bucket.
  cursors.forEach((end, bucket) => {
    index.writeUInt32LE(checksum(data.subarray(cursors[bucket - 1] ?? 0, end), bucket), bucket * SLOT_BYTES + 4);
    index.writeUInt32LE(end, (bucket + 1) * SLOT_BYTES);
  });
  writeAtomically(file, whole);
}

function* lines(texts: readonly string[]): Generator<{ key: string; line: string }> {
  for (const text of texts) yield* splitLines(text);
}

function opening(header: Header): Buffer {
  const json = Buffer.from(JSON.stringify(header));
  const preamble = Buffer.alloc(PREAMBLE_BYTES);
  let position = preamble.write(MAGIC);
  for (const number of [FORMAT, json.length, checksum(json)]) position = preamble.writeUInt32LE(number, position);
  return Buffer.concat([preamble, json]);
}
