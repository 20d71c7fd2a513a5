import type { Span } from '../../core/effect.ts';
import { certaintyOf, isPlainlySecret } from '../../core/secrets/names.ts';
import { wordSet } from '../../core/text/words.ts';

/** What counts as a secret in output. A wrong mask hides what an agent needs, so this is narrower than what the ledger redacts. */

/** A secret in a text. `label` goes into its mask. */
export interface FoundSecret extends Span {
  readonly label: string;
}

/** A shorter value would also turn up by chance. */
export const SHORTEST_SECRET = 8;

/** Every name of a secret holds one of these. Searching for them first avoids compiling the slow patterns for most texts. */
export const SECRET_WORD = /pass|pw|psk|secret|token|key|auth|cred|cookie|salt|pepper|_pat\b/i;

/** Cursors, and the names of Kubernetes secrets. */
const REFERENCE_NAME =
  /(?:forward|backward|starting|sync|lock|change|idempotency|client|request)[_.-]?token$|(?:existing|pull|tls)[_.-]?secret$/i;

/** What development setups and templates have for a password. Output is full of these words. */
const STOCK_VALUES = wordSet(`
  password passw0rd postgres postgresql rabbitmq keycloak minioadmin localhost changeme change-me change_me changeit
  development production required optional disabled undefined redacted filtered sensitive placeholder 12345678
  database incorrect accepted provided`);
const NOT_A_VALUE = [
  // A variable or a template's field
  /^(?:[$#%][{(]|\$[A-Za-z_]+$|\$[A-Z_][A-Z\d_]*$|%\w+%$|\{[{\s"'\\]|\{[\w.[\]'"()]+\}?$)/,
  // A reference, such as `<set to the key …>` or `!Ref Password`
  /^(?:<[A-Za-z_%=-]+[ >]|![A-Z][a-zA-Z]+ |arn:|(?:op|vault):\/\/)/,
  // A path
  /^(?:[~.]{0,2}\/[a-z._][a-z\d._-]*(?:\/[\w.@-]+)*\/?$|\/Users\/|[A-Z]:\\)/,
  // A fixture
  /^(?:test|dev|dummy|fake|example|your)[_-]?(?:secret|password|token|(?:api[_-]?)?key)$/i,
  // A placeholder, or what has been masked already
  /^(?:your[_ -]|[[(](?:secret|redacted|filtered|hidden|masked|sensitive|known after)|[*x.•-]+$)/i,
];

/** Whether any value beside this name is masked, unless it is plainly none. */
export function namesSecret(name: string): boolean {
  return SECRET_WORD.test(name) && isPlainlySecret(name) && !REFERENCE_NAME.test(name);
}

/** Whether a random value beside this name is masked. */
export function mayNameSecret(name: string): boolean {
  return SECRET_WORD.test(name) && certaintyOf(name) === 'sure' && !REFERENCE_NAME.test(name);
}

/** Whether what stands in a secret's place is worth masking. */
export function isMaskable(value: string): boolean {
  return (
    value.length >= SHORTEST_SECRET &&
    !STOCK_VALUES.has(value.toLowerCase()) &&
    !NOT_A_VALUE.some((pattern) => pattern.test(value))
  );
}

export function isUrl(value: string): boolean {
  return /^[a-z][a-z\d+:-]{0,30}:\/\//i.test(value);
}
