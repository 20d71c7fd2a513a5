import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../../core/limits.ts';
import { sha256 } from '../../platform/hash.ts';
import { jsonFile } from '../../platform/json-file.ts';
import { locationsOf } from '../../platform/locations.ts';
import * as is from '../../platform/shape.ts';

/** The project policies that the person has accepted: one record for each file, holding the hash of its content. */

/** A damaged record trusts nothing. */
const TRUST_FILE = jsonFile(is.strictObject({ version: is.oneOf(1), file: is.string, sha256: is.string }), {
  maxBytes: LIMITS.policyBytes,
  ifDamaged: 'ignore',
});

function recordPath(home: string, file: string): string {
  return join(locationsOf(home).trust, `${sha256(file)}.json`);
}

export function isTrusted(home: string, file: string, text: string): boolean {
  const record = TRUST_FILE.read(recordPath(home, file));
  return record?.file === file && record.sha256 === sha256(text);
}

/** Accepts this content of a file, in place of any earlier one. */
export function trust(home: string, file: string, text: string): void {
  TRUST_FILE.write(recordPath(home, file), { version: 1, file, sha256: sha256(text) });
}

export function distrust(home: string, file: string): void {
  rmSync(recordPath(home, file), { force: true });
}
