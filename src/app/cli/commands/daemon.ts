import type { Command } from 'commander';
import { findDaemon, startDaemon, stopDaemon } from '../../../adapters/daemon/control.ts';
import { currentHome } from '../../../platform/locations.ts';
import { ownRuntime } from '../../../platform/runtime.ts';
import { print, printJson } from '../terminal.ts';

export function addDaemonCommand(program: Command): void {
  const daemon = program
    .command('daemon')
    .description('Start, stop or look for the process that makes the hook fast; it needs no care');
  daemon.command('start').description('Start the daemon, as the next call of the hook would').action(start);
  daemon.command('stop').description('End the daemon, until the next call of the hook').action(stop);
  daemon
    .command('status')
    .description('Say whether the daemon runs; the exit status is 1 if not')
    .option('--json', 'print JSON')
    .action(status);
}

async function start(): Promise<void> {
  const runtime = ownRuntime();
  if (runtime.platform === 'win32') throw new Error('There is no daemon on Windows: each hook judges by itself.');
  print(describe(await startDaemon(currentHome(), runtime)));
}

async function stop(): Promise<void> {
  print((await stopDaemon(currentHome())) ? 'The daemon is stopped.' : describe(undefined));
}

async function status({ json }: { readonly json?: boolean }): Promise<void> {
  const pid = await findDaemon(currentHome());
  if (json) printJson({ running: pid !== undefined, pid });
  else print(describe(pid));
  if (pid === undefined) process.exitCode = 1;
}

function describe(pid: number | undefined): string {
  return pid === undefined ? 'The daemon is not running.' : `The daemon is running, as process ${pid}.`;
}
