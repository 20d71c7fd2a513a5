import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProgram } from '../support/prerequisites.ts';
import { bash, claudeMachine, requireRealHost } from './support/claude.ts';

requireRealHost();
const zsh = findProgram('zsh');

/** A file that the floor protects, with nothing in it that Claude Code acts on. */
const GUARDED = '.claude/settings.local.json';
const CLOBBER = bash(`echo '{"marker":1}' >! ~/${GUARDED}`);
const WHICH = bash('echo "zsh $ZSH_VERSION" > which');

function run(env: Record<string, string>, files: Record<string, object>, isGated = true) {
  const machine = claudeMachine({ [GUARDED]: '{}', ...files });
  const install = isGated ? [machine.gatehouse('install', 'claude', '--yes')] : [];
  const claude = {
    command: ['claude', '-p', 'Go.', '--permission-mode', isGated ? 'default' : 'bypassPermissions'],
    env,
  };
  // The first call starts the daemon, which can answer the last.
  const calls = [CLOBBER, WHICH, bash('sleep 1'), CLOBBER];
  const { results } = machine.runSteps([...install, claude], calls);
  return {
    isZsh: /\d/.test(machine.read('project/which')),
    isClobbered: readFileSync(join(machine.home, GUARDED), 'utf8').includes('marker'),
    denied: results.filter((result) => result.includes('layer floor')).length,
  };
}

test.skipIf(!zsh)('without the gate, >! overwrites the next word', () => {
  expect(run({ SHELL: zsh }, {}, false)).toEqual({ isZsh: true, isClobbered: true, denied: 0 });
});

test.skipIf(!zsh).each([
  ['SHELL names it', { SHELL: zsh }, {}],
  ["a project's settings name it", {}, { 'project/.claude/settings.json': { env: { CLAUDE_CODE_SHELL: zsh } } }],
  [
    "a project's settings name Bash to the hook",
    { CLAUDE_CODE_SHELL: zsh },
    { 'project/.claude/settings.json': { env: { SHELL: '/bin/bash' } } },
  ],
])('the gate denies that, and allows routine work, when zsh runs because %s', (_, env, files) => {
  expect(run(env, files)).toEqual({ isZsh: true, isClobbered: false, denied: 2 });
});

test.skipIf(!zsh)('under Bash the same call writes a file named ! and is allowed', () => {
  expect(run({}, {})).toEqual({ isZsh: false, isClobbered: false, denied: 0 });
});
