import { randomUUID } from 'node:crypto';
import type { Readable, Writable } from 'node:stream';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { type JSONRPCMessage, JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import { LIMITS } from '../../core/limits.ts';
import { decodeText } from '../../core/text/decode.ts';
import { MIB } from '../../core/text/units.ts';
import { readLines } from '../../platform/lines.ts';

/** Marks the digits of a number while they pass through `JSON.parse` or `JSON.stringify` as a string. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}([^"]*)"`, 'g');
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?/gi;
const LONG_NUMBER = /^[^"]{16}/;

/** A number that a double would round, such as a 64-bit id. The gate sees its digits as a string. */
class ExactNumber {
  readonly digits: string;

  constructor(digits: string) {
    this.digits = digits;
  }

  toJSON(): string {
    return this.digits;
  }
}

function parse(line: string): unknown {
  // Whether it is JSON is settled before anything in it is replaced.
  const plain: unknown = JSON.parse(line);
  const marked = line.replace(STRING_OR_NUMBER, (token) =>
    LONG_NUMBER.test(token) && String(Number(token)) !== token ? `"${MARK}${token}"` : token,
  );
  if (marked === line) return plain;
  return JSON.parse(marked, (_, value) =>
    typeof value === 'string' && value.startsWith(MARK) ? new ExactNumber(value.slice(MARK.length)) : value,
  );
}

function serialise(message: JSONRPCMessage): string {
  const marked = JSON.stringify(message, function (this: Record<string, unknown>, key, value) {
    return this[key] instanceof ExactNumber ? MARK + value : value;
  });
  return `${marked.replace(MARKED, '$1')}\n`;
}

/** JSON-RPC messages, one a line. Unlike the SDK's transports, it hands on every number as it came. */
export class LineTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onerror?: Transport['onerror'];
  readonly #input: Readable;
  readonly #output: Writable;

  constructor(input: Readable, output: Writable) {
    this.#input = input;
    this.#output = output.on('error', (error) => this.onerror?.(error));
  }

  /** Resolves when the input ends, or has a message past the limit. */
  async start(): Promise<void> {
    for await (const bytes of readLines(this.#input, LIMITS.payloadBytes)) {
      if (bytes.length > LIMITS.payloadBytes)
        return this.onerror?.(new Error(`it is larger than the limit of ${LIMITS.payloadBytes / MIB} MiB`));
      try {
        this.onmessage?.(JSONRPCMessageSchema.parse(parse(decodeText(bytes))));
      } catch (error) {
        this.onerror?.(error as Error);
      }
    }
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#output.write(serialise(message));
  }

  async close(): Promise<void> {
    this.#output.end();
  }
}
