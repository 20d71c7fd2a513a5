import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { findProgram } from './prerequisites.ts';
import { EVENTUALLY, jsonLines } from './scratch-home.ts';

export const NTFY = findProgram('ntfy');

export interface Notification {
  title: string;
  message: string;
  actions?: { label: string; url: string; body: string }[];
}

/** The real ntfy server on loopback, with its messages kept in `folder`. It ends with the test. */
export async function startNtfy(folder: string) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const address = `127.0.0.1:${(probe.address() as AddressInfo).port}`;
  await once(probe.close(), 'close');
  const url = `http://${address}`;
  const args = ['serve', '--listen-http', address, '--cache-file', join(folder, 'ntfy.db')];
  const env = { NTFY_VISITOR_REQUEST_LIMIT_BURST: '10000' };

  async function start() {
    const server = spawn(NTFY, args, { env, stdio: 'ignore' });
    const ended = once(server, 'exit');
    const stop = async () => void (server.kill('SIGKILL') && (await ended));
    onTestFinished(stop);
    await vi.waitFor(async () => expect((await fetch(`${url}/v1/health`)).ok).toBe(true), EVENTUALLY);
    return stop;
  }

  const messages = async (topic: string): Promise<Notification[]> =>
    jsonLines(await (await fetch(`${url}/${topic}/json?poll=1`)).text());
  return { url, messages, start, stop: await start() };
}

/** Does what the app does when a button is pressed. */
export async function press({ actions }: Notification, label: string, alter = (body: string) => body) {
  const { url = '', body = '' } = actions?.find((action) => action.label === label) ?? {};
  expect((await fetch(url, { method: 'POST', body: alter(body) })).ok).toBe(true);
}
