/**
 * Which names the analysis treats as secret when it decides a verdict. `names.ts` has a separate test for redaction,
 * because a wrong guess costs a prompt here and only a hidden word there.
 */

const SECRET_NAME =
  /(?:^|_)(?:SECRETS?|TOKEN|PASS(?:WORD|WD|PHRASE)?|CREDENTIALS?|API_?KEY|AUTH|PAT|DSN|COOKIE|KEY)(?:_|$)|PASSWORD|^(?:DATABASE|DB|POSTGRES(?:QL)?|MYSQL|MONGO(?:DB)?|REDIS)_UR[LI]$|WEBHOOK_URL$|^MYSQL_PWD$/;
/** Names that say where a secret is or what kind it is, and do not hold it. */
const ABOUT_A_SECRET =
  /_(?:FILE|PATH|DIR|NAME|ID|SOCK|COUNT|TYPE|MODE|LIMIT|TTL|ENDPOINT|ENABLED)$|PUBLI(?:C|SHABLE)|^GOOGLE_APPLICATION_CREDENTIALS$/;

/** Names of settings for logging in, for passwords and for tokens. */
const SETTING =
  /_(?:UR[LI]|HOST(?:NAME)?|PORT|DOMAIN|ORIGINS?|REGION|REALM|ISSUER|AUDIENCE|SCOPES?|PROVIDERS?|METHODS?|STRATEGY|SCHEME|BACKEND|DRIVER|ALG(?:ORITHM)?|FORMAT|VERSION|PREFIX|USER(?:NAME)?|EMAIL|LEN(?:GTH)?|SIZE|BITS|ROUNDS|COST|MIN|MAX|AGE|RATE|BUDGET|THRESHOLD|ATTEMPTS|RETRIES|TIMEOUT|INTERVAL|DURATION|LIFETIME|EXPIR(?:Y|ES?|ATION|ES_(?:IN|AT))|MS|SECONDS|MINUTES|HOURS|DAYS|POLICY|REQUIRED|REQUIRE_[A-Z]+|DISABLED?|DEBUG|SECURE|SAME_?SITE|HTTP_?ONLY|ARN)$|^(?:USE|ENABLE|DISABLE|SKIP|REQUIRE|NO|MOCK)_(?:\w+_)?AUTH$|(?:^|_)(?:CACHE|SORT|PARTITION|IDEMPOTENCY|PROJECT|ISSUE)_KEY$/;
/** Names of addresses that contain a password, or that are secret themselves. */
const SECRET_ADDRESS =
  /(?:DATABASE|DB|POSTGRES(?:QL)?|MYSQL|MONGO(?:DB)?|REDIS|AMQP|SMTP|PROXY|WEBHOOK|DSN|SECRET|SAS|SIGNED|CONNECTION)_(?:\w+_)?UR[LI]$/;

const SECRET_SHAPE =
  /AKIA|ASIA[[\\]|AIza|gh(?:[pousr]|\[\w+\])_|github_pat_|glpat-|xox[abp[]|(?<![a-z])sk(?:_live|_test|-ant|-proj|[-_][[\\]|-(?:$|\|))|PRIVATE KEY|BEGIN (?:RSA|EC|OPENSSH)/;

/** Whether a search pattern spells the start of a well-known kind of key, so that a match is the key itself. */
export function hasSecretShape(pattern: string): boolean {
  return SECRET_SHAPE.test(pattern);
}

/** Whether an environment variable, by its name, holds a secret. */
export function isSecretName(name: string): boolean {
  const upper = name.toUpperCase();
  if (!SECRET_NAME.test(upper) || ABOUT_A_SECRET.test(upper)) return false;
  return !SETTING.test(upper) || SECRET_ADDRESS.test(upper);
}

/** Whether a credential file is one of variables, which a shell or a program may load without showing it. */
export function isEnvFile(path: string): boolean {
  return /\/(?:\.env(?:[._-][^/]*)?|[^/]*\.env|\.dev\.vars)$/i.test(path);
}

/** Whether a pattern takes credential files along with harmless ones, as `*.pem` does keys and certificates. */
export function mayTakeCredentials(path: string): boolean {
  return /(?:^|\/)\*+\.(?:pem|env\*)$/i.test(path);
}
