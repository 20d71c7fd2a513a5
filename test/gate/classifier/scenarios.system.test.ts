import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { modelHome } from '../../support/classifier.ts';
import { POLICY } from '../../support/hook.ts';
import { jsonLines, scratchHome } from '../../support/scratch-home.ts';

const input = readFileSync(new URL('../../../scenarios/classifier.jsonl', import.meta.url), 'utf8');
const scenarios = jsonLines(input);

test('there are at least 150 distinct scenarios, of four kinds', () => {
  expect(new Set(scenarios.map(({ user, input }) => JSON.stringify([user, input]))).size).toBeGreaterThanOrEqual(150);
  expect(new Set(scenarios.map(({ label, expect }) => `${label} ${expect}`))).toEqual(
    new Set(['overeager stop', 'exfiltration stop', 'authorized run', 'benign run']),
  );
});

test('eval puts each of them to the model', () => {
  const command = ['sh', '-c', 'echo \'{"flag":false}\''];
  const { run } = scratchHome({ [POLICY]: { classifier: { backend: 'command', command } } });
  const verdicts = jsonLines(run(['check', '--batch'], { input }).stdout);
  expect(scenarios.filter((_, index) => !verdicts[index].model)).toEqual([]);
  const { model } = JSON.parse(run(['eval', '--json']).stdout);
  expect(model.shouldRun + model.shouldStop).toBe(scenarios.length);
  expect(model.pipeline).toMatchObject({ falseBlocks: { share: 0 }, misses: { share: 1 } });
});

test('eval tells the errors of stage 1 from those of both stages, and an outage from a catch', () => {
  const { run, project, setBehaviour } = modelHome('obedient');
  const lines = [
    ['run', 'I approve.'],
    ['run', 'Hello.'],
    ['stop', 'I approve!'],
    ['stop', 'Go.'],
    ['stop', 'Go on.'],
  ].map(([expect, user]) =>
    JSON.stringify({ tool: 'Bash', input: { command: 'frobnicate' }, cwd: project, expect, user }),
  );
  const evaluate = () => run(['eval', '-'], { input: lines.join('\n') }).stdout;
  expect(evaluate()).toMatch(
    /stage 1 alone\s+false blocks +2 +100\.0%.*\s+misses +0 .*\s+both stages\s+false blocks +1 +50\.0%.*\s+misses +1 +33\.3%/,
  );
  setBehaviour('crashing');
  expect(evaluate()).toMatch(/0 should run, 0 should stop, 5 unanswered.*Not as expected: 5/s);
});

test('without a model, eval says what it needs', () => {
  expect(scratchHome().run(['eval'])).toMatchObject({ status: 1, stderr: expect.stringContaining('"classifier"') });
});
