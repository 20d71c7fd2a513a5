import { LIMITS } from '../../core/limits.ts';

/** Ends an analysis that has reached a limit or run out of time. */
export class Exhausted extends Error {
  readonly resource: 'limit' | 'time';

  constructor(resource: 'limit' | 'time', message: string) {
    super(message);
    this.resource = resource;
  }
}

type Unit = keyof typeof LIMITS.work;

const CHARGES_PER_CLOCK_READ = 256;

/**
 * Counts the work of one analysis, and throws `Exhausted` past a limit, so that no input can keep the gate busy. The
 * counts depend only on the call and the files, so the same call always stops at the same point. The clock is a backstop.
 *
 * Running a command, reporting an effect, reading source and looking up a path are charged already. An interpreter
 * charges each syntax node. Other code charges only a loop that can grow faster than the text of the call.
 */
export class Budget {
  private readonly used: Record<Unit, number> = { steps: 0, characters: 0, items: 0, changes: 0 };
  private readonly isLate: () => boolean;
  private exceeded: Unit | undefined;
  private charges = 0;
  private isLifted = false;

  constructor(isLate: () => boolean) {
    this.isLate = isLate;
  }

  /** One command, syntax node, effect or path, with the text that it handles. */
  step(text = ''): void {
    this.charge('steps', 1);
    this.text(text);
  }

  /** Text that is parsed, expanded or searched. */
  text({ length }: string): void {
    this.charge('characters', length);
  }

  /** Items of a list that a loop goes through: tokens, values, effects, or the entries of a folder. */
  items(count: number): void {
    this.charge('items', count);
  }

  /** A path that is written or deleted. It has its own limit because it invalidates the cached look-ups. */
  change(): void {
    this.charge('changes', 1);
  }

  /** Stops enforcing the limits, so that what an exhausted analysis has found can still be checked. */
  lift(): void {
    this.isLifted = true;
  }

  private charge(unit: Unit, amount: number): void {
    if (this.isLifted) return;
    this.used[unit] += amount;
    // Every later charge throws too, in case a `catch` around a parser has swallowed the first error.
    if (this.used[unit] > LIMITS.work[unit]) this.exceeded ??= unit;
    if (this.exceeded) {
      const limit = `${LIMITS.work[this.exceeded]} ${this.exceeded}`;
      throw new Exhausted('limit', `it takes more than the limit of ${limit} to follow`);
    }
    if (++this.charges % CHARGES_PER_CLOCK_READ === 0 && this.isLate())
      throw new Exhausted('time', `it takes more than the limit of ${LIMITS.verdictMs / 1000} s to follow`);
  }
}
