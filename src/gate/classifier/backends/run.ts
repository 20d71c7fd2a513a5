import { spawn } from 'node:child_process';
import { MIB } from '../../../core/text/units.ts';
import { PLATFORM } from '../../../platform/locations.ts';
import type { BackendContext } from './backend.ts';

interface Run extends Omit<BackendContext, 'home'> {
  readonly cwd: string;
  readonly input: string;
}

export interface Finished {
  readonly output: string;
  /** How it failed, if it did. Its standard error is not passed on, as the agent reads this. */
  readonly failure?: string;
}

const LONGEST_OUTPUT = MIB;

/** Runs a program without a shell. When the time is up, it is ended with all that it started. */
export function runProgram(
  [program = '', ...args]: readonly string[],
  { cwd, env, input, signal }: Run,
): Promise<Finished> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const hasGroup = PLATFORM !== 'win32';
    const child = spawn(program, args, { cwd, env, stdio: ['pipe', 'pipe', 'ignore'], detached: hasGroup });
    let output = '';

    function abandon(cause: string): void {
      reject(new Error(`${program} ${cause}`));
      child.stdout.destroy();
      try {
        if (child.pid) process.kill(hasGroup ? -child.pid : child.pid, 'SIGKILL');
      } catch {
        // It has ended by itself.
      }
    }
    const onTimeout = (): void => abandon('took too long');

    signal.addEventListener('abort', onTimeout);
    child.on('error', ({ code }: NodeJS.ErrnoException) => abandon(`cannot be started (${code})`));
    child.on('close', (status, killer) => {
      signal.removeEventListener('abort', onTimeout);
      resolve({ output, failure: status === 0 ? undefined : `${program} ended with ${killer ?? `status ${status}`}` });
    });
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      if (output.length > LONGEST_OUTPUT) abandon('printed more than the limit of 1 MiB');
    });
    // A program may answer without reading all of its input.
    child.stdin.on('error', () => undefined).end(input);
  });
}
