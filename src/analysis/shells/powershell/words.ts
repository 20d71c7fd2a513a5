import { characterOf } from '../../../core/text/holes.ts';
import type { Scanner } from './scanner.ts';
import { type Node, text } from './syntax.ts';

/** Strings, variables and bare words. PowerShell takes typographic quotes for plain ones. */

/** Parses what follows `$(`, up to and including the closing parenthesis. */
type Subexpression = () => Node;

const SINGLE = /['\u2018-\u201B]/y;
const DOUBLE = /["\u201C-\u201E]/y;
const NOT_SINGLE = /[^'\u2018-\u201B]*/y;
const PLAIN = /[^"\u201C-\u201E`$\r\n]+|[\s\S]/y;
const HERE_SINGLE = /@['\u2018-\u201B][^\S\r\n]*(?=[\r\n])/y;
const HERE_DOUBLE = /@["\u201C-\u201E][^\S\r\n]*(?=[\r\n])/y;
const HERE_SINGLE_END = /(?:\r\n?|\n)['\u2018-\u201B]@/y;
const HERE_DOUBLE_END = /(?:\r\n?|\n)["\u201C-\u201E]@/y;
const LINE = /[^\r\n]+|[\r\n]/y;
const LINE_END = /\r\n?|\n/y;
const VARIABLE = /\$(?:\{[^{}`]+\}|(?:\w+:(?!:))?[\p{L}\p{Nd}_][\p{L}\p{Nd}_?]*|[?$^])/uy;
const ESCAPE = /`(?:u\{[\da-fA-F]{1,5}\}|[\s\S])/y;
const WORD_END = /[\s\u0085;|&(){},]|$/y;
const BARE = /[^\s\u0085;|&(){},>`$'"\u2018-\u201E]+|[\s\S]/y;
const ESCAPES: Readonly<Record<string, string>> = {
  0: '\0',
  a: '\x07',
  b: '\b',
  e: '\x1B',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

export function variable(scanner: Scanner): Node | undefined {
  const typed = scanner.take(VARIABLE);
  return typed === undefined ? undefined : { kind: 'variable', name: typed.replace(/^\$\{?|\}$/g, '').toLowerCase() };
}

/** A quoted string or a here-string, if one starts here. */
export function quoted(scanner: Scanner, subexpression: Subexpression): Node | undefined {
  if (scanner.take(HERE_SINGLE)) return hereString(scanner, HERE_SINGLE_END, () => text(scanner.take(LINE) ?? ''));
  if (scanner.take(HERE_DOUBLE))
    return hereString(scanner, HERE_DOUBLE_END, () => piece(scanner, subexpression, PLAIN));
  if (scanner.take(SINGLE)) return until(scanner, SINGLE, () => text(scanner.take(NOT_SINGLE) ?? ''));
  return scanner.take(DOUBLE) ? until(scanner, DOUBLE, () => piece(scanner, subexpression, PLAIN)) : undefined;
}

export function endsWord(scanner: Scanner): boolean {
  return scanner.sees(WORD_END);
}

/** An argument without quotes around it. Quotes and variables may stand inside. */
export function bareWord(scanner: Scanner, subexpression: Subexpression): Node {
  const parts: Node[] = [];
  while (!endsWord(scanner)) {
    if (scanner.sees(/>/y)) scanner.fail('a > inside a word may or may not redirect');
    const isQuote = scanner.sees(SINGLE) || scanner.sees(DOUBLE);
    parts.push((isQuote && quoted(scanner, subexpression)) || piece(scanner, subexpression, BARE));
  }
  return { kind: 'template', parts };
}

/** The rest of a string, in which a doubled quote stands for itself. */
function until(scanner: Scanner, quote: RegExp, next: () => Node): Node {
  const parts: Node[] = [];
  while (!scanner.ended) {
    if (!scanner.take(quote)) parts.push(next());
    else if (scanner.sees(quote)) parts.push(text(scanner.take(quote) ?? ''));
    else return { kind: 'template', parts };
  }
  scanner.fail('a string is not closed');
  return { kind: 'template', parts };
}

function hereString(scanner: Scanner, end: RegExp, next: () => Node): Node {
  const parts: Node[] = [];
  if (!scanner.sees(end)) scanner.take(LINE_END);
  while (!scanner.ended && !scanner.sees(end)) parts.push(next());
  if (!scanner.take(end)) scanner.fail('a here-string is not closed');
  return { kind: 'template', parts };
}

function piece(scanner: Scanner, subexpression: Subexpression, plain: RegExp): Node {
  const escaped = scanner.take(ESCAPE)?.slice(1);
  if (escaped?.startsWith('u{')) return text(character(escaped.slice(2, -1)));
  if (escaped !== undefined) return text(ESCAPES[escaped] ?? escaped);
  if (scanner.accept('$(')) return subexpression();
  const found = variable(scanner);
  if (!found && scanner.sees(/\$\{/y)) scanner.fail("a variable's name cannot be read");
  return found ?? text(scanner.take(plain) ?? '');
}

function character(hex: string): string {
  return characterOf(Number.parseInt(hex, 16));
}
