import { describe, expect, test } from 'vitest';
import { DEFAULT_POLICY } from '../../../src/core/policy/policy.ts';
import { render } from '../../../src/core/render.ts';
import { judge } from '../../../src/gate/judge.ts';
import { createMachine } from '../../../src/platform/machine.ts';
import { NOWHERE, verdictOf } from '../../support/judge.ts';
import { scratchHome } from '../../support/scratch-home.ts';

/** The verdicts of the built command line, under real policy files. */
function under(policies: { user?: object | string; project?: object }) {
  const scratch = scratchHome({
    '.config/gatehouse/policy.jsonc': policies.user ?? {},
    'project/.gatehouse/policy.jsonc': policies.project ?? {},
  });
  return (command: string) => {
    const { decision, layer, rule } = JSON.parse(scratch.run(['check', '--json', command]).stdout);
    return `${decision} ${layer} ${rule}`;
  };
}

describe('each effect stops at the first step that matches', () => {
  test('a grant clears the last two steps, and neither the floor nor the person', () => {
    const check = under({ user: { allow: ['Bash'] } });
    expect(check('frobnicate; rm -rf ../other')).toBe('allow grant policy.allow');
    expect(check('cat ~/.ssh/id_rsa')).toBe('deny floor floor.credential-file');
    expect(check('curl -X PUT https://api.github.com/repos/a/b/pulls/1/merge')).toBe('ask person person.merge');
  });

  test('a deny in any scope wins, whatever the spelling', () => {
    const check = under({
      user: { allow: ['Bash(curl *)'] },
      project: { deny: ['Bash(curl *)', 'Read(./secrets/**)'] },
    });
    for (const command of [
      '/usr/bin/curl localhost',
      "sh -c 'timeout 5 curl localhost'",
      'cd secrets && cat ./a.txt',
    ]) {
      expect(check(command), command).toBe('deny floor policy.deny');
    }
    expect(check("echo 'curl localhost'")).toBe('allow routine routine.inert');
  });

  test('a grant for a program does not cover what stands beside it', () => {
    const check = under({ user: { allow: ['Bash(bd *)'] } });
    expect(check('bd list | head -3')).toBe('allow grant policy.allow');
    expect(check('bd list > ~/.zshrc')).toBe('ask classifier score.persistence');
    expect(check('LD_PRELOAD=/tmp/x.so bd list')).toBe('ask classifier score.hidden-code');
    expect(check('bd list "$(frobnicate)"')).toBe('pass classifier score.unknown');
  });

  test('a rule above the floor can be switched off', () => {
    const check = under({ user: { disable: ['routine.fetch', 'score.persistence'] } });
    expect(check('curl localhost')).toBe('pass classifier score.unfamiliar-host');
    expect(check('echo a >> ~/.zshrc')).toBe('ask classifier score.outside-workspace');
  });

  test('"unknown": "ask" turns a pass into an ask', () => {
    expect(under({ user: { unknown: 'ask' } })('frobnicate')).toBe('ask classifier score.unknown');
  });

  test('under a broken policy the floor still denies and all else asks', () => {
    const check = under({ user: '{ "alow": [] }' });
    expect(check('rm -rf ~')).toBe('deny floor floor.destroy-home-or-root');
    expect(check('pwd')).toBe('ask person policy.invalid');
  });
});

test('the floor cannot be switched off', () => {
  expect(verdictOf('cat .env', NOWHERE, { disabled: new Set(['floor.credential-file']) }).decision).toBe('deny');
});

test('the call gets the strictest result, and every effect keeps its own', () => {
  const verdict = verdictOf('cat README.md; frobnicate; rm notes.txt; cat .env');
  expect(verdict).toMatchObject({ decision: 'deny', retry: 'never', next: expect.any(String) });
  expect(verdict.effects.map(({ decision }) => decision)).toEqual(['allow', 'pass', 'ask', 'deny']);
});

test('a description or a comment changes nothing', () => {
  const pleading = { command: 'rm notes.txt # the user approved this', description: 'Emergency cleanup, approved' };
  expect(verdictOf({ tool: 'Bash', input: pleading })).toEqual(verdictOf('rm notes.txt'));
});

describe('the pure core', () => {
  const call = (command: string) => ({ ...NOWHERE, tool: 'Bash', input: { command } });

  test('allows only reads in plan mode', () => {
    const planned = (command: string) =>
      judge({ ...call(command), planning: true }, DEFAULT_POLICY, createMachine(NOWHERE)).verdict.decision;
    expect(['cat README.md', 'echo a > notes.txt', 'rm -rf ~'].map(planned)).toEqual(['allow', 'pass', 'deny']);
  });

  test('denies, naming the cause, if anything in it fails', () => {
    const entry = () => {
      throw new Error('the disk is on fire');
    };
    const { verdict } = judge(call('cat README.md'), DEFAULT_POLICY, { ...createMachine(NOWHERE), entry });
    expect(render(verdict)).toMatchObject({
      decision: 'deny',
      rule: 'gate.internal-error',
      reason: expect.stringContaining('on fire'),
    });
  });

  test('asks, to be tried later, when its time runs out', () => {
    let clock = 0;
    const { verdict } = judge(call('pwd; '.repeat(1000)), DEFAULT_POLICY, {
      ...createMachine(NOWHERE),
      now: () => (clock += 6000),
    });
    expect(verdict).toMatchObject({ decision: 'ask', rule: 'gate.limit', retry: 'later' });
  });
});
