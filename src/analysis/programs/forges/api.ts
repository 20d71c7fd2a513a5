import type { ServiceAction } from '../../../core/effect.ts';
import { mutationAction } from '../../../core/policy/risky-words/mutations.ts';
import { derivedFrom, FETCHED, isLiteral, isResolved, SECRET, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { contentsOf, isStandardInput, read } from '../../files/actions.ts';
import { hostOf, request } from '../../servers/requests.ts';
import { pushTo } from '../git/push.ts';
import type { Options } from '../options.ts';
import { readOptions } from '../values.ts';
import { filtered, gitIn, noteDispatch, sendFile } from './forge.ts';

/** `gh api` and `glab api`: a request does what the command of the same meaning does. */

const FLAGS = {
  switch: '-i --include --paginate --silent --slurp --verbose --allow-escape-sequences --help',
  text: '-X --method -f --raw-field -F --field --form -H --header --input -q --jq -t --template --cache -p --preview --hostname --output',
};

/** Matched against `METHOD path`. */
const ENDPOINTS: readonly (readonly [RegExp, ServiceAction])[] = [
  [/^(?:PUT|POST) .*\/(?:(?:pulls|merge_requests)\/[^/]+\/merge(?:-async)?|merges)$/, 'merge'],
  [/^(?:POST|PATCH|PUT) .*\/releases(?:\/(?!generate-notes)[^/]+(?:\/assets)?)?$/, 'publish'],
  [/^POST .*\/(?:deployments|pending_deployments|deployment_protection_rule)$/, 'deploy'],
  [/^POST .*\/copilot\/billing\/selected_/, 'pay'],
  [/^POST .*\/actions\/hosted-runners$/, 'provision'],
  [/^POST repos\/[^/]+\/[^/]+\/pages$/, 'make-public'],
  [
    /^DELETE (?=.*$)(?!.*repos\/[^/]+\/[^/]+\/labels\/.).*\/(?:labels\/.+|reactions\/.+|assignees|requested_reviewers|subscription)$/,
    'change',
  ],
  [/^DELETE |^POST .*\/transfer$|^POST credentials\/revoke$/, 'destroy'],
];
const FILE_CONTENT =
  /\/(?:contents|git\/blobs|tarball|zipball|readme|raw|archive[.\w]*|zip|releases\/assets|repository\/files)(?:\/|$)|^(?:gists|snippets)\//;
const GRANTS_ACCESS =
  /^(?:user|(?:repos\/[^/]+|projects)\/[^/]+)\/(?:(?:deploy_|gpg_|ssh_signing_)?keys$|collaborators\/)/;
const HOLDS_SECRETS =
  /^(?:projects|groups|admin)\/.*\/(?:variables|triggers|secure_files)(?:\/|$)|-token$|\/(?:access_tokens|generate-jitconfig)$|^applications\/.*\/token|^app-manifests\//;

interface Call {
  readonly method: string;
  readonly path: string;
  readonly query: URLSearchParams;
  readonly fields: ReadonlyMap<string, string>;
  /** The whole body, if it comes from a file. */
  readonly body: string | undefined;
}

/** The text of a file that goes into a request. A GraphQL query on disk is looked at, as it says what the request does. */
function attached(command: Command, path: string, host: string, isQuery: boolean): string {
  if (!isQuery || isStandardInput(path)) return sendFile(command, path, host);
  const texts = contentsOf(command, path);
  const isSeen =
    texts.length > 0 && texts.every((text) => /^\s*(?:#.*[\r\n]\s*)*(?:\{|query|mutation|fragment)/.test(text));
  if (!isSeen) return sendFile(command, path, host);
  read(command, path);
  return texts.join('\n');
}

function callOf(command: Command, options: Options, endpoint: string, host: string): Call {
  const path = endpoint
    .replace(/^https:\/\/[^/]*(?:\/api\/v\d)?/, '')
    .replace(/[?#].*/s, '')
    .replace(/^\/+|(?<!\/)\/+$/g, '');
  const fields = new Map<string, string>();
  const given = options.flags.filter(({ name }) => /^(?:-[fF]|--(?:raw-)?field|--form)$/.test(name));
  for (const { name, value = '' } of given) {
    const [, key = value, text = ''] = /^([^=]*)=(.*)$/s.exec(value) ?? [];
    const isFile = ['-F', '--field', '--form'].includes(name) && text.startsWith('@');
    fields.set(key, isFile ? attached(command, text.slice(1), host, key === 'query') : text);
  }
  const input = options.value('--input');
  const body = input === undefined ? undefined : attached(command, input, host, path === 'graphql');
  const method = options.value('-X', '--method') ?? (given.length > 0 || body !== undefined ? 'POST' : 'GET');
  return {
    method: method.toUpperCase(),
    path,
    query: new URLSearchParams(/\?([^#]*)/.exec(endpoint)?.[1]),
    fields,
    body,
  };
}

/** Whether a field has a value, in the address, a flag or a JSON body. Both are given as regular expressions. */
function sets({ query, fields, body = '' }: Call, names: string, values: string): boolean {
  const field = new RegExp(`"(?:${names})"\\s*:\\s*"?(?:${values})\\b`);
  return field.test(body + JSON.stringify([query, fields].map((pairs) => Object.fromEntries(pairs))));
}

function actionOf(call: Call): ServiceAction {
  const { method, path, fields, body } = call;
  if (path === 'graphql' && (fields.has('query') || body !== undefined)) {
    const query = `${fields.get('query') ?? ''} ${body ?? ''}`;
    // JSON can spell any letter as an escape.
    if (!/mutation|\\u/.test(query) && isResolved(query) && [...fields.keys()].every(isLiteral)) return 'read';
    return mutationAction(query) ?? 'change';
  }
  if (method === 'GET' || method === 'HEAD') return 'read';
  if (sets(call, 'archived', 'true')) return 'destroy';
  if (sets(call, 'visibility', 'public') || sets(call, 'private', 'false')) return 'publish';
  if (path === 'gists' && sets(call, 'public', 'true')) return 'make-public';
  if (sets(call, 'permissions?|role|access_level', 'admin|50')) return 'grant-admin';
  return ENDPOINTS.find(([pattern]) => pattern.test(`${method} ${path}`))?.[1] ?? 'change';
}

/** Reports a request that moves or deletes a branch as the push that it is. Returns whether it is one. */
function notePush(command: Command, call: Call): boolean {
  const { method, path, fields } = call;
  const ref = /\/(?:git\/refs|repository\/branches)\/(.+)$/s.exec(path)?.[1];
  const commitsFile = /\/(?:contents\/|repository\/(?:files\/|commits$))/.test(path);
  if (ref === undefined && !commitsFile) return false;
  const mode = ref !== undefined && method === 'DELETE' ? 'delete' : sets(call, 'force', 'true') ? 'force' : 'update';
  pushTo(gitIn(command), 'origin', ref ?? fields.get('branch') ?? UNKNOWN, mode);
  return true;
}

export function followApi(command: Command, host: string): string {
  const { options } = readOptions(command, FLAGS);
  const [, endpoint] = options.operands;
  if (endpoint === undefined) return UNKNOWN;
  const server = options.value('--hostname') ?? (endpoint.includes('://') ? hostOf(endpoint) : host);
  const call = callOf(command, options, endpoint, server);
  const data = [...call.fields.values(), ...options.values('-H', '--header')];
  if (![host, `api.${host}`, `uploads.${host}`].includes(server)) {
    request(command, { url: `https://${server}/${call.path}`, method: call.method, data });
    command.unknown(`the server ${server}`);
  }
  if ([endpoint, ...call.fields.values()].some((text) => text.includes(SECRET)))
    command.emit({ kind: 'network', direction: 'send', host: server, carries: 'secret' });
  if (
    options
      .values('-H', '--header')
      .some((header) => /method-override/i.test(header) || !isResolved(header.split(':')[0] ?? ''))
  )
    command.unknown('a header that may change the method');
  const action = actionOf(call);
  const what = `${call.method} ${call.path}`;
  if (action === 'read' || !notePush(command, call))
    command.emit({ kind: 'service', action, service: command.program, what });
  if (action === 'change' && GRANTS_ACCESS.test(call.path)) command.emit({ kind: 'system', action: 'persist', what });
  if (action === 'change' && call.path.endsWith('/dispatches')) noteDispatch(command);
  const showsLeaks =
    /\/secret-scanning\/alerts(?:\/[^/]+)?$/.test(call.path) && call.query.get('hide_secret') !== 'true';
  if (showsLeaks || HOLDS_SECRETS.test(call.path)) {
    command.emit({ kind: 'secret', action: 'fetch', what: `a secret through ${what}` });
    return SECRET;
  }
  const printed = filtered(command, options, UNKNOWN);
  const mayBeFile =
    FILE_CONTENT.test(call.path) || /\bBlob\b/.test(call.fields.get('query') ?? '') || !isResolved(call.path);
  return mayBeFile ? derivedFrom(FETCHED, printed) : printed;
}
