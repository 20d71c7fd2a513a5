import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import type { AlertChannel } from '../../../core/policy/schema.ts';
import { messageOf } from '../../../core/util/errors.ts';
import { PLATFORM } from '../../../platform/locations.ts';
import type { Alert } from '../../../state/alerts/queue.ts';
import { desktopCommand, type NotifierCommand, type Post, postFor } from './formats.ts';

const TIMEOUT_MS = 10_000;
const FOLDERS = [dirname(process.execPath), '/opt/homebrew/bin', '/usr/local/bin', '/usr/bin', '/bin'];

/** Resolves once the channel has taken the alert. The message of a failure does not hold the channel's URL. */
export function send(channel: AlertChannel, alert: Alert): Promise<void> {
  if (channel.type === 'desktop') return run(desktopCommand(PLATFORM, alert));
  if (channel.type === 'command') return run({ command: channel.command, input: `${JSON.stringify(alert)}\n` });
  return post(channel.url, postFor(channel.type, alert));
}

/** A channel's name, without the path of its URL, which is its password. */
export function nameOf(channel: AlertChannel): string {
  if (channel.type === 'desktop') return channel.type;
  return `${channel.type} (${channel.type === 'command' ? channel.command[0] : channel.url.split('/')[2]})`;
}

async function post(url: string, request: Post): Promise<void> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(url, { ...request, method: 'POST', redirect: 'manual', signal }).catch((error) => {
    throw new Error(messageOf(error.cause ?? error).replaceAll(url, 'its URL'));
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`it answered with status ${response.status}`);
}

async function run({ command: [program = '', ...args], env, input }: NotifierCommand): Promise<void> {
  const child = spawn(program, args, {
    env: { ...(PLATFORM === 'win32' ? {} : { PATH: FOLDERS.join(':'), HOME: homedir() }), ...env },
    stdio: ['pipe', 'ignore', 'ignore'],
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
    windowsHide: true,
  });
  // A program need not read its input.
  child.stdin.on('error', () => {}).end(input);
  const [status, signal] = await once(child, 'exit');
  if (status !== 0) throw new Error(`${program} ended with ${signal ?? `status ${status}`}`);
}
