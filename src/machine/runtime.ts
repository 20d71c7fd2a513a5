import type { Platform } from '../model/path.ts';
import { followLinks } from './files.ts';
import { PLATFORM } from './locations.ts';

/** The gate's own program: where it is, and how a command line that runs it looks. */

/** Native paths of a Node binary and of the gate's program. */
export interface Runtime {
  readonly node: string;
  readonly program: string;
  readonly platform: Platform;
}

export function ownRuntime(): Runtime {
  return { node: process.execPath, program: followLinks(process.argv[1] ?? ''), platform: PLATFORM };
}

/** Whether a command line, with or without a shell, runs some copy of the gate as a host's hook. */
export function runsGate(host: string, command: string, args: readonly string[] = []): boolean {
  const line = [command, ...args].join(' ');
  return new RegExp(`(?:^|[\\s/\\\\"'])gatehouse(?:\\.cjs|\\.cmd)?["']? hook ${host}(?![\\w-])`).test(line);
}
