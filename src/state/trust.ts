import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../core/limits.ts';
import { readRegularFile, writeAtomically } from '../platform/files.ts';
import { sha256 } from '../platform/hash.ts';
import { locationsOf } from '../platform/locations.ts';

/** The project policies that the person has accepted: one record for each file, holding the hash of its content. */

function recordPath(home: string, file: string): string {
  return join(locationsOf(home).trust, `${sha256(file)}.json`);
}

function record(file: string, text: string): string {
  return `${JSON.stringify({ version: 1, file, sha256: sha256(text) })}\n`;
}

export function isTrusted(home: string, file: string, text: string): boolean {
  return readRegularFile(recordPath(home, file), LIMITS.policyBytes)?.toString() === record(file, text);
}

/** Accepts this content of a file, in place of any earlier one. */
export function trust(home: string, file: string, text: string): void {
  writeAtomically(recordPath(home, file), record(file, text));
}

export function distrust(home: string, file: string): void {
  rmSync(recordPath(home, file), { force: true });
}
