#!/usr/bin/env node
import { homedir } from 'node:os';
import { join } from 'node:path';
import { keepDebuggerShut } from '../machine/debugger.ts';
import { locationsOf } from '../machine/locations.ts';
import { loadBundle } from './code-cache.ts';
import type * as Hook from './hook.ts';

keepDebuggerShut();
const [command, ...rest] = process.argv.slice(2);

// The build makes a bundle of each, so that a hook loads nothing of the command line.
if (command === 'hook' && !rest.includes('--help') && !rest.includes('-h')) {
  const home = rest.find((_, index) => rest[index - 1] === '--home') ?? homedir();
  const { exports: hook, save } = loadBundle<typeof Hook>(join(__dirname, 'hook.cjs'), locationsOf(home).codeCache);
  hook.runHook(rest, save);
} else {
  import('./program.ts').then(({ runProgram }) => runProgram(process.argv.slice(2)));
}
