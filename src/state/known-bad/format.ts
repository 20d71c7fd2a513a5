import type { Listing } from '../../core/artifact.ts';

/**
 * The list is one file: a hash table that is looked up by positioned reads and never loaded.
 *
 *   preamble  MAGIC, then FORMAT, the header's length and its checksum
 *   header    JSON
 *   index     for each bucket its start within the data and its checksum, then the data's length
 *   data      the buckets, each a run of lines: key, tab, JSON
 *   filter    of the names; format 1 has none
 *
 * Numbers are 32 bits, little-endian. Every byte that a look-up relies on is under a checksum, so damage is an error
 * and never a miss.
 */

export const MAGIC = 'gh-known-bad';
export const FORMAT = 2;
export const READABLE_FORMATS = [1, FORMAT];
export const PREAMBLE_BYTES = MAGIC.length + 12;
export const SLOT_BYTES = 8;

export interface Entry extends Omit<Listing, 'kind'> {
  /** A `withdrawn` entry keeps an older copy of its record from coming back. */
  readonly kind: Listing['kind'] | 'withdrawn';
  /** The imported path or the feed's URL. */
  readonly source: string;
  /** When an OSV record last changed, in milliseconds since 1970. The rows of a team's list have no such time. */
  readonly modified?: number;
}

/** How far a feed has been read. */
export interface FeedState {
  /** When it was last found current, in milliseconds since 1970. */
  readonly checked: number;
  /** The latest `modified` among its records. */
  readonly newest?: number;
  readonly etag?: string;
}

export interface Header {
  /** Milliseconds since 1970. */
  readonly written: number;
  readonly buckets: number;
  readonly dataBytes: number;
  readonly filter?: { readonly bytes: number; readonly sha256: string };
  readonly counts: Readonly<Partial<Record<Entry['kind'], number>>>;
  readonly feeds: Readonly<Record<string, FeedState>>;
}

/** 32-bit FNV-1a. It finds damage, not forgery: the floor keeps agents from writing the file. */
export function checksum(bytes: Uint8Array, seed = 0): number {
  let hash = 0x811c9dc5 ^ seed;
  for (let index = 0; index < bytes.length; index++) hash = Math.imul(hash ^ (bytes[index] ?? 0), 0x01000193);
  return hash >>> 0;
}

export function keyOf({ kind, name }: Pick<Entry, 'kind' | 'name'>): string {
  return JSON.stringify([kind, name]);
}

export function bucketOf(key: string, buckets: number): number {
  return checksum(Buffer.from(key)) % buckets;
}

export function encode({ kind, name, ...rest }: Entry): string {
  return [keyOf({ kind, name }), '\t', JSON.stringify(rest), '\n'].join('');
}

/** The key of each of the encoded lines, with the line itself. */
export function splitLines(text: string): { key: string; line: string }[] {
  return (text.match(/[^\n]*\n/gy) ?? []).map((line) => ({ key: line.slice(0, line.indexOf('\t')), line }));
}

export function decode({ key, line }: { key: string; line: string }): Entry {
  const [kind, name] = JSON.parse(key);
  return { kind, name, ...JSON.parse(line.slice(key.length)) };
}
