import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { POLICY } from '../../support/hook.ts';
import { SYSTEM_PATH, scratchHome } from '../../support/scratch-home.ts';

const FILES = {
  codex: '.codex/hooks.json',
  gemini: '.gemini/settings.json',
  copilot: '.copilot/hooks/gatehouse.json',
  opencode: '.config/opencode/plugins/gatehouse.js',
};
const OWN = { hooks: [{ type: 'command', command: 'notify' }] };

function machine(files: Record<string, string | object> = {}, programs: string[] = []) {
  const scratch = scratchHome(files, "dev's home");
  for (const name of programs) chmodSync(scratch.write(`bin/${name}`, '#!/bin/sh\necho 9.9.9\n'), 0o755);
  const env = { PATH: join(scratch.home, 'bin') };
  const problems = () =>
    JSON.parse(scratch.run(['doctor', '--json'], { env }).stdout)
      .sections.flatMap(({ findings }) => findings)
      .flatMap(({ status, text }) => (status === 'problem' ? text : []));
  const trustCodex = () =>
    scratch.write(
      '.codex/config.toml',
      `[hooks.state."${join(scratch.home, FILES.codex)}:pre_tool_use:0:0"]\ntrusted_hash = "sha256:0"\n`,
    );
  return { ...scratch, env, problems, trustCodex };
}

test.each(Object.entries(FILES))('%s is wired once, passes the canary and doctor, and is unwired', (host, file) => {
  const { run, home, read, problems, trustCodex } = machine();
  trustCodex();
  expect(run(['install', host, '--yes']).status).toBe(0);
  expect(run(['install', host, '--yes']).stdout).toContain('already wired');
  expect(run(['canary'])).toMatchObject({ status: 0, stdout: expect.stringContaining(`${host}, in`) });
  expect(problems()).toEqual([]);
  expect(run(['uninstall', host, '--yes']).status).toBe(0);
  expect(existsSync(join(home, file)) ? read(file) : '').not.toContain('gatehouse');
});

test('install, doctor and canary say that Codex skips a hook until it is trusted', () => {
  const { run, problems } = machine();
  expect(run(['install', 'codex', '--yes']).stderr).toContain('until it is trusted');
  expect(problems()).toEqual([expect.stringContaining('until it is trusted')]);
  expect(run(['canary'])).toMatchObject({ status: 1, stdout: expect.stringContaining('until it is trusted') });
});

test("Gemini CLI's comments, line ends and other hooks stay", () => {
  const before = `\uFEFF{\r\n  // mine\r\n  "hooks": { "BeforeTool": [${JSON.stringify(OWN)}] }\r\n}\r\n`;
  const { run, read } = machine({ [FILES.gemini]: before });
  for (const command of ['install', 'uninstall']) {
    expect(run([command, 'gemini', '--yes']).status).toBe(0);
    expect(read(FILES.gemini)).toMatch(/\/\/ mine\r\n.*"notify"/s);
  }
});

test.each([
  ['codex', '{ // no\n}', 'not plain JSON'],
  ['gemini', '{"theme": "dark",\n}', ':2 is not plain JSON (trailing comma)'],
  ['gemini', '{"hooks": []}', 'invalid value at "hooks"'],
  ['copilot', '{ // no\n}', 'not plain JSON'],
  ['copilot', '{"hooks": {"PreToolUse": 1}}', 'invalid value at "hooks.PreToolUse"'],
])('%s: %j is refused and left alone', (host, text, cause) => {
  const { run, read } = machine({ [FILES[host]]: text });
  expect(run(['install', host, '--yes'])).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
  expect(read(FILES[host])).toBe(text);
});

