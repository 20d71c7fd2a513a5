import { looksRandom } from '../../core/secrets/tokens.ts';
import { type FoundSecret, isMaskable, isUrl, mayNameSecret, namesSecret, SECRET_WORD } from './secret.ts';

/** Values that stand beside a name, as settings and logs show them. The time is linear in the text. */

interface Named extends FoundSecret {
  readonly value: string;
  /** Set if it reads as well as a word of a sentence, or as an expression in code. */
  readonly isDoubtful: boolean;
}

// Quotes and line breaks may be escaped, as they are in a document inside JSON.
const QUOTE = String.raw`(?:\\{0,3}["'])?`;
const BREAK = String.raw`(?:\r?\n|\\n)`;
const BLANKS = '[ \\t]{0,80}';
const NAME = String.raw`([\w.-]{1,100})`;
const field = (names: string): string => `(?:${names})${QUOTE}: ?${BLANKS}`;
/** Up to the next field, past the sign that a diff puts first. */
const ONWARD = `,?(?:${BREAK}[-+<>]?)?${BLANKS}${QUOTE}`;
const VALUE_FIELD = ONWARD + field('(?:Parameter|Output)?[Vv]alue');

/** Each ends where the value starts, and its group is the name. */
const ASSIGNED = new RegExp(String.raw`(?<![\w.-])${NAME}${QUOTE}${BLANKS}(?:=>|=(?!=)|:(?![:=]|//))${BLANKS}`, 'g');
const LISTED = [
  // A list of variables, whose entries have a name and a value
  `${field('[Nn]ame|[Kk]ey')}${QUOTE}${NAME}${QUOTE}${VALUE_FIELD}`,
  // A ConfigMap as `kubectl describe` shows it
  String.raw`^${NAME}:\r?\n----\r?\n`,
  // An element of XML
  `<${NAME}>`,
  // A flag, and its value in the next word
  String.raw`(?<![\w-])--${NAME}(?:${QUOTE},)?\s{1,80}(?:- )?(?=[^\s-]*\d)`,
].map((source) => new RegExp(source, 'gm'));
/** A diff shows the new value after the old. */
const CHANGED_VALUE = new RegExp(`${QUOTE}(?:${BREAK}---)?${VALUE_FIELD}`, 'y');

/** The scheme of an HTTP header, or the start of a block in YAML. */
const LEAD = `(?:[|>][-+]?${BREAK}${BLANKS})?`;
const SCHEME = '(?:(?:[Bb]earer|Basic|[Tt]oken) )?';
const QUOTED = String.raw`\\{1,3}"${SCHEME}([^"\\\n]*)|"${SCHEME}((?:[^"\\\n]|\\.)*)|'${SCHEME}([^'\n]*)`;
const valueUpTo = (ends: string): RegExp =>
  new RegExp(String.raw`${LEAD}(?:${QUOTED}|${SCHEME}((?:[^\r\n\\<${ends}]|\\(?![n"])|<(?!/))*))`, 'dy');
const WORD = valueUpTo(String.raw`\s"'\``);
const PARAMETER = valueUpTo(String.raw`\s"'\`&`);
const PROPERTY = valueUpTo(String.raw`\s"'\`;`);
const REST_OF_LINE = valueUpTo('');

