import { setTimeout as sleep } from 'node:timers/promises';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type {
  JSONRPCMessage,
  JSONRPCNotification,
  JSONRPCRequest,
  JSONRPCResponse,
} from '@modelcontextprotocol/sdk/types.js';
import { isRecord } from '../../core/read-call.ts';
import { messageOf } from '../../core/util/errors.ts';
import type { RenderedVerdict } from '../../core/verdict.ts';
import type { Checkpoint, McpToolCall } from './checkpoint.ts';
import { elicit, showsForms } from './elicit.ts';
import { Marks } from './marks.ts';
import { CANCELLED, Peer } from './peer.ts';

/** A call that the server has not seen yet. */
interface Held {
  readonly id: unknown;
  readonly cancel: AbortController;
  readonly settled: Promise<void>;
}

const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;
const DRAIN_MS = 2000;

/** Passes messages between a client and a server as they are, but holds each tool call until it is judged. */
export class Relay {
  readonly #client: Peer;
  readonly #server: Peer;
  readonly #checkpoint: Checkpoint;
  readonly #marks: Marks;
  readonly #held = new Set<Held>();
  /** The client's requests that the server has yet to answer, by id. */
  readonly #open = new Map<unknown, JSONRPCRequest>();
  #showsForms = false;

  constructor(client: Transport, server: Transport, checkpoint: Checkpoint, warn: (message: string) => void) {
    this.#client = new Peer(client, (message) => this.#fromClient(message));
    this.#server = new Peer(server, (message) => this.#fromServer(message));
    this.#checkpoint = checkpoint;
    this.#marks = new Marks(this.#server, warn);
  }

  /** After the client's last message, gives its calls a moment to be judged, and calls off the rest. */
  async drain(): Promise<void> {
    this.#showsForms = false;
    await Promise.race([Promise.all([...this.#held].map(({ settled }) => settled)), sleep(DRAIN_MS)]);
    for (const { cancel } of this.#held) cancel.abort();
  }

  #fromClient(message: JSONRPCMessage): void {
    if (!('method' in message)) this.#server.send(message);
    else if (message.method !== 'tools/call') this.#forward(message);
    else if ('id' in message) this.#hold(message);
    // Without an id it is no valid call, yet a lenient server might run it.
    else void this.#checkpoint.unreadable('it has no "id"');
  }

  #forward(message: JSONRPCRequest | JSONRPCNotification): void {
    const { method, params } = message;
    if (method === 'initialize') this.#showsForms = showsForms(params?.capabilities);
    if (method === 'tools/list') this.#marks.forget();
    if (method === CANCELLED) for (const { id, cancel } of this.#held) if (id === params?.requestId) cancel.abort();
    if ('id' in message) this.#open.set(message.id, message);
    this.#server.send(message);
  }

  #fromServer(message: JSONRPCMessage): void {
    if ('method' in message) {
      if (message.method === 'notifications/tools/list_changed') this.#marks.forget();
      this.#client.send(message);
      return;
    }
    const request = this.#open.get(message.id);
    this.#open.delete(message.id);
    const info = request?.method === 'initialize' && 'result' in message ? message.result.serverInfo : undefined;
    if (isRecord(info) && typeof info.name === 'string') this.#checkpoint.introduce(info.name);
    if (request?.method === 'tools/call' || request?.method === 'tasks/result') void this.#probe(request, message);
    else this.#client.send(message);
  }

  #hold(request: JSONRPCRequest): void {
    const cancel = new AbortController();
    const settled = this.#judge(request, cancel.signal)
      .catch((error) => this.#fail(request, INTERNAL_ERROR, `Gatehouse failed: ${messageOf(error)}`))
      .finally(() => this.#held.delete(held));
    const held = { id: request.id, cancel, settled };
    this.#held.add(held);
  }

  async #judge(request: JSONRPCRequest, signal: AbortSignal): Promise<void> {
    if (typeof request.params?.name !== 'string')
      return this.#fail(request, INVALID_PARAMS, await this.#checkpoint.unreadable('"name" must be a string'));
    const call = callIn(request);
    const needsPerson = await this.#marks.needsPerson(call.name);
    if (signal.aborted) return;
    const ask = async (verdict: RenderedVerdict): Promise<boolean | undefined> =>
      this.#showsForms ? elicit(this.#client, call, verdict, signal) : undefined;
    const text = await this.#checkpoint.objection(call, { needsPerson, ask });
    if (signal.aborted) return;
    if (text === undefined) return this.#forward(request);
    // A client that asked for a task could not read a tool's result.
    if (request.params.task) return this.#fail(request, INVALID_PARAMS, text);
    this.#client.send({ jsonrpc: '2.0', id: request.id, result: { content: [{ type: 'text', text }], isError: true } });
  }

  async #probe(request: JSONRPCRequest, response: JSONRPCResponse): Promise<void> {
    const text = await this.#checkpoint.inspect(callIn(request), response);
    if (text === undefined || !('result' in response)) return this.#client.send(response);
    const content = [response.result.content ?? [], { type: 'text', text }].flat();
    this.#client.send({ ...response, result: { ...response.result, content } });
  }

  #fail({ id }: JSONRPCRequest, code: number, message: string): void {
    this.#client.send({ jsonrpc: '2.0', id, error: { code, message } });
  }
}

/** A request for a task's result names no tool, so its method stands in. */
function callIn({ method, params }: JSONRPCRequest): McpToolCall {
  return { name: String(params?.name ?? method), input: params?.arguments ?? {} };
}
