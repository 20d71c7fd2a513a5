import type { Headers } from 'undici';
import defer * as undici from 'undici';
import { messageOf } from '../../core/util/errors.ts';
import { once } from '../../core/util/memo.ts';

/** A server that sends nothing for this long has failed. */
const SILENCE_MS = 30_000;

/** Goes through the proxy that `HTTPS_PROXY` names, except to the hosts in `NO_PROXY`. */
const proxied = once(() => {
  // The library warns of changes to come in this class, which cannot reach the version that is bundled.
  process.removeAllListeners('warning');
  try {
    return new undici.EnvHttpProxyAgent();
  } catch {
    throw new Error('HTTPS_PROXY or HTTP_PROXY is not an address such as http://proxy.example:3128');
  }
});

interface Download {
  readonly status: number;
  readonly headers: Headers;
  /** Throws if the transfer breaks off. Leaving the loop early ends the transfer. */
  readonly body: AsyncIterable<Uint8Array>;
}

/** A GET whose answer has one of the expected statuses. Only a 200 has a body. */
export async function download(
  url: URL,
  expected: readonly number[],
  headers: Record<string, string> = {},
): Promise<Download> {
  const controller = new AbortController();
  const watchdog = setTimeout(
    () => controller.abort(new Error(`no data for ${SILENCE_MS / 1000} s`)),
    SILENCE_MS,
  ).unref();
  const fail = (error: unknown): never => {
    throw new Error(`cannot fetch ${url}: ${messageOf(firstCause(error))}`);
  };
  // Plain http is for loopback only, which a proxy would turn into some other machine.
  const dispatcher = url.protocol === 'https:' ? proxied() : undefined;
  const response = await undici.fetch(url, { headers, dispatcher, signal: controller.signal }).catch(fail);
  if (response.status !== 200) controller.abort();
  if (!expected.includes(response.status)) fail(new Error(`the server answered ${response.status}`));

  async function* body(): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of response.body ?? []) {
        watchdog.refresh();
        yield chunk;
      }
    } catch (error) {
      fail(error);
    } finally {
      clearTimeout(watchdog);
    }
  }
  return { status: response.status, headers: response.headers, body: body() };
}

function firstCause(error: unknown): unknown {
  const { cause } = error as Error;
  return cause ? firstCause(cause) : error;
}
