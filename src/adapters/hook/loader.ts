import { closeSync, lstatSync, openSync, readSync, type Stats, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';

/**
 * Loads the parts of the built hook or command line (see `scripts/parts.mjs`), with V8's code cache where there is one.
 * This file is compiled anew for each hook, so it does no more than that. `code-cache.ts` writes the hook's caches.
 *
 * A cache file is V8's data, and one byte that counts how often it was renewed. It is executable, so it lies in the
 * gate's state, which the floor guards. V8 notices neither damage nor another source of the same length, and a checksum
 * would cost a hook milliseconds. Instead, a cache's mtime is set to its part's ctime, so a write to either shows.
 */

export interface LoadedPart {
  readonly module: { exports: unknown };
  readonly script: Script;
  readonly source: Stats;
  readonly cacheFile: string;
  /** Left out if there was no cache to use. */
  readonly cache?: { readonly renewals: number; readonly written: number };
}

export interface Loader {
  readonly cacheFolder?: string;
  /** Those loaded so far, by their file's name. */
  readonly parts: ReadonlyMap<string, LoadedPart>;
  /** The exports of a part. */
  load<Exports>(name: string): Exports;
}

/** V8 takes a cache only from its own version, under the same options. A hook has either the client's or none. */
const ENGINE = `${process.version}.${process.arch}.${process.execArgv.length}`;
/** Enough for any part that a call needs. Only the pages that are written to cost anything. */
const BUFFER_BYTES = 2 ** 21;

/** Fresh memory costs more than reading into it, so every file is read into the same buffer. */
let buffer = Buffer.allocUnsafeSlow(BUFFER_BYTES);

/**
 * `fail` must end the process. An error would be thrown at a part's first use, where a `catch` that is meant for a file
 * that does not parse could swallow it, and the call be judged without that part.
 */
export function createLoader(
  partsFolder: string,
  cacheFolder: string | undefined,
  fail: (error: unknown) => never,
): Loader {
  const parts = new Map<string, LoadedPart>();

  function load<Exports>(name: string): Exports {
    try {
      return (parts.get(name) ?? start(name)).module.exports as Exports;
    } catch (error) {
      return fail(error);
    }
  }

  function start(name: string): LoadedPart {
    const filename = `${partsFolder}/${name}`;
    const source = statSync(filename);
    const text = read(filename, source.size).toString('latin1');
    const cacheFile = `${cacheFolder}/${name}.${source.ino}.${ENGINE}`;
    const { cachedData, cache } = cacheFolder ? readCache(cacheFile, source) : {};
    const script = new Script(text, { filename, cachedData });
    const part = { module: { exports: {} }, script, source, cacheFile, cache };
    parts.set(name, part);
    script.runInThisContext()(part.module, part.module.exports, requireFromPart, dirname(partsFolder));
    return part;
  }

  function requireFromPart(id: string): unknown {
    if (id.startsWith('./')) return load(id.slice('./'.length));
    if (!id.startsWith('../')) return require(id);
    try {
      return require(join(partsFolder, id));
    } catch (error) {
      return fail(error);
    }
  }

  return { cacheFolder, parts, load };
}

function readCache(file: string, source: Stats): Pick<LoadedPart, 'cache'> & { readonly cachedData?: Buffer } {
  try {
    const stats = lstatSync(file);
    // Under `sudo`, the home can be that of a user with fewer rights.
    const isOwn = stats.isFile() && stats.uid === (process.getuid?.() ?? 0);
    if (!isOwn || Math.abs(stats.mtimeMs - source.ctimeMs) >= 1) return {};
    const content = read(file, stats.size);
    return { cachedData: content.subarray(0, -1), cache: { renewals: content.at(-1) ?? 0, written: stats.ctimeMs } };
  } catch {
    return {};
  }
}

/** A file's bytes, valid until the next is read. It throws unless the file still has that size. */
function read(path: string, size: number): Buffer {
  if (buffer.length <= size) buffer = Buffer.allocUnsafeSlow(size + 1);
  const file = openSync(path, 'r');
  try {
    if (readSync(file, buffer, 0, size + 1, 0) !== size) throw new Error(`${path} changed while it was read`);
  } finally {
    closeSync(file);
  }
  return buffer.subarray(0, size);
}
