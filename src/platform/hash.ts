import defer * as crypto from 'node:crypto';
import { sha256 as quickSha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { recent } from '../core/util/memo.ts';

const NAME_LENGTH = 32;

/** The digest, in hexadecimal. */
export function sha256(content: string | Uint8Array): string {
  return crypto.createHash('sha256').update(content).digest('hex');
}

/**
 * A hashed file name for any text, such as an id from outside or a whole path. Every call needs a few, and Node's own
 * `crypto` takes a hook milliseconds to load.
 */
export const nameFor = recent((text) => bytesToHex(quickSha256(Buffer.from(text))).slice(0, NAME_LENGTH));
