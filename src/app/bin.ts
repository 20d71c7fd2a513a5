#!/usr/bin/env node
import { readSync, writeSync } from 'node:fs';
import { homedir } from 'node:os';
import defer * as tty from 'node:tty';
import { createLoader } from '../adapters/hook/loader.ts';
import type * as Hook from '../adapters/hook/main.ts';
import { messageOf } from '../core/util/errors.ts';
import { keepDebuggerShut } from '../platform/debugger.ts';
import type * as Program from './cli/program.ts';

/** Set by the build: the folders of parts beside this file. */
declare const HOOK_FOLDER: string;
declare const CLI_FOLDER: string;

/** The exit status with which hosts block a call. */
const BLOCK = 2;
/** Under the home, in the gate's state. `locations.ts` is not imported, as all here is compiled for each hook. */
const CODE_CACHE = '.local/state/gatehouse/code-cache';
const [STDIN, STDERR] = [0, 2];

keepDebuggerShut();
const [command, ...rest] = process.argv.slice(2);

// The two are built apart, so that a hook loads nothing of the command line.
if (command === 'hook' && !rest.includes('--help') && !rest.includes('-h')) {
  startHook(rest).catch(block);
} else {
  const loader = createLoader(`${__dirname}/${CLI_FOLDER}`, undefined, fail);
  loader.load<typeof Program>('main.js').runProgram(process.argv.slice(2));
}

async function startHook(words: readonly string[]): Promise<void> {
  const home = words.find((_, index) => words[index - 1] === '--home') ?? homedir();
  const loader = createLoader(`${__dirname}/${HOOK_FOLDER}`, `${home}/${CODE_CACHE}`, block);
  // This status remains if Node runs out of work before there is a reply.
  process.exitCode = BLOCK;
  await loader.load<typeof Hook>('main.js').runHook(words, loader);
  process.exitCode = 0;
}

function fail(error: unknown): never {
  writeSync(STDERR, `gatehouse: ${messageOf(error)}\n`);
  process.exit(1);
}

/** Ends the hook at once. Node's own status for a failure would let the call run. */
function block(error: unknown): never {
  try {
    writeSync(STDERR, `gatehouse: ${messageOf(error)}\n`);
  } finally {
    if (!tty.isatty(STDIN)) discardInput();
    process.exit(BLOCK);
  }
}

/** A host that cannot finish writing the payload may take the hook for broken, and run the call. */
function discardInput(): void {
  const chunk = Buffer.allocUnsafe(2 ** 16);
  for (;;) {
    try {
      if (readSync(STDIN, chunk) === 0) return;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') return;
    }
  }
}
