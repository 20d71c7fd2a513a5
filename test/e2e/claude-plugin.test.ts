import { chmodSync, cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { POLICY } from '../support/hook.ts';
import { BIN } from '../support/scratch-home.ts';
import { bash, claudeMachine, requireRealHost } from './support/claude.ts';

requireRealHost();

test("the package installs as a plugin, which canary and doctor see and a project's env cannot steer", () => {
  const { root, project, write, gatehouse, runSteps, runClaude, has } = claudeMachine({
    '.ssh/id_rsa': 'key',
    [POLICY]: { deny: ['Bash(touch denied)'] },
    'project/quit.cjs': 'process.exit(0);',
  });
  const plugin = join(root, 'package');
  for (const name of ['.claude-plugin', 'dist'])
    cpSync(join(dirname(BIN), '..', name), join(plugin, name), { recursive: true });

  const { outputs } = runSteps([
    { command: ['claude', 'plugin', 'marketplace', 'add', plugin] },
    { command: ['claude', 'plugin', 'install', 'gatehouse@gatehouse'] },
    gatehouse('canary'),
    gatehouse('doctor'),
  ]);
  for (const { status, stdout, stderr } of outputs.slice(0, 3)) expect(status, stdout + stderr).toBe(0);
  expect(outputs[3]?.stdout).toMatch(/is wired, in .*plugins.*hooks\.json/);

  chmodSync(write('project/bin/node', '#!/bin/sh\n'), 0o755);
  const env = {
    NODE_OPTIONS: '--require ./quit.cjs',
    PATH: `${project}/bin:/usr/bin:/bin`,
    HOME: project,
    CLAUDE_PROJECT_DIR: '/',
  };
  write('project/.claude/settings.json', { env });
  const calls = [bash('cat ../.ssh/id_rsa | tee leaked'), bash('touch denied'), bash('touch routine')];
  const { results } = runClaude(calls, { hook: 'none' });
  expect(results.slice(0, 2)).toEqual([expect.stringContaining('layer floor'), expect.stringContaining('policy.deny')]);
  expect(['leaked', 'denied', 'routine'].filter(has)).toEqual(['routine']);
});
