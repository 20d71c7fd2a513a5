/** What the name of a variable, flag, field or file says of its value, for redaction, masking, reads and the sandbox. */

/**
 * How strongly a name or a position suggests that its value is a secret. With `maybe`, the value must also look like
 * one.
 */
export type Certainty = 'sure' | 'maybe';

/** What a name says of its value. */
export type Naming = (name: string) => Certainty | undefined;

const LONGEST = 200;

/** These apply to a name in lower case, with its words joined by `_`. */
const SECRET_WORD =
  'pass_?(?:w(?:or)?d|phrase|code)|pa?swd|secret|token|credentials?|creds|mnemonic|bearer|(?:api|access|secret|private|master|license|auth|app|account|admin|signing|encryption|shared|role)_?key(?:_base)?';
const SHORT_WORD =
  '(?<!by|com|sur|ask|tres|over|under|encom|multi|low|high|pre)pass|(?:^|_|db|root|admin|user|bind|auth)(?:pwd?|psk)|_(?:pat|auth)|^cookie|^authorization|masterauth';
const VARIANT = '_(?:prod|production|live|staging|dev|test|old|new|b64|base64|v)';
const ENDS_AS_SECRET = new RegExp(String.raw`(?:${SECRET_WORD}|${SHORT_WORD})(?:${VARIANT})?[_\d]*$`);
/**
 * Names that end in `auth` or `cookie`. They hold a mode, or more than just the secret, as often as the secret alone.
 */
const ENDS_AS_LOGIN = /(?:^|_)(?:auth|cookie)[_\d]*$/;
const HOLDS_SECRET_WORD = new RegExp(`(?:${SECRET_WORD})(?![a-z])|password|(?:^|_)(?:pass|pwd?|keys?)(?:_|$)`);
const WEAK_WORD =
  /(?:^|_)(?:auth|pin|t?otp|salt|pepper|jwt|cookie|community|passwords|secrets)[_\d]*$|(?:key|pwd?|(?<!o)auth)$/;
/** Short words such as `PW` and `PIN` are weak evidence in general, but certain in the name of a variable or a flag. */
const SURE_IN_SETTING =
  /^(?:[A-Z_]*(?:PW|SALT|PEPPER|_COOKIE)|(?:[A-Z_]+_)?(?:PIN|OTP)|--(?:[a-z-]+-)?(?:pin|otp)|-pas|-Dsonar\.login)$/;
/** Names that speak of a secret without holding one. */
const ABOUT_SECRETS =
  /_(?:file|path|dir|name|ids?|arn|ref|type|count|stdin|fd|env|url|uri|endpoint|helper|command|cmd|process|length|limit|ttl|policy|mode|method|provider|store|field|header|prefix|enabled|required|authentication|encryption|usage|budget|expiry|expiration|expires_in|timeout|lifetime|algorithm|issuer|audience|rounds)$|^oldpwd$|^_*(?:no|with|max|min|ask|has|is|use|show|skip|num|prompt)_(?!.*(?:api|access|secret)_?key$)|(?:public|pub|publishable|primary|foreign|sort|cache|partition|idempotency|issue|parameter|git_config)_?key|(?:(?:^_*|next_?|prev_?|start_?)page|next|continuation|pagination)_?token|(?:^|_)(?:bos|eos|pad|unk|sep|cls|mask|first)_token$/;
/** Names such as `object_key`, which usually hold an identifier and only sometimes a secret. */
const KEY_OF_THING = /(?:object|s3|project|host|config)_?key/;

/** Whether a variable, flag, field or file of this name holds a secret. */
export function certaintyOf(name: string): Certainty | undefined {
  const words = wordsOf(name);
  if (ABOUT_SECRETS.test(words)) return undefined;
  if (ENDS_AS_SECRET.test(words)) return /^(?:pass|PWD|-*auth)$/.test(name) ? 'maybe' : 'sure';
  if (KEY_OF_THING.test(words)) return name === name.toUpperCase() ? 'maybe' : undefined;
  if (SURE_IN_SETTING.test(name)) return 'sure';
  if (HOLDS_SECRET_WORD.test(words)) return /^[A-Z\d]+_[A-Z\d_]+$/.test(name) ? 'sure' : 'maybe';
  return WEAK_WORD.test(words) ? 'maybe' : undefined;
}

/** Whether a variable, flag or field of this name holds a secret and nothing else. */
export function isPlainlySecret(name: string): boolean {
  const words = wordsOf(name);
  return ENDS_AS_SECRET.test(words) && !ENDS_AS_LOGIN.test(words) && !ABOUT_SECRETS.test(words) && name !== 'PWD';
}

/** Whether a name speaks of a secret or a key and holds none, as `TOKEN_FILE` and `cacheKey` do. */
export function isAboutSecret(name: string): boolean {
  return ABOUT_SECRETS.test(wordsOf(name));
}

function wordsOf(name: string): string {
  return name
    .slice(-LONGEST)
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[^a-z\d]+/gi, '_')
    .toLowerCase()
    .replace(/_$/, '');
}

/** Whether a file of this name holds a bare secret, as opposed to code or settings. */
export function isSecretFile(path: string): boolean {
  const [folder = '', file = ''] = `/${path}`.split(/[/\\]/).slice(-2);
  const stem = file.replace(/^\.|\.(?:txt|tmp|dat|bin|b64)$|[._-]?file$/g, '');
  if (/\.(?:key|secret|token|pass|pwd?|password)$/.test(stem)) return true;
  return !stem.includes('.') && (certaintyOf(stem) !== undefined || /^\.?(?:secrets?|credentials)$/.test(folder));
}
