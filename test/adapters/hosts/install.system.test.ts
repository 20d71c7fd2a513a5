import { chmodSync, copyFileSync, cpSync, existsSync, lstatSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { NODE_GUARD } from '../../../src/adapters/hosts/guards.ts';
import { hookLaunch } from '../../../src/adapters/hosts/launch.ts';
import { runsGate } from '../../../src/platform/runtime.ts';
import { hookHome, SETTINGS } from '../../support/hook.ts';
import { BIN, NODE_LIBRARIES } from '../../support/scratch-home.ts';

const OWN_GROUP = { matcher: 'Bash', hooks: [{ type: 'command', command: './audit.sh' }] };
const EXISTING = { model: 'opus', hooks: { PreToolUse: [OWN_GROUP], PreCompact: [OWN_GROUP] }, theme: 'dark' };
const BAD_PAYLOAD = 'no call';

const backupsIn = (home: string) => readdirSync(join(home, '.claude')).filter((name) => name.endsWith('.bak'));

describe('install', () => {
  test('wires every tool, slash commands and settings changes, to block on failure', () => {
    const { install, settings } = hookHome();
    install();
    const groups = [{ hooks: [expect.objectContaining({ onFailure: 'block', args: expect.any(Array) })] }];
    const noted = [{ hooks: [expect.not.objectContaining({ onFailure: 'block' })] }];
    expect(settings()).toEqual({
      hooks: {
        UserPromptSubmit: noted,
        PostToolUse: [{ ...noted[0], matcher: expect.any(String) }],
        PostToolUseFailure: noted,
        PermissionDenied: noted,
        Interrupt: noted,
        DirectoryAdded: noted,
        Stop: noted,
        SessionEnd: noted,
        Notification: [{ ...noted[0], matcher: 'permission_prompt' }],
        PreToolUse: groups,
        PreSkillShellCommand: groups,
        ConfigChange: groups,
        PermissionRequest: noted,
      },
    });
    const tools = ['Bash', 'Write', 'TodoWrite', 'mcp__notes__TodoWrite', 'TodoWriter'];
    expect(tools.filter((tool) => !tool.match(settings().hooks.PostToolUse[0].matcher))).toEqual(['TodoWrite']);
  });

  test('merges, shows its change, keeps a backup, and can be repeated and undone', () => {
    const { run, read, settings, home, settingsFile } = hookHome({ [SETTINGS]: EXISTING });
    chmodSync(settingsFile, 0o640);
    const original = read(SETTINGS);

    const { stdout } = run(['install', '--yes']);
    expect(stdout).toMatch(/^\+ +"onFailure": "block"$/m);
    expect(stdout).toMatch(/^\+ +"PostToolUseFailure": \[\n\+ +\(\d+ lines as above\)$/m);
    expect(settings()).toMatchObject({ ...EXISTING, hooks: { PreToolUse: [OWN_GROUP, {}], PreCompact: [OWN_GROUP] } });
    expect(lstatSync(settingsFile).mode & 0o777).toBe(0o640);
    const installed = read(SETTINGS);

    expect(run(['install', '--yes']).stdout).toContain('already wired');
    expect(read(SETTINGS)).toBe(installed);
    expect(backupsIn(home).map((name) => read(`.claude/${name}`))).toEqual([original]);

    expect(run(['uninstall', '--yes']).status).toBe(0);
    expect(read(SETTINGS)).toBe(original);
    expect(run(['uninstall', '--yes'])).toMatchObject({ status: 0, stdout: expect.stringContaining('no hook') });
  });

  test('replaces an older hook of the gate, and keeps its neighbour', () => {
    const old = { type: 'command', command: 'node "/old place/dist/gatehouse.cjs" hook claude' };
    const hooks = { PreToolUse: [{ ...OWN_GROUP, hooks: [old, ...OWN_GROUP.hooks] }], PreCompact: [{ hooks: [old] }] };
    const { install, settings, read } = hookHome({ [SETTINGS]: { hooks } });
    install();
    expect(settings().hooks.PreToolUse[0]).toEqual(OWN_GROUP);
    expect(read(SETTINGS)).not.toMatch(/old place|PreCompact/);
  });

  test.each([
    ['a byte order mark', '\uFEFF{"model":"opus"}', /"opus"/],
    ['CRLF', '{\r\n  "model": "opus"\r\n}\r\n', /^([^\n]*\r\n)+$/],
    ['tabs', '{\n\t"model": "opus"\n}\n', /^\t\t"PreToolUse"/m],
    ['a list on one line', '{\n    "a": [1, 2],\n    "b": 1\n}', /^ {4}"a": \[1, 2\],$/m],
    ['a malformed hook of another event', '{"hooks": {"PreCompact": 1}}', /"PreCompact": 1/],
    ['nothing in it', ' \n', /^\{/],
  ])('keeps the form of a file with %s', (_, text, form) => {
    const { install, read, settings } = hookHome({ [SETTINGS]: text });
    install();
    expect(read(SETTINGS)).toMatch(form);
    expect(settings().hooks.PreToolUse).toHaveLength(1);
  });

  test.each([
    ['{\n"model": "opus"', 'settings.json:2 is not plain JSON'],
    ['{\n\n// mine\n}', 'settings.json:3 is not plain JSON (invalid comment token)'],
    ['{"model": "opus",}', 'settings.json:1 is not plain JSON'],
    ['[]', 'does not hold a JSON object'],
    ['{"hooks": []}', 'invalid value at "hooks"'],
    ['{"hooks": {"PreToolUse": {}}}', 'invalid value at "hooks.PreToolUse"'],
    ['{"hooks": {}, "hooks": {}}', 'twice'],
    [Buffer.from('\uFEFF{}', 'utf16le'), 'not saved as UTF-8'],
  ])('refuses %j', (text, cause) => {
    const { run, read, home } = hookHome({ [SETTINGS]: text });
    expect(run(['install', '--yes'])).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
    expect(read(SETTINGS)).toBe(String(text));
    expect(backupsIn(home)).toEqual([]);
  });

  test('writes through a link, and refuses one that leads nowhere', () => {
    const { run, write, read, settingsFile } = hookHome({ '.claude/.keep': '' });
    const target = write('dotfiles/claude.json', {});
    symlinkSync(target, settingsFile);
    run(['install', '--yes']);
    expect(read('dotfiles/claude.json')).toContain('PreToolUse');
    rmSync(target);
    expect(run(['install', '--yes']).stderr).toContain('leads nowhere');
    expect(lstatSync(settingsFile).isSymbolicLink()).toBe(true);
  });

  test('follows CLAUDE_CONFIG_DIR', () => {
    const { run, read, home } = hookHome();
    run(['install', '--yes'], { env: { CLAUDE_CONFIG_DIR: join(home, 'work') } });
    expect(read('work/settings.json')).toContain('PreToolUse');
    expect(run(['install', '--yes'], { env: { CLAUDE_CONFIG_DIR: 'work' } }).stderr).toContain('absolute');
  });

  test('changes nothing unless the person agrees', () => {
    const { run, runOnTerminal, settingsFile } = hookHome({ [SETTINGS]: {} });
    expect(run(['install'], { input: 'y\n' })).toMatchObject({ status: 1, stderr: expect.stringContaining('--yes') });
    expect(runOnTerminal(['install'], { input: 'n\n' }).stdout).toContain('Nothing was changed');
    expect(lstatSync(settingsFile).size).toBe(2);
    run(['install', '--yes']);
    expect(runOnTerminal(['uninstall'], { input: 'y\n' }).stdout).toContain('The hook is removed');
  });

  test('with --yes asks nothing and stores nothing, even on a terminal', () => {
    const { runOnTerminal, home } = hookHome({ [SETTINGS]: { permissions: { allow: ['Bash(make *)'] } } });
    expect(runOnTerminal(['install', 'claude', '--yes']).stdout).not.toContain('[y/N]');
    expect(['.config', '.local'].filter((name) => existsSync(join(home, name)))).toEqual([]);
  });

  test('says so if the hook is disabled, or the host unknown', () => {
    const { run } = hookHome({ [SETTINGS]: { disableAllHooks: true } });
    expect(run(['install', '--yes']).stderr).toContain('sets disableAllHooks');
    expect(run(['install', 'emacs'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('hosts are: claude'),
    });
  });
});

describe('the installed hook', () => {
  test("survives any character in its paths, and ignores the caller's environment", () => {
    const { home, project, write, spawn, installedHook, bash, ledger } = hookHome({}, `a b'c"d$e=f`);
    cpSync(dirname(BIN), join(home, 'gate'), { recursive: true });
    spawn(process.execPath, [join(home, 'gate/gatehouse.cjs'), 'install', '--yes']);
    chmodSync(write('project/node', '#!/bin/sh\n'), 0o755);

    installedHook()(bash('ls'), { NODE_OPTIONS: '--require /nowhere', PATH: project, HOME: project });
    expect(ledger()).toMatchObject([{ call: { home, workspace: project } }]);
  });

  test('finds another Node when the one that installed it is gone', () => {
    const { home, write, spawn, installedHook } = hookHome();
    const [old, lasting] = ['v1/node', '.local/share/fnm/aliases/default/bin/node'].map((path) => write(path, ''));
    for (const file of [old, lasting]) rmSync(file);
    copyFileSync(process.execPath, old);
    symlinkSync(NODE_LIBRARIES, join(home, 'lib'));
    symlinkSync(process.execPath, lasting);

    spawn(old, [BIN, 'install', '--yes']);
    rmSync(join(home, 'v1'), { recursive: true });
    expect(installedHook()(BAD_PAYLOAD).decision).toBe('deny');
  });

  test('needs no shell on Windows', () => {
    const runtime = {
      node: 'C:\\Program Files\\node.exe',
      program: 'C:\\a b\\gatehouse.cjs',
      platform: 'win32',
    } as const;
    const user = { home: 'C:\\Users\\A B', settings: 'C:\\s.json' };
    const { command, args } = hookLaunch({ host: 'claude', user, variables: [] }, runtime);
    expect(command).toBe(runtime.node);
    const line = [runtime.program, 'hook', 'claude', '--home', user.home, '--settings', user.settings];
    expect(args).toEqual([...NODE_GUARD, ...line]);
    expect(runsGate('claude', command, args)).toBe(true);
  });

  test.each(['my-gatehouse hook claude', 'gatehouse hook codex', 'gatehouse log'])('is not %s', (command) => {
    expect(runsGate('claude', command)).toBe(false);
  });
});
