import type { Socket } from 'node:net';
import { MIB } from '../../core/text/units.ts';
import { isSameSecret } from '../../platform/same-secret.ts';
import type { Address } from './address.ts';
import { type HookRequest, readRequest, SIGN_OF_LIFE, writeReply } from './wire.ts';

/** Gives the reply to a request, or `undefined` to hand it back to the client. It never rejects. */
export type Answerer = (request: HookRequest) => Promise<string | undefined>;

/** Well under the time after which the client gives up on a silent daemon. */
const HEARTBEAT_MS = 400;
/** For the knock and the request together. */
const ARRIVAL_MS = 5000;
/** Far more than the client sends. */
const REQUEST_BYTES = 4 * MIB;

/** Serves one client. Whoever does not know the knock is told nothing. */
export function serveClient(
  socket: Socket,
  { knock, proof }: Pick<Address, 'knock' | 'proof'>,
  answer: Answerer,
): void {
  const expected = `${knock}\n`;
  let timer = setTimeout(() => socket.destroy(), ARRIVAL_MS);
  let received = '';
  let receive = receiveKnock;

  function receiveKnock(): void {
    if (received.length < expected.length) return;
    const heard = received;
    received = '';
    receive = receiveRequest;
    if (isSameSecret(heard, expected)) socket.write(proof);
    else socket.destroy();
  }

  function receiveRequest(): void {
    const request = readRequest(received);
    if (request) void respond(request);
    else if (received.length > REQUEST_BYTES) socket.destroy();
    // Bash writes in pieces, and TCP holds each back until the last is acknowledged: at once only if data goes along.
    else socket.write(SIGN_OF_LIFE);
  }

  async function respond(request: HookRequest): Promise<void> {
    receive = () => socket.destroy();
    const answering = answer(request);
    clearTimeout(timer);
    timer = setInterval(() => socket.write(SIGN_OF_LIFE), HEARTBEAT_MS);
    const reply = await answering;
    if (reply !== undefined) socket.write(writeReply(reply));
    clearTimeout(timer);
    socket.destroySoon();
  }

  socket
    .on('data', (chunk) => {
      received += chunk.toString('latin1');
      receive();
    })
    .on('error', () => socket.destroy())
    .on('close', () => clearTimeout(timer));
}
