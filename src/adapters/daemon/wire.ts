/**
 * What `client.sh` and the daemon say to each other, on a loopback port that any local user can reach.
 *
 * 1. The client sends the knock and a line break. The daemon answers with the proof. Both are secrets of one run of
 *    the daemon, so each end knows the other before a call crosses.
 * 2. The client sends fields that each end in a NUL: the output of `export -p`, the number of words in the hook's
 *    command line, those words, and the payload.
 * 3. The daemon sends any number of empty lines, then a line with the length of the reply in bytes, and the reply.
 *    To hand the call back, it closes the connection instead.
 */

export const SIGN_OF_LIFE = '\n';

/** All that a hook's own process would have had. */
export interface HookRequest {
  readonly env: Readonly<Record<string, string>>;
  /** The gate's program, as the client would start it. */
  readonly program: string;
  /** The words after `hook`. */
  readonly args: readonly string[];
  /** One character for each byte. */
  readonly payload: string;
}

const EXPORT = /^declare -\w+ (\w+)=(?:"((?:[^"\\]|\\.)*)"|\$'((?:[^'\\]|\\.)*)')$/gms;
const CONTROLS: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  E: '\x1b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/** The request in what has arrived so far, one character for each byte, or `undefined` if more is to come. */
export function readRequest(received: string): HookRequest | undefined {
  const [exports = '', count, ...rest] = received.split('\0').slice(0, -1);
  const payload = rest[Number(count)];
  if (payload === undefined) return undefined;
  const [_node, program = '', _hook, ...args] = rest.slice(0, Number(count)).map(toText);
  return { env: readExports(exports), program, args, payload };
}

export function writeReply(reply: string): string {
  return `${Buffer.byteLength(reply)}\n${reply}`;
}

function readExports(exports: string): Record<string, string> {
  const entries = [...exports.matchAll(EXPORT)].map(([, name, quoted, escaped = '']) => [
    name,
    toText(quoted?.replace(/\\(.)/gs, '$1') ?? escaped.replace(/\\(?:([0-7]{3})|(.))/gs, escapedByte)),
  ]);
  return Object.fromEntries(entries);
}

function escapedByte(_: string, octal: string | undefined, letter: string): string {
  return octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (CONTROLS[letter] ?? letter);
}

function toText(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
}
