import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createGate } from '../../../src/gate/gate.ts';
import { withGrants } from '../../../src/gate/person/grant-rules.ts';
import { loadPolicy } from '../../../src/state/policy/files.ts';
import { POLICY } from '../../support/hook.ts';
import { PRESENT, PUSH, personHome } from '../../support/person.ts';

const GREP = "ssh logs-1 'grep -c ERROR /var/log/app.log'";
const REMOVE = "ssh logs-1 'rm /var/log/app.log'";

afterEach(() => vi.useRealTimers());

async function isAllowed({ home, project }: ReturnType<typeof personHome>, command: string, cwd = project) {
  return (await createGate({ home }).check({ tool: 'Bash', input: { command }, cwd })).decision === 'allow';
}

test('read-only on a host allows a remote grep every time, and no remote write', () => {
  const { call, agree, json } = personHome({ unknown: 'ask' });
  for (const command of [GREP, REMOVE, 'acme sync']) expect(call(command).decision).toBe('deny');

  const shown = agree('grant', '--host', 'logs-1', '--read-only');
  expect(shown).toContain('read-only on host logs-1');
  expect(shown).toMatch(/Would now be allowed\s+ssh logs-1 'grep .*\s+Would still not be allowed\s+ssh logs-1 'rm /);
  expect(shown).not.toContain('acme');

  const [{ id }] = json('grants');
  for (const session_id of ['s1', 's1', 's2']) {
    expect(call(GREP, PRESENT, { session_id })).toMatchObject({ decision: 'allow', rule: 'person.grant' });
  }
  expect(call(GREP).reason).toContain(`grant ${id}`);
  expect(call(REMOVE).decision).toBe('deny');
});

test.each([
  [['bd *'], ['bd sync', 'timeout 5 bd close 7'], ['bd sync; acme sync', 'bdx list', 'bd sync > ~/notes']],
  [['Bash(bd sync)'], ['bd sync'], ['bd close 7']],
  [['--program', 'acme'], ['acme sync'], ['other sync', 'ssh logs-1 acme sync']],
  [
    ['--host', 'logs-1'],
    [GREP, REMOVE],
    ['ssh logs-2 ls', 'ssh logs-1 printenv API_TOKEN'],
  ],
  [['ssh logs-1 *', '--read-only'], [GREP], [REMOVE]],
  [['--program', 'railway'], ['railway logs', 'railway restart'], ['railway variables']],
  [['railway *'], ['railway restart'], ['railway variables']],
  [['railway *', '--secrets'], ['railway variables'], []],
  [['--program', 'railway', '--read-only', '--secrets'], ['railway variables'], ['railway restart']],
  [['git *'], ['git push origin HEAD:feature'], [PUSH]],
  [['cat *', '--secrets'], ['cat ~/.bash_history'], ['cat ~/.ssh/id_rsa']],
  [['cat *'], [], ['cat ~/.bash_history']],
])('grant %j allows %j, and not %j', async (args, allowed, others) => {
  const home = personHome();
  home.agree('grant', ...args);
  for (const command of [...allowed, ...others]) {
    expect(await isAllowed(home, command), command).toBe((allowed as string[]).includes(command));
  }
});

describe('a grant holds', () => {
  test('in its project, unless it is for always', async () => {
    const home = personHome({}, { 'other/.keep': '' });
    home.agree('grant', 'bd *');
    home.agree('grant', 'acme *', '--always');
    const other = join(home.home, 'other');
    expect([await isAllowed(home, 'bd sync', other), await isAllowed(home, 'acme sync', other)]).toEqual([false, true]);
    expect(home.run(['policy']).stdout).toMatch(/grants\n.*Bash\(bd \*\).*\n.*Bash\(acme \*\) +everywhere/);
    expect(home.run(['policy'], { cwd: other }).stdout).not.toContain('bd *');
  });

  test('in its session, which check is no part of', async () => {
    const home = personHome();
    home.call('ls');
    home.agree('grant', 'bd *', '--session');
    expect(home.call('bd sync').decision).toBe('allow');
    expect(home.call('bd sync', PRESENT, { session_id: 's2' }).decision).toBe('pass');
    expect(await isAllowed(home, 'bd sync')).toBe(false);
  });

  test('until it expires', async () => {
    const home = personHome();
    home.agree('grant', 'bd *', '--expires', '2h');
    vi.setSystemTime(Date.now() + 119 * 60_000);
    expect(await isAllowed(home, 'bd sync')).toBe(true);
    vi.setSystemTime(Date.now() + 2 * 60_000);
    expect(await isAllowed(home, 'bd sync')).toBe(false);
  });

  test('until it is revoked or damaged, and never against the policy', async () => {
    const home = personHome();
    home.agree('grant', 'bd *', '--note', 'issue tracker');
    home.agree('grant', 'acme *');
    home.write(POLICY, { ask: ['Bash(bd close *)'] });
    expect([await isAllowed(home, 'bd sync'), await isAllowed(home, 'bd close 7')]).toEqual([true, false]);
    expect(home.run(['grants']).stdout).toContain('(issue tracker)');

    const [first, second] = home.json('grants');
    expect(home.run(['grants', 'revoke', first.id]).status).toBe(0);
    home.write(`.local/state/gatehouse/grants/${second.id}.json`, { ...second, expires: 'soon' });
    expect([await isAllowed(home, 'bd sync'), await isAllowed(home, 'acme sync')]).toEqual([false, false]);
    expect(home.run(['grants']).stdout).toMatch(new RegExp(`^${second.id} +unreadable`));
  });

  test.each([
    [false, 1],
    [true, 0],
  ])('with managedOnly %s, as %i rules', (managedOnly, count) => {
    const { agree, write, home, project } = personHome();
    agree('grant', 'bd *');
    const site = { home, cwd: project, workspace: project, platform: 'linux' } as const;
    const policy = loadPolicy(site, write('managed.jsonc', { managedOnly }));
    expect(withGrants(policy, home, site).allow).toHaveLength(count);
  });
});

test.each([
  [['bd *'], 'needs a terminal'],
  [[], 'Give a command shape'],
  [['--host', ''], 'Give a command shape'],
  [['bd *', '--program', 'bd'], 'not both'],
  [['--host', 'https://logs-1/'], 'is not a host name'],
  [['--program', 'git push'], 'a name without arguments'],
  [['bd *', '--expires', 'soon'], '--expires takes'],
  [['bd *', '--expires', '2001-01-01'], 'not in the future'],
  [['bd *', '--expires', '2099-02-30'], 'not a real date'],
  [['bd *', '--session'], 'No session has begun'],
])('grant %j is refused: %s', (args, message) => {
  const { run, json } = personHome();
  expect(run(['grant', ...args])).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  expect(json('grants')).toEqual([]);
});

test('nothing is granted without a yes, or for the whole home by mistake', () => {
  const { run, runOnTerminal, json, home } = personHome();
  expect(runOnTerminal(['grant', 'bd *'], { input: 'n\n' }).stdout).toContain('Nothing was granted');
  expect(run(['grant', 'bd *'], { cwd: home }).stderr).toContain('is no project');
  expect(json('grants')).toEqual([]);
});
