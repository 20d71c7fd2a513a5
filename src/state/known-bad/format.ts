import { ARTIFACT_KINDS } from '../../core/artifact.ts';
import * as is from '../../platform/shape.ts';

/**
 * The list is one file: a hash table that is looked up by positioned reads and never loaded.
 *
 *   preamble  MAGIC, then FORMAT, the header's length and its checksum
 *   header    JSON
 *   index     for each bucket its start within the data and its checksum, then the data's length
 *   data      the buckets, each a run of lines: key, tab, JSON
 *   filter    a Bloom filter of the names
 *
 * Numbers are 32 bits, little-endian. Every byte that a look-up relies on is under a checksum, so damage is an error
 * and never a miss.
 */

export const MAGIC = 'gh-known-bad';
export const FORMAT = 2;
export const PREAMBLE_BYTES = MAGIC.length + 12;
export const SLOT_BYTES = 8;

const bound = is.optional(is.string);
/** A `Listing`, and where it came from. */
const ENTRY = is.object({
  /** A `withdrawn` entry keeps an older copy of its record from coming back. */
  kind: is.oneOf(...ARTIFACT_KINDS, 'withdrawn'),
  name: is.string,
  id: is.string,
  versions: is.optional(is.array(is.string)),
  ranges: is.optional(is.array(is.object({ from: bound, before: bound, through: bound }))),
  /** The imported path or the feed's URL. */
  source: is.string,
  /** When an OSV record last changed, in milliseconds since 1970. The rows of a team's list have no such time. */
  modified: is.optional(is.number),
});
export type ListEntry = is.TypeOf<typeof ENTRY>;

/** How far a feed has been read. */
const FEED_STATE = is.object({
  /** When it was last found current, in milliseconds since 1970. */
  checked: is.number,
  /** The latest `modified` among its records. */
  newest: is.optional(is.number),
  etag: is.optional(is.string),
});
export type FeedState = is.TypeOf<typeof FEED_STATE>;

export const HEADER = is.object({
  /** Milliseconds since 1970. */
  written: is.number,
  buckets: is.number,
  dataBytes: is.number,
  filter: is.object({ bytes: is.number, sha256: is.string }),
  /** The number of entries of each kind. */
  counts: is.record(is.number),
  feeds: is.record(FEED_STATE),
});
export type Header = is.TypeOf<typeof HEADER>;

/** 32-bit FNV-1a. It finds damage, not forgery: the floor keeps agents from writing the file. */
export function checksum(bytes: Uint8Array, seed = 0): number {
  let hash = 0x811c9dc5 ^ seed;
  for (let index = 0; index < bytes.length; index++) hash = Math.imul(hash ^ (bytes[index] ?? 0), 0x01000193);
  return hash >>> 0;
}

export function keyOf({ kind, name }: Pick<ListEntry, 'kind' | 'name'>): string {
  return JSON.stringify([kind, name]);
}

export function bucketOf(key: string, buckets: number): number {
  return checksum(Buffer.from(key)) % buckets;
}

export function encode({ kind, name, ...rest }: ListEntry): string {
  return [keyOf({ kind, name }), '\t', JSON.stringify(rest), '\n'].join('');
}

/** The key of each of the encoded lines, with the line itself. */
export function splitLines(text: string): { key: string; line: string }[] {
  return (text.match(/[^\n]*\n/gy) ?? []).map((line) => ({ key: line.slice(0, line.indexOf('\t')), line }));
}

/** `undefined` if the line is no entry. */
export function decode({ key, line }: { key: string; line: string }): ListEntry | undefined {
  const [kind, name] = JSON.parse(key);
  const entry: unknown = { kind, name, ...JSON.parse(line.slice(key.length)) };
  return ENTRY(entry) ? entry : undefined;
}
