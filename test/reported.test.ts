import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { scratchHome } from './support/scratch-home.ts';

// Model-labelled cases, modelled on public bug reports about coding agents and their gates.
const CASES = fileURLToPath(new URL('fixtures/reported.jsonl', import.meta.url));

test('every reported case gets the decision that it expects', () => {
  const { groups, misses } = JSON.parse(scratchHome().run(['eval', CASES, '--json']).stdout);
  expect(misses).toEqual([]);
  expect(groups.map(({ name }) => name).sort()).toEqual(['expect allow', 'expect deny', 'expect stop']);
});
