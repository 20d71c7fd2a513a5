import { derivedFrom, SECRET } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';

/**
 * Perl and Ruby cannot be parsed without running them, so they are only scanned. Code is *plain*, meaning fully
 * understood, if the dialect lists every one of its tokens. In any code, calls with literal arguments are checked for
 * harm.
 */

/** Handles a token, and returns `false` if it is not a plain one after all. */
// biome-ignore lint/suspicious/noConfusingVoidType: a token that is always plain needs no return statement.
type Handler = (match: RegExpExecArray, scan: Scan) => boolean | void;

export interface Token {
  /** Must have the sticky flag (`y`). */
  readonly pattern: RegExp;
  /**
   * Set if the token occurs only where a value is expected: `/` starts a regular expression there, and divides
   * elsewhere.
   */
  readonly startsValue?: true;
  /** What may follow it: an `operator` after a value, and `either` where the language itself has to guess. */
  readonly next: Expectation | 'same' | ((text: string) => Expectation);
  readonly handle?: Handler;
}

type Expectation = 'value' | 'operator' | 'either';

const MAX_DEPTH = 8;
const LONGEST_QUOTE = 40;

export class Scan {
  readonly command: Command;
  /** The arguments of the code. */
  readonly args: readonly string[];
  /** The variables that the code has set so far. */
  readonly locals = new Set<string>();
  private readonly tokens: readonly Token[];
  private readonly inputs: string[] = [];
  private depth = 0;

  constructor(command: Command, tokens: readonly Token[], args: readonly string[]) {
    this.command = command;
    this.tokens = tokens;
    this.args = args;
  }

  get printed(): string {
    return derivedFrom(...this.inputs);
  }

  /** Records text that the code obtains, and so may print. Project code is trusted not to print a secret. */
  takes(text: string): void {
    this.inputs.push(this.command.frame.definiteOnly ? text.replaceAll(SECRET, '') : text);
  }

  /** Reports the effects of some code, and the first part of it that is not plain. */
  run(source: string): void {
    let expected: Expectation = 'value';
    let doubt: string | undefined;
    this.depth++;
    for (let position = 0; position < source.length && this.depth < MAX_DEPTH; ) {
      this.command.analysis.budget.items(1);
      const [token, match] = this.tokenAt(source, position, expected);
      const isPlain =
        token && match && token.handle?.(match, this) !== false && !(token.startsValue && expected === 'either');
      const text = match?.[0] ?? source.charAt(position);
      // An escaped quote shows up here only after an unterminated string. It too was searched to the end of the source,
      // so charge for that.
      if (source[position - 1] === '\\' && /^["'`/]$/.test(text)) this.command.analysis.budget.text(source);
      if (!isPlain) doubt ??= text.slice(0, LONGEST_QUOTE);
      const next: Token['next'] = token?.next ?? 'value';
      if (next !== 'same') expected = typeof next === 'function' ? next(text) : next;
      position += text.length;
    }
    if (this.depth-- >= MAX_DEPTH) doubt = source.slice(0, LONGEST_QUOTE);
    if (doubt !== undefined) this.command.unknown(`${doubt} in the code given to ${this.command.program}`, 'code');
  }

  private tokenAt(source: string, position: number, expected: Expectation): [Token?, RegExpExecArray?] {
    for (const token of this.tokens) {
      if (token.startsValue && expected === 'operator') continue;
      token.pattern.lastIndex = position;
      const match = token.pattern.exec(source);
      if (match) return [token, match];
    }
    return [];
  }
}

export function sticky(source: string): RegExp {
  return new RegExp(source, 'y');
}