test.each([
  ['codex', 'project/.codex/config.toml', '[features]\nhooks = false', 'features.hooks'],
  ['codex', 'project/.codex/config.toml', '[features', 'cannot be read'],
  ['gemini', 'project/.gemini/settings.json', { hooksConfig: { enabled: false } }, 'hooksConfig.enabled'],
  ['gemini', 'project/.gemini/settings.json', { hooksConfig: { disabled: ['gatehouse'] } }, 'hooksConfig.disabled'],
  ['copilot', 'project/.github/copilot/settings.json', '{ "disableAllHooks": true } // mine', 'disableAllHooks'],
])('doctor sees what is wrong for %s in %s: %j', (host, file, content, cause) => {
  const { run, problems, trustCodex } = machine({ [file]: content });
  trustCodex();
  run(['install', host, '--yes']);
  expect(problems()).toEqual([expect.stringContaining(cause)]);
});

test.each([
  ['gemini', '30000', '30', 'altered'],
  ['copilot', /client\.sh/g, 'moved.sh', 'moved.sh is gone'],
  ['opencode', "!== 'pass'", "=== 'never'", 'altered'],
])('doctor sees a changed hook of %s', (host, from, to, cause) => {
  const { run, read, write, problems } = machine();
  run(['install', host, '--yes']);
  write(FILES[host], read(FILES[host]).replace(from, to));
  expect(problems()).toEqual([expect.stringContaining(cause)]);
});

test('the released plugin for OpenCode still passes the canary', () => {
  const { run, read, write } = machine();
  run(['install', 'opencode', '--yes']);
  const [hook] = read(FILES.opencode).match(/^const HOOK = .*/m);
  const released = readFileSync(new URL('../../fixtures/opencode-plugin-released.mjs', import.meta.url), 'utf8');
  write(
    FILES.opencode,
    released.replace('const HOOK = [];', () => hook),
  );
  expect(run(['canary']).status).toBe(0);
});

test('a byte order mark, for which the host skips the hook, is reported, and install takes it off', () => {
  const { run, read, write, problems } = machine();
  run(['install', 'copilot', '--yes']);
  const plain = read(FILES.copilot);
  write(FILES.copilot, `\uFEFF${plain}`);
  expect(problems()).toEqual([expect.stringContaining('byte order mark')]);
  run(['install', 'copilot', '--yes']);
  expect(read(FILES.copilot)).toBe(plain);
});

test('settings that a variable moves are wired there, and guarded', () => {
  const { run, read, spawn, project } = machine();
  run(['install', 'codex', '--yes'], { env: { CODEX_HOME: join(project, 'moved') } });
  const { command } = JSON.parse(read('project/moved/hooks.json')).hooks.PreToolUse[0].hooks[0];
  const call = {
    hook_event_name: 'PreToolUse',
    cwd: project,
    tool_name: 'Bash',
    tool_input: { command: 'rm moved/hooks.json' },
  };
  expect(spawn('sh', ['-c', command], { input: JSON.stringify(call) }).stdout).toContain('layer floor');
});

describe('a bare install', () => {
  const wired = (home: string) => Object.keys(FILES).filter((host) => existsSync(join(home, FILES[host])));

  test('wires the hosts that are here, although one of them fails', () => {
    const { run, env, home } = machine({ '.claude/settings.json': '{' }, ['claude', 'gemini', 'opencode']);
    const { status, stdout } = run(['install', '--yes'], { env });
    expect([status, wired(home)]).toEqual([1, ['gemini', 'opencode']]);
    expect(stdout).toContain('Found Claude Code, Gemini CLI, OpenCode.');
    expect(existsSync(join(home, POLICY))).toBe(false);
  });

  test('on a terminal goes on to a model and an alert channel', async () => {
    const { agreeOnTerminal, read, home } = machine({}, ['codex']);
    await agreeOnTerminal(['install'], /Make this change/, { PATH: `${join(home, 'bin')}:${SYSTEM_PATH}` });
    expect(wired(home)).toContain('codex');
    expect(JSON.parse(read(POLICY))).toMatchObject({
      classifier: { program: expect.any(String) },
      alerts: [{ type: 'desktop' }],
    });
  });
});
