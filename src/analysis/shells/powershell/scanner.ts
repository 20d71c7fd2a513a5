import type { Span } from '../../../core/effect.ts';
import { LIMITS } from '../../../core/limits.ts';
import type { Budget } from '../../engine/budget.ts';

/** Ends the parse of a script that nests past the limit. */
export class TooDeep extends Error {}

const SPACE = /[^\S\r\n]+|\u0085|`(?:\r\n|\s)/y;
const COMMENT = /<#[\s\S]*?#>|#(?!requires\s.*-[mpa])[^\r\n]*/iy;
const LINE_ENDS = /[\r\n]+/y;

/** A position in PowerShell source. It never moves back, and an error does not stop it, so what follows one is still read. */
export class Scanner {
  readonly source: string;
  position = 0;
  /** The first syntax error. */
  error: string | undefined;
  readonly comments: Span[] = [];
  private depth = 0;
  private readonly budget: Budget;

  constructor(source: string, budget: Budget) {
    this.source = source;
    this.budget = budget;
  }

  get ended(): boolean {
    return this.position >= this.source.length;
  }

  /** Whether a sticky pattern matches here. */
  sees(pattern: RegExp): boolean {
    this.budget.items(1);
    pattern.lastIndex = this.position;
    return pattern.test(this.source);
  }

  /** Moves past a sticky pattern, and returns its text. */
  take(pattern: RegExp): string | undefined {
    if (!this.sees(pattern)) return undefined;
    const taken = this.source.slice(this.position, pattern.lastIndex);
    this.position = pattern.lastIndex;
    return taken;
  }

  /** Moves past an exact text, if it stands here. */
  accept(expected: string): boolean {
    const isHere = this.source.startsWith(expected, this.position);
    if (isHere) this.position += expected.length;
    return isHere;
  }

  expect(expected: string): void {
    if (!this.skipLines().accept(expected)) this.fail(`${expected} is missing`);
  }

  /** Moves past blanks and comments. */
  skip(): this {
    while (this.take(SPACE) ?? this.takeComment());
    if (this.take(/#.*/y)) this.fail('#requires loads code');
    if (this.accept('<#')) {
      this.fail('a comment is not closed');
      this.position = this.source.length;
    }
    return this;
  }

  skipLines(): this {
    while (this.skip().take(LINE_ENDS));
    return this;
  }

  fail(message: string): void {
    this.error ??= `${message} at character ${this.position + 1}`;
  }

  nested<Result>(parse: () => Result): Result {
    if (++this.depth > LIMITS.nesting) throw new TooDeep();
    const result = parse();
    this.depth--;
    return result;
  }

  private takeComment(): string | undefined {
    const comment = this.take(COMMENT);
    if (comment) this.comments.push({ start: this.position - comment.length, end: this.position });
    return comment;
  }
}
