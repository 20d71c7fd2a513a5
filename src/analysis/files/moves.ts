import { foldPath, type Platform, tidyPath } from '../../core/paths/path.ts';
import { listIn } from '../../core/util/memo.ts';
import type { Budget } from '../engine/budget.ts';
import { startsOf } from './pending-writes.ts';

/** Each move can double the places that a path may have come from. */
const MAX_ORIGINS = 64;

/** What the call has moved or copied whole, so that a path can be traced back. */
export class Moves {
  count = 0;
  /** The sequence numbers of the moves, by case-folded destination and then by source. */
  private readonly arrivals = new Map<string, { readonly to: string; readonly moves: Map<string, number[]> }>();
  private longest = 0;
  private readonly platform: Platform;
  private readonly budget: Budget | undefined;

  constructor(platform: Platform, budget?: Budget) {
    this.platform = platform;
    this.budget = budget;
  }

  add(from: string, to: string): void {
    const key = foldPath(to, this.platform);
    const arrival = this.arrivals.get(key) ?? { to, moves: new Map() };
    this.arrivals.set(key, arrival);
    this.longest = Math.max(this.longest, key.length);
    listIn(arrival.moves, from, this.count++);
  }

  /** The other paths at which a file may have been, the latest first; `undefined` if there are too many to tell. */
  originsOf(path: string): string[] | undefined {
    /** For each path, the last move by which the file may have left it. */
    const left = new Map([[path, this.count]]);
    const pending = [path];
    for (const later of pending) {
      this.budget?.step(later);
      for (const [origin, move] of this.sourcesOf(later, left.get(later) ?? 0)) {
        if (move <= (left.get(origin) ?? -1)) continue;
        if (left.set(origin, move).size > MAX_ORIGINS) return undefined;
        // The caller will look this path up.
        this.budget?.step(origin);
        pending.push(origin);
      }
    }
    return [...left.keys()].slice(1).sort((a, b) => (left.get(b) ?? 0) - (left.get(a) ?? 0));
  }

  /** Each path from which a file may have come straight to this one, and the last such move before a given one. */
  private *sourcesOf(path: string, before: number): Generator<[string, number]> {
    for (const folder of [...startsOf(foldPath(path, this.platform), this.longest), '/']) {
      const arrival = this.arrivals.get(folder);
      if (!arrival) continue;
      this.budget?.items(arrival.moves.size);
      const rest = folder === '/' ? path : path.slice(arrival.to.length);
      for (const [from, moves] of arrival.moves) {
        const move = moves.findLast((each) => each < before);
        if (move !== undefined) yield [tidyPath(from + rest), move];
      }
    }
  }
}
