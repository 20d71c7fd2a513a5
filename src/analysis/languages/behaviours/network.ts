import { FETCHED, isResolved, UNKNOWN } from '../../../core/text/holes.ts';
import { request } from '../../servers/requests.ts';
import { partsOf, textsOf } from '../access.ts';
import type { Behaviour, Call } from '../language.ts';
import { texts, type Value } from '../values.ts';
import { READER } from './files.ts';

/** Behaviours that use the network. */

const BODY = ['data', 'body', 'json', 'content', 'files'];
const EXTRAS = ['headers', 'params', 'auth', 'cookies'];
const DETOURS = ['proxies', 'proxy', 'dispatcher', 'agent', 'socketPath', 'host', 'hostname', 'path', 'cert'];

/** Makes a request to the URL in the argument at `at`. */
export function send(method = 'GET', at = 0): Behaviour {
  return (call) => {
    const { run } = call;
    const later = call.args.positional.slice(at + 1).flat();
    const unread = later.filter(({ kind }) => kind !== 'record' && kind !== 'function' && kind !== 'constant');
    const body = [...(call.option(...BODY) ?? []), ...unread];
    const sent = [...body, ...(call.option(...EXTRAS) ?? []), ...later.filter(({ kind }) => kind === 'record')];
    const data = partsOf(run, sent).map((text) => call.outgoing(text));
    if (call.option(...DETOURS)) run.unknown(`the settings of ${call.name}`);
    const named = at > 0 ? call.argument(0, 'method') : call.option('method');
    const methods = textsOf(run, named ?? texts(method));
    const hasBody = body.length > 0;
    const uploads = holdsFile(call, sent) || (run.hasReadFile && !partsOf(run, body).every(isResolved));
    const responses = call.perform(
      [call.texts(at, 'url').map((url) => call.outgoing(url)), methods],
      (command, url = UNKNOWN, verb = UNKNOWN) => request(command, { url, method: verb, hasBody, data, uploads }),
      JSON.stringify([data, hasBody, uploads]),
    );
    return call.callBack(texts(responses.length > 0 ? FETCHED : UNKNOWN));
  };
}

function holdsFile(call: Call, sent: Value): boolean {
  return call.option('files') !== undefined || sent.some((item) => item.kind === 'api' && item.name === READER);
}
