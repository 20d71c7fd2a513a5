import { DamagedListError } from '../../model/artifact.ts';
import type { Act, Effect } from '../../model/effect.ts';
import type { Machine } from '../../model/machine.ts';
import { actOf } from './describe.ts';
import { Files } from './files.ts';
import { type Hit, lookUp } from './look-up.ts';
import { installRequests, restoreHits } from './packages.ts';

/** A hostile lockfile could match thousands of records; the worst few explain the verdict. */
const HITS_REPORTED = 20;

/** The pass after analysis: one more effect for each listed artifact that the call's effects would bring in. */
export function findKnownBad(effects: readonly Effect[], machine: Machine): Effect[] {
  return effects.flatMap((effect) => {
    const { place, span, invocation, committed } = effect;
    return check(effect, effects, machine).map((act) => ({ ...act, place, span, invocation, committed }));
  });
}

function check(effect: Effect, effects: readonly Effect[], machine: Machine): Act[] {
  const files = new Files(machine);
  try {
    const hits = hitsOf(effect, effects, machine, files);
    const worst = hits.sort((a, b) => Number(b.extent === 'all') - Number(a.extent === 'all')).slice(0, HITS_REPORTED);
    const advice = 'Repair the file, or write it in a call of its own.';
    const unread = [...files.problems].map(
      (what): Act => ({ kind: 'known-bad', match: 'unreadable', records: [], what, advice }),
    );
    return [...worst.map(actOf), ...unread];
  } catch (error) {
    if (!(error instanceof DamagedListError)) throw error;
    const advice = 'The person can rebuild the list with: gatehouse known-bad update';
    return [{ kind: 'known-bad', match: 'damaged', records: [], what: error.message, advice }];
  }
}

function hitsOf(effect: Effect, effects: readonly Effect[], { knownBad }: Machine, files: Files): Hit[] {
  if (effect.kind === 'install') return lookUp(installRequests(effect), knownBad);
  if (effect.kind !== 'restore') return [];
  const named = effects.flatMap((other) =>
    other.kind === 'install' && other.invocation === effect.invocation ? installRequests(other) : [],
  );
  return restoreHits(effect, named, knownBad, files);
}
