import { randomUUID, verify } from 'node:crypto';
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { LOOPBACK } from '../../core/address.ts';
import { messageOf } from '../../core/util/errors.ts';
import { type Envelope, type SandboxChannel, SECRET_HEADER, SIGNATURE_HEADER, signedPart } from './channel.ts';

/** Hands a hook event to the gate outside the sandbox, by way of the sandbox's proxy, and gives the reply. */
export async function askOutside(
  { proxy, port, secret, publicKey }: SandboxChannel,
  hook: Omit<Envelope, 'nonce'>,
  payload: Buffer,
): Promise<string> {
  const envelope: Envelope = { ...hook, nonce: randomUUID() };
  const body = Buffer.concat([Buffer.from(`${JSON.stringify(envelope)}\n`), payload]);
  const headers = { 'proxy-authorization': `Basic ${btoa(proxy.credentials)}`, [SECRET_HEADER]: secret };
  const path = `http://${LOOPBACK}:${port}/hook`;
  try {
    const asking = request({ host: LOOPBACK, port: proxy.port, method: 'POST', path, headers }).end(body);
    const [response] = (await once(asking, 'response')) as [IncomingMessage];
    const reply = await text(response);
    if (response.statusCode !== 200) throw new Error(reply);
    const signature = Buffer.from(String(response.headers[SIGNATURE_HEADER]), 'base64');
    if (!verify(null, signedPart(body, reply), publicKey, signature)) throw new Error('the reply is not its own');
    return reply;
  } catch (error) {
    throw new Error(`The gate outside the sandbox gave no verdict: ${messageOf(error)}`);
  }
}
