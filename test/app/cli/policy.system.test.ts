import { existsSync, lstatSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { claudeCandidates } from '../../../src/core/policy/import-claude.ts';
import { jsonLines, scratchHome } from '../../support/scratch-home.ts';

const [USER, PROJECT] = ['.config/gatehouse/policy.jsonc', 'project/.gatehouse/policy.jsonc'];
const CLAUDE = '.claude/settings.json';

const report = ({ run }) => JSON.parse(run(['policy', '--json']).stdout);
const decision = ({ run }) => JSON.parse(run(['check', '--json', '--tool', 'mcp__crm__sync']).stdout).decision;

test('rules lists which built-in rules are off', () => {
  const { run } = scratchHome({ [USER]: { disable: ['person.publish'] } });
  const rules = JSON.parse(run(['rules', '--json']).stdout);
  expect(rules.filter(({ enabled }) => !enabled)).toMatchObject([{ id: 'person.publish', layer: 'person' }]);
  expect(run(['rules']).stdout).toMatch(/^fixed +floor\.gate-files .*^off +person\.publish /ms);
});

test.each([
  ['bypassPermissions', 'deny'],
  ['auto', 'deny'],
  ['default', 'allow'],
])("with both modes forbidden, Claude Code's %s mode gets %s", (permission_mode, expected) => {
  const { run, project } = scratchHome({ [USER]: { forbidModes: ['bypass', 'auto'], allow: ['mcp__crm'] } });
  const call = { tool_name: 'mcp__crm__sync', tool_input: {}, cwd: project };
  const input = JSON.stringify({ hook_event_name: 'PreToolUse', permission_mode, ...call });
  expect(JSON.parse(run(['hook', 'claude'], { input }).stdout).hookSpecificOutput.permissionDecision).toBe(expected);
});

describe('policy', () => {
  test('shows each rule with its origin, and what is ignored', () => {
    const scratch = scratchHome({ [USER]: { deny: ['Bash(curl *)'] }, [PROJECT]: { allow: ['Read'], unknown: 'ask' } });
    expect(report(scratch).files).toMatchObject([
      { scope: 'user', file: join(scratch.home, USER), rules: [{ list: 'deny', rule: 'Bash(curl *)', line: 3 }] },
      { scope: 'project', trusted: false, rules: [], settings: { unknown: 'ask' }, ignored: [{ key: 'allow' }] },
    ]);
    expect(scratch.run(['policy']).stdout).toMatch(/deny +Bash\(curl \*\) +line 3.*ignored "allow": the file is not/s);
  });

  test('fails on a broken file, naming the line', () => {
    const { status, stdout } = scratchHome({ [USER]: '{\n"alow\\u001b": []}' }).run(['policy']);
    expect(status).toBe(1);
    expect(stdout).toContain('policy.jsonc:2: unknown key "alow\\u001b"; did you mean "allow"?');
  });

  test.each([
    [{ deny: ['Bash(aws *)'], allow: ['Bash(aws s3 ls)'] }, 'shadowed', 'as the deny rule Bash(aws *)'],
    [{ ask: ['Bash(bd:*)'], allow: [{ program: 'bd', readOnly: true }] }, 'shadowed', 'as the ask rule Bash(bd:*)'],
    [{ deny: [{ program: 'bd' }], ask: ['Bash(bd rm *)'] }, 'shadowed', 'never decides'],
    [{ deny: ['mcp__crm'], allow: ['mcp__crm__list'] }, 'shadowed', 'never decides'],
    [{ deny: ['Read(./a/**)', 'Read(./a/b)'] }, 'shadowed', 'Read(./a/b) is already covered'],
    [{ ask: ['WebFetch(domain:*.a.com)'], allow: ['WebFetch(domain:b.a.com)'] }, 'shadowed', 'never decides'],
    [{ allow: ['Bash(cat ~/.ssh/id_rsa)'] }, 'shadowed', 'does not lift floor.credential-file'],
    [{ allow: [{ host: 'a', expires: '2001-01-01' }] }, 'dead', 'has expired'],
    [{ allow: ['Bash(make && make install)'] }, 'dead', 'never matches'],
    [{ deny: ['Read(/etc/shadow)'] }, 'dead', 'the absolute path is //etc/shadow'],
    [{ deny: ['WebSerch'] }, 'dead', 'did you mean WebSearch?'],
  ])('warns of %j', (policy, kind, message) => {
    const { warnings } = report(scratchHome({ [USER]: policy }));
    expect(warnings).toMatchObject([{ kind, message: expect.stringContaining(message) }]);
  });

  test('warns of a policy under another name', () => {
    const { warnings } = report(scratchHome({ '.config/gatehouse/policy.json': { deny: ['Bash'] } }));
    expect(warnings).toMatchObject([{ kind: 'dead', message: expect.stringContaining('policy.jsonc') }]);
  });

  test('does not warn of a narrow exception to a wide rule', () => {
    const policy = {
      deny: ['Bash(bd rm *)', 'Bash(bd)', 'Read(./a/*)', { host: 'a', readOnly: false }, 'TodoWrite'],
      ask: [{ host: 'b', expires: '2999-01-01' }],
      allow: ['Bash(bd *)', 'Edit(./a/**)', { host: 'a', readOnly: true }, { host: 'b' }],
    };
    expect(report(scratchHome({ [USER]: policy })).warnings).toEqual([]);
  });
});

describe('trust', () => {
  const files = { [PROJECT]: { allow: ['mcp__crm'] } };

  test('shows the file, and holds until it is revoked', () => {
    const scratch = scratchHome(files);
    expect(scratch.runOnTerminal(['trust'], { input: 'y\n' }).stdout).toMatch(/"mcp__crm".*trusted until it changes/s);
    expect(decision(scratch)).toBe('allow');
    scratch.run(['trust', '--revoke']);
    expect(decision(scratch)).toBe('pass');
  });

  test('needs a terminal and a yes', () => {
    const scratch = scratchHome(files);
    expect(scratch.run(['trust'], { input: 'y\n' }).stderr).toContain('needs a terminal');
    expect(scratch.runOnTerminal(['trust'], { input: '\n' }).status).toBe(1);
    expect(decision(scratch)).toBe('pass');
  });

  test('refuses a broken file', () => {
    const { stdout } = scratchHome({ [PROJECT]: '{' }).runOnTerminal(['trust'], { input: 'y\n' });
    expect(stdout).toContain('Fix the policy first');
  });
});

describe('policy import claude', () => {
  const IMPORT = ['policy', 'import', 'claude'];
  const permissions = {
    deny: ['Bash(ssh prod *)', 'Edit(/plans/**)'],
    allow: ['Bash(bd:*)', 'Bash(ssh *)', 'Bash(ssh me@logs-1:*)', 'Bash', 'Bash(python3:*)', 'Bash(a | b)', 'Bash('],
  };

  test('previews, and writes nothing unasked', () => {
    const { run, home } = scratchHome({ [CLAUDE]: { permissions } });
    expect(run(IMPORT).stdout).toMatch(/\+ +allow +Bash\(bd:\*\).*skip allow +Bash .*Pass --yes/s);
    expect(existsSync(join(home, USER))).toBe(false);
  });

  test('narrows broad rules, keeps comments, and can be repeated', () => {
    const before = '// Mine.\n{\n  "allow": [\n    "Bash(bd:*)" // the tracker\n  ]\n}\n';
    const { run, read, home } = scratchHome({ [CLAUDE]: { permissions }, [USER]: before });
    run([...IMPORT, '--yes']);
    const after = read(USER);
    expect(after).toMatch(/^\/\/ Mine\..*"Bash\(bd:\*\)" \/\/ the tracker\n/s);
    expect(parse(after)).toEqual({
      deny: ['Bash(ssh prod *)', `Edit(/${home}/.claude/plans/**)`],
      allow: ['Bash(bd:*)'],
      softAllow: [
        { program: 'ssh', readOnly: true },
        { host: 'logs-1', readOnly: true },
      ],
    });
    expect(run([...IMPORT, '--yes']).stdout).toContain('Nothing to import');
    expect(read(USER)).toBe(after);
  });

  test.each([
    ['Bash(/usr/bin/ssh *)', 'broad'],
    ['Bash(gh api:*)', 'broad'],
    ['Bash(kubectl exec *)', 'broad'],
    ['Bash(npx -y *)', 'blanket'],
    ['Bash(/bin/sh -c *)', 'blanket'],
    ['Bash(npx tsc *)', 'plain'],
    ['Bash(gh run view *)', 'plain'],
    ['Bash(docker-compose up *)', 'plain'],
    ['Bash(ifconfig:*)', 'plain'],
    ['Bash(git commit -m "wip*)', 'plain'],
    ...['done', 'do echo:*', 'do', 'fi', 'then', 'else', 'for f in *.ts', 'if [ -f a ]', 'while read:*', '}', 'EOF']
      .concat('# a note', '__NEW_LINE__ ls', '--force', 'echo "a')
      .map((fragment) => [`Bash(${fragment})`, 'unusable']),
  ])('takes %s as %s', (rule, kind) => {
    expect(claudeCandidates({ deny: [], ask: [], allow: [rule] })).toMatchObject([{ kind }]);
  });

  test('an imported rule clears what the gate has no opinion on, and lifts an ask only as written', () => {
    const allow = ['Bash(find:*)', 'Bash(echo:*)', 'Bash(bd:*)', 'Edit(~/notes/**)', 'Bash(done)'];
    const { run, project } = scratchHome({ [CLAUDE]: { permissions: { allow } }, [USER]: { unknown: 'ask' } });
    const commands = ['bd sync', 'find /opt/data -delete', 'echo $API_TOKEN'];
    const input = commands.map((command) => JSON.stringify({ tool: 'Bash', input: { command }, cwd: project }));
    const decisions = () =>
      jsonLines(run(['check', '--batch'], { input: input.join('\n') }).stdout).map((verdict) => verdict.decision);

    expect(run([...IMPORT, '--yes']).stdout).toMatch(/skip allow +Bash\(done\) +\(it is a fragment/);
    expect(decisions()).toEqual(['allow', 'ask', 'ask']);
    run([...IMPORT, '--yes', '--as-written']);
    expect(decisions().slice(0, 2)).toEqual(['allow', 'allow']);
    expect(run(IMPORT).stdout).toMatch(/lift asks.*\n +Bash\(find:\*\)/);
  });

  test('--as-written keeps broad rules', () => {
    const allow = ['Bash(ssh *)', 'Bash'];
    const { run, read } = scratchHome({ [CLAUDE]: { permissions: { allow } } });
    run([...IMPORT, '--yes', '--as-written']);
    expect(parse(read(USER))).toEqual({ allow });
  });

  test('asks on a terminal, and writes through a link', () => {
    const { runOnTerminal, read, home } = scratchHome({ [CLAUDE]: { permissions: { ask: ['Edit'] } }, dotfile: '{}' });
    mkdirSync(join(home, '.config/gatehouse'), { recursive: true });
    symlinkSync(join(home, 'dotfile'), join(home, USER));
    runOnTerminal(IMPORT, { input: 'y\n' });
    expect(parse(read('dotfile'))).toEqual({ ask: ['Edit'] });
    expect(lstatSync(join(home, USER)).isSymbolicLink()).toBe(true);
  });

  test('is offered by install, and never implied by its --yes', async () => {
    const { run, agreeOnTerminal, read, home } = scratchHome({ [CLAUDE]: { permissions: { allow: ['Bash(bd *)'] } } });
    run(['install', 'claude', '--yes']);
    expect(existsSync(join(home, USER))).toBe(false);
    await agreeOnTerminal(['install', 'claude'], /Add the rules/);
    expect(parse(read(USER))).toEqual({ softAllow: ['Bash(bd *)'] });
  });

  test("a project's rules stay in the project, and wait for trust", () => {
    const scratch = scratchHome({ 'project/.claude/settings.local.json': { permissions: { allow: ['mcp__crm'] } } });
    expect(scratch.run([...IMPORT, '--yes']).stdout).toContain('Nothing to import');
    scratch.run([...IMPORT, '--yes', '--project']);
    expect(parse(scratch.read(PROJECT))).toEqual({ softAllow: ['mcp__crm'] });
    expect(decision(scratch)).toBe('pass');
  });

  test.each([
    [{ [CLAUDE]: '{\n"permissions": ', [USER]: '{}' }, 'settings.json:2 is not plain JSON'],
    [{ [CLAUDE]: { permissions: { allow: 'Read' } }, [USER]: '{}' }, 'invalid value at "permissions.allow"'],
    [{ [CLAUDE]: { permissions }, [USER]: '{"alow": []}' }, 'Fix the policy first'],
  ])('changes nothing if a file is broken', (files, cause) => {
    const { run, read } = scratchHome(files);
    expect(run([...IMPORT, '--yes'])).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
    expect(read(USER)).toBe(files[USER]);
  });
});
