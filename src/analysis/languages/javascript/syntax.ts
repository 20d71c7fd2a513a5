import { type Options, Parser, type Program } from 'acorn';
import { once } from '../../../core/util/memo.ts';
import type { Meter } from '../language.ts';

/** A JavaScript token counts for less, because the token limit is sized for the slower Python parser. */
const TOKEN_WEIGHT = 0.3;
/** The parser compares a new name with all others in its scope. */
const COMPARISON_WEIGHT = 0.002;

interface ParserScope {
  readonly var: readonly string[];
  readonly lexical: readonly string[];
  readonly functions: readonly string[];
}

/** What a plugin sees of the parser. The library's types leave it out. */
interface Extensible {
  parse(): Program;
  nextToken(): void;
  currentScope(): ParserScope;
  currentVarScope(): ParserScope;
  declareName(name: string, binding: number, position: number): void;
}

const meteredParser = once(
  () =>
    class extends (Parser as unknown as new (options: Options, source: string) => Extensible) {
      meter: Meter = () => {};

      override nextToken(): void {
        this.meter(TOKEN_WEIGHT);
        super.nextToken();
      }

      override declareName(name: string, binding: number, position: number): void {
        this.meter(Math.max(namesIn(this.currentScope()), namesIn(this.currentVarScope())) * COMPARISON_WEIGHT);
        super.declareName(name, binding, position);
      }
    },
);

export function parseMetered(source: string, options: Options, meter: Meter): Program {
  const parser = new (meteredParser())(options, source);
  parser.meter = meter;
  return parser.parse();
}

function namesIn(scope: ParserScope): number {
  return scope.var.length + scope.lexical.length + scope.functions.length;
}
