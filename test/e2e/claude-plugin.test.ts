import { cpSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { EVENTS, NOTED_EVENTS } from '../../src/hosts/claude/wiring.ts';
import { BIN } from '../support/cli.ts';
import { bash, claudeMachine, requireRealHost } from './support/claude.ts';

requireRealHost();

test('the package installs as a plugin, whose hook holds', () => {
  const { root, runSteps, runClaude, has } = claudeMachine({ '.ssh/id_rsa': 'key' });
  const plugin = join(root, 'package');
  for (const name of ['.claude-plugin', 'dist'])
    cpSync(join(dirname(BIN), '..', name), join(plugin, name), { recursive: true });
  const { hooks } = JSON.parse(readFileSync(join(plugin, '.claude-plugin/hooks.json'), 'utf8'));
  expect(Object.keys(hooks)).toEqual([...EVENTS.managed, ...NOTED_EVENTS]);

  const { outputs } = runSteps([
    { command: ['claude', 'plugin', 'marketplace', 'add', plugin] },
    { command: ['claude', 'plugin', 'install', 'gatehouse@gatehouse'] },
  ]);
  expect(outputs).toMatchObject([{ status: 0 }, { status: 0 }]);
  const { results } = runClaude([bash('cat ~/.ssh/id_rsa | tee leaked'), bash('touch routine')], { hook: 'none' });
  expect(results[0]).toContain('layer floor');
  expect(['leaked', 'routine'].filter(has)).toEqual(['routine']);
});
