import { certaintyOf, isAboutSecret, isPlainlySecret } from '../../core/secrets/names.ts';
import { isLookalike, KNOWN_TOKEN, looksRandom, URL_TOKEN } from '../../core/secrets/tokens.ts';

/** Finds tokens, keys and passwords in a file's text. Every expression here takes time in proportion to that text. */

const TOKEN = new RegExp(KNOWN_TOKEN, 'g');
const PRIVATE_KEY = /PRIVATE KEY(?: BLOCK)?-----.{0,200}?([A-Za-z0-9+/]{40,80})/gs;
const IN_ADDRESS = /:\/\/[^\s:/@"']{0,100}:([^\s/@"']{4,200})@([\w.-]{1,200})/g;
const IN_HEADER = /\b(?:bearer|basic) ([\w.~+/=-]{16,4000})/gi;
const IN_URL = new RegExp(URL_TOKEN, 'g');
/** In an alias, or in the settings of a program such as curl. */
const IN_COMMAND =
  /(?:\b(?:mysql\w{0,8}|mariadb) [^\n]{0,200}?-p(?<= -p)|\bsshpass -p ?|(?:^|\s)(?:-u|-{0,2}user ?=?) ?["']?[\w.@-]{1,80}:)["']?([^\s"']{6,200})/gm;

const QUOTE = String.raw`(?:\\?["'])?`;
const BLANKS = '[ \\t]{0,20}';
/** The separator between a name and its value in the usual formats of settings and in code. */
const TIE = [
  // The `value` beside a `name`, and the first entry of a list or a map
  String.raw`${QUOTE}[\s,]{1,40}${QUOTE}value${QUOTE} ?[:=]${BLANKS}`,
  String.raw`${QUOTE}${BLANKS}[:=]${BLANKS}(?:\[\s{0,40}(?=["'])|\{\s{0,40}"[\w-]{1,60}\.[\w./-]{1,80}": ?)`,
  // A block of YAML, a type, and a string on the next line
  String.raw`: [|>][+-]?\s{1,40}`,
  String.raw`: ?&?\w{1,20} = `,
  String.raw`${QUOTE} ?[:=]\s{1,40}(?=["'])`,
  String.raw`${QUOTE}\]?${BLANKS}(?::=|=>|<-|[:=])${BLANKS}`,
  String.raw`(?:</key>\s{0,40}<string)?>`,
  String.raw`[ \t]{1,20}`,
].join('|');
/** The end of a name from its keyword (such as `token`) on, the separator, any quote, and the value. */
const NAMED = new RegExp(
  String.raw`((?:token|secret|pass(?:w(?:or)?d|phrase)?|credential|key|auth|session|cookie|pwd?|psk|pat|jwt|access|refresh)s?([\w-]{0,24}))(${TIE})(\\?["'\x60])?(?=([^\s"'\x60<\\,;]{6,200}))`,
  'gi',
);

/** In a tool's settings, these hold the id of a key or a cursor. */
const OTHER_NAME = /(?:signing|gpg|host|sync|cancel\w*)[_.-]?(?:key|token)$|(?:[a-z]pat|bypass|compass|success)$/i;
const PASSWORD_NAME = /(?:pass(?:w(?:or)?d|phrase)?|pwd?)$/i;
/** Where a password comes from, or whether there is one. */
const MODE =
  /^(?:key(?:ring|chain)|prompt|always|(?:en|dis)abled|required|optional|default|string|hidden|secret|password|system|external|command|environment)$/;
const MIXED_PASSWORD =
  /^(?!.*(?:[Pp][a@4][s$5]{2}|[Tt]est|[Ss]ecret|[Aa]dmin|123))(?=.*[a-z])(?=.*[A-Z])(?=.*\d)\w[\w!@#%^&*+-]{7,}$/;
const REAL_HOST = /^(?!127\.|.*example).*\./;
const PLACEHOLDER =
  /example|sample|placeholder|your|redacted|dummy|change.?(?:me|this)|replace|insert|todo|[_-]here$|xxxx|\*\*\*|\.\.\.|…|0{8}/i;
/** As in documentation. The second is the subject of the usual sample of a JSON web token. */
const COUNTING = /123456|abcdef|xMjM0NTY3ODkw|(.)\1{7}/i;
/** A variable, a template, a path, an address, a version, a number or a secret's name in a store. */
const REFERENCE =
  /^[$%{[(<@!#~^/.*&=>-]|^[a-z+]+:|^[A-Za-z]:$|^[A-Z]+(?:_[A-Z\d]+)+$|^v?\d+[.-]\d|^\d+[a-z]{0,3}$|\$[{(]|\{\{|\(|\.(?:json|txt|pem|key|gpg|ya?ml|sh)$|^sha\d+-/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const WORDS = /^[a-z]+(?:[_./-]+(?:[a-z]+\d{0,2}|\d{1,4}))*$/i;
const LOOK_BACK = 80;

/**
 * In a tool's `settings`, most values under a secret's name are one. In `code`, and in prose, a value has to look random.
 * A project's `config` is full of stock passwords, so there one has to look chosen.
 */
export type TextKind = 'settings' | 'config' | 'code';

/** Whether a text holds a secret. A file that is named like a login may hold nothing but the token. */
export function holdsToken(text: string, kind: TextKind, isLogin = false): boolean {
  const isSettings = kind === 'settings';
  const isRandom = (value: string): boolean => isReal(value, kind) && looksRandom(value);
  const isPassword = (value: string): boolean => isReal(value, kind) && !REFERENCE.test(value) && !WORDS.test(value);
  const some = (pattern: RegExp, test: (match: RegExpExecArray) => boolean): boolean => {
    for (const match of text.matchAll(pattern)) if (test(match)) return true;
    return false;
  };
  return (
    some(TOKEN, ([token]) => isReal(token, kind) && !isLookalike(token)) ||
    some(IN_URL, ([token]) => isReal(token, kind)) ||
    some(PRIVATE_KEY, ([, body = '']) => isReal(body, kind)) ||
    some(IN_HEADER, ([, value = '']) => isRandom(value)) ||
    some(
      IN_ADDRESS,
      ([, password = '', host = '']) =>
        isPassword(password) && (isSettings || isRandom(password) || REAL_HOST.test(host)),
    ) ||
    (isSettings && some(IN_COMMAND, ([, password = '']) => isPassword(password))) ||
    some(NAMED, (match) => isNamedSecret(match, kind)) ||
    (isLogin && /^\S{16,4000}$/.test(text.trim()) && !/^[{[]/.test(text) && isRandom(text.trim()))
  );
}

function isReal(value: string, kind: TextKind): boolean {
  return !PLACEHOLDER.test(value) && (kind === 'settings' || !COUNTING.test(value));
}

interface NamedValue {
  readonly name: string;
  readonly value: string;
  readonly isQuoted: boolean;
  /** Whether more than blanks stands between the two. */
  readonly isAssigned: boolean;
  /** Whether the name goes on after its keyword, as `pattern` does after `pat`. */
  readonly goesOn: boolean;
  readonly isComment: boolean;
}

function isNamedSecret(match: RegExpExecArray, kind: TextKind): boolean {
  const { 1: ending = '', 2: rest, 3: tie = '', 4: quote, 5: value = '', index, input } = match;
  if ((kind === 'code' && !looksRandom(value)) || !isReal(value, kind)) return false;
  const line = input.slice(Math.max(index - LOOK_BACK, 0), index + ending.length).replace(/^.*\n/s, '');
  const named: NamedValue = {
    name: /[\w.-]*$/.exec(line)?.[0] ?? '',
    value,
    isQuoted: quote !== undefined,
    isAssigned: tie.trim() !== '',
    goesOn: rest !== '',
    isComment: /^\s*(?:#|\/\/|;|-- )/.test(line),
  };
  return !OTHER_NAME.test(named.name) && (isChosenPassword(named, kind) || isGeneratedSecret(named, kind));
}

/** A password as people make them up, which may read as a word, a number, a variable or a call. */
function isChosenPassword({ name, value, isQuoted, isAssigned, isComment }: NamedValue, kind: TextKind): boolean {
  if (kind === 'code' || isComment || !isAssigned || !PASSWORD_NAME.test(name) || !isPlainlySecret(name)) return false;
  if (kind === 'config') return MIXED_PASSWORD.test(value);
  const isWord = /^[a-z]+\d{0,4}[!?]?$/.test(value) && !MODE.test(value);
  return isWord || (isQuoted && /^\d+$|^\$[a-z]+\d{2}\w*$|^\w+\([^)]+$/.test(value));
}

function isGeneratedSecret({ name, value, isQuoted, isAssigned, goesOn }: NamedValue, kind: TextKind): boolean {
  const isBase64 = /^[\w+/=-]{32,}$/.test(value) && !/^\/\w+\/|^sha/.test(value) && looksRandom(value);
  if (REFERENCE.test(value) && !isBase64) return false;
  if (!isPlainlySecret(name)) {
    const certainty = certaintyOf(name);
    const isTelling = kind === 'settings' ? !isAboutSecret(name) && (!goesOn || !!certainty) : certainty === 'sure';
    return isTelling && isAssigned && !UUID.test(value) && looksRandom(value);
  }
  if (kind !== 'settings') return looksRandom(value) && (isQuoted || !value.includes('.'));
  // A single word is a setting, as in `token: keychain`. After a mere blank, words are a comment's.
  return !WORDS.test(value.replace(/[.!?:)*=]+$/, '')) || (isAssigned && /[_-].*[_-]|^[a-z]{20}/i.test(value));
}
