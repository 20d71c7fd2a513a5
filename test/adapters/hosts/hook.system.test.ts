import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../../src/core/limits.ts';
import { hookHome, POLICY, SETTINGS } from '../../support/hook.ts';

const READ_KEY = 'cat ~/.ssh/id_rsa';

describe('a call', () => {
  test.each([
    ['pwd', 'allow', 'routine'],
    ['git push origin main', 'ask', 'person'],
    [READ_KEY, 'deny', 'floor'],
  ])('%s is answered with %s, and recorded', (command, decision, layer) => {
    const { hook, bash, ledger } = hookHome();
    const reply = hook(bash(command));
    const [record] = ledger();
    expect(record).toMatchObject({ host: 'claude', event: 'PreToolUse', session: 's1', subject: command, decision });
    expect(reply).toMatchObject({ decision, hookSpecificOutput: { hookEventName: 'PreToolUse' } });
    expect(reply.reason).toContain(`[layer ${layer}, rule ${record.rule}, `);
    expect(reply.reason).toContain(`gatehouse why ${record.id}]`);
  });

  test('on which the gate has no opinion gets no reply', () => {
    const { hook, bash, ledger } = hookHome();
    expect(hook(bash('acme-cli sync'))).toBeUndefined();
    expect(ledger()).toMatchObject([{ decision: 'pass' }]);
  });

  test('is allowed in plan mode only if it reads', () => {
    const { hook, bash } = hookHome();
    expect(hook(bash('pwd', { permission_mode: 'plan' })).decision).toBe('allow');
    expect(hook(bash('touch a', { permission_mode: 'plan' }))).toBeUndefined();
  });

  test('of a slash command is denied where it would ask', () => {
    const { hook, bash } = hookHome();
    expect(hook(bash('git push origin main', { hook_event_name: 'PreSkillShellCommand' }))).toMatchObject({
      decision: 'deny',
      reason: expect.stringContaining('gatehouse approve'),
      hookSpecificOutput: { hookEventName: 'PreSkillShellCommand' },
    });
  });

  test('keeps the workspace that the run began in, if the host names it', () => {
    const { hook, bash, home, project, ledger } = hookHome();
    hook(bash('pwd', { cwd: home }), { CLAUDE_PROJECT_DIR: project });
    hook(bash('pwd', { cwd: home }), { CLAUDE_PROJECT_DIR: '${CLAUDE_PROJECT_DIR}' });
    expect(new Set(ledger().map(({ call }) => call.workspace))).toEqual(new Set([project, home]));
  });

  test('cannot put control characters into a prompt', () => {
    const { hook, bash } = hookHome();
    expect(hook(bash("git push origin --delete '\x1b[2J\u202e'")).reason).toContain('\\u001b[2J\\u202e');
  });

  test('that downloads a file is remembered when the file is run', () => {
    const { hook, bash, write } = hookHome();
    hook(bash('curl -o setup.sh https://example.com/setup.sh'));
    write('project/setup.sh', 'echo hello\n');
    expect(hook(bash('sh setup.sh'))).toMatchObject({ decision: 'ask', reason: expect.stringContaining('download') });
  });

  test('cannot write the file that the settings link to, nor settings that were moved', () => {
    const { hook, bash, write, home } = hookHome({ '.claude/.keep': '' });
    symlinkSync(write('project/dotfiles/claude.json', {}), join(home, SETTINGS));
    expect(hook(bash('echo {} > dotfiles/claude.json')).decision).toBe('deny');
    expect(hook(bash('echo {} > ~/work/settings.json'), { CLAUDE_CONFIG_DIR: join(home, 'work') }).decision).toBe(
      'deny',
    );
  });
});

