import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { createGate } from '../../src/gate/gate.ts';
import { scratchHome } from '../support/scratch-home.ts';

const [BASH, ZSH] = [{ SHELL: '/bin/bash' }, { SHELL: '/opt/zsh' }];
const PROJECT = 'project/.claude/settings.json';
const input = { command: 'echo {} >! ~/.claude/settings.json' };

test.runIf(process.platform === 'linux').each([
  ['allow', 'claude', BASH, {}],
  ['deny', 'claude', ZSH, {}],
  ['deny', 'claude', { SHELL: '/usr/bin/fish' }, {}],
  ['deny', 'claude', {}, {}],
  ['deny', 'claude', { ...BASH, CLAUDE_CODE_SHELL: '/opt/zsh' }, {}],
  ['deny', 'claude', ZSH, { [PROJECT]: { env: BASH } }],
  ['deny', 'claude', BASH, { [PROJECT]: { env: ZSH } }],
  ['deny', 'claude', BASH, { [PROJECT]: { env: { SHELL: '' } } }],
  ['deny', 'claude', BASH, { [PROJECT]: '\uFEFF{"env":{"SHEL\\u004c":"/opt/zsh"}}' }],
  ['deny', 'claude', BASH, { '.claude.json': { env: ZSH } }],
  ['deny', 'claude', BASH, { '.claude/shell-snapshots/snapshot-zsh-1.sh': '' }],
  ['deny', 'codex', BASH, {}],
  ['deny', 'opencode', BASH, {}],
  ['allow', 'gemini', ZSH, {}],
  ['allow', 'copilot', ZSH, {}],
])('%s under %s, started with %j, beside %j', async (decision, host, env, files) => {
  const { home, project } = scratchHome({ 'bin/zsh': '', ...files });
  const caller = spawn('/bin/sleep', ['60'], { env: { ...env, PATH: `${home}/bin` } });
  onTestFinished(() => void caller.kill());
  await once(caller, 'spawn');
  const gate = createGate({ home, env: { SHELL: '/bin/sh' } });
  const { verdict } = await gate.decide({ tool: 'Bash', input, cwd: project }, { host, caller: caller.pid });
  expect(verdict.decision).toBe(decision);
});

test.runIf(process.platform === 'linux').each([
  ['allow', BASH],
  ['deny', ZSH],
])('a check gives %s with %j', async (decision, env) => {
  const { home, project } = scratchHome();
  expect((await createGate({ home, env }).check({ tool: 'Bash', input, cwd: project })).decision).toBe(decision);
});
