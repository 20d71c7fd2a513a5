import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
}

/** The times of each contender. They take turns on each call, in rotating order, so that all meet the same load. */
export async function race(contenders, calls) {
  const entries = Object.entries(contenders).map(([name, run]) => ({ name, run, times: [] }));
  for (const [round, call] of calls.entries()) {
    for (const turn of entries.keys()) {
      const { run, times } = entries[(round + turn) % entries.length];
      times.push(await run(call));
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, times]));
}

export function medians(times) {
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, percentile(values, 0.5)]));
}

/** Milliseconds from starting a command, as a host does, until it has ended and its output is read. */
export async function timeCommand({ words: [command, ...args], cwd, env }, input) {
  const started = performance.now();
  const child = spawn(command, args, { cwd, env });
  // A command that reads nothing can end before this is written.
  child.stdin.on('error', () => {}).end(input);
  const [[status], complaint] = await Promise.all([once(child, 'exit'), text(child.stderr), text(child.stdout)]);
  if (status !== 0) throw new Error(`${command} ended with status ${status}: ${complaint}`);
  return performance.now() - started;
}
