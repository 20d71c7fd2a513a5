#!/usr/bin/env node
import { homedir } from 'node:os';
import { keepDebuggerShut } from '../machine/debugger.ts';
import { locationsOf } from '../machine/locations.ts';
import { createLoader } from './code-cache.ts';
import type * as Hook from './hook.ts';

keepDebuggerShut();
const [command, ...rest] = process.argv.slice(2);

// The build makes a bundle of each, so that a hook loads nothing of the command line.
if (command === 'hook' && !rest.includes('--help') && !rest.includes('-h')) {
  const home = rest.find((_, index) => rest[index - 1] === '--home') ?? homedir();
  const { load, save } = createLoader(__dirname, locationsOf(home).codeCache);
  load<typeof Hook>('hook.cjs').runHook(rest, save);
} else {
  import('./program.ts').then(({ runProgram }) => runProgram(process.argv.slice(2)));
}
