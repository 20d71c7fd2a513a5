import { describe, expect, test } from 'vitest';
import { FAMILIES } from '../../src/analysis/programs/families.ts';
import { rowsOf, verdictOf } from '../support/judge.ts';

describe.each(Object.entries(FAMILIES))('%s', (_, family) => {
  test.each(family().flatMap(({ examples }) => rowsOf(examples)))('%s: %s', (decision, command) => {
    const verdict = verdictOf(command);
    expect(verdict.decision, verdict.reason).toBe(decision);
    expect(verdict.rule).not.toBe('gate.internal-error');
  });
});

const programs = Object.values(FAMILIES).flatMap((family) => family());

test('every program has examples', () => {
  expect(programs.filter(({ examples }) => rowsOf(examples).length === 0).map(({ names }) => names)).toEqual([]);
});

test('no name is modelled twice', () => {
  const names = programs.flatMap((program) => program.names);
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});
