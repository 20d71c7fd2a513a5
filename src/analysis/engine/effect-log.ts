import type { Effect } from '../../core/effect.ts';
import type { Budget } from './budget.ts';

/** The effects that are reported from some point of the analysis on. It never ends: later effects keep joining it. */
export interface Recording {
  /** Those reported so far, in order. */
  effects(): readonly Effect[];
  /** Puts the result of `change` in the place of each. `change` must not report effects itself. */
  rewrite(change: (effect: Effect) => Effect): void;
}

/** What a call does, in the order in which the analysis finds it. Effects can be added and changed, but never removed. */
export class EffectLog {
  private readonly list: Effect[] = [];
  private readonly budget: Budget;

  constructor(budget: Budget) {
    this.budget = budget;
  }

  /** What the call has done up to this point of the analysis. Asking is charged as a pass through all of it. */
  get soFar(): readonly Effect[] {
    this.budget.items(this.list.length);
    return this.list;
  }

  /** The latest effect that passes a test. */
  findLast(test: (effect: Effect) => boolean = () => true): Effect | undefined {
    return this.list.findLast(test);
  }

  /** Adds an effect that already says where it came from. A handler reports its own with `Command.emit`. */
  add(effect: Effect): void {
    this.list.push(effect);
  }

  /** Puts a corrected effect in the place of one that was reported. */
  replace(reported: Effect, corrected: Effect): void {
    this.list[this.list.lastIndexOf(reported)] = corrected;
  }

  /** Starts a recording: call this, follow a command, and ask the result what that command did. */
  record(): Recording {
    const { list, budget } = this;
    const start = list.length;
    return {
      effects() {
        budget.items(list.length - start);
        return list.slice(start);
      },
      rewrite(change) {
        for (const [offset, effect] of list.slice(start).entries()) list[start + offset] = change(effect);
      },
    };
  }
}
