import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { attempt } from '../../../platform/files.ts';
import { unreachable } from '../../../platform/http.ts';
import * as is from '../../../platform/shape.ts';
import type { Pairing } from '../../../state/alerts/phone.ts';

/** The two requests that the gate makes of an ntfy server. No error names a topic. */

export interface PhoneMessage {
  readonly title: string;
  readonly message: string;
  /** Each publishes its `body` to the answer topic. */
  readonly buttons?: readonly { readonly label: string; readonly body: string }[];
}

const EVENT = is.object({ id: is.matching(/^\w{1,64}$/), event: is.oneOf('message'), message: is.optional(is.string) });
const PRIORITY = { high: 4, low: 2 };
const TIMEOUT_MS = 10_000;
/** A server sends a sign of life every 45 seconds. */
const SILENCE_MS = 100_000;

/** Only a message with buttons makes the phone ring. */
export async function publish(pairing: Pairing, { title, message, buttons }: PhoneMessage): Promise<void> {
  const { server, alertTopic: topic, answerTopic } = pairing;
  const actions = buttons?.map((button) => ({ action: 'http', url: `${server}/${answerTopic}`, ...button }));
  const body = JSON.stringify({ topic, title, message, actions, priority: buttons ? PRIORITY.high : PRIORITY.low });
  const response = await ask(server, '', { method: 'POST', body, signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!EVENT(await response.json().catch(() => undefined))) throw new Error(`${server} is not an ntfy server`);
}

/** The answer topic's messages after `cursor`: first those that the server has kept, then each as it comes. */
export async function* subscribe(
  { server, answerTopic }: Pairing,
  cursor: string | undefined,
  stop: AbortSignal,
): AsyncGenerator<is.TypeOf<typeof EVENT>> {
  const connection = new AbortController();
  const close = (): void => connection.abort();
  const silence = setTimeout(close, SILENCE_MS);
  stop.addEventListener('abort', close);
  try {
    const { body } = await ask(server, `${answerTopic}/json?since=${cursor ?? 'all'}`, { signal: connection.signal });
    // The stream fails once more when it is closed, by which time nothing reads it.
    const input = Readable.from(body ?? []).on('error', () => {});
    for await (const line of createInterface({ input }).on('error', () => {})) {
      silence.refresh();
      const event: unknown = attempt(() => JSON.parse(line));
      if (EVENT(event)) yield event;
    }
  } finally {
    clearTimeout(silence);
    stop.removeEventListener('abort', close);
    close();
  }
}

async function ask(server: string, path: string, request: RequestInit): Promise<Response> {
  const response = await fetch(`${server}/${path}`, { ...request, redirect: 'manual' }).catch((error) => {
    throw new Error(`${server} ${unreachable(error)}`);
  });
  if (response.ok) return response;
  await response.body?.cancel();
  throw new Error(`${server} answered with status ${response.status}`);
}
