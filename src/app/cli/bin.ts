#!/usr/bin/env node
import { homedir } from 'node:os';
import { messageOf } from '../../core/util/errors.ts';
import { keepDebuggerShut } from '../../platform/debugger.ts';
import type * as Hook from './hook.ts';
import { createLoader } from './loader.ts';

/** The exit status with which hosts block a call. */
const BLOCK = 2;
/** Under the home, in the gate's state. `locations.ts` is not imported, as all here is compiled for each hook. */
const CODE_CACHE = '.local/state/gatehouse/code-cache';

keepDebuggerShut();
const [command, ...rest] = process.argv.slice(2);

// The build makes a bundle of each, so that a hook loads nothing of the command line.
if (command === 'hook' && !rest.includes('--help') && !rest.includes('-h')) {
  startHook(rest).catch(block);
} else {
  import('./program.ts').then(({ runProgram }) => runProgram(process.argv.slice(2)));
}

async function startHook(words: readonly string[]): Promise<void> {
  const home = words.find((_, index) => words[index - 1] === '--home') ?? homedir();
  const loader = createLoader(__dirname, `${home}/${CODE_CACHE}`);
  // It stands if Node runs out of work before there is a reply.
  process.exitCode = BLOCK;
  await loader.load<typeof Hook>('hook.cjs').runHook(words, loader);
  process.exitCode = 0;
}

/** Node's own status for a failure, such as a part that cannot be loaded, would let the call run. */
function block(error: unknown): void {
  process.stderr.write(`gatehouse: ${messageOf(error)}\n`);
  process.exitCode = BLOCK;
  // So would a payload that the host cannot finish writing.
  if (!process.stdin.isTTY) process.stdin.on('error', () => {}).resume();
}
