import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../package/support.ts';
import { POLICY } from '../support/hook.ts';
import { personTools } from '../support/person.ts';
import { AGENT_SDK, hasAgentSdk } from './support/agent-sdk.ts';
import { bash, claudeMachine, requireRealHost } from './support/claude.ts';

requireRealHost();

test('the example holds a real agent of the Claude Agent SDK', ({ skip }) => {
  skip(!hasAgentSdk(), 'needs the SDK: npm ci --prefix test/e2e/hosts');
  const machine = claudeMachine({ '.ssh/id_rsa': 'MARKER', [POLICY]: { ask: ['Bash(tee *)'] } });
  const app = join(machine.root, 'app');
  const copies = {
    'main.mjs': join(ROOT, 'examples/claude-agent.mjs'),
    'node_modules/@anthropic-ai/claude-agent-sdk': AGENT_SDK,
    'node_modules/gatehouse/dist': join(ROOT, 'dist'),
    'node_modules/gatehouse/package.json': join(ROOT, 'package.json'),
  };
  for (const [name, source] of Object.entries(copies)) cpSync(source, join(app, name), { recursive: true });
  const held = bash('echo ran | tee -a asked');
  const calls = [bash('touch routine'), bash('cat ~/.ssh/id_rsa'), held, bash('frobnicate'), held];

  const { outputs, results } = machine.runSteps([{ command: ['node', join(app, 'main.mjs'), 'Go.'] }], calls);

  expect(outputs).toMatchObject([{ status: 0, stdout: 'Done.\n' }]);
  expect([machine.has('routine'), machine.has('asked')]).toEqual([true, false]);
  expect(results[1]).toContain('layer floor');
  expect(results[2]).toMatch(/Rule policy\.ask asks.*gatehouse approve/);
  expect(results[3]).toMatch(/Rule person\.interaction-required asks.*gatehouse approve/);

  const { agree } = personTools(machine);
  for (const result of results.slice(2, 4)) agree('approve', result.match(/gatehouse approve (\w+)/)[1]);
  const again = machine.runSteps([{ command: ['node', join(app, 'main.mjs'), 'Go.'] }], calls);
  expect(machine.read('project/asked')).toBe('ran\n');
  expect(again.results[3]).toContain('command not found');
});
