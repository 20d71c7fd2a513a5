import { spawn } from 'node:child_process';
import { dirname, join } from 'node:path';
import type { Runtime } from '../hosts/launch.ts';

/** Starts a daemon, for whoever holds the claim. It outlives its starter, and inherits nothing of it. */
export function spawnDaemon(home: string, { node, program }: Runtime): void {
  const options = { cwd: '/', env: { HOME: home }, detached: true, stdio: 'ignore' } as const;
  spawn(node, [join(dirname(program), 'daemon.cjs'), program], options)
    // The claim runs out, and a later hook tries again.
    .on('error', () => {})
    .unref();
}
