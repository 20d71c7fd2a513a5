import { closeSync, readSync, writeFileSync, writeSync } from 'node:fs';
import { LIMITS } from '../../core/limits.ts';
import { KIB } from '../../core/text/units.ts';
import { attempt } from '../../platform/files.ts';
import { ownRuntime } from '../../platform/runtime.ts';
import { claimStart } from '../daemon/address.ts';
import { spawnDaemon } from '../daemon/start.ts';
import { prepareHook } from '../hosts/prepare.ts';
import { findChannel } from '../sandbox/channel.ts';
import { saveCode } from './code-cache.ts';
import type { Loader } from './loader.ts';

/** An oversized payload is read on, up to here, so that the host can finish writing and then read the refusal. */
const DRAIN_BYTES = 8 * LIMITS.payloadBytes;
/** What `daemon/client.sh` adds when it falls back on this command. */
const FROM_CLIENT = '--from-client';
const START_DAEMON = '--start-daemon';
const CHUNK_BYTES = 64 * KIB;
const [STDIN, STDOUT] = [0, 1];
/** Under the client, this is the host's end, and standard output leads to the client. */
const HOST_OUTPUT = 5;

/** Runs `gatehouse hook`. Nothing but the reply goes to standard output. */
export async function runHook(words: readonly string[], loader: Loader): Promise<void> {
  const args = words.filter((word) => word !== FROM_CLIENT && word !== START_DAEMON);
  const { home, answer } = prepareHook(['--caller', String(process.ppid), ...args], process.env);
  const [payload, channel] = [await readPayload(), findChannel(home)];
  const reply = channel
    ? await import('../sandbox/client.ts').then(({ askOutside }) =>
        askOutside(channel, { args, env: process.env }, payload),
      )
    : await answer(payload);
  if (!channel) saveCode(loader);
  // Claimed before the reply, so that a `daemon stop` that follows it also calls this start off.
  const starts = words.includes(START_DAEMON) && attempt(() => claimStart(home));
  const line = reply && `${reply}\n`;
  if (words.includes(FROM_CLIENT)) replyForClient(line);
  else write(line);
  if (starts) spawnDaemon(home, ownRuntime());
}

/** Replies to the host, and then tells the client, which refuses the call unless it is told. */
function replyForClient(line: string): void {
  writeFileSync(HOST_OUTPUT, line);
  closeSync(HOST_OUTPUT);
  write('\0answered\n');
}

/** Standard input; of an oversized payload, just enough to tell that it is one. */
async function readPayload(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of standardInput()) {
    if (size <= LIMITS.payloadBytes) chunks.push(chunk);
    size += chunk.length;
    if (size > DRAIN_BYTES) break;
  }
  return Buffer.concat(chunks);
}

// Node's streams take milliseconds to load, so these two use them only for a descriptor that does not wait.

async function* standardInput(): AsyncGenerator<Buffer> {
  for (;;) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const size = attempt(() => readSync(STDIN, chunk));
    if (size === undefined) yield* process.stdin;
    if (!size) return;
    yield chunk.subarray(0, size);
  }
}

function write(text: string): void {
  const bytes = Buffer.from(text);
  const written = attempt(() => writeSync(STDOUT, bytes)) ?? 0;
  if (written < bytes.length) process.stdout.write(bytes.subarray(written));
}
