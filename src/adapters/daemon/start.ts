import defer * as childProcess from 'node:child_process';
import { dirname, join } from 'node:path';
import type { Runtime } from '../../platform/runtime.ts';

/** With one arena for the C library's allocator, these keep the daemon small. */
const LOW_MEMORY = ['--max-semi-space-size=2', '--optimize-for-size', '--v8-pool-size=1'];
/** Calls are few and far apart, and V8 would interpret hundreds of them before it compiled anything. */
const EAGER = ['--always-sparkplug', '--no-lazy-feedback-allocation'];

/** Starts a daemon, for whoever holds the claim. It outlives its starter, and inherits nothing of it. */
export function spawnDaemon(home: string, { node, program }: Runtime): void {
  const options = { cwd: '/', env: { HOME: home, MALLOC_ARENA_MAX: '1' }, detached: true, stdio: 'ignore' } as const;
  childProcess
    .spawn(node, [...LOW_MEMORY, ...EAGER, join(dirname(program), 'daemon.cjs'), program], options)
    // The claim runs out, and a later hook tries again.
    .on('error', () => {})
    .unref();
}
