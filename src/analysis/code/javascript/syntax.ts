import { type Options, Parser, type Program } from 'acorn';
import { once } from '../../../model/memo.ts';
import type { Meter } from '../language.ts';

/** The parser compares a new name with all others in its scope. */
const TOKENS_PER_DECLARATION = 10;

/** What a plugin sees of the parser. The library's types leave it out. */
interface Extensible {
  parse(): Program;
  nextToken(): void;
  declareName(name: string, binding: number, position: number): void;
}

const meteredParser = once(
  () =>
    class extends (Parser as unknown as new (options: Options, source: string) => Extensible) {
      meter: Meter = () => {};

      override nextToken(): void {
        this.meter(1);
        super.nextToken();
      }

      override declareName(name: string, binding: number, position: number): void {
        this.meter(TOKENS_PER_DECLARATION);
        super.declareName(name, binding, position);
      }
    },
);

export function parseMetered(source: string, options: Options, meter: Meter): Program {
  const parser = new (meteredParser())(options, source);
  parser.meter = meter;
  return parser.parse();
}
