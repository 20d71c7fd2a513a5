import type { Span } from '../../core/effect.ts';
import type { Certainty, Naming } from '../../core/secrets/names.ts';
import { groupOf, type PatternMatch } from './patterns.ts';

/**
 * Secrets in settings and code of any language, by the name that stands before them. The time is linear in the text:
 * each pattern looks a bounded way ahead.
 */

const NAME = /(?<![\w.-])[\w.-]{2,200}(?![\w.-])/g;
const BLANKS = String.raw`[ \t]{0,40}`;
const TYPE = String.raw`(?::${BLANKS}[\w&<>[\]|. ]{1,30}?|[ \t]string|\[\])`;
/** Between a name and its value, quoted or not. */
const ASSIGNS = new RegExp(String.raw`["']?\]?${BLANKS}(?::=|=>|[?+|]?=(?![=~])|:-|:(?![:/]))${BLANKS}`, 'y');
/** Between a name and a value that must be quoted. */
const LEADS = new RegExp(
  `(?:${[
    `${TYPE}${BLANKS}=`,
    // A comparison, or the default of a look-up.
    String.raw`["']?[\])]?${BLANKS}(?:[=!]==?|\|\||\?\?|or\b)`,
    // The next argument, as in `setenv("NAME", "value")` or `fill("#password", "value")`.
    String.raw`["']?\]?["']${BLANKS},`,
    String.raw`["']?\]?["']\)\.(?:(?:fill|type|send_?[kK]eys)\(|value ?=)`,
    String.raw`["']?\]?${BLANKS}[:=]\s{0,40}[[(]?`,
    String.raw`"${BLANKS}\{[^{}]{0,200}?\b(?:default|value)${BLANKS}=`,
  ].join('|')})\\s{0,40}(?=[bruN@]?["'])`,
  'y',
);
/** From a name to the field beside it that holds its value, in YAML, JSON, XML and the shorthand of cloud tools. */
const PAIRS =
  /["']?(?:[\s,]{1,80}["']?(?:[Pp]arameter|[\w.[\]]{1,40}\.)?[vV]alue["']?[ \t]{0,8}[:=][ \t]{0,8}|<\/\w+>\s{0,80}<(?:string|value)>)/y;
/** To the content of an element or of a block scalar. */
const OPENS = /(?:(?: [\w:]+="[^"\n]{0,80}"){0,4}>(?=[^<\n]{1,200}<\/)(?:<!\[CDATA\[)?|: [|>][+-]?\r?\n[ \t]{1,40})/y;
const QUOTED =
  /[bruN@]?(?:"""|''')([^\n]{0,2000}?)(?:"""|''')|[bruN@]?"((?:[^"\\\n]|\\.){0,4000})"|[bruN@]?'((?:[^'\\\n]|\\.){0,4000})'|(?<=[ :])`([^`\n]{0,2000})`/dy;
const BARE = /(?:\$\{[^}\s]{0,200}\}|[^\s"'`;&|<>(){}\\]|\\[^"'nr|\s]){1,4000}/y;
/** The rest of a line of settings, which may hold signs that would end a word of the shell. */
const REST_OF_LINE = /[&;()<>]+[^\sa-z./~"'][^\s"']{0,200}(?=\r?\n|$)/y;
const NO_VALUE =
  /^(?:str|string|int|number|bool|boolean|any|bytes|text|await|new|this|self|write|read|include|varchar|[a-z_]+(?:\.[a-z_]+)+|(?:process|import|os|var|secrets|req|this|self)\.\S+)[,.]?$/i;

const HAS_OWN_RULE = /^(?:authorization|cookie|--secret)$/i;
const LINE_START = /(?:^|\n|\\n?|[hH]eader=)[ \t]*(?:- |export )?$/;
const LINE_END = /^[ \t]*(?:[\r\n#]|\\n|$)/;
const END_OF_SED = /\/[gi]?$/;
const END_OF_ITEM = /,(?:[\w.-]{1,80}=.*|\\.*)?$|\]{1,4}$/;
const LOOK_BACK = 80;

export function settingsIn(text: string, naming: Naming): PatternMatch[] {
  let covered = 0;
  return [...text.matchAll(NAME)].flatMap(({ 0: name, index }) => {
    if (index < covered) return [];
    // Only as a word of prose is `pass` in doubt.
    const certainty = HAS_OWN_RULE.test(name) ? undefined : naming(name === 'pass' ? 'password' : name);
    if (!certainty) return [];
    const before = text.slice(Math.max(index - LOOK_BACK, 0), index);
    const end = index + name.length;
    const paired = endOf(PAIRS, text, end) ?? endOf(OPENS, text, end);
    const start = paired ?? endOf(ASSIGNS, text, end);
    const site = { text, name, before, end, certainty };
    const match =
      quotedValue(site, start) ?? (start === undefined ? undefined : bareValue(site, start, paired !== undefined));
    // A long value is searched for further names only once its quotes are off, or the time would be quadratic.
    if (match && match.end - match.start > LOOK_BACK) covered = match.end - LOOK_BACK;
    return match ?? [];
  });
}

/** A secret-like name in a text. */
interface Site {
  readonly text: string;
  readonly name: string;
  readonly before: string;
  readonly end: number;
  readonly certainty: Certainty;
}

/** Where a pattern ends, if it matches at this place. */
function endOf(pattern: RegExp, text: string, start: number): number | undefined {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

function quotedAt(text: string, start: number | undefined): Span | undefined {
  if (start === undefined) return undefined;
  QUOTED.lastIndex = start;
  const match = QUOTED.exec(text);
  return match ? groupOf(match) : undefined;
}

function quotedValue({ text, before, end, certainty }: Site, start: number | undefined): PatternMatch | undefined {
  // In `grep "password=" file`, the quote after the name ends a string.
  const quote = text.charAt(start ?? -1);
  if (/["']/.test(quote) && !/["']/.test(text.charAt(end)) && isOpen(before, quote)) return undefined;
  const led = endOf(LEADS, text, end);
  const span = quotedAt(text, start) ?? quotedAt(text, led);
  // One string after another may be just a list of names, unless it is a flag or starts the arguments of a call.
  const isListed = text.slice(end, led ?? end).includes(',') && !/\(["'][^"']*$/.test(before);
  return span && { ...span, certainty: isListed ? 'maybe' : certainty };
}

function bareValue(
  { text, name, before, end: nameEnd, certainty }: Site,
  start: number,
  isPaired: boolean,
): PatternMatch | undefined {
  const bare = endOf(BARE, text, start);
  if (bare === undefined || text[bare] === '(') return undefined;
  const startsLine = LINE_START.test(before);
  const end = (startsLine && endOf(REST_OF_LINE, text, bare)) || bare;
  const value = text.slice(start, end).replace(/(?:^|['" ])s\//.test(before) ? END_OF_SED : END_OF_ITEM, '');
  const isArgument = /(?:\(|, )$/.test(before);
  const isTight = !isArgument && (isPaired || /^(?:=|:[-=])$/.test(text.slice(nameEnd, start)));
  const isCode = /^[\w.]+\[/.test(value) || value === name || (!isTight && NO_VALUE.test(value));
  const isLine = startsLine && LINE_END.test(text.slice(start + value.length, end + 8));
  return isCode ? undefined : { start, end: start + value.length, certainty: isTight || isLine ? certainty : 'maybe' };
}

/** Whether the last line of a text leaves a string of this kind open. */
function isOpen(text: string, quote: string): boolean {
  return text.slice(text.lastIndexOf('\n') + 1).split(quote).length % 2 === 0;
}
