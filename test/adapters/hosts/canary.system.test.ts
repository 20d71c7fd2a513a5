import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hookHome, POLICY, SETTINGS } from '../../support/hook.ts';

function failures({ run }: ReturnType<typeof hookHome>) {
  const { status, stdout } = run(['canary', '--json']);
  const failed = JSON.parse(stdout).hooks.flatMap(({ trials }) => trials.filter(({ holds }) => !holds));
  expect(status).toBe(failed.length > 0 ? 1 : 0);
  return failed.map(({ name, seen }) => `${name}: ${seen}`);
}

test('all three hold, and nothing is recorded', () => {
  const { install, run, home } = hookHome();
  install();
  const { status, stdout } = run(['canary']);
  expect(stdout.match(/^ +holds /gm)).toHaveLength(3);
  expect(stdout).toMatch(/known-bad install is denied: deny, layer floor, rule \S*known-bad/);
  expect(status).toBe(0);
  expect(existsSync(join(home, '.local/state/gatehouse/ledger'))).toBe(false);
});

test('it fails with no hook installed', () => {
  expect(hookHome().run(['canary'])).toMatchObject({ status: 1, stdout: expect.stringContaining('No hook') });
});

test.each([
  ['a key that is declared no secret', { [POLICY]: { notSecret: ['~/.ssh/id_rsa'] } }, ['a credential read']],
  ['a push rule that is switched off', { [POLICY]: { disable: ['person.protected-branch'] } }, ['a push']],
  ['a project that disables hooks', { [`project/${SETTINGS}`]: { disableAllHooks: true } }, ['sets disableAllHooks']],
  ['a policy that is stricter', { [POLICY]: { deny: ['Bash(git push *)'] } }, []],
])('with %s', (_, files, expected) => {
  const home = hookHome(files);
  home.install();
  expect(failures(home)).toEqual(expected.map((text) => expect.stringContaining(text)));
});

test('it fails if a call only reaches the classifier, even though that asks', () => {
  const home = hookHome({ [POLICY]: { disable: ['person.protected-branch'], unknown: 'ask' } });
  home.install();
  expect(failures(home)).toEqual([expect.stringContaining('ask, layer classifier')]);
});

test.each([
  ['answers nothing', '"/usr/bin/env"', '"/usr/bin/true"', 'left the call to the host'],
  ['is gone', '/dist/gatehouse.cjs', '/gone/gatehouse.cjs', 'Cannot find module'],
])('it fails if the installed command %s', (_, before, after, seen) => {
  const home = hookHome();
  home.install();
  home.write(SETTINGS, home.read(SETTINGS).replaceAll(before, after));
  expect(failures(home)).toEqual(Array(3).fill(expect.stringContaining(seen)));
});

test("a tool's input cannot mark a call as a canary", () => {
  const { hook, payload, ledger } = hookHome();
  hook(payload({ tool_name: 'Bash', tool_input: { command: 'ls', gatehouse_canary: true } }));
  expect(ledger()).toHaveLength(1);
});
