import { claimStart } from '../daemon/address.ts';
import { spawnDaemon } from '../daemon/start.ts';
import { ownRuntime } from '../hosts/launch.ts';
import { prepareHook } from '../hosts/prepare.ts';
import { attempt } from '../machine/files.ts';
import { messageOf } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';

/** The exit status with which hosts block a call. */
const BLOCK = 2;
/** An oversized payload is read on, up to here, so that the host can finish writing and then read the refusal. */
const DRAIN_BYTES = 8 * LIMITS.payloadBytes;
/** What `daemon/client.sh` adds when it falls back on this command. */
const FRAMED = '--framed';
const START_DAEMON = '--start-daemon';

/** Runs `gatehouse hook`. Nothing but the reply goes to standard output. */
export async function runHook(words: readonly string[]): Promise<void> {
  try {
    const args = words.filter((word) => word !== FRAMED && word !== START_DAEMON);
    const { home, answer } = prepareHook(['--caller', String(process.ppid), ...args], process.env);
    const reply = await answer(await readPayload());
    // Claimed before the reply, so that a `daemon stop` that follows it also calls this start off.
    const starts = words.includes(START_DAEMON) && attempt(() => claimStart(home));
    process.stdout.write(words.includes(FRAMED) ? `\0${reply}\0` : reply && `${reply}\n`);
    if (starts) spawnDaemon(home, ownRuntime());
  } catch (error) {
    process.stderr.write(`gatehouse: ${messageOf(error)}\n`);
    process.exitCode = BLOCK;
  }
}

/** Standard input; of an oversized payload, just enough to tell that it is one. */
async function readPayload(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    if (size <= LIMITS.payloadBytes) chunks.push(chunk);
    size += chunk.length;
    if (size > DRAIN_BYTES) break;
  }
  return Buffer.concat(chunks);
}
