/** How the tokens of well-known services start, as sources of regular expressions. */
const TOKEN_SHAPES = [
  'gh[pousr]_\\w{16}',
  'github_pat_\\w{16}',
  'gl(?:pat|rt|dt|ptt)-[\\w-]{16}',
  'sk-[\\w-]{20}',
  '[sr]k_(?:live|test)_\\w{10}',
  '(?:whsec|npm|hf|gsk|sbp|dop_v1|shpat|lin_api|ntn|pul|glsa|sntrys)_[A-Za-z0-9]{20}',
  '(?:xox[a-z]|xapp)-[\\w-]{10}',
  '(?:AKIA|ASIA)[A-Z0-9]{16}',
  'AIza[\\w-]{30}',
  '(?:ya29|hvs|SG)\\.[\\w-]{20}[\\w.-]*',
  '(?:GOCSPX|pypi|xai|tskey|AGE-SECRET-KEY)-[\\w-]{24}',
  '(?<![_-])eyJ[\\w-]{8,1000}\\.[\\w.-]{8}[\\w.-]*',
];

/** The source of a regular expression for a whole token of a well-known shape. It has no groups. */
export const KNOWN_TOKEN = String.raw`(?<![A-Za-z0-9])(?:${TOKEN_SHAPES.join('|')})[\w-]*`;

/**
 * The source of a regular expression for a token in a URL: a webhook's path, or a long random user name. It has no
 * groups.
 */
export const URL_TOKEN = String.raw`(?<=hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/)[\w/-]{24,200}|(?<=://)(?=[A-Za-z]{0,200}\d)[A-Za-z\d]{24,200}(?=(?::[\w-]{0,20})?@)`;

/**
 * Text that only looks like a token: the name of a style, a package or a function, or a placeholder such as
 * `sk-your-key`.
 */
const NO_TOKEN =
  /^[a-z]+(?:-[a-z]{1,14}\d{0,2}){2,40}(?:-\d{1,4})?$|^[a-z]+_[a-z]{2,14}(?:[A-Z][a-z]{2,14}){2,10}$|x{12}|X{12}|[_-](?:your|YOUR)[_A-Z-]/;

/** Whether text with the prefix of a well-known token is something else, such as `sk-loading-spinner-large`. */
export function isLookalike(token: string): boolean {
  return NO_TOKEN.test(token);
}

/** Whether a value has digits and letters, and changes between digits, small letters and capitals more often than names do. */
export function looksRandom(value: string): boolean {
  const changes = value.match(/\d(?=[A-Za-z])|[A-Za-z](?=\d)|[a-z](?=[A-Z])/g)?.length ?? 0;
  return value.length >= 16 && /\d/.test(value) && changes >= Math.max(4, value.length / 5);
}