const LINE_START = /(?:^|\n|\\n)[-+<>]?[ \t]*$/;
const LOOKED_BACK = 80;
/** A call, an index or a type, and a chain of properties. */
const EXPRESSION = /^(?:await |new )?[A-Za-z_$][A-Za-z_$?.]*[([<]|^[A-Za-z_]+(?:\??\.[A-Za-z_]\w*){1,8}!?$/;
const CODE_PUNCTUATION = /[()[\]{}<>,|]/;

/** Loggers colour a name apart from its value. */
const COLOUR = /\p{Cc}\[[\d;]{0,20}m/gu;
/** What programs report under a name such as `jsonwebtoken` or `password`, unless that is a variable's. */
const REPORTED = [
  // A version or a range of them, a measurement, a time, and a language model's special token
  /^(?:[~^v]?\d+\.\d+\.\d+(?:[-+ ].*)?|(?:workspace|npm|catalog|link):.*|\d+\.\d+[a-zµ]{0,2}|\d{4}-\d\d-\d\dT[\d:.+Z-]+|<\|.*\|>)$/,
  // A label or a message about the field
  /^(?=.* )(?=.*\b(?:password|token|is|must|not|invalid|required)\b)[a-z][a-z\d ',.?-]*$/i,
];
/** What a lexer or a log calls a token. */
const PLAIN_WORD = /^(?:[A-Z]?[a-z]{1,14}|(?:[A-Z][a-z]{2,14}){2,4}|[A-Z_]{1,24})$/;

/** The values beside plainly secret names, and the random ones beside names that speak of a secret. */
export function findNamed(text: string): FoundSecret[] {
  const plain = text.replace(COLOUR, ({ length }) => ' '.repeat(length));
  return namedValues(plain, (name) => namesSecret(name) || mayNameSecret(name)).filter(isSecret);
}

function isSecret({ isDoubtful, label, value }: Named): boolean {
  if (isDoubtful || label.endsWith('.') || (label === 'token' && PLAIN_WORD.test(value))) return false;
  if (!namesSecret(label)) return looksRandom(value);
  return label === label.toUpperCase() || !REPORTED.some((pattern) => pattern.test(value));
}

/** The values beside the wanted names, unless they are too short to mask or hold no secret. */
export function namedValues(text: string, isWanted: (name: string) => boolean): Named[] {
  if (!SECRET_WORD.test(text)) return [];
  const found: Named[] = [];
  for (const form of [ASSIGNED, ...LISTED]) {
    form.lastIndex = 0;
    for (let match = form.exec(text); match; match = form.exec(text)) {
      if (!isWanted(match[1] ?? '')) continue;
      const values = form === ASSIGNED ? [assignedValue(text, match)] : listedValues(text, match);
      found.push(...values.filter(({ value }) => isMaskable(value) && !isUrl(value)));
      form.lastIndex = values.at(-1)?.readTo ?? form.lastIndex;
    }
  }
  return found;
}

interface Value extends Named {
  readonly isQuoted: boolean;
  /** Past the punctuation that follows it. */
  readonly readTo: number;
}

function assignedValue(text: string, { 0: lead, 1: name = '', index }: RegExpExecArray): Value {
  const before = text.slice(Math.max(index - LOOKED_BACK, 0), index);
  const sign = lead.slice(name.length);
  const isVariable = name === name.toUpperCase();
  const startsLine = LINE_START.test(before);
  const pattern = isVariable && startsLine && sign.startsWith(':') ? REST_OF_LINE : patternAfter(before);
  const read = valueAt(text, index + lead.length, pattern, name.replace(/^-+/, ''));
  // `kubectl describe` aligns values this way, and source code does not.
  if (pattern === REST_OF_LINE && sign.startsWith(':  ')) return read;
  // Test runners put this before the name of each test.
  if (name === 'PASS' && sign.startsWith(':')) return { ...read, isDoubtful: true };
  const isSetting = sign === '=' || (sign.startsWith(':') && (isVariable || startsLine));
  // Elsewhere, and before a comma, only a digit tells a secret from a word or from the name of a variable.
  const needsDigit = !isSetting || (read.end < read.readTo && /^[A-Za-z_ ]*$/.test(read.value));
  const isCode = EXPRESSION.test(read.value) || (!isSetting && CODE_PUNCTUATION.test(read.value));
  return { ...read, isDoubtful: !read.isQuoted && (isCode || (needsDigit && !/\d/.test(read.value))) };
}

/** A URL's query and a connection string have separators of their own. */
function patternAfter(before: string): RegExp {
  if (before.endsWith(';')) return PROPERTY;
  return /[?&]$/.test(before) ? PARAMETER : WORD;
}

function listedValues(text: string, { 0: lead, 1: name = '', index }: RegExpExecArray): Value[] {
  const first = valueAt(text, index + lead.length, lead.startsWith('--') ? WORD : REST_OF_LINE, name);
  CHANGED_VALUE.lastIndex = first.readTo;
  return CHANGED_VALUE.test(text) ? [first, valueAt(text, CHANGED_VALUE.lastIndex, REST_OF_LINE, name)] : [first];
}

function valueAt(text: string, from: number, pattern: RegExp, label: string): Value {
  pattern.lastIndex = from;
  const [, ...groups] = pattern.exec(text)?.indices ?? [];
  const [start = from, readTo = from] = groups.find(Boolean) ?? [];
  const isQuoted = groups.at(-1) === undefined;
  let end = readTo;
  while (!isQuoted && end > start && ',;:)]} \t'.includes(text.charAt(end - 1))) end--;
  return { start, end, readTo, label, isQuoted, value: text.slice(start, end), isDoubtful: false };
}
