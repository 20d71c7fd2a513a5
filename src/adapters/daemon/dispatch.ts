import { dirname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Answerer } from './connection.ts';
import type { HookRequest } from './wire.ts';

/** What the judging thread starts with. */
export interface WorkerData {
  readonly program: string;
  /**
   * The number of the first job that neither thread has taken. Each takes jobs by raising it atomically, so a call is
   * judged either in the daemon or by its client, never by both.
   */
  readonly next: BigInt64Array;
}

export interface Job {
  readonly number: bigint;
  readonly request: HookRequest;
}

export interface Result {
  readonly number: bigint;
  readonly reply: string | undefined;
}

interface Dispatcher {
  readonly answer: Answerer;
  /** Lets the thread end once its work is done. */
  close(): void;
}

/** Waiting calls go back to their clients after this long, which is about what a hook without the daemon takes. */
const STALL_MS = 150;
/** A call that needs more ends the daemon, and is judged by its client. */
const RESOURCE_LIMITS = { maxOldGenerationSizeMb: 256 };

/** Judges in a thread of its own, so that the daemon can still hand calls back while a long analysis runs. */
export function createDispatcher(program: string): Dispatcher {
  const next = new BigInt64Array(new SharedArrayBuffer(BigInt64Array.BYTES_PER_ELEMENT));
  const workerData: WorkerData = { program, next };
  // With no listener for its errors, a failure of the thread ends the process, and every client falls back.
  const worker = new Worker(join(dirname(program), 'worker.cjs'), { workerData, resourceLimits: RESOURCE_LIMITS });
  const waiting = new Map<bigint, (reply: string | undefined) => void>();
  let sent = 0n;
  let watch: NodeJS.Timeout | undefined;

  function settle({ number, reply }: Result): void {
    waiting.get(number)?.(reply);
    waiting.delete(number);
  }

  function watchFrom(first: bigint): void {
    watch = first < sent ? setTimeout(handBackIfStalled, STALL_MS, first) : undefined;
  }

  function handBackIfStalled(first: bigint): void {
    if (Atomics.compareExchange(next, 0, first, sent) === first) {
      for (let number = first; number < sent; number++) settle({ number, reply: undefined });
    }
    watchFrom(Atomics.load(next, 0));
  }

  worker.on('message', settle);
  return {
    answer: (request) =>
      new Promise((resolve) => {
        const job: Job = { number: sent++, request };
        worker.postMessage(job);
        waiting.set(job.number, resolve);
        if (!watch) watchFrom(job.number);
      }),
    close: () => worker.postMessage(null),
  };
}
