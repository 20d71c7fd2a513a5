import { LIMITS } from '../../../core/limits.ts';
import { characterOf, derivedFrom, isLiteral, TOKEN } from '../../../core/text/holes.ts';

/** What `echo` and `printf` print. It matters when the text is then run or taken for a path. */

const ESCAPES: Readonly<Record<string, string>> = {
  n: '\n',
  t: '\t',
  r: '\r',
  a: '\x07',
  b: '\b',
  e: '\x1b',
  f: '\f',
  v: '\v',
  '\\': '\\',
};
const DIRECTIVE = /%([-+ #0]*[\d*]*(?:\.[\d*]*)?)(\([^()]*\)T|.)/gs;

export function decodeEscapes(text: string): string {
  return text.replace(
    /\\(?:x([\da-fA-F]{1,2})|u([\da-fA-F]{1,4})|U([\da-fA-F]{1,8})|(0?[0-7]{1,3})|(.))/gs,
    (whole, ...groups: (string | undefined)[]) => {
      const [byte, short, long, octal, letter] = groups;
      if (letter !== undefined) return ESCAPES[letter] ?? whole;
      const code =
        octal === undefined ? Number.parseInt(byte ?? short ?? long ?? '', 16) : Number.parseInt(octal, 8) % 256;
      return characterOf(code);
    },
  );
}

export function echo(args: readonly string[]): string {
  const count = args.findIndex((argument) => !/^-[neE]+$/.test(argument));
  const flags = (count < 0 ? args : args.slice(0, count)).join('');
  const text = count < 0 ? '' : args.slice(count).join(' ');
  // zsh and dash decode escapes without being asked to, so the reading that can hide a second command is the one followed.
  const decoded = flags.includes('e') ? decodeEscapes(text) : text.replaceAll('\\n', '\n');
  return flags.includes('n') ? decoded : `${decoded}\n`;
}

export function printf(args: readonly string[]): string {
  const [format = '', ...values] = args[0] === '--' ? args.slice(1) : args;
  if (!isLiteral(format) && values.length > 0) return derivedFrom(format, ...values);
  const [start = '', ...directives] = decodeEscapes(format).split(DIRECTIVE);
  const pending = values.toReversed();
  let printed = '';
  for (let left = Number.POSITIVE_INFINITY; pending.length < left && (pending.length > 0 || printed === ''); ) {
    left = pending.length;
    printed += start;
    for (let index = 0; index < directives.length; index += 3) {
      const [width = '', kind = '', text = ''] = directives.slice(index, index + 3);
      printed += (kind === '%' ? '%' : formatted(pending.pop() ?? '', width, kind)) + text;
    }
    if (printed.length > LIMITS.sourceBytes) return derivedFrom(format, ...values);
  }
  return printed;
}

function formatted(value: string, width: string, kind: string): string {
  if (width === '' && kind === 's') return value;
  if (width === '' && kind === 'b') return decodeEscapes(value);
  return /^[diuxXo]$/.test(kind) && isLiteral(value) ? TOKEN : derivedFrom(value);
}
