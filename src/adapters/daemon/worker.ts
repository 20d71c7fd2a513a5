// The daemon's judging thread. It runs what a hook's own process would.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { prepareHook } from '../hosts/prepare.ts';
import type { Job, Result, WorkerData } from './dispatch.ts';
import type { HookRequest } from './wire.ts';

const port = parentPort as MessagePort;
const { program, next } = workerData as WorkerData;
// The gate finds its own files, which it guards, from `argv[1]`.
process.argv[1] = program;

port.on('message', async (job: Job | null) => {
  if (!job) return port.unref();
  const { number, request } = job;
  if (Atomics.compareExchange(next, 0, number, number + 1n) !== number) return;
  // The client's own attempt shows the cause of a failure.
  const result: Result = { number, reply: await answer(request).catch(() => undefined) };
  port.postMessage(result);
});

async function answer({ args, env, payload }: HookRequest): Promise<string> {
  return prepareHook(args, env).answer(Buffer.from(payload, 'latin1'));
}
