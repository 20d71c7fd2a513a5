/**
 * A Bloom filter of the listed names, which spares a lockfile two reads for each of its packages.
 * It lets every listed name through, and about one in a hundred of the others.
 */

const BITS_PER_NAME = 10;
const PROBES = 5;

export function emptyFilter(names: number): Buffer {
  return Buffer.alloc(Math.ceil((names * BITS_PER_NAME) / 8));
}

export function addName(filter: Uint8Array, name: string): void {
  for (let probe = 0, hash = hashOf(name); probe < PROBES; probe++, hash = next(hash)) {
    const bit = hash % (filter.length * 8);
    filter[bit >>> 3] = (filter[bit >>> 3] ?? 0) | (1 << (bit & 7));
  }
}

export function mayHold(filter: Uint8Array, name: string): boolean {
  for (let probe = 0, hash = hashOf(name); probe < PROBES; probe++, hash = next(hash)) {
    const bit = hash % (filter.length * 8);
    if (!((filter[bit >>> 3] ?? 0) & (1 << (bit & 7)))) return false;
  }
  return true;
}

/** FNV-1a over the characters, as turning each name into bytes would cost more than hashing it. */
function hashOf(name: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let index = 0, end = name.length; index < end; index++)
    hash = Math.imul(hash ^ name.charCodeAt(index), 0x01000193);
  return hash >>> 2;
}

function next(hash: number): number {
  return Math.imul(hash ^ (hash >>> 13), 0x5bd1e995) >>> 2;
}
