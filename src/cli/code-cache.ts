import { readFileSync, rmSync, type Stats, statSync, utimesSync } from 'node:fs';
import { Script } from 'node:vm';
import { attempt, inspect, namesIn, writeAtomically } from '../machine/files.ts';
import { DAY_MS } from '../model/units.ts';

/**
 * Loads the parts of the program with the code that V8 compiled for them before. A cache is V8's data, and one byte that
 * counts how often it was renewed. It is executable, so it lies in the gate's state, which the floor guards.
 *
 * V8 notices neither damage nor another source of the same length, and a checksum would cost a hook milliseconds. So a
 * cache is sealed instead: its time of modification is set to the time at which its part last changed.
 */

interface Loader {
  /** The exports of a part, by its file's name. */
  load<Exports>(name: string): Exports;
  /** Adds what has been compiled since to each cache that is due. It never throws. */
  save(): void;
}

interface Part {
  readonly module: { exports: unknown };
  readonly script: Script;
  readonly source: Stats;
  readonly cache: Cache;
}

interface Cache {
  readonly file: string;
  readonly data?: Buffer;
  readonly renewals: number;
  readonly written: number;
}

/** One call compiles only what it runs. Renewing after waits that grow by this factor, from 8 ms, gathers what is common. */
const RENEWAL_GROWTH = 8;
const KEPT_MS = 30 * DAY_MS;

export function createLoader(programFolder: string, cacheFolder: string): Loader {
  const parts = new Map<string, Part>();

  function load<Exports>(name: string): Exports {
    return (parts.get(name) ?? start(name)).module.exports as Exports;
  }

  function start(name: string): Part {
    const filename = `${programFolder}/${name}`;
    const source = statSync(filename);
    const cache = readCache(`${cacheFolder}/${name}.${source.ino}.${process.version}.${process.arch}`, source);
    const text = `(function (module, exports, require, __dirname) {${readFileSync(filename, 'latin1')}\n})`;
    const script = new Script(text, { filename, cachedData: cache.data });
    const part = { module: { exports: {} }, script, source, cache };
    parts.set(name, part);
    script.runInThisContext()(part.module, part.module.exports, requireFromPart, programFolder);
    return part;
  }

  function requireFromPart(id: string): unknown {
    return id.startsWith('./') ? load(id.slice('./'.length)) : require(id);
  }

  function save(): void {
    for (const part of parts.values()) renew(part);
    if ([...parts.values()].some(({ cache }) => !cache.data)) prune(cacheFolder);
  }

  return { load, save: () => attempt(save) };
}

function readCache(file: string, source: Stats): Cache {
  const stats = inspect(file);
  // Under `sudo`, the home can be that of a user with fewer rights.
  const isSealed =
    stats?.isFile() && stats.uid === (process.getuid?.() ?? 0) && Math.abs(stats.mtimeMs - source.ctimeMs) < 1;
  const content = isSealed && attempt(() => readFileSync(file));
  if (!stats || !content) return { file, renewals: 0, written: 0 };
  return { file, data: content.subarray(0, -1), renewals: content.at(-1) ?? 0, written: stats.ctimeMs };
}

function renew({ script, source, cache }: Part): void {
  const renewals = script.cachedDataRejected ? 0 : cache.renewals;
  if (Date.now() - cache.written < RENEWAL_GROWTH ** renewals) return;
  writeAtomically(cache.file, Buffer.concat([script.createCachedData(), Buffer.of(renewals + 1)]));
  utimesSync(cache.file, source.ctime, source.ctime);
}

/** Each update of the gate or of Node leaves caches behind. */
function prune(folder: string): void {
  for (const name of namesIn(folder)) {
    const file = `${folder}/${name}`;
    if (Date.now() - (inspect(file)?.ctimeMs ?? 0) > KEPT_MS) rmSync(file, { force: true });
  }
}
