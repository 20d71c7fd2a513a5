import { generateKeyPairSync, randomBytes, sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import * as v from 'valibot';
import { LOOPBACK } from '../../core/address.ts';
import type { Transcript, Turn } from '../../core/conversation.ts';
import { LIMITS } from '../../core/limits.ts';
import { isRecord } from '../../core/read-call.ts';
import { decodeText } from '../../core/text/decode.ts';
import { MIB } from '../../core/text/units.ts';
import { messageOf } from '../../core/util/errors.ts';
import type { Gate } from '../../gate/gate.ts';
import { NEWLINE } from '../../platform/lines.ts';
import { isSameSecret } from '../../platform/same-secret.ts';
import { answerHook } from '../hosts/hook.ts';
import { readHookLine } from '../hosts/prepare.ts';
import { type SandboxChannel, SECRET_HEADER, SIGNATURE_HEADER, signedPart } from './channel.ts';

/** The one way from the sandbox to the gate. Any process inside can use it, so nothing that comes over it is trusted. */

interface Outside {
  readonly gate: Gate;
  readonly home: string;
  readonly workspace: string;
  /** The folders that the agent's command line adds to it. */
  readonly added?: readonly string[];
  /** The process that holds the sandbox, and so stands for the agent. */
  readonly pid: number;
}

interface Listener {
  readonly address: Omit<SandboxChannel, 'v' | 'proxy'>;
  /** The session that called last. */
  session(): string | undefined;
  close(): void;
}

const ENVELOPE = v.object({ args: v.array(v.string()), env: v.record(v.string(), v.string()) });
/** Leaves room for a payload that the gate refuses by its size. */
const REQUEST_BYTES = LIMITS.payloadBytes + 4 * MIB;

export async function listen(outside: Outside): Promise<Listener> {
  const secret = randomBytes(16).toString('hex');
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  let session: string | undefined;
  const gate = distrusting(outside, (seen) => {
    session = seen ?? session;
  });

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!isSameSecret(String(request.headers[SECRET_HEADER]), secret)) throw new Error('it takes only hook events');
    if (!(Number(request.headers['content-length']) <= REQUEST_BYTES)) throw new Error('the event is too large');
    const body = await buffer(request);
    const end = body.indexOf(NEWLINE);
    const { args, env } = v.parse(ENVELOPE, JSON.parse(decodeText(body.subarray(0, Math.max(end, 0)))));
    const { adapter, context } = readHookLine(args, env);
    const reply = await answerHook(gate, adapter, body.subarray(end + 1), {
      ...context,
      home: outside.home,
      caller: outside.pid,
    });
    response.setHeader(SIGNATURE_HEADER, sign(null, signedPart(body, reply), privateKey).toString('base64')).end(reply);
  }

  const server = createServer((request, response) =>
    answer(request, response).catch((error) => response.writeHead(400).end(messageOf(error))),
  );
  await once(server.listen(0, LOOPBACK), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    address: { port, secret, publicKey: publicKey.export({ type: 'spki', format: 'pem' }).toString() },
    session: () => session,
    close: () => server.close().closeAllConnections(),
  };
}

/** A gate that ignores what an event claims about the person's messages, their consent or another workspace. */
function distrusting({ gate, workspace, added = [] }: Outside, onSession: (session: string | undefined) => void): Gate {
  const placed = (call: unknown): unknown => (isRecord(call) ? { ...call, workspace } : call);
  return {
    refuse: gate.refuse,
    check: (call) => gate.check(placed(call)),
    screen: (call, origin) => gate.screen(placed(call), origin),
    decide(call, origin) {
      onSession(origin.session);
      const transcript = origin.transcript && withoutWords(origin.transcript);
      return gate.decide(placed(call), { ...origin, transcript, findFolders: async () => added });
    },
    async observe(event, origin) {
      if (event.kind === 'folder') return {};
      const placedEvent = event.kind === 'prompt' ? { ...event, text: '', workspace } : event;
      return gate.observe(placedEvent, { ...origin, callId: undefined });
    },
  };
}

/** Any process inside can write a transcript, so the person's messages in it are ignored. */
function withoutWords(transcript: Transcript): Transcript {
  return async (signal) =>
    (await transcript(signal)).flatMap((turn): Turn[] =>
      'call' in turn ? [{ kind: turn.kind, call: turn.call }] : [],
    );
}
