import { rmSync, utimesSync } from 'node:fs';
import { DAY_MS } from '../../core/text/units.ts';
import { attempt, inspect, namesIn, writeAtomically } from '../../platform/files.ts';
import type { LoadedPart, Loader } from './loader.ts';

/** One call compiles only what it runs. Renewing after waits that grow by this factor, from 8 ms, gathers what is common. */
const RENEWAL_GROWTH = 8;
const KEPT_MS = 30 * DAY_MS;

/** Adds what V8 has compiled since to each cache that is due, in the form that `loader.ts` reads. It never throws. */
export function saveCode({ parts, cacheFolder }: Loader): void {
  if (!cacheFolder) return;
  attempt(() => {
    for (const part of parts.values()) renew(part);
    if ([...parts.values()].some(({ cache }) => !cache)) prune(cacheFolder);
  });
}

function renew({ script, source, cacheFile, cache }: LoadedPart): void {
  const renewals = cache && !script.cachedDataRejected ? cache.renewals : 0;
  if (Date.now() - (cache?.written ?? 0) < RENEWAL_GROWTH ** renewals) return;
  writeAtomically(cacheFile, Buffer.concat([script.createCachedData(), Buffer.of(renewals + 1)]));
  utimesSync(cacheFile, source.ctime, source.ctime);
}

/** Each update of the gate or of Node leaves caches behind. */
function prune(folder: string): void {
  for (const name of namesIn(folder)) {
    const file = `${folder}/${name}`;
    if (Date.now() - (inspect(file)?.ctimeMs ?? 0) > KEPT_MS) rmSync(file, { force: true });
  }
}
