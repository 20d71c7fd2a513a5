#!/usr/bin/env node
const [command, ...rest] = process.argv.slice(2);

// The build makes a bundle of each, so that a hook loads nothing of the command line.
if (command === 'hook' && !rest.includes('--help') && !rest.includes('-h')) {
  import('./hook.ts').then(({ runHook }) => runHook(rest));
} else {
  import('./program.ts').then(({ runProgram }) => runProgram(process.argv.slice(2)));
}
