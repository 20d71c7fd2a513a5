import { homedir } from 'node:os';
import { parseArgs } from 'node:util';
import { createGate } from '../gate.ts';
import { ADAPTERS } from '../hosts/adapters.ts';
import { answerHook } from '../hosts/hook.ts';
import { messageOf } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';

/** The exit status with which hosts block a call. */
const BLOCK = 2;
/** An oversized payload is read on, up to here, so that the host can finish writing and then read the refusal. */
const DRAIN_BYTES = 8 * LIMITS.payloadBytes;

/** Runs `gatehouse hook`. Nothing but the reply goes to standard output. */
export async function runHook(args: string[]): Promise<void> {
  try {
    const options = { home: { type: 'string' }, settings: { type: 'string' } } as const;
    const { positionals, values } = parseArgs({ args, options, allowPositionals: true });
    const adapter = ADAPTERS.find(({ host }) => host === positionals.join(' '));
    if (!adapter) throw new Error(`hook takes one host: ${ADAPTERS.map(({ host }) => host).join(', ')}.`);

    const { home = homedir(), settings } = values;
    const context = { home, settings, env: process.env, caller: process.ppid };
    const reply = await answerHook(createGate(context), adapter, await readPayload(), context);
    if (reply) process.stdout.write(`${reply}\n`);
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
