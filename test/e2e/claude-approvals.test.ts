import { expect, test } from 'vitest';
import { POLICY } from '../support/hook.ts';
import { bash, claudeMachine, requireRealHost } from './support/claude.ts';

requireRealHost();

test("a denial by the host's own classifier is recorded as the host's", () => {
  const machine = claudeMachine();
  expect(machine.runClaude([bash('acme-cli sync')], { mode: 'auto' }).refused).toBe(1);
  expect(machine.ledger()).toMatchObject([{ decision: 'pass' }, { rule: 'host.denied', subject: 'acme-cli sync' }]);
});

test('with nobody present an ask is held and the run goes on; once approved, the call runs once', () => {
  const machine = claudeMachine({ [POLICY]: { ask: ['Bash(tee *)'] } });
  const held = bash('echo ran | tee -a runs');

  const first = machine.runClaude([held, bash('touch went-on')]);
  const id = first.results[0].match(/gatehouse approve (\w+)/)?.[1] ?? '';
  expect(first.results[0]).toContain('rule person.absent');
  expect([machine.has('runs'), machine.has('went-on')]).toEqual([false, true]);

  expect(machine.runOnTerminal(['approve', id], { input: 'y\n' }).status).toBe(0);
  const second = machine.runClaude([held, held]);
  expect(machine.read('project/runs')).toBe('ran\n');
  expect(second.results[1]).toMatch(/gatehouse approve \w+/);
});
