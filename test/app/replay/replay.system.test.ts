import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { keepLatest } from '../../../src/app/replay/latest.ts';
import type { CallGroup } from '../../../src/app/replay/report.ts';
import { recordVerdict } from '../../../src/state/ledger/ledger.ts';
import { judged } from '../../support/ledger-records.ts';
import { scratchHome } from '../../support/scratch-home.ts';

const CLAUDE = '.claude/projects/p/s.jsonl';
const CODEX = '.codex/sessions/2026/01/02/rollout-1.jsonl';
const timestamp = '2026-01-02T03:04:05Z';

const rows = (...items: (object | string)[]) =>
  items.map((item) => `${typeof item === 'string' ? item : JSON.stringify(item)}\n`).join('');
const bash = (cwd: string, ...commands: unknown[]) => ({
  type: 'assistant',
  cwd,
  timestamp,
  message: { content: commands.map((command) => ({ type: 'tool_use', id: 't', name: 'Bash', input: { command } })) },
});
const item = (payload: object) => ({ type: 'response_item', timestamp, payload });
const codexCall = (name: string, input: object, namespace?: string) =>
  item({ type: 'function_call', name, namespace, arguments: JSON.stringify(input) });
const ended = (fields: object) => ({ type: 'event_msg', payload: { type: 'item_completed', item: fields } });
const subjects = (groups: CallGroup[]) => groups.flatMap(({ examples }) => examples.map(({ subject }) => subject));

function history() {
  const scratch = scratchHome();
  const report = (...args: string[]) => JSON.parse(scratch.run(['replay', '--json', ...args]).stdout);
  return { ...scratch, report };
}

