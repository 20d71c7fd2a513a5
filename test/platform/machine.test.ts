import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { writeAtomically } from '../../src/platform/files.ts';
import { locationsOf } from '../../src/platform/locations.ts';
import { createMachine } from '../../src/platform/machine.ts';
import { scratchRepository } from '../support/repository.ts';
import { scratchHome } from '../support/scratch-home.ts';

describe('files', () => {
  test('tells each kind of entry, and reads regular files only', () => {
    const { site, sh, at } = scratchRepository({ 'd/a.txt': '\uFEFFé\n' });
    sh('ln -s a.txt d/link; mkfifo d/pipe; ln -s /dev/zero d/zero; ln -s loop d/loop');
    const machine = createMachine(site);
    expect(['d', 'd/a.txt', 'd/link', 'd/pipe'].map((path) => machine.entry(at(path)))).toEqual([
      { kind: 'directory' },
      { kind: 'file', size: 6 },
      { kind: 'link', target: 'a.txt' },
      { kind: 'other' },
    ]);
    expect(machine.children(at('d'))).toContainEqual({ name: 'link', kind: 'link' });
    expect(machine.readText(at('d/link'))).toBe('é\n');
    for (const path of ['d', 'd/pipe', 'd/zero', 'd/loop']) expect(machine.readText(at(path))).toBeUndefined();
    expect(machine.children(at('d/pipe'))).toBeUndefined();
  });

  test.each([
    ['missing', 'missing'],
    ['below a file', 'a.txt/b'],
    ['with a null character', 'a\0b'],
    ['too long', 'a/'.repeat(100_000)],
  ])('finds nothing at a path that is %s', (_, path) => {
    const { site, at } = scratchRepository();
    const machine = createMachine(site);
    expect([machine.entry(at(path)), machine.children(at(path)), machine.readText(at(path))].filter(Boolean)).toEqual(
      [],
    );
    expect(machine.repository(at(path))?.isPristine(at(path))).toBeFalsy();
  });

  test('keeps a fact for the length of one call', () => {
    const { site, sh, at } = scratchRepository();
    const machine = createMachine(site);
    machine.readText(at('a.txt'));
    sh('echo b > a.txt');
    expect([machine, createMachine(site)].map((each) => each.readText(at('a.txt')))).toEqual(['a\n', 'b\n']);
  });

  test('finds nothing for a call with paths of another form', () => {
    const { site, project } = scratchRepository();
    const machine = createMachine({ ...site, platform: 'win32' });
    expect([machine.entry(project), machine.repository(project)]).toEqual([undefined, undefined]);
  });
});

describe('own files', () => {
  test('are not moved by XDG variables', () => {
    vi.stubEnv('XDG_CONFIG_HOME', '/elsewhere');
    vi.stubEnv('XDG_STATE_HOME', '/elsewhere');
    expect(locationsOf('/h')).toMatchObject({ config: '/h/.config/gatehouse', state: '/h/.local/state/gatehouse' });
    vi.unstubAllEnvs();
  });

  test('are private, and a failed write leaves no draft', () => {
    const { project } = scratchHome();
    writeAtomically(join(project, 'new/file'), 'x');
    expect(['new', 'new/file'].map((path) => statSync(join(project, path)).mode & 0o777)).toEqual([0o700, 0o600]);
    expect(() => writeAtomically(join(project, 'new'), 'x')).toThrow();
    expect(readdirSync(project)).toEqual(['new']);
  });
});

describe('guarded paths', () => {
  const settings = (hook: object) => JSON.stringify({ hooks: { PreToolUse: [{ hooks: [hook] }] } });

  test.each([
    [{ command: '"$CLAUDE_PROJECT_DIR"/tools/check.sh --fast' }, ['project/tools/check.sh']],
    [{ command: 'python3 "${CLAUDE_PROJECT_DIR}/my tools/check.py" && echo ok' }, ['project/my tools/check.py']],
    [{ command: 'cat | node ~/guard.mjs >> ~/hooks/log' }, ['guard.mjs']],
    [{ command: "bash -c 'cd . && $HOME/hooks/guard'" }, ['hooks/guard']],
    [{ command: 'node', args: ['tools/a b.js'] }, ['project/tools/a b.js']],
    [{ command: './run' }, ['project/run']],
    [{ command: './link.sh' }, ['project/link.sh', 'project/run']],
    [{ command: 'prettier --check . a.txt "*.ts"' }, []],
    [{ type: 'prompt', prompt: 'see check.sh' }, []],
  ])('the hook %j names %j', (hook, scripts) => {
    const { site, sh, home } = scratchRepository({ '.claude/settings.json': settings(hook), 'a.txt': '', run: '' });
    sh('chmod +x run; ln -s run link.sh');
    expect(createMachine(site).guardedPaths.host()).toEqual(scripts.map((path) => join(home, path)));
  });

  test('come from user and local settings too, however they were saved', () => {
    const { site, write, at } = scratchRepository();
    write('.claude/settings.json', `\uFEFF// mine\r\n${settings({ command: 'sh user.sh' })}\r\n`);
    write('project/.claude/settings.local.json', settings({ command: 'sh local.sh' }));
    write('project/.claude/settings.json', '{"hooks": {"Stop": [null, 1, {"hooks": [null]}], "X": 2');
    expect(createMachine(site).guardedPaths.host()).toEqual([at('user.sh'), at('local.sh')]);
  });

  test('hold Node, but not a program that uses the gate as a library', () => {
    expect(createMachine(scratchRepository().site).guardedPaths.gate).toEqual([process.execPath]);
  });
});
