import { isRecord } from '../../core/read-call.ts';
import { MINUTE_MS } from '../../core/text/units.ts';
import { attempt } from '../../platform/files.ts';
import { pauseIn, unreachable } from '../../platform/http.ts';
import type { Collector } from './collector.ts';
import { type LogRecord, requestBody } from './logs.ts';

/** One request, with the retries that the OTLP/HTTP specification asks for. */

export interface Receipt {
  readonly rejected: number;
  /** The collector's reason or warning. */
  readonly message?: string;
}

/** The collector will never take this request, however it is set up for others. */
export class BadBatch extends Error {}

interface Setback {
  readonly cause: string;
  readonly pauseMs?: number;
}

const RETRYABLE = [429, 502, 503, 504];
const BAD_BATCH = [400, 413];
const TRIES = 5;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 10 * MINUTE_MS;
const TIMEOUT_MS = 10_000;
const MESSAGE_LENGTH = 300;

/** Throws unless the collector has answered for every record, by taking or rejecting it. */
export async function sendLogs(
  collector: Collector,
  logs: readonly LogRecord[],
  wait: (ms: number) => Promise<unknown>,
): Promise<Receipt> {
  const body = requestBody(collector.resource, logs);
  for (let count = 1; ; count++) {
    const outcome = await post(collector, body);
    if ('rejected' in outcome) return { ...outcome, rejected: Math.min(outcome.rejected, logs.length) };
    const { cause, pauseMs = FIRST_PAUSE_MS * 2 ** (count - 1) * (1 - Math.random() / 2) } = outcome;
    if (count === TRIES || pauseMs > LONGEST_PAUSE_MS) throw new Error(`The collector ${cause}.`);
    await wait(pauseMs);
  }
}

async function post({ url, headers }: Collector, body: string): Promise<Receipt | Setback> {
  let response: Response;
  let text: string;
  try {
    // A redirect would take the ledger and the headers to a host that nobody named.
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    response = await fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal });
    text = await response.text();
  } catch (error) {
    return { cause: unreachable(error) };
  }
  const reply: unknown = text.trim() === '' ? {} : attempt(() => JSON.parse(text));
  if (response.ok) return receiptIn(reply);
  const { status } = response;
  const cause = `answered with status ${status}`;
  if (RETRYABLE.includes(status)) return { cause, pauseMs: pauseIn(response.headers.get('retry-after')) };
  if (!BAD_BATCH.includes(status)) throw new Error(`The collector ${cause}.`);
  const message = isRecord(reply) && shortened(reply.message);
  throw new BadBatch(`The collector ${cause}${message ? ` (${message})` : ''}.`);
}

function receiptIn(reply: unknown): Receipt {
  // A proxy's sign-in page has status 200 too.
  if (!isRecord(reply)) throw new Error('The endpoint answered, but not in the JSON form of OTLP.');
  const partial = isRecord(reply.partialSuccess) ? reply.partialSuccess : {};
  return { rejected: Math.max(Number(partial.rejectedLogRecords) || 0, 0), message: shortened(partial.errorMessage) };
}

function shortened(message: unknown): string | undefined {
  return typeof message === 'string' && message !== '' ? message.slice(0, MESSAGE_LENGTH) : undefined;
}
