import { isSecretName } from '../../../core/secrets/variables.ts';

/** Tells the lines of an env file that may be shown from those that hold something secret. */

/** A line that may not be shown whole. */
export interface SecretLine {
  /** The start of the line, which is safe to show: `NAME=`, the `#` of a comment, or nothing. */
  readonly open: string;
  readonly secret: string;
  /** Set if something else may stand in front by now, such as a file's name or a line number. */
  readonly isShifted?: boolean;
}

export interface EnvFile {
  readonly secretLines: readonly SecretLine[];
  /** All the text of the file that is safe to show, in lower case. */
  readonly openText: string;
}

const ASSIGNMENT = /^[ \t]*(?:#[ \t]*)?(?:export[ \t]+)?([\w.-]+)[ \t]*=(?!=)/;
const COMMENT = /^[ \t]*#/;
const DECORATION = /^[\s#=*-]*$/;
/** Where a value ends for a shell, and for a loader that only looks at its first quote. */
const VALUE_ENDS = [
  /(?:[^\n'"`\\#]|(?<!\s)#|\\\r?.|'[^']*'|"(?:[^"\\]|\\.)*"|`[^`]*`)*/sy,
  /[ \t]*(['"`])(?:\\.|(?!\1)[^\\])*/sy,
];

/**
 * Names that are too weak to mark an inherited variable as secret, but strong enough to keep a value from being shown.
 */
const DOUBTFUL_NAME =
  /SECRE|TOKEN(?!S|IZ)|KEY|PASS|CRED|PRIV|CERT|SALT|LICEN[CS]E|WEBHOOK|(?:^|_)(?:\w*PWD?|PIN|PSK|SK|SEED|SIG|SIGNATURE|HASH|HMAC|CODE|T?OTP|MFA|2FA|MNEMONIC|PHRASE|PEPPER|NONCE|IV|JWT|BEARER|SESSION|SID|CVV|CVC|SSN|CARD|LOGIN|ACCESS)(?:_|$)/;
const MEASURE =
  /_(?:PORT|HOST|LENGTH|TTL|TIMEOUT|EXPIRY|EXPIRATION|EXPIRES_IN|ROUNDS|ENABLED|DISABLED|ALGORITHM|PROVIDER|DRIVER|FILE|PATH)$/;
const NAME_PART = /^(?:[A-Z]*\d*[A-Z]*\d*|[a-z]*\d*[a-z]*\d*|[A-Za-z][a-z]{2,}(?:[A-Z][a-z]{2,})*)$/;
const VALUE_PART = /^(?:(?:[A-Za-z][a-z]{0,13}|[A-Z]{2,10})?\d{0,2}|\d{1,8}[A-Za-z]{0,2})$/;
const ADDRESS = /^[a-z][a-z+]*:\/\/[a-z\d.-]{1,48}(?::\d{1,5})?/;
/** Values that are secret however short they are: `user:password`, and keys with a vendor's prefix. */
const LOGIN_OR_KEY = /^[\w.-]+:(?!(?:latest|alpine|slim|stable)$|v\d)[A-Za-z]|^(?:[sr]k|whsec|gh[opsu]|xox\w)[_-]/;
const LONGEST = { namePart: 24, value: 24, digits: 12 };

/** Whether a variable's name gives no reason to think that it holds a secret. */
export function isHarmlessName(name: string): boolean {
  const upper = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[.-]/g, '_')
    .toUpperCase();
  return !isSecretName(upper) && (!DOUBTFUL_NAME.test(upper) || MEASURE.test(upper));
}

/** Whether text looks like a variable's name. The last line of a base64 key also has the form `NAME=`. */
function isName(text: string): boolean {
  return text.split(/[_.-]/).every((part) => part.length <= LONGEST.namePart && NAME_PART.test(part));
}

/** A number, a boolean, a few words, or an address with no more than a short path. */
function isSetting(value: string): boolean {
  const rest = value.replace(ADDRESS, '');
  const labels = ADDRESS.exec(value)?.[0].split(/[:/.-]/) ?? [];
  return (
    !LOGIN_OR_KEY.test(value) &&
    rest.length <= LONGEST.value &&
    rest.replace(/\D/g, '').length <= LONGEST.digits &&
    !(labels.length > 0 && rest.includes(':')) &&
    [...labels, ...rest.split(/[_:/., *-]/)].every((part) => VALUE_PART.test(part))
  );
}

function isPlain(name: string, written: string): boolean {
  const value = written.trim().replace(/^(["'])(.*)\1$/, '$2');
  return value === '' || (isHarmlessName(name) && isSetting(value));
}

function endOfValue(text: string, start: number): number {
  const lengths = VALUE_ENDS.map((pattern) => {
    pattern.lastIndex = start;
    return pattern.exec(text)?.[0].length ?? 0;
  });
  return start + Math.max(...lengths);
}

function splitAfter(open: string, line: string): SecretLine {
  return { open, secret: line.slice(open.length) };
}

/** Splits a comment line. In a commented-out assignment, the name is safe to show. */
function commentOf(line: string): SecretLine {
  const [assignment, name = ''] = ASSIGNMENT.exec(line) ?? [];
  const isVariable = assignment !== undefined && /^[A-Z]+(?:_[A-Z\d]+)*$/.test(name) && isName(name);
  return splitAfter(isVariable ? assignment : line.slice(0, line.indexOf('#') + 1), line);
}

function assignmentOf(line: string, before: SecretLine | undefined): SecretLine {
  const [assignment, name = ''] = ASSIGNMENT.exec(line) ?? [];
  const value = line.slice(assignment?.length);
  const endsBareValue = before?.open === '' && before.secret !== '' && value.trim() === '';
  if (assignment === undefined || !isName(name) || endsBareValue) return splitAfter('', line);
  return splitAfter(isPlain(name, value) ? line : assignment, line);
}

/** Comments are secret, as are the later lines of a value and whatever is no assignment. */
export function readEnvFile(text: string): EnvFile {
  const lines: SecretLine[] = [];
  let start = 0;
  let valueEnd = -1;
  for (const line of text.split('\n')) {
    if (start <= valueEnd) lines.push(splitAfter('', line));
    else if (DECORATION.test(line)) lines.push(splitAfter(line, line));
    else if (COMMENT.test(line)) lines.push(commentOf(line));
    else {
      if (line.includes('=')) valueEnd = endOfValue(text, start + line.indexOf('=') + 1);
      lines.push(assignmentOf(line, lines.at(-1)));
    }
    start += line.length + 1;
  }
  return {
    secretLines: lines.filter(({ secret }) => secret !== ''),
    openText: lines.map(({ open }) => open.toLowerCase()).join('\n'),
  };
}
