import type { Call } from '../../core/call.ts';
import type { Effect } from '../../core/effect.ts';
import type { Machine } from '../../core/machine.ts';
import { leadsOf } from './leads.ts';
import defer * as artifacts from './search.ts';

/**
 * The pass after analysis: one more effect for each listed artifact that a call would install, add or use.
 * `analyse` gives the effects of another call, which is how a server's command line is understood.
 */
export function findKnownBad(
  call: Call,
  effects: readonly Effect[],
  machine: Machine,
  analyse: (call: Call) => readonly Effect[],
): Effect[] {
  const leads = leadsOf(call, effects);
  // Most calls have no leads, and so never load the search code.
  if (leads.every(({ length }) => length === 0)) return [];
  const search = new artifacts.KnownBadSearch(call, effects, machine, analyse);
  return effects.flatMap((effect, index) => {
    const { place, span, invocation, definiteOnly } = effect;
    return search.check(leads[index] ?? [], index).map((act) => ({ ...act, place, span, invocation, definiteOnly }));
  });
}
