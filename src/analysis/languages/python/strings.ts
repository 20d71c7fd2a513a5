import { characterOf, UNKNOWN } from '../../../core/text/holes.ts';

const ESCAPE =
  /\\(?:\r?\n|[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|N\{[^\\}]*\}|.)/gs;
const SIMPLE: Readonly<Record<string, string>> = {
  n: '\n',
  t: '\t',
  r: '\r',
  a: '\x07',
  b: '\b',
  f: '\f',
  v: '\v',
  '\\': '\\',
  "'": "'",
  '"': '"',
};

interface Quoting {
  /** The lengths of what opens and closes the literal. */
  readonly opening: number;
  readonly closing: number;
  readonly isRaw: boolean;
}

export function quotingOf(literal: string): Quoting {
  const [opening = '', prefix = '', quote = ''] = /^([a-z]*)('''|"""|'|")/i.exec(literal) ?? [];
  return { opening: opening.length, closing: quote.length, isRaw: /r/i.test(prefix) };
}

/** The value of text between the quotes of a literal. */
export function unescaped(text: string, { isRaw }: Quoting): string {
  if (isRaw) return text;
  return text.replace(ESCAPE, (sequence) => {
    const body = sequence.slice(1);
    if (body.endsWith('\n')) return '';
    if (body.startsWith('N{')) return UNKNOWN;
    if (/^[0-7]/.test(body)) return String.fromCodePoint(Number.parseInt(body, 8));
    if (/^[xuU]./.test(body)) return characterOf(Number.parseInt(body.slice(1), 16));
    return SIMPLE[body] ?? sequence;
  });
}
