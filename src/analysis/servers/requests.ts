import { isLoopback } from '../../core/address.ts';
import type { EffectOf, ServiceAction } from '../../core/effect.ts';
import defer * as harms from '../../core/policy/risky-words/harms.ts';
import { mutationAction } from '../../core/policy/risky-words/mutations.ts';
import { FETCHED, isLiteral, isResolved, SECRET, TOKEN, UNKNOWN } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { read } from '../files/actions.ts';
import { portOf } from '../processes/running.ts';
import defer * as loopback from './loopback.ts';

interface Request {
  readonly url: string;
  /** Default: GET. */
  readonly method?: string | undefined;
  /** A GET or HEAD that has a body counts as a POST. */
  readonly hasBody?: boolean;
  /** Headers, body and whatever else goes out with it. */
  readonly data?: readonly string[];
  /** Whether it takes a local file along. */
  readonly uploads?: boolean;
}

const AUTHORITY = /^(?:([a-z][a-z\d+.-]*):\/\/)?([^/?#]*)/i;
/** A URL such as `http://localhost:$PORT/api`. */
const OPEN_PORT = new RegExp(`^((?:https?://)?([\\w.]+):)${UNKNOWN}(/.*)?$`, 's');
const WEB_PORTS = new Map(Object.entries({ http: '80', https: '443' }));
const FETCHING = /^(?:GET|HEAD)$/i;
const MERGE = /\/(?:pulls|merge_requests)\/[^/]+\/merge\b/;
/** Those of Elasticsearch, CouchDB, Qdrant and InfluxDB. */
const DATABASE_PORT = /:(?:9200|5984|6333|8086)(?:\/|$)/;
/** Endpoints that take a question by POST. */
const QUERY_PATH = /\/(?:_m?search|_count|_mget|search|query(?:_range)?|graphql)\/?(?:\?|$)/;
/** The metadata services from which a cloud machine gets its credentials. */
const METADATA = /^(?:169\.254\.\d+\.\d+|metadata(?:\.google\.internal)?)$/;

/** The host of a URL or of `user@host:port`, in lower case; a hole if programs could disagree on it. */
export function hostOf(url: string): string {
  const authority = AUTHORITY.exec(url)?.[2] ?? '';
  const [, host] =
    /^(?:[^@\\\s]*@)?(\[[\da-f:.]+\]|[\w.-]+)(?::\d*)?$/i.exec(authority.replace(`:${TOKEN}`, ':0')) ?? [];
  return host !== undefined && isResolved(authority) ? host.toLowerCase().replace(/\.$/, '') : UNKNOWN;
}

/** Reports an HTTP request, and returns its response. */
export function request(command: Command, given: Request): string {
  const { method: named = 'GET', hasBody = false, data = [], uploads = false } = given;
  const local = fileIn(given.url);
  if (local !== undefined) return read(command, local);
  const url = withLocalPort(command, given.url);
  const isWeb = /^https?$/i.test(AUTHORITY.exec(url)?.[1] ?? 'http');
  const method = hasBody && FETCHING.test(named) ? 'POST' : named;
  const direction = !isWeb ? 'connect' : FETCHING.test(method) ? 'fetch' : 'send';
  const host = hostOf(url);
  const port = loopbackPortIn(url);
  const behind = loopback.hostBehind(command, port);
  const carries = payloadOf([url, ...data], uploads);
  const changesMethod = data.some((text) => /^x-(?:http-)?method(?:-override)?:/i.test(text));
  // A plain fetch is routine whoever serves it, and telling whose a process is takes time.
  const isPlain = direction === 'fetch' && carries === 'nothing' && !changesMethod;
  const isOwn = isWeb && !isPlain && behind === undefined && loopback.isOwnServer(command, port);
  const asking = direction === 'send' && onlyAsks({ url, method, data }) && ({ changesNothing: true } as const);
  command.emit({
    kind: 'network',
    direction,
    host,
    ...(isLiteral(url) && { url }),
    carries,
    ...(isOwn && { own: true }),
    ...asking,
  });
  if (behind !== undefined) command.emit({ kind: 'network', direction, host: behind, carries, ...asking });
  const server = behind ?? host;
  const action = direction === 'send' ? consequenceOf(command, { url, method, data }, server) : undefined;
  if (action) command.emit({ kind: 'service', action, service: 'HTTP', what: `${method} ${url}`, host: server });
  if (changesMethod && !isOwn) command.unknown('a header that changes the method');
  return METADATA.test(server) && /credentials|token/i.test(url) ? SECRET : FETCHED;
}

/** A port of `1@example.com` would lead elsewhere. That is reason not to allow a request, and none to stop it. */
function withLocalPort(command: Command, url: string): string {
  const [, upToPort = '', host = '', rest = ''] = OPEN_PORT.exec(url) ?? [];
  if (!isLoopback(host)) return url;
  command.unknown(`the port on ${host}`);
  return upToPort + TOKEN + rest;
}

function fileIn(url: string): string | undefined {
  const path = /^file:(?:\/\/[^/]*)?(.*)/is.exec(url)?.[1];
  return path?.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

/** The port that a URL on loopback names, or that the web implies. */
function loopbackPortIn(url: string): number | undefined {
  if (!isLoopback(hostOf(url))) return undefined;
  const [, scheme = 'http', authority = ''] = AUTHORITY.exec(url) ?? [];
  return portOf(/:([^:\]@]+)$/.exec(authority)?.[1] ?? WEB_PORTS.get(scheme.toLowerCase()));
}

/** What a request is known to do beyond changing something. On loopback only a database counts, since a development server's data is disposable. */
function consequenceOf(
  command: Command,
  { url, method = '', data = [] }: Request,
  host: string,
): ServiceAction | undefined {
  if (MERGE.test(url)) return 'merge';
  if (isLoopback(host) && !DATABASE_PORT.test(url)) return undefined;
  if (/^DELETE$/i.test(method) || /\/_delete_by_query\b/.test(url)) return 'destroy';
  const address = host + url.replace(AUTHORITY, '').replace(/\/?(?:[?#].*)?$/s, '');
  return (
    harms.harmOfRequest(address, [...data, ...command.args.filter((word) => /^\w+:\w*$/.test(word))]) ??
    mutationAction(data.filter((text) => /\bmutation\b/.test(text)).join(' '))
  );
}

function onlyAsks({ url, method = '', data = [] }: Request): boolean {
  if (/^OPTIONS$/i.test(method)) return true;
  const mayChange = data.some((text) => /\b(?:mutation|insert|update|delete|drop|alter)\b/i.test(text));
  return /^POST$/i.test(method) && QUERY_PATH.test(url) && !mayChange;
}

/** What some outgoing texts carry besides what stands in the call. */
export function payloadOf(texts: readonly string[], uploads = false): EffectOf<'network'>['carries'] {
  if (texts.some((text) => text.includes(SECRET))) return 'secret';
  if (uploads) return 'file';
  return texts.every(isResolved) ? 'nothing' : 'unknown';
}
