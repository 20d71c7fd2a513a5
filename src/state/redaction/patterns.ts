import { PHONE_TOPIC } from '../../core/alert.ts';
import type { Span } from '../../core/effect.ts';
import type { Certainty, Naming } from '../../core/secrets/names.ts';

/** Secrets in URLs, headers, SQL and calls of functions. Each pattern looks a bounded way ahead. */

export interface PatternMatch extends Span {
  readonly certainty: Certainty;
}

const LOGGING_IN =
  /passw|pass\b|pwd|secret|auth(?!or\b)|log_?in|sign_?in|cred|connect|bind|crypt|sha\d|md5|sequelize|smtp|imap|ftp|ssh|ldap|mysql|redis|mongo|["'](?:root|admin|postgres|sa)["']/i;

/** In each, the first group that takes part is the secret. */
const STRING = String.raw`[bru]?(?:"([^"\n]{1,200})"|'([^'\n]{1,200})')`;
const ARGUMENT = String.raw`(?:[^,()\n]|\([^()\n]{0,80}\)){1,200},\s{0,40}`;
const SHAPES: readonly (readonly [RegExp, Certainty])[] = (
  [
    [
      /:\/\/[^\s/:@"']{0,200}(?:@[\w.-]{1,80})?:(?!\d{1,5}[/?])([^\s"']{1,200}?)@(?=[\w.${}[\]:,%-]{0,200}(?:[/?\s"'\\;)&|<>`]|$))/,
      'sure',
    ],
    [/:\/\/([\w-]{20,1000})(?::[\w-]{0,20})?@/, 'sure'],
    // These hosts take a token in the user's place.
    [/https:\/\/(?!git@)([^\s/:@"']{6,200})(?::x-oauth-basic)?@(?:github|gitlab)\./, 'sure'],
    [/https?:\/\/([^\s/:@"']{6,200})(?::(?:x-oauth-basic)?)?@/, 'maybe'],
    [/(?<![\w.:/-])[\w.-]{1,80}:([^\s"'/@]{1,200})@(?:tcp|unix)\(/, 'sure'],
    [/(?<![\w.:/@-])[\w.-]{1,80}:([^\s"'/@]{1,200})@(?!sha\d)[a-z\d]/, 'maybe'],
    [/jdbc:oracle:\w+:\w+\/([^\s"'@]{1,200})@/, 'sure'],
    [
      /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]+)|api\.telegram\.org\/bot([\w:-]+)/,
      'sure',
    ],
    [PHONE_TOPIC, 'sure'],
    [/[?&](?:key|sig|signature|x-amz-signature|x-goog-signature|appid)=([\w%+/=.~-]{8,})/, 'sure'],
    [
      /\bauthorization["']?\]?[ \t]{0,8}[:=,][ \t]{0,8}["'`]?(?:(?:bearer|basic|token|bot|digest|[a-z-]{0,20}key|ssws) +|(?=[^\s"']{1,2000}(?:["'\n]|$)))([^\s"'`\\]+)/,
      'sure',
    ],
    [/\bbearer ([^\s"'`\\]+)/, 'maybe'],
    [/=(?<=\bcookie: ?(?:[\w.-]{1,80}=[^\s"';]{0,400}; ?){0,20}[\w.-]{1,80}=)([^\s"';]+)/, 'sure'],
    [/(?:-(?:pass\w{0,4}|\w{1,5}-pass)[ =]|-macopt )["']?(?:pass|key):([^\s"']+)/, 'sure'],
    [/\blogin\s{1,20}\S{1,80}\s{1,20}password\s{1,20}([^\s"'\\]+)/, 'sure'],
    [
      String.raw`\b(?:identified(?: with \w+)? (?:by|as)|password(?= )(?: for [^=\n]{1,80}=)?|pragma (?:re)?key ?=|, secret)\s{0,8}${STRING}`,
      'sure',
    ],
    // A pair that is encoded for basic authentication.
    [
      /\b(?:echo -n|printf(?: ["']?%s["']?)?) ["']?[\w.@-]{1,80}:([^\s"'/|]{1,200})["']? ?\| ?(?:openssl )?base64\b/,
      'sure',
    ],
    // A line of a script for an FTP client.
    [
      /\bl?ftp [^\n]{0,200}\n(?:open [^\n]{1,200}\n)?[ \t]{0,20}(?:(?:quote )?user [^\s]{1,80} |quote user [^\n]{1,80}\n[ \t]{0,20}quote pass )([^\s]{1,200})/,
      'sure',
    ],
    [/\bidentified by ([^\s"';]+)/, 'sure'],
    // Functions whose first, second or third argument is a password.
    [
      String.raw`(?:(?<!get_?|by_?)pass(?:word|phrase)(?:_?hash)?|hashpw|checkpw|hashsync|comparesync|crypt|(?:bcrypt\w*|argon2|pwd_context)["')]{0,2}\.(?:hash|compare)|hash::make|password\.create|set_?(?:api_?key|token|secret)|fernet|hmac\.new|\.(?:auth|login))\(\s{0,40}${STRING}(?!\s{0,8},\s{0,8}["'])`,
      'sure',
    ],
    [
      String.raw`(?:login|auth|authenticate|credentials?(?:\]::new)?|sign_?in\w{0,30}|bind(?:_s)?|changeuserpassword|createhmac|(?:jwt\w{0,20}|jsonwebtoken)["')]{0,2}\.(?:sign|verify|encode|decode))(?: ?[=:] ?[([]|\()(?:\{[^{}\n]{0,200}\},\s{0,8}|${ARGUMENT})${STRING}`,
      'sure',
    ],
    [
      String.raw`(?:getconnection|connect|create_(?:super)?user|new pdo|mysqli|ftp|set_password)\(${ARGUMENT}${ARGUMENT}${STRING}`,
      'sure',
    ],
    [
      /(?<![\w.:/-])(?:admin|root|sa|guest|elastic|postgres|user):([^\s"'/,{}]{1,200})(?<!@[\w.:-]{1,80})(?=["'\s]|$)/,
      'maybe',
    ],
    [/[A-Z]=["']?(?:admin|root):(?!root\b)([^\s"'/,{}]{4,200})(?=["'\s]|$)/, 'sure'],
    [/;PWD=([^\s"';]+)/, 'sure'],
    [/(?<!:)\/\/[\w.;-]{1,80}:([^\s"'/@]{1,200})@\w/, 'sure'],
    [/\bpassword (?:\\?\$){2}([^\s$\\]{1,200})/, 'sure'],
    [/\b(?:conn(?:ect)? |userid=)\w{1,40}\/([^\s"'@/;]{1,200})(?![^\s"'@;])/, 'maybe'],
    // The first row under a heading that announces users and their passwords.
    [
      /(?:passw(?:or)?d|basic_?auth)[ :{]{0,3}\n(?:[ \t]{0,20}\w{1,20}: \|\n)?[ \t]{0,20}[\w.@-]{1,80}[ ,:]([^\s,]{6,200})(?=\n|$)/,
      'maybe',
    ],
    [/\bu=[\w.-]{1,80},p=([^\s,"']+)/, 'sure'],
    [/pass\w{0,8}[-_]?(?:command|cmd)[ =]["']echo ([^\s"']+)["']/, 'sure'],
    // A replacement for a password, or for its placeholder.
    [
      /\bs[/|#][^/|#\n]{0,80}(?:pass|pwd|secret|token|key|change_?me)[^/|#\n]{0,80}[/|#]([^/|#\s=]{1,200})[/|#]/,
      'maybe',
    ],
    [/[?&](?:pass|auth)=([^\s&"'#]+)/, 'sure'],
    // What a script types at a prompt for a password.
    [
      String.raw`(?:assword|assphrase)[^\n]{0,40}?[\s;{.]{1,40}(?:\w+\.)?send(?:line)?[ (](?:-- )?["']([^"'\\\n]{1,200})`,
      'sure',
    ],
  ] satisfies [RegExp | string, Certainty][]
).map(([pattern, certainty]) => [new RegExp(pattern, 'dgi'), certainty]);

export function patternMatchesIn(text: string, naming: Naming): PatternMatch[] {
  const shaped = SHAPES.flatMap(([shape, certainty]) =>
    [...text.matchAll(shape)].map((match) => ({ ...groupOf(match), certainty })),
  );
  return [...shaped, ...nearby(text), ...inserted(text, naming), ...secretData(text)];
}

/** The first group that takes part in a match. */
export function groupOf({ indices }: RegExpMatchArray): Span {
  const [start = 0, end = 0] = indices?.slice(1).find(Boolean) ?? [];
  return { start, end };
}

/** A string that code passes or assigns, on a line that speaks of passwords or of logging in. */
function nearby(text: string): PatternMatch[] {
  return [...text.matchAll(/[(,=[] ?[bNu]?(?:"([^"\s]{6,200})"|'([^'\s]{6,200})')(?!:)/dg)].flatMap(
    (match): PatternMatch[] => {
      const line =
        text
          .slice(Math.max(match.index - 120, 0), match.index)
          .split('\n')
          .at(-1) ?? '';
      const { start, end } = groupOf(match);
      const isNear = LOGGING_IN.test(line) && !/(?:user(?:name)?|name|host|id|db|database)["']? ?$/i.test(line);
      return isNear && !/^[\da-f-]+$|^git@/.test(text.slice(start, end)) ? [{ start, end, certainty: 'maybe' }] : [];
    },
  );
}

/** The values that SQL inserts into a column with a secret-like name. */
function inserted(text: string, naming: Naming): PatternMatch[] {
  return [...text.matchAll(/\(([\w\s,"`]{1,500})\)\s{0,40}values\s{0,40}(\([^;]{1,4000})/dgi)].flatMap((statement) => {
    const columns = (statement[1] ?? '').split(',').map((column) => naming(column.trim()));
    const [offset = 0] = statement.indices?.[2] ?? [];
    return stringsInRows(statement[2] ?? '').flatMap(({ column, start, end }) => {
      const certainty = columns[column];
      return certainty ? [{ start: offset + start, end: offset + end, certainty }] : [];
    });
  });
}

function stringsInRows(rows: string): (Span & { column: number })[] {
  const strings: (Span & { column: number })[] = [];
  let [column, depth] = [0, 0];
  for (const { 0: token, index } of rows.matchAll(/'(?:[^']|'')*'|[(),]/g)) {
    if (token === '(') depth++;
    else if (token === ')') depth--;
    else if (token === ',') column = depth === 0 ? 0 : column + Number(depth === 1);
    else strings.push({ column, start: index + 1, end: index + token.length - 1 });
  }
  return strings;
}

/** The entries of a Kubernetes secret, whatever their names. */
function secretData(text: string): PatternMatch[] {
  if (!/kind: Secret\b|stringData/.test(text)) return [];
  const blocks = text.matchAll(/^(?:stringData|data):\r?\n(?:[ \t].*\r?\n?)+|"stringData": ?\{[^{}]*/gm);
  return [...blocks].flatMap(({ 0: block, index }) =>
    [...block.matchAll(/[\w"]:(?: ?"| '?)([^\s"'{|>][^\s"']*)/dg)].map((entry): PatternMatch => {
      const { start, end } = groupOf(entry);
      return { start: index + start, end: index + end, certainty: 'sure' };
    }),
  );
}
