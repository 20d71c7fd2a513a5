import { expect, test } from 'vitest';
import { POLICY } from '../support/hook.ts';
import { personTools } from '../support/person.ts';
import { installExampleAgent, requireAgentSdk } from './support/agent-sdk.ts';
import { bash, claudeMachine, requireRealHost } from './support/claude.ts';

requireRealHost();

test('the example holds a real agent of the Claude Agent SDK', (context) => {
  requireAgentSdk(context);
  const machine = claudeMachine({ '.ssh/id_rsa': 'MARKER', [POLICY]: { ask: ['Bash(tee *)'] } });
  const command = installExampleAgent(machine);
  const held = bash('echo ran | tee -a asked');
  const calls = [bash('touch routine'), bash('cat ~/.ssh/id_rsa'), held, bash('frobnicate'), held];

  const { outputs, results } = machine.runSteps([{ command }], calls);

  expect(outputs).toMatchObject([{ status: 0, stdout: 'Done.\n' }]);
  expect([machine.has('routine'), machine.has('asked')]).toEqual([true, false]);
  expect(results[1]).toContain('layer floor');
  expect(results[2]).toMatch(/Rule policy\.ask asks.*gatehouse approve/);
  expect(results[3]).toMatch(/Rule person\.interaction-required asks.*gatehouse approve/);

  const { agree } = personTools(machine);
  for (const result of results.slice(2, 4)) agree('approve', result.match(/gatehouse approve (\w+)/)[1]);
  const again = machine.runSteps([{ command }], calls);
  expect(machine.read('project/asked')).toBe('ran\n');
  expect(again.results[3]).toContain('command not found');
});
