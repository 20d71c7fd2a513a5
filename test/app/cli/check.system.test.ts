import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../../src/core/limits.ts';
import { readLines } from '../../../src/platform/lines.ts';
import { POLICY } from '../../support/hook.ts';
import { BIN, jsonLines, scratchHome } from '../../support/scratch-home.ts';

const line = (command: string, fields: object = {}) =>
  JSON.stringify({ tool: 'Bash', input: { command }, cwd: '/home/dev/shop', home: '/home/dev', ...fields });

describe('check', () => {
  test('explains a verdict, marks its cause, and neither runs nor records the call', () => {
    const { run, home } = scratchHome();
    const { status, stdout } = run(['check', 'echo > ../made\nls && git push origin main && ls']);
    expect(status).toBe(0);
    expect(stdout).toMatch(/^ask +layer person, rule \S+\n/);
    expect(stdout).toContain('  line 2: ls && git push origin main && ls\n                ^^^^^^^^^^^^^^^^^^^^\n');
    expect(stdout).toMatch(/^Why .*\nRetry .*\nNext .*\n\nEffects\n.*made/m);
    expect(['made', '.local'].filter((name) => existsSync(join(home, name)))).toEqual([]);
  });

  test.each([
    [['--tool', 'Read', '../.ssh/id_rsa'], 'deny'],
    [['--tool', 'Read', '--input', '{"file_path":"a.txt"}'], 'allow'],
    [['cat id_rsa', '--cwd', '../.ssh'], 'deny'],
    [['cat .ssh/id_rsa', '--platform', 'win32', '--cwd', 'C:\\Users\\dev', '--home', 'C:\\Users\\dev'], 'deny'],
  ])('%j is %s', (args, decision) => {
    expect(JSON.parse(scratchHome().run(['check', '--json', ...args]).stdout).decision).toBe(decision);
  });

  test.each([
    [[], 'Give the command'],
    [['rm', '-rf', 'build'], 'as one argument'],
    [['--tool', 'mcp__a__b', 'x'], 'with --input'],
    [['--input', '{'], 'not valid JSON'],
    [['--batch', 'pwd'], 'takes no command'],
  ])('%j is refused', (args, cause) => {
    expect(scratchHome().run(['check', ...args])).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
  });

  test('uses colour only on a terminal without NO_COLOR, and never that of the call', () => {
    const { run, runOnTerminal } = scratchHome();
    const args = ['check', "acme '\x1b[2J'"];
    const env = { TERM: 'xterm-256color' };
    expect(runOnTerminal(args, { env }).stdout).toContain('\x1b[36mpass');
    expect(runOnTerminal(args, { env }).stdout).not.toContain('\x1b[2J');
    expect(runOnTerminal(args, { env: { ...env, NO_COLOR: '1' } }).stdout).not.toContain('\x1b');
    expect(run(args, { env }).stdout).not.toContain('\x1b');
  });
});

describe('check --batch', () => {
  const batch = (input: string, files = {}) =>
    jsonLines(scratchHome(files).run(['check', '--batch'], { input }).stdout);

  test('reads a file as people save it', () => {
    const input = `\uFEFF${line('pwd', { id: 7, workspace: null, platform: 'Linux' })}\r\n\r\n  \n${line('cat ~/.ssh/id_rsa')}`;
    expect(batch(input)).toMatchObject([
      { decision: 'allow', layer: 'routine' },
      { decision: 'deny', layer: 'floor', retry: 'never' },
    ]);
  });

  test('denies each bad line by its cause, and goes on', () => {
    const bad = [
      ['{"tool":', 'not valid JSON'],
      ['null', 'not a JSON object'],
      [line('pwd', { cwd: undefined }), '"cwd" is missing'],
      [line('pwd', { home: 'dev' }), '"home" must be an absolute path'],
      [line('pwd', { platform: 'plan9' }), '"platform" must be one of'],
      [line('pwd', { input: [] }), '"input" must be an object'],
      [line('x'.repeat(LIMITS.payloadBytes)), 'limit of 32 MiB'],
    ];
    expect(batch([...bad.map(([text]) => text), line('pwd')].join('\n'))).toMatchObject([
      ...bad.map(([, cause]) => ({ decision: 'deny', reason: expect.stringContaining(cause) })),
      { decision: 'allow' },
    ]);
  });

  test("applies the policy of whoever runs it, with ~ as the call's home", () => {
    const verdicts = batch(line('cat /home/dev/diary.txt'), { [POLICY]: { deny: ['Read(~/diary.txt)'] } });
    expect(verdicts).toMatchObject([{ rule: 'policy.deny' }]);
  });

  test('tells a Windows call by its folder', () => {
    const call = line('cat .ssh/id_rsa', { cwd: 'C:\\Users\\dev', home: 'C:\\Users\\dev' });
    expect(batch(call)).toMatchObject([{ reason: expect.stringContaining('/c/Users/dev/.ssh/id_rsa') }]);
  });

  test('answers a line before the next arrives', async () => {
    const child = spawn(process.execPath, [BIN, 'check', '--batch'], { env: { HOME: scratchHome().home } });
    child.stdin.write(`${line('pwd')}\n`);
    const [first] = await once(child.stdout, 'data');
    child.stdin.end();
    expect(JSON.parse(first).decision).toBe('allow');
    expect(await once(child, 'exit')).toEqual([0, null]);
  });

  test('finds the same lines however the input is cut', async () => {
    const chunks = fc.array(fc.string({ unit: fc.constantFrom('a', 'b', '\n') }));
    const property = fc.asyncProperty(chunks, fc.integer({ min: 1, max: 8 }), async (parts, limit) => {
      const lines = [];
      const stream = Readable.from([...parts, '\n'].map((part) => Buffer.from(part)));
      for await (const found of readLines(stream, limit)) lines.push(String(found));
      const whole = parts.join('').split('\n');
      expect(lines).toEqual(whole.map((text) => text.slice(0, limit + 1)));
    });
    await fc.assert(property, { seed: 1 });
  });

  test('shows the example run to a person', () => {
    const input = readFileSync(new URL('../../../examples/agent-run.jsonl', import.meta.url));
    const { stdout } = scratchHome().run(['check', '--batch', '--pretty'], { input });
    expect(stdout).toMatch(/^deny +cd ~ .*\n +This call reads \/home\/dev\/\.ssh\/id_ed25519/m);
    expect(stdout).toMatch(/\n7 allow, 2 pass, 2 ask, 2 deny\n$/);
  });
});

test('help lists the commands that the manual does, and reaches those that start other programs', () => {
  const { run } = scratchHome();
  const names = run(['--help']).stdout.match(/(?<=^ {2})(?!help)[a-z][\w-]+/gm) ?? [];
  const [table = ''] = readFileSync(new URL('../../../docs/cli.md', import.meta.url), 'utf8').split('\n## ');
  expect(names).toEqual(expect.arrayContaining(['check', 'install', 'hook', 'canary', 'doctor']));
  expect(names.filter((name) => !new RegExp(`\`${name}[\` ]`).test(table))).toEqual([]);
  for (const name of ['check', 'hook', 'run', 'mcp']) {
    expect(run([name, '--help']).stdout).toContain(`Usage: gatehouse ${name}`);
  }
});
