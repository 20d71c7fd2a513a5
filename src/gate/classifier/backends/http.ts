import { setTimeout as sleep } from 'node:timers/promises';
import { attempt } from '../../../platform/files.ts';
import { pauseIn, unreachable } from '../../../platform/http.ts';

const ATTEMPTS = 3;
const FIRST_PAUSE_MS = 400;
/** A server that asks for a longer wait than this will not answer within the time for a verdict. */
const LONGEST_PAUSE_MS = 10_000;
const TRANSIENT_STATUSES = [408, 409, 429];

interface Failure {
  readonly cause: string;
  readonly isRetryable: boolean;
  readonly pauseMs?: number;
}

/** Posts JSON and gives the parsed reply. Rate limits, server errors and lost connections are tried again. */
export async function postJson(
  url: string,
  headers: Record<string, string>,
  body: object,
  signal: AbortSignal,
): Promise<unknown> {
  // A redirect would take the key and the prompt to a host that the policy does not name.
  const request = {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
    redirect: 'manual',
    signal,
  } as const;
  for (let count = 1; ; count++) {
    const outcome = await send(url, request);
    if ('reply' in outcome) return outcome.reply;
    const { cause, isRetryable, pauseMs = FIRST_PAUSE_MS * 2 ** (count - 1) * (1 - Math.random() / 4) } = outcome;
    if (!isRetryable || count === ATTEMPTS || pauseMs > LONGEST_PAUSE_MS)
      throw new Error(`${new URL(url).host} ${cause}`);
    await sleep(pauseMs, undefined, { signal });
  }
}

async function send(url: string, request: RequestInit): Promise<Failure | { readonly reply: unknown }> {
  try {
    const response = await fetch(url, request);
    const text = await response.text();
    const reply = attempt(() => JSON.parse(text));
    if (response.ok) return reply ? { reply } : { cause: 'sent a reply that is not JSON', isRetryable: false };
    return failureOf(response, reply?.error ?? {});
  } catch (error) {
    return { cause: unreachable(error), isRetryable: true };
  }
}

/** The two headers that are no standard are those which the SDKs of Anthropic and OpenAI obey. */
function failureOf({ status, headers }: Response, error: Readonly<Record<string, unknown>>): Failure {
  // An error's message can quote the key, so only its kind is passed on. llama.cpp's code is the status again.
  const kind = [error.code, error.type].find((word) => typeof word === 'string' && /^[a-z_]{1,40}$/.test(word));
  const isTransient = (status >= 500 || TRANSIENT_STATUSES.includes(status)) && kind !== 'insufficient_quota';
  const advice = headers.get('x-should-retry');
  return {
    cause: `answered with status ${status}${kind ? ` (${kind})` : ''}`,
    isRetryable: advice === 'true' || (isTransient && advice !== 'false'),
    pauseMs: Number(headers.get('retry-after-ms')) || pauseIn(headers.get('retry-after')),
  };
}
