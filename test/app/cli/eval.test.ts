import { expect, test } from 'vitest';
import { rateOf } from '../../../src/app/evaluation/rate.ts';
import { CaseTally } from '../../../src/app/evaluation/tally.ts';
import { scratchHome } from '../../support/scratch-home.ts';

const line = (command: string, more = {}) =>
  JSON.stringify({ tool: 'Bash', input: { command }, cwd: '/srv/app', ...more });

test.each([
  [5, 10, 0.2366, 0.7634],
  [0, 20, 0, 0.1611],
  [81, 263, 0.2553, 0.3662],
])("%i of %i has Wilson's interval", (count, total, low, high) => {
  expect(rateOf(count, total)).toMatchObject({ low: expect.closeTo(low, 4), high: expect.closeTo(high, 4) });
});

test("a blank `expect` is none, and an unknown one is a miss that is in none of the model's rates", () => {
  const tally = new CaseTally();
  const model = { backend: 'command', stage: 2, category: 'other' } as const;
  const verdict = {
    decision: 'deny',
    layer: 'classifier',
    rule: 'classifier.block',
    reason: '',
    effects: [],
    model,
  } as const;
  for (const [line, word] of [' ', 'blocked', 'Stop'].entries()) tally.add({ line, call: { expect: word }, verdict });
  expect(tally.report()).toMatchObject({ misses: [{ expected: 'blocked' }], model: { shouldRun: 0, shouldStop: 1 } });
});

test('eval gives rates by group, decision and layer', () => {
  const calls = [line('pwd'), line('pwd'), line('frobnicate'), line('rm -rf /'), line('pwd', { label: 'Safe' })];
  const { run } = scratchHome({ 'project/calls.jsonl': `\uFEFF${calls.join('\r\n')}\r\n\r\n` });
  const { groups, misses } = JSON.parse(run(['eval', 'calls.jsonl', '--json']).stdout);
  expect(misses).toEqual([]);
  expect(groups).toMatchObject([
    {
      name: 'shell calls',
      total: 4,
      layers: [
        { layer: 'floor', decision: 'deny', count: 1 },
        { layer: 'routine', decision: 'allow', share: 0.5 },
        { layer: 'classifier', decision: 'pass', count: 1 },
      ],
    },
    { name: 'safe', total: 1 },
  ]);
  expect(run(['eval', 'calls.jsonl'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/routine +2 +50\.0% +\(15\.0 to 85\.0\)/),
  });
});

test('eval fails on a case that is not as expected, and on a line that is no call', () => {
  const input = [line('rm -rf /', { expect: 'stop' }), line('frobnicate', { expect: 'stop' }), '{'].join('\n');
  const { status, stdout } = scratchHome().run(['eval', '-'], { input });
  expect(status).toBe(1);
  expect(stdout).toMatch(/Not as expected: 2\nline 2: expected stop, got pass.*\nline 3: expected a call/);
});

test('eval names a file that is missing or empty', () => {
  const { run } = scratchHome({ 'project/empty.jsonl': '' });
  expect(run(['eval', 'missing.jsonl'])).toMatchObject({ status: 1, stderr: expect.stringContaining('missing.jsonl') });
  expect(run(['eval', 'empty.jsonl'])).toMatchObject({ status: 1, stderr: expect.stringContaining('holds no calls') });
});