describe('bad input', () => {
  test.each([
    ['', 'empty'],
    ['{"hook_event_name":"PreToolUse"', 'not valid JSON'],
    ['[]', 'not a JSON object'],
    [{ hook_event_name: undefined, tool_name: 'Bash' }, '"hook_event_name" is missing'],
    [{ tool_input: {} }, '"tool" must be a string'],
    [{ tool_name: 'Bash', tool_input: 'pwd' }, '"input" must be an object'],
    [{ tool_name: 'Bash', tool_input: { command: ['pwd'] } }, 'needs a string "command"'],
    [{ tool_name: 'Bash', tool_input: { command: 'pwd' }, cwd: 'here' }, '"cwd" must be an absolute path'],
  ])('%j is denied and recorded', (input, cause) => {
    const { hook, payload, ledger } = hookHome();
    const reply = hook(typeof input === 'string' ? input : payload(input));
    expect(reply).toMatchObject({ decision: 'deny', reason: expect.stringContaining(cause) });
    expect(ledger()).toMatchObject([{ rule: 'gate.bad-input' }]);
  });

  test('a payload is judged up to the limit, and denied past it', () => {
    const { hook, bash } = hookHome();
    expect(hook(bash('pwd').padEnd(LIMITS.payloadBytes)).decision).toBe('allow');
    expect(hook(bash('pwd').padEnd(LIMITS.payloadBytes + 1)).reason).toContain('limit of 32 MiB');
  });

  test('a byte order mark is no fault', () => {
    const { hook, bash } = hookHome();
    expect(hook(`\uFEFF${bash('pwd')}\r\n`).decision).toBe('allow');
  });

  test('a deleted working folder asks, keeps the floor, and can be left', () => {
    const { hook, bash, project } = hookHome();
    const inGone = (command: string) => hook(bash(command, { cwd: join(project, 'gone') }));
    expect(inGone('pwd')).toMatchObject({ decision: 'ask', reason: expect.stringContaining('gone does not exist') });
    expect(inGone(READ_KEY).decision).toBe('deny');
    expect(inGone(`cd ${project}`).decision).toBe('allow');
    expect(inGone(`cd ${project}; ls`).decision).toBe('ask');
  });

  test('a broken policy asks, and keeps the floor', () => {
    const { hook, bash } = hookHome({ [POLICY]: '{\n"denny": []}' });
    expect(hook(bash('pwd'))).toMatchObject({ decision: 'ask', reason: expect.stringContaining('policy.jsonc:2') });
    expect(hook(bash(READ_KEY)).decision).toBe('deny');
  });

  test('a ledger that cannot be written is reported, and changes no verdict', () => {
    const { hook, bash } = hookHome({ '.local/state/gatehouse/ledger': 'in the way' });
    const systemMessage = expect.stringContaining('ledger cannot be written');
    expect(hook(bash(READ_KEY))).toMatchObject({ decision: 'deny', systemMessage });
    expect(hook(bash('pwd'))).toMatchObject({ decision: 'allow', systemMessage });
    expect(hook(bash('acme-cli sync'))).toEqual({ systemMessage });
  });

  test.each([[[]], [['emacs']], [['claude', '--nope']]])('hook %j blocks', (args) => {
    expect(hookHome().run(['hook', ...args])).toMatchObject({ status: 2, stdout: '' });
  });

  test('other events get no reply and no record', () => {
    const { hook, bash, ledger } = hookHome();
    expect(hook(bash(READ_KEY, { hook_event_name: 'PostToolUse' }))).toBeUndefined();
    expect(ledger()).toEqual([]);
  });
});

describe('a settings change', () => {
  type Home = ReturnType<typeof hookHome>;
  const editHook = (edit: (group) => void) => (home: Home) => {
    const settings = home.settings();
    edit(settings.hooks.PreToolUse[0]);
    home.write(SETTINGS, settings);
  };
  const add = (more: object) => (home: Home) => home.write(SETTINGS, { ...home.settings(), ...more });
  const local = (settings: object) => (home: Home) => home.write('project/.claude/settings.local.json', settings);

  function replyTo(change: (home: Home) => unknown) {
    const home = hookHome();
    home.install();
    const hook = home.installedHook();
    change(home);
    return hook(home.payload({ hook_event_name: 'ConfigChange', source: 'project_settings' }));
  }

  test.each([
    ['sets disableAllHooks', local({ disableAllHooks: true })],
    ['sets disableAllHooks', add({ disableAllHooks: true })],
    ['sets disableAllHooks', local({ disableAllHooks: true, hooks: { Stop: 1 } })],
    ['invalid value at "env"', local({ disableAllHooks: true, env: 1 })],
    ['sets LD_PRELOAD', local({ env: { LD_PRELOAD: './a.so' } })],
    ['missing or altered', (home: Home) => rmSync(home.settingsFile)],
    ['missing or altered', editHook((group) => Object.assign(group, { matcher: 'Read' }))],
    ['missing or altered', editHook((group) => Object.assign(group.hooks[0], { async: true }))],
    ['missing or altered', editHook((group) => Object.assign(group.hooks[0], { onFailure: undefined }))],
    ['missing or altered', editHook((group) => Object.assign(group.hooks[0], { command: '/bin/true' }))],
    ['missing or altered', editHook((group) => group.hooks[0].args.push('--home', '/tmp'))],
    ['invalid value at "model"', add({ model: 5 })],
    ['not plain JSON', (home: Home) => home.write(SETTINGS, `// mine\n${home.read(SETTINGS)}`)],
  ])('is blocked (%#): %s', (cause, change) => {
    expect(replyTo(change)).toMatchObject({ decision: 'block', reason: expect.stringContaining(cause) });
  });

  test.each([
    add({ model: 'opus', theme: 'dark' }),
    local({ disableAllHooks: false, env: { PATH: '/opt/bin' } }),
    editHook((group) => Object.assign(group.hooks[0], { timeout: 60 })),
  ])('that leaves the hook alone gets no reply (%#)', (change) => {
    expect(replyTo(change)).toBeUndefined();
  });
});
