import { PHONE_TOPIC } from '../../core/alert.ts';
import { entriesFor } from './programs.ts';

/** Quick tests of what is worth searching. Most calls are not, and a hook would take longer to load the search than to judge them. */

const WORDS =
  /pass|pw(?!d &&|d\)|sh)|psw|psk|secret|token|key|cred|auth(?!or(?!iz))|bearer|cookie|log-?in|sign_?-?in|unlock|user|identified|crypt|hash|jwt|hmac|salt|pepper|otp|mnemonic|community|account|change_?me|register|enroll|sign-?up|admin|root|sequelize|smtp|imap|ldap|connect|stringdata|hooks\.slack|api\/webhooks|telegram|(?<![a-z])(?:pin|pat|sig|appid|signature|bind|ftp|pdo|mysqli|fernet)(?![a-z])/i;
/** Input, `user:value@`, `-u user:value`, `-u user -p value`, `-p valu3` and `valu3!`. */
const FORMS =
  /(?<!cat |<)<<|<<[^\n]{0,200}\||(?:echo|printf) [^\n|;&]{1,200}\|(?!\|)|:[^\s@]{1,200}@|[\s"']-[a-z]{0,4}u\W{0,3}[^\s:]{0,200}[:;,%]|\s-u.{0,200}\s-p|\s-p.{0,200}\s-u|--email|[\s"']-[pw][\s"',]{0,8}[^\s/]{0,40}[\d!@#%^&$]|\w!|,p=/is;
const CAPITALIZED = /[\s"':;,][A-Z](?:[a-z\d][\w-]{0,30}\d|\w{0,40}[@#$&]\w|\d)/;
/** A path alone is no sign of a secret, unless something is written or set there, or it is a script with arguments. */
const PATH =
  /(?<![^\s"'])(?:[A-Z]:|[\w~.*@${}-]{0,80})\/[\w./*@-]{0,400}(?<!\.(?:sh|py|js)(?= [\w"']))(?=[\s"',;)]|$)/g;
const WRITES = /(?<![\d-])>(?! ?\/dev\/)|\b(?:tee|put|set|write|sed) |-content|out-file/i;
/** Nor is a search for words. */
const SEARCH = /\b(?:e?grep|rg)(?: (?:[\w.*/-]{1,200}|--\w{1,20}=|"[^"=:$`]{0,400}"|'[^'=:]{0,400}')){1,12}/g;
const LONGEST_LABEL = 1000;
const MOST_ARGUMENTS = 1000;

export function mayHoldSecret(text: string): boolean {
  if (PHONE_TOPIC.test(text)) return true;
  // A secret and the name or flag that marks it are always separated by some character.
  if (!/[\s=:(<>]/.test(text)) return false;
  const rest = WRITES.test(text) ? text : text.replace(SEARCH, '').replace(PATH, '');
  if (WORDS.test(rest) || FORMS.test(text) || CAPITALIZED.test(rest)) return true;
  return (
    text
      .toLowerCase()
      .replace(/https?:/g, '')
      .match(/[\w-]+/g) ?? []
  ).some((word) => entriesFor(word).length > 0);
}

/** Whether a list, as the arguments of `program`, may hold a secret. */
export function mayBeCommand(list: readonly unknown[], program: unknown): boolean {
  return mayHoldSecret([program, ...list.slice(0, MOST_ARGUMENTS)].filter(isLabel).join(' '));
}

/** Whether a name among these fields, around them or in a short value could make one of them a secret. */
export function mayNameSecret(parts: object, path: readonly string[]): boolean {
  const names = Object.keys(parts);
  const labels = names.some((name) => VALUE_FIELD.test(name)) ? Object.values(parts).filter(isLabel) : [];
  return [...path, ...names, ...labels].some((text) => WORDS.test(text));
}

/** The name of a field that holds what the fields beside it describe. */
export const VALUE_FIELD =
  /^(?:(?:parameter|new|string|secret)_?)?(?:val(?:ue)?|text|contents?|data|body|plaintext|new_string)$/i;

function isLabel(text: unknown): text is string {
  return typeof text === 'string' && text.length < LONGEST_LABEL;
}
