import { derivedFrom, isResolved, SECRET, UNKNOWN } from '../../../core/text/holes.ts';
import { wordSet } from '../../../core/text/words.ts';
import { read, write } from '../../files/actions.ts';
import { reportUnseenCode } from '../../scripts/follow.ts';
import { environmentValue } from '../../shells/environment.ts';
import { calling, deletes, evaluates, runs, STRING, stringValue } from './literals.ts';
import { type Scan, sticky, type Token } from './scanner.ts';

/** Keywords and operators that are always followed by a value. */
const LEADING = wordSet(
  'if elsif unless while until and or not xor eq ne lt gt le ge cmp x split grep map join print say return',
);
const PLAIN =
  wordSet(`else for foreach my our local next last BEGIN END printf sprintf chomp chop chr ord lc uc lcfirst ucfirst length
  substr index rindex reverse sort keys values each exists delete defined undef scalar push pop shift unshift splice abs int sqrt log exp hex oct
  rand time localtime gmtime sleep eof exit pos quotemeta pack unpack STDIN STDOUT`);

const DELIMITED = String.raw`((?:\\[^]|(?!\1)[^\\])*)\1`;
const BRACED = String.raw`\{((?:\\[^]|[^\\{}]|\{[^\\{}]*\})*)\}`;
const DELIMITER = '([/|#!,~@%:;^+])';
/** Inside a string or a pattern, blocks and subscripts are code. */
const EMBEDDED_CODE =
  /\(\*\{|\(\?\??\{|[$@]\{(?!\w+\})|[$@](?:[\w:]*\$|[\w:]+)\}?(?:->|\[[^\]]*\]|\{[^}]*\})*(?:->|\[(?![-\d$]+\]|\$\w+\])|\{(?!\$?\w+\}|\d*,\d*\}))/;

function interpolates(scan: Scan, body = ''): boolean {
  const text = body.replace(/\\./gs, '');
  for (const [, name] of text.matchAll(/[$@]\{?ENV\}?(?:\{(\w+)\})?/g)) takesVariable(scan, name);
  return !EMBEDDED_CODE.test(text);
}

function takesVariable(scan: Scan, name: string | undefined): void {
  scan.takes(name ? environmentValue(scan.command, name) : SECRET);
}

function substitutes(scan: Scan, [pattern, replacement = '', flags = '']: readonly (string | undefined)[]): boolean {
  const evaluations = flags.replace(/[^e]/g, '').length;
  if (evaluations > 0) scan.run(replacement);
  if (evaluations > 1) reportUnseenCode(scan.command, derivedFrom(scan.command.stdin), 'the text that s///ee runs');
  return interpolates(scan, pattern) && (evaluations > 0 || interpolates(scan, replacement));
}

/** `open` takes a mode and a path, in one argument or in two. */
export function opens(scan: Scan, [first = UNKNOWN, ...rest]: readonly string[]): void {
  const [, mode = '', inline = '', pipe] =
    /^(\+?[<>]{1,2}|\|-?|-\|)?(?::\S*)?\s*(|.*?\S)\s*(\|)?$/s.exec(first.trim()) ?? [];
  const [path = inline] = rest;
  if (mode.includes('|') || pipe) runs(scan, rest.length > 0 ? rest : [inline]);
  else if (!isResolved(path) && scan.command.frame.definiteOnly) scan.takes(UNKNOWN);
  else if (/[>+]/.test(mode)) write(scan.command, path, { mode: mode === '>' ? 'replace' : 'append' });
  else scan.takes(read(scan.command, path));
}

export const PERL: readonly Token[] = [
  { pattern: /\s+|#.*/y, next: 'same' },
  { pattern: /use (?:strict|warnings|utf8|v?5[\d.]*);|\w+\s*=>/y, next: 'value' },
  {
    pattern: sticky(`s${DELIMITER}${DELIMITED}${DELIMITED}([a-z]*)`),
    next: 'operator',
    handle: (match, scan) => substitutes(scan, match.slice(2)),
  },
  {
    pattern: sticky(String.raw`s${BRACED}\s*${BRACED}([a-z]*)`),
    next: 'operator',
    handle: (match, scan) => substitutes(scan, match.slice(1)),
  },
  { pattern: sticky(`(?:tr|y)${DELIMITER}${DELIMITED}${DELIMITED}[cdsr]*`), next: 'operator' },
  {
    pattern: sticky(`(?:m|qr|qq?)${DELIMITER}${DELIMITED}[msixgo]*`),
    next: 'operator',
    handle: (match, scan) => interpolates(scan, match[2]),
  },
  {
    pattern: sticky(`(?:m|qr|qq?)${BRACED}[msixgo]*`),
    next: 'operator',
    handle: (match, scan) => interpolates(scan, match[1]),
  },
  {
    pattern: sticky(`(/)${DELIMITED}[msixgo]*`),
    startsValue: true,
    next: 'operator',
    handle: (match, scan) => interpolates(scan, match[2]),
  },
  {
    pattern: sticky(STRING),
    next: 'operator',
    handle: ([text], scan) => text.startsWith("'") || interpolates(scan, text),
  },
  {
    pattern: /`[^`]*`|qx(?:\([^)]*\)|\{[^}]*\}|\/[^/]*\/)/y,
    next: 'operator',
    handle: ([text], scan) => {
      runs(scan, [stringValue(scan, text.replace(/^qx/, ''))]);
      return false;
    },
  },
  { pattern: /<(?:STDIN)?>/y, next: 'operator' },
  // Where a value is expected, these characters start a glob or a here-document, or name a function or a symbol table.
  { pattern: /[<*&?]|%(?!\w)/y, startsValue: true, next: 'value', handle: () => false },
  {
    pattern: /[$@%]ENV\b(?:\{['"]?(\w+)['"]?\})?(\s*[.|]*=(?![=~]))?/y,
    next: 'operator',
    handle: ([, name, sets], scan) => {
      if (!sets) takesVariable(scan, name);
      return !sets;
    },
  },
  {
    pattern: /(?:\$#?|[@%])\w+(?:\{\w+\})?'?|\$[.,/\\&!"+;|]/y,
    next: 'operator',
    // Setting these variables makes Perl open files or load code. A quote right after a name is part of the name.
    handle: ([text]) => !/^.#?(?:ARGV|INC|SIG|ISA)\b|'$/.test(text),
  },
  calling(/(?:system|exec)\b/y, runs),
  calling(/(?:unlink|rmdir)\b/y, ({ command }, paths) => deletes(command, paths, false)),
  calling(/(?:rmtree|remove_tree)\b/y, ({ command }, paths) => deletes(command, paths, true)),
  calling(/open\b\s*(?:\(\s*)?(?:my\s+)?\$?\w+\s*,/y, opens),
  calling(/eval\b(?!\s*\{)/y, evaluates),
  { pattern: /\d[\d_]*(?:\.\d+)?/y, next: 'operator' },
  {
    pattern: /[a-z_]\w*'?/iy,
    next: (word) => (LEADING.has(word) ? 'value' : 'either'),
    handle: ([word]) => LEADING.has(word) || PLAIN.has(word),
  },
  { pattern: /->/y, next: 'value', handle: () => false },
  { pattern: /[)\]]/y, next: 'operator' },
  { pattern: /\}|\+\+|--/y, next: 'either' },
  { pattern: /&&|\*\*|\/\/|<=>|[-+*/%.=!~<>|^?:,;([{]/y, next: 'value' },
];
