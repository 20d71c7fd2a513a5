import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { attempt, inspectTarget, nameFor, readRegularFile, writeAtomically } from '../machine/files.ts';
import { MIB } from '../model/units.ts';

/**
 * Loads a bundle with the code that V8 compiled for it before. A cache is a checksum, the time at which the first one
 * for this build was made, and V8's data. It is executable, so it lies in the gate's state, which the floor guards.
 */

export interface Loaded<Exports> {
  readonly exports: Exports;
  /** Adds what has been compiled since to the cache, if that is due. It never throws. */
  save(): void;
}

const SUM_BYTES = 20;
const TIME_BYTES = 6;
const CACHE_BYTES = 64 * MIB;
const FIRST_RENEWAL_MS = 1000;

export function loadBundle<Exports>(bundle: string, folder: string): Loaded<Exports> {
  const runtime = `${bundle} ${process.version} ${process.arch}`;
  const file = join(folder, nameFor(runtime));
  const { ino, ctimeMs } = statSync(bundle);
  // V8 notices neither damage nor another source of the same length.
  const checksum = (body: Buffer): Buffer =>
    createHash('sha1').update(`${runtime} ${ino} ${ctimeMs}`).update(body).digest();

  const stats = inspectTarget(file);
  // Under `sudo`, the home can be that of a user with fewer rights.
  const content = stats && stats.uid === (process.getuid?.() ?? 0) ? readRegularFile(file, CACHE_BYTES) : undefined;
  const body = content?.subarray(SUM_BYTES);
  const cache = body && content?.subarray(0, SUM_BYTES).equals(checksum(body)) ? body : undefined;

  const source = `(function (module, require) {${readFileSync(bundle, 'utf8')}\n})`;
  const script = new Script(source, { filename: bundle, cachedData: cache?.subarray(TIME_BYTES) });
  const loaded = { exports: {} as Exports };
  script.runInThisContext()(loaded, require);

  function save(): void {
    const now = Date.now();
    const begun = cache && !script.cachedDataRejected ? cache.readUIntBE(0, TIME_BYTES) : undefined;
    const written = stats?.mtimeMs ?? 0;
    // One call compiles only what it runs. Renewing at doubling intervals gathers what is common, at hardly any cost.
    if (begun !== undefined && now - written < written - begun + FIRST_RENEWAL_MS) return;
    const time = Buffer.alloc(TIME_BYTES);
    time.writeUIntBE(begun ?? now, 0, TIME_BYTES);
    const renewed = Buffer.concat([time, script.createCachedData()]);
    writeAtomically(file, Buffer.concat([checksum(renewed), renewed]));
  }

  return { exports: loaded.exports, save: () => attempt(save) };
}
