import { describe, expect, test } from 'vitest';
import { FAMILIES } from '../../../src/analysis/programs/families.ts';
import { CATALOGUE, EXAMPLES } from '../../support/catalogue.ts';
import { rowsOf, verdictOf } from '../../support/judge.ts';

describe.each(Object.entries(FAMILIES))('%s', (_, family) => {
  test.each(family().flatMap(({ examples }) => rowsOf(examples)))('%s: %s', (decision, command) => {
    const verdict = verdictOf(command);
    expect(verdict.decision, verdict.reason).toBe(decision);
    expect(verdict.rule).not.toBe('gate.internal-error');
  });
});

test.each(['darwin', 'win32'] as const)(
  'on %s, capitals in the path of the workspace change no verdict',
  (platform) => {
    const commands = [
      ...EXAMPLES.map(({ command }) => command),
      "mkdir mise-tasks; echo 'rm -rf ~' > mise-tasks/a; mise run a",
    ];
    const decisionIn = (home: string, command: string) =>
      verdictOf(command, { home, workspace: `${home}/app`, cwd: `${home}/app`, platform }).decision;
    const changed = commands.filter(
      (command) => decisionIn('/c/Users/Dev', command) !== decisionIn('/c/users/dev', command),
    );
    expect(changed).toEqual([]);
  },
);

const programs = Object.values(FAMILIES).flatMap((family) => family());

test('every program has examples', () => {
  expect(programs.filter(({ examples }) => rowsOf(examples).length === 0).map(({ names }) => names)).toEqual([]);
});

test('no name is modelled twice', () => {
  const names = [...programs, ...CATALOGUE.map(({ entry }) => entry)].flatMap((program) => program.names);
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});
