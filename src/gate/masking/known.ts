import { posix } from 'node:path';
import { certaintyOf } from '../../core/secrets/names.ts';
import { looksRandom } from '../../core/secrets/tokens.ts';
import { isEnvFile, isSecretName } from '../../core/secrets/variables.ts';
import { attempt } from '../../platform/files.ts';
import { namedValues } from './named.ts';
import { isMaskable, isUrl, namesSecret, SHORTEST_SECRET } from './secret.ts';
import { findInUrls } from './shapes.ts';

/** Picks the secret values out of credential files and variables, and leaves the plain settings. */

export interface KnownSecret {
  readonly label: string;
  readonly value: string;
}

export type EnvVariable = readonly [name: string, value: string];

const VARIABLE =
  /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*(?:=|: )[ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|`([^`]*)`|([^\r\n]*))/gms;
/** Such a URL is a secret as a whole. */
const SECRET_URL = /(?:WEBHOOK(?:_URL)?|DSN)$/i;
/** Names whose values look random and are no secret. */
const IDENTIFIER = /PUBLI|(?:^|_)(?:ID|IDS|SID|SHA\d*|HASH|COMMIT|REVISION|VERSION|DIGEST|CHECKSUM|ADDRESS)(?:_|$)/i;
/** In a file that is kept for logins, these names hold one too. */
const LOGIN_FIELD = /(?:^|[._-])(?:auth|key|key-data)$/i;

/** Files whose secrets have no name beside them. The group is the secret. */
const BARE_FORMS: readonly (readonly [file: RegExp, form: RegExp])[] = [
  [/^[._]netrc$/, /\bpassword\s+"?([^\s"]+)/g],
  [/^\.pgpass$/, /^(?:[^:\n]*:){4}([^\r\n]+)/gm],
  [/token$|\.key$/, /^\s*(\S+)\s*$/g],
];

export function secretsInFile(path: string, text: string): KnownSecret[] {
  if (isEnvFile(path)) return secretsAmong(variablesIn(text), isGenerated);
  const name = posix.basename(path);
  const bare = BARE_FORMS.flatMap(([file, form]) => (file.test(name) ? [...text.matchAll(form)] : []));
  return [
    ...bare.flatMap(([, value = '']) => (isMaskable(value) ? { label: name, value } : [])),
    ...secretsWithin(text, (field) => namesSecret(field) || LOGIN_FIELD.test(field)),
  ];
}

/** The variables of an env file. A value that loaders read in different ways is listed for each. */
export function variablesIn(text: string): EnvVariable[] {
  return [...text.matchAll(VARIABLE)].flatMap(([, name = '', double, single, backquoted, bare = '']) => {
    const written = double ?? single ?? backquoted ?? bare.replace(/\s#.*/s, '').trim();
    const unescaped = double?.replace(/\\(.)/gs, (_, letter) => (letter === 'n' ? '\n' : letter)) ?? written;
    const uncommented = bare === '' ? written : written.replace(/#.*/s, '');
    return [...new Set([written, unescaped, uncommented])].map((value): EnvVariable => [name, value]);
  });
}

/** `looksSecret` tells a secret by its value, whatever its name. */
export function secretsAmong(
  variables: readonly EnvVariable[],
  looksSecret: (value: string) => boolean = () => false,
): KnownSecret[] {
  const isSecret = ([name, value]: EnvVariable): boolean => {
    if (isUrl(value)) return SECRET_URL.test(name) && /^https:.*[\w-]{20}/.test(value);
    if (IDENTIFIER.test(name)) return false;
    if (namesSecret(name) || looksSecret(value)) return true;
    return certaintyOf(name) || SECRET_URL.test(name) ? isMixed(value) : isSecretName(name) && looksRandom(value);
  };
  // A password that is also the name of the user or the database would take that name out of all output.
  const settings = new Set(
    variables.filter(([name]) => /(?:USER|NAME|DB|DATABASE|HOST)$/i.test(name)).map(([, value]) => value),
  );
  return variables
    .filter(([, value]) => value.length >= SHORTEST_SECRET)
    .flatMap(([label, value]) =>
      isSecret([label, value]) && isMaskable(value)
        ? { label, value }
        : secretsWithin(value, namesSecret).map((part) => ({ ...part, label })),
    )
    .filter(({ value }) => !settings.has(value));
}

/** The secrets in a document, a URL or a connection string. */
function secretsWithin(text: string, isWanted: (name: string) => boolean): KnownSecret[] {
  return [...findInUrls(text), ...namedValues(text, isWanted)].flatMap(({ label, start, end }) => {
    const value = text.slice(start, end);
    const readings = new Set([value, attempt(() => decodeURIComponent(value)) ?? value]);
    return [...readings].filter(isMaskable).map((reading) => ({ label, value: reading }));
  });
}

/** Letters and digits, and neither a host nor a list of words such as `us-east-1`. */
function isMixed(value: string): boolean {
  const isName =
    /^[a-z\d.-]+\.[a-z]{2,}(?::\d+)?$/.test(value) || /^[a-z]+\d{0,3}(?:[-_:. ,][a-z]*\d{0,4})+$/i.test(value);
  return /\d/.test(value) && /[a-z]/i.test(value) && !isName;
}

/** As a key generator writes it: a long run of hex or base64. */
function isGenerated(value: string): boolean {
  return /^[a-f\d]{32,}$/.test(value) || (/^(?=.*[A-Z])[A-Za-z\d+/]{24,}=*$/.test(value) && looksRandom(value));
}
