import { basename, dirname, join } from 'node:path';
import type { Platform } from '../core/paths/path.ts';
import { followLinks, inspectTarget } from './files.ts';
import { PLATFORM, toPortable } from './locations.ts';

/** The gate's own program: where it is, and how a command line that runs it looks. */

/** Native paths of a Node binary and of the gate's program. */
export interface Runtime {
  readonly node: string;
  readonly program: string;
  readonly platform: Platform;
}

const PROGRAM = 'gatehouse.cjs';

export function ownRuntime(): Runtime {
  return { node: process.execPath, program: followLinks(process.argv[1] ?? ''), platform: PLATFORM };
}

/** The Node binary and the gate's own bundles; for the library, also the manifest that leads an import to them. */
export function gateFiles(): string[] {
  const program = runningProgram();
  return [process.execPath, ...(program ? [dirname(program)] : libraryFiles())].map(toPortable);
}

function libraryFiles(): string[] {
  const program = programBeside();
  return program ? [dirname(program), join(program, '..', '..', 'package.json')] : [];
}

/** The native path of the gate's program: the one that runs, or that beside the library. A bundled library has none. */
export function gateProgram(): string | undefined {
  return runningProgram() ?? programBeside();
}

function runningProgram(): string | undefined {
  const program = followLinks(process.argv[1] ?? '');
  return basename(program) === PROGRAM ? program : undefined;
}

function programBeside(): string | undefined {
  const program = typeof __dirname === 'string' ? join(__dirname, PROGRAM) : undefined;
  return program && inspectTarget(program) ? program : undefined;
}

/** Whether a command line, with or without a shell, runs some copy of the gate as a host's hook. */
export function runsGate(host: string, command: string, args: readonly string[] = []): boolean {
  const line = [command, ...args].join(' ');
  return new RegExp(`(?:^|[\\s/\\\\"'])gatehouse(?:\\.cjs|\\.cmd)?["']? hook ${host}(?![\\w-])`).test(line);
}
