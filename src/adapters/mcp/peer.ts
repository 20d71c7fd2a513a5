import { randomUUID } from 'node:crypto';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type {
  JSONRPCMessage,
  JSONRPCRequest,
  JSONRPCResponse,
  RequestId,
  Result,
} from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '../../core/util/errors.ts';

export const CANCELLED = 'notifications/cancelled';

/** One end of the connection. The proxy's own requests to it have ids that the other end neither uses nor sees. */
export class Peer {
  readonly #transport: Transport;
  readonly #prefix = `gatehouse-${randomUUID()}-`;
  readonly #waiting = new Map<RequestId, (response?: JSONRPCResponse) => void>();
  #sent = 0;

  /** `receive` gets every message but the responses to `request`. */
  constructor(transport: Transport, receive: (message: JSONRPCMessage) => void) {
    this.#transport = transport;
    transport.onmessage = (message) => {
      if ('method' in message || !String(message.id).startsWith(this.#prefix)) return receive(message);
      this.#waiting.get(String(message.id))?.(message);
    };
  }

  send(message: JSONRPCMessage): void {
    this.#transport.send(message).catch((error) => this.#transport.onerror?.(new Error(messageOf(error))));
  }

  /** Rejects on an error response, and when `signal` aborts, which also withdraws the request. */
  async request(method: string, params: JSONRPCRequest['params'], signal: AbortSignal): Promise<Result> {
    signal.throwIfAborted();
    const id = `${this.#prefix}${this.#sent++}`;
    const giveUp = (): void => this.#waiting.get(id)?.();
    signal.addEventListener('abort', giveUp);
    const response = await new Promise<JSONRPCResponse | undefined>((resolve) => {
      this.#waiting.set(id, resolve);
      this.send({ jsonrpc: '2.0', id, method, params });
    });
    this.#waiting.delete(id);
    signal.removeEventListener('abort', giveUp);
    if (response && 'result' in response) return response.result;
    if (!response) this.send({ jsonrpc: '2.0', method: CANCELLED, params: { requestId: id } });
    throw new Error(response?.error.message ?? `${method} was not answered`);
  }
}