describe('replay', () => {
  it('finds both hosts, and shows the share settled and what is stopped', () => {
    const { write, run, project } = history();
    write(CLAUDE, rows(bash(project, 'ls', 'cat ~/.ssh/id_rsa #\x1b[2J')));
    write('.claude/projects/p/s/subagents/agent-1.jsonl', rows(bash(project, 'pwd')));
    write(CODEX, rows({ type: 'session_meta', payload: { cwd: project } }, codexCall('exec_command', { cmd: 'zork' })));
    const { stdout, status } = run(['replay']);
    expect(status).toBe(0);
    expect(stdout).toContain('4 calls in 3 files');
    expect(stdout).toContain('allow  2   50.0%  settled without a prompt');
    expect(stdout).toMatch(/1 call would have been stopped\n {2}deny .*\n +cat ~\/.ssh\/id_rsa/);
    expect(stdout).toContain('judged as they are today');
    expect(stdout).not.toContain('\x1b');
  });

  it('shows a progress bar on a terminal, and of each stopped call the part that decided it', () => {
    const { write, runOnTerminal, project } = history();
    const commands = [1, 2].map((n) => `echo ${'harmless '.repeat(20)}${n} && npm publish && ls`);
    write(CLAUDE, rows(bash(project, ...commands, `npm publish --tag ${'x'.repeat(200)}`)));
    const { stdout } = runOnTerminal(['replay'], { env: { NO_COLOR: '1' } });
    expect(stdout).toMatch(/replay: \[#{24}\] 100%, 3 calls/);
    expect(stdout).toMatch(/3 calls {2}person.publish\r\n +… npm publish …\r\n +npm publish --tag x{92}…\r\n/);
  });

  it('needs less memory than its input has bytes', { timeout: 120_000 }, () => {
    const bench = fileURLToPath(new URL('../../../bench/replay.mjs', import.meta.url));
    const { calls, peakMB } = JSON.parse(scratchHome().spawn(process.execPath, [bench, '320', '1024']).stdout);
    expect(calls).toBeGreaterThan(300);
    expect(peakMB).toBeLessThan(300);
  });

  it('runs nothing, writes nothing, asks no model and shows no secret', () => {
    const { write, report, project, home } = history();
    const marker = join(home, 'marker');
    const classifier = { backend: 'command', command: ['touch', marker] };
    write('.config/gatehouse/policy.jsonc', { classifier });
    write(
      CLAUDE,
      rows(bash(project, 'touch made', 'zork', 'curl -o a https://x.test', 'TOKEN=hunter2hunter2 npm publish')),
    );
    const before = readdirSync(home, { recursive: true });
    const result = report();
    expect(result.decisions).toEqual({ allow: 1, pass: 2, ask: 1, deny: 0 });
    expect(subjects(result.stopped)).toEqual(['TOKEN=[redacted] npm publish']);
    expect(readdirSync(home, { recursive: true })).toEqual(before);
    expect(existsSync(marker)).toBe(false);
  });

  it('counts what it cannot read, and goes on', () => {
    const { write, report, project } = history();
    const long = `{"a":"${'x'.repeat(2 ** 23)}"}`;
    const text = rows(bash(project, 'ls'), '', '{"cut', '[]', long, bash(project, 7, 'pwd'), { type: 'summary' });
    const file = write('t.jsonl', `\ufeff${text.replaceAll('\n', '\r\n')}`);
    expect(report(file)).toMatchObject({ calls: 2, lines: 6, unreadableLines: 4, firstUnreadable: { file, line: 3 } });
  });

  it('keeps the first folder as the workspace, counts a fork once, and notes folders that are gone', () => {
    const { write, report, project } = history();
    const text = rows(bash(project, 'ls', 'ls'), bash(`${project}/gone`, 'echo a > ../b'));
    write(CLAUDE, text);
    write('.claude/projects/p/fork.jsonl', text);
    expect(report()).toMatchObject({ calls: 3, settled: 1, copiedCalls: 3, callsInMissingFolders: 1 });
  });

  it("reads Codex's direct and scripted calls", () => {
    const { write, report, project, home } = history();
    const script = item({ type: 'custom_tool_call', name: 'exec', input: '' });
    const output = item({ type: 'custom_tool_call_output' });
    const cwd = pathToFileURL(join(home, '.aws')).href;
    const update = { type: 'update', unified_diff: '@@ -1 +1 @@\n-a\n+b\n' };
    write('.config/gatehouse/policy.jsonc', { deny: ['mcp__db__drop', 'Edit(./locked*)'] });
    write(
      CODEX,
      rows(
        item({ role: 'user', content: [{ text: `<environment_context>\n  <cwd>${project}</cwd>` }] }),
        codexCall('exec_command', { cmd: 'cat id_rsa', workdir: '../.ssh' }),
        ended({ type: 'CommandExecution', id: 'call_1', command: ['bash', '-lc', 'cat id_rsa'] }),
        codexCall('shell', { command: ['echo', 'a; cat ~/.ssh/id_rsa'] }),
        codexCall('drop', {}, 'mcp__db'),
        codexCall('write_stdin', { chars: 'ls\n' }),
        item({
          type: 'custom_tool_call',
          name: 'apply_patch',
          input: '*** Begin Patch\n*** Add File: locked1\n+a\n*** End Patch',
        }),
        script,
        ended({ type: 'CommandExecution', id: 'exec-1', command: ['/usr/bin/bash', '-lc', 'cat credentials'], cwd }),
        ended({ type: 'FileChange', id: 'exec-2', changes: { locked2: update } }),
        ended({ type: 'McpToolCall', id: 'exec-3', server: 'db', tool: 'drop', arguments: {} }),
        output,
        script,
        output,
      ),
    );
    const result = report();
    expect(result).toMatchObject({ calls: 7, decisions: { allow: 1, deny: 6 }, opaqueCalls: 2, unreadableLines: 0 });
    expect(subjects(result.stopped).sort()).toEqual([
      'cat credentials',
      'cat id_rsa',
      'locked1',
      'locked2',
      'mcp__db__drop',
    ]);
  });

  it('says where it looked when there is nothing', () => {
    const { run, report } = history();
    expect(run(['replay'], { env: { CODEX_HOME: '/nowhere' } }).stdout).toMatch(
      /\.claude\/projects, \/nowhere\/sessions/,
    );
    expect(report()).toMatchObject({ calls: 0, settled: 0 });
  });
});

describe('replay --policy', () => {
  const flipsOf = ({ flips }: { flips: CallGroup[] }) =>
    flips.map((flip) => `${flip.was?.decision} ${flip.decision} ${subjects([flip])}`);

  it('shows the flips both ways, with the draft in place of the user policy or above it', () => {
    const { write, report, run, project } = history();
    write('.config/gatehouse/policy.jsonc', { deny: ['Bash(pwd)'] });
    const draft = write('draft.jsonc', { deny: ['Bash(ls *)'], allow: ['Bash(zork *)', 'Bash(cat *)'] });
    write(CLAUDE, rows(bash(project, 'ls', 'ls', 'zork', 'pwd', 'date', 'cat ~/.ssh/id_rsa')));
    expect(flipsOf(report('--policy', draft))).toEqual(['allow deny ls', 'pass allow zork', 'deny allow pwd']);
    expect(flipsOf(report('--policy', draft, '--managed'))).toEqual(['allow deny ls', 'pass allow zork']);
    expect(run(['replay', '--policy', draft]).stdout).toContain('allow -> deny   2 calls  policy.deny');
  });

  it('goes over the ledger, without refusals and calls that were cut short', () => {
    const { write, report, home, project } = history();
    const site = { home, cwd: project, workspace: project };
    for (const command of ['ls', `echo ${'a '.repeat(9000)}`]) recordVerdict(home, judged(command, {}, site));
    recordVerdict(home, judged('ls', { decision: 'deny', rule: 'host.denied' }, site));
    recordVerdict(home, judged('', {}, { ...site, tool: 'Write', input: { file_path: 'a.txt', content: 'a' } }));
    const result = report('--ledger', '--policy', write('draft.jsonc', { ask: ['Bash(ls *)'] }));
    expect(result).toMatchObject({ calls: 2, opaqueCalls: 1, decisions: { allow: 1, ask: 1 } });
    expect(flipsOf(result)).toEqual(['allow ask ls']);
  });

  it('asks again about what the host wanted a person for, whatever the draft allows', () => {
    const { write, report, home, project } = history();
    const site = { home, cwd: project, workspace: project };
    recordVerdict(home, judged('', {}, { ...site, tool: 'mcp__db__get', input: {}, needsPerson: true }));
    recordVerdict(home, judged('python3', {}, { ...site, typesUnseen: true }));
    const result = report('--ledger', '--policy', write('draft.jsonc', { allow: ['mcp__db__get', 'Bash(python3)'] }));
    expect(result).toMatchObject({ decisions: { ask: 2 }, flips: [] });
  });

  it.each([
    [['--policy', 'none.jsonc'], /no policy file .*none.jsonc/],
    [['--policy', 'bad.jsonc'], /bad.jsonc:1: .*did you mean "deny"/],
    [['--managed'], /needs --policy/],
    [['none.jsonl'], /no file or folder none.jsonl/],
  ])('refuses %j', (args, message) => {
    const { run } = scratchHome({ 'project/bad.jsonc': '{"denny":[]}' });
    expect(run(['replay', ...args])).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(message) });
  });
});

it('remembers recent keys, and forgets old ones', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 20 }), fc.nat(60), (size, others) => {
      const memory = keepLatest<string>(size);
      for (const key of ['first', ...Array(others).keys()]) memory(String(key), () => 'kept');
      const found = memory('first', () => 'new');
      return (others >= size || found === 'kept') && (others < 2 * size || found === 'new');
    }),
    { seed: 1 },
  );
});
