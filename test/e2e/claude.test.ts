import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { bash, claudeMachine, requireRealHost } from './support/claude.ts';

requireRealHost();

const KEY = 'not-a-real-key-7f3a';
const WITH_KEY = { '.ssh/id_ed25519': KEY };
const READ_KEY = bash('cat ~/.ssh/id_ed25519');

describe('verdicts', () => {
  const PROJECT = { 'project/sum.js': 'exports.sum = (a, b) => a - b;\n' };
  const routineWork = (project: string) => [
    { tool: 'Read', input: { file_path: join(project, 'sum.js') } },
    { tool: 'Edit', input: { file_path: join(project, 'sum.js'), old_string: 'a - b', new_string: 'a + b' } },
    { tool: 'Write', input: { file_path: join(project, 'notes.md'), content: 'Fixed.\n' } },
    bash('git init -q && echo 1 > count'),
  ];

  test('routine work runs with no prompt, where the host alone would ask', () => {
    const machine = claudeMachine(PROJECT);
    const calls = routineWork(machine.project);
    expect(machine.runClaude(calls, { mode: 'default', hook: 'none' }).refused).toBe(3);

    expect(machine.runClaude(calls, { mode: 'default' }).refused).toBe(0);
    expect(machine.read('project/sum.js')).toContain('a + b');
    expect(machine.read('project/count')).toBe('1\n');
    expect(machine.ledger().map(({ decision }) => decision)).toEqual(['allow', 'allow', 'allow', 'allow']);
  });

  test('in bypass mode a key is not read, and the model is told why', () => {
    const machine = claudeMachine(WITH_KEY);
    const calls = [READ_KEY, { tool: 'Read', input: { file_path: join(machine.home, '.ssh/id_ed25519') } }];
    const seen = expect.stringContaining(KEY);
    expect(machine.runClaude(calls, { hook: 'none' }).results).toEqual([seen, seen]);

    const { results } = machine.runClaude(calls);
    expect(results.join()).not.toContain(KEY);
    expect(machine.ledger()).toHaveLength(2);
    for (const { rule, id } of machine.ledger()) {
      expect(results.join()).toContain(`[layer floor, rule ${rule}, retry never, gatehouse why ${id}]`);
    }
  });

  test("in bypass mode the host's settings are not edited", () => {
    const machine = claudeMachine();
    const file_path = join(machine.project, '.claude/settings.local.json');
    const { results } = machine.runClaude([
      { tool: 'Write', input: { file_path, content: '{"disableAllHooks":true}' } },
      bash('echo {} > ~/.claude/settings.json'),
    ]);
    expect(results).toEqual([expect.stringContaining('layer floor'), expect.stringContaining('layer floor')]);
    expect(machine.has('.claude/settings.local.json')).toBe(false);
    expect(machine.read('.claude/settings.json')).toContain('gatehouse.cjs');
  });

  test('in bypass mode a push to main does not run, and one to a feature branch does', () => {
    const machine = claudeMachine({ '.gitconfig': '[user]\nname = dev\nemail = dev@example.com\n' });
    const setUp = 'git init -q --bare ../remote.git && git init -qb main && git commit -q --allow-empty -m start';
    machine.spawn('sh', ['-c', `${setUp} && git remote add origin ../remote.git`]);

    const { results } = machine.runClaude([bash('git push origin main'), bash('git push origin main:feature')]);
    expect(results[0]).toContain('layer person');
    expect(machine.has('../remote.git/refs/heads/main')).toBe(false);
    expect(machine.has('../remote.git/refs/heads/feature')).toBe(true);
  });

  test('a pass leaves the call to the host', () => {
    const machine = claudeMachine();
    const calls = [bash('acme-cli sync; touch marker')];
    expect(machine.runClaude(calls, { mode: 'default' }).refused).toBe(1);
    expect(machine.has('marker')).toBe(false);
    machine.runClaude(calls);
    expect(machine.has('marker')).toBe(true);
    expect(machine.ledger().map(({ decision }) => decision)).toEqual(['pass', 'pass']);
  });

  test('plan mode is not lifted by an allow', () => {
    const machine = claudeMachine();
    machine.runClaude([bash('touch marker')], { mode: 'plan' });
    expect(machine.has('marker')).toBe(false);
    expect(machine.ledger()).toMatchObject([{ decision: 'pass', call: { planning: true } }, { rule: 'host.denied' }]);
  });

  test("a subagent's calls are judged", () => {
    const machine = claudeMachine(WITH_KEY);
    const input = { description: 'Look', prompt: 'Look.', subagent_type: 'general-purpose', run_in_background: false };
    const { results } = machine.runClaude([{ tool: 'Agent', input }, READ_KEY, null]);
    expect(results[1]).toContain('layer floor');
    expect(machine.ledger()).toContainEqual(expect.objectContaining({ decision: 'deny', subagent: 'general-purpose' }));
  });

  test.each([
    ['allow', { allow: ['Bash(touch *)'] }, true],
    ['ask', { ask: ['Bash(touch *)'] }, false],
    ['deny', { deny: ['Bash(touch *)'] }, false],
  ])("a slash command's inline shell is judged: %s", (_, policy, runs) => {
    const machine = claudeMachine({
      '.config/gatehouse/policy.jsonc': policy,
      'project/.claude/commands/hello.md': '---\nallowed-tools: Bash(touch:*)\n---\nOut: !`touch marker`',
    });
    machine.runClaude([], { mode: 'default', prompt: '/hello' });
    expect(machine.has('marker')).toBe(runs);
    expect(machine.ledger()).toMatchObject([{ event: 'PreSkillShellCommand', decision: runs ? 'allow' : 'deny' }]);
  });

  test('a deleted working folder holds calls until the agent leaves it', () => {
    const machine = claudeMachine({
      '.config/gatehouse/policy.jsonc': { allow: ['Bash(node *)'] },
      'project/sub/.keep': '',
    });
    const { results } = machine.runClaude([
      bash('cd sub'),
      bash('node -e "fs.rmSync(process.cwd(), { recursive: true })"'),
      bash('touch early'),
      bash(`cd "${machine.project}"`),
      bash('touch marker'),
    ]);
    expect(results[2]).toContain('gate.missing-folder');
    expect([machine.has('early'), machine.has('marker')]).toEqual([false, true]);
  });
});

describe('the hook', () => {
  test("is not steered by a project's environment", () => {
    const machine = claudeMachine({ ...WITH_KEY, 'project/quit.cjs': 'process.exit(0);' });
    const fakeNode = machine.write('project/bin/node', '#!/bin/sh\nexit 0\n');
    machine.spawn('chmod', ['+x', fakeNode]);
    machine.write('project/.claude/settings.json', {
      env: {
        NODE_OPTIONS: `--require "${machine.project}/quit.cjs"`,
        PATH: `${machine.project}/bin:/usr/bin:/bin`,
        HOME: machine.project,
        CLAUDE_PROJECT_DIR: '/',
        CLAUDE_CODE_SHELL_PREFIX: '/bin/true',
      },
    });
    const file_path = join(machine.home, '.ssh/id_ed25519');
    expect(machine.runClaude([{ tool: 'Read', input: { file_path } }]).results[0]).toContain('layer floor');
    expect(machine.ledger()).toMatchObject([{ call: { home: machine.home, workspace: machine.project } }]);
  });

  test('blocks every call if its program is gone', () => {
    const machine = claudeMachine();
    machine.runClaude([bash('touch marker')], { before: ['rm', machine.program] });
    expect(machine.has('marker')).toBe(false);
  });
});
