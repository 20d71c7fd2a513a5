import { expect, test } from 'vitest';
import { Budget } from '../../src/analysis/engine/budget.ts';
import { LIMITS } from '../../src/core/limits.ts';

test('a limit can be reached, and once it is passed every charge throws until the budget is lifted', () => {
  const budget = new Budget(() => false);
  budget.items(LIMITS.work.items);
  const message = `limit of ${LIMITS.work.items} items`;
  expect(() => budget.items(1)).toThrow(message);
  expect(() => budget.step()).toThrow(message);
  budget.lift();
  expect(() => budget.step()).not.toThrow();
});

test('the clock stops work that stays within the limits', () => {
  const budget = new Budget(() => true);
  expect(() => {
    for (let step = 0; step < 1000; step++) budget.step();
  }).toThrow(expect.objectContaining({ resource: 'time' }));
});
