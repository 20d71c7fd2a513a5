import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { codexTranscript } from '../../../src/adapters/hosts/codex/transcript.ts';
import { adapterHome } from '../../support/adapter.ts';
import { DIALECTS } from '../../support/host-dialects.ts';
import { scratchHome } from '../../support/scratch-home.ts';

const { codex, gemini, copilot, opencode } = DIALECTS;
const rows = (...values: unknown[]) => values.map((value) => `${JSON.stringify(value)}\n`).join('');

describe('Codex', () => {
  test('an allow is no reply, and a deny has no field that Codex does not know', async () => {
    const { call } = adapterHome(codex);
    expect((await call(codex.shell('ls'))).output).toBe('');
    expect(JSON.parse((await call(codex.shell('cat .env'))).output)).toEqual({
      hookSpecificOutput: {
        hookEventName: 'PreToolUse',
        permissionDecision: 'deny',
        permissionDecisionReason: expect.any(String),
      },
    });
  });

  test.each(['sh', 'bash -i', 'env python3', 'node', 'ssh build-1', 'sqlite3 a.db'])(
    '%s is held, even if granted',
    async (command) => {
      const { call } = adapterHome(codex, { allow: [`Bash(${command})`] });
      expect((await call(codex.shell(command))).refusal).toMatch(/open shell or interpreter.*gatehouse approve/);
      expect((await adapterHome(gemini).call(gemini.shell(command))).refusal).toBeUndefined();
    },
  );

  test.each([
    [codex.mcp('notes', 'list'), 'allow'],
    [codex.mcp('other', 'list'), undefined],
    [codex.shell('ls'), undefined],
    [codex.write('a.txt', 'a'), undefined],
    [codex.shell('git push --force'), undefined],
    [codex.shell('cat .env'), 'deny'],
  ])('a request for permission for %j is answered with %s', async (use, behavior) => {
    const { output } = await adapterHome(codex, { allow: ['mcp__notes'] }).call(use, {
      hook_event_name: 'PermissionRequest',
    });
    expect(JSON.parse(output || '{}').hookSpecificOutput?.decision.behavior).toBe(behavior);
  });

  test("a call's own folder does not become the workspace", async () => {
    const { call, write, project } = adapterHome(codex);
    const transcript_path = write('rollout.jsonl', rows({ type: 'session_meta', payload: { cwd: project } }));
    const record = await call(codex.shell('ls'), { cwd: '/usr', transcript_path });
    expect(record.call).toMatchObject({ cwd: '/usr', workspace: project });
  });

  test('only what the transcript marks as typed is a message', async () => {
    const message = (text: string, kind?: string, role = 'user') => ({
      type: 'response_item',
      payload: {
        role,
        content: [{ text }],
        internal_chat_message_metadata_passthrough: kind && { content_item_kinds: [kind] },
      },
    });
    const others = [
      message('a', 'environments.environment_context'),
      message('b'),
      message('c', 'user.text', 'assistant'),
      null,
    ];
    const file = scratchHome().write('rollout.jsonl', `${rows(...others, message('Go.', 'user.text'))}{"cut`);
    expect(await codexTranscript(file)(AbortSignal.timeout(5000))).toEqual([{ kind: 'message', text: 'Go.' }]);
  });
});

describe('Gemini CLI', () => {
  test.each([
    'Compare https://docs.python.org/3/ with https://example.com.',
    'See (HTTPS://EXAMPLE.COM), please',
    'https://docs.python.org/3/,https://example.com',
    'https://docs.python.org,@example.com/',
  ])('every address counts in %j', async (prompt) => {
    const { call } = adapterHome(gemini, { deny: ['WebFetch(domain:example.com)'] });
    expect((await call(['web_fetch', { prompt }])).rule).toBe('policy.deny');
  });

  test('a fetch that names no address is not understood', async () => {
    expect((await adapterHome(gemini).call(['web_fetch', { prompt: 'the news' }])).decision).toBe('pass');
  });

  test.each(['@.env', '%2Eenv', 'file:///srv/app/.env'])('the path %s is read as Gemini CLI reads it', async (path) => {
    const { call } = adapterHome(gemini);
    expect((await call(['read_file', { file_path: path }])).layer).toBe('floor');
    expect((await call(['read_many_files', { include: ['notes.txt', path] }])).layer).toBe('floor');
  });
});

test.each([
  [gemini, 'dir_path'],
  [opencode, 'workdir'],
])('a command is judged in the folder that it names (%#)', async (dialect, key) => {
  const { call, project } = adapterHome(dialect);
  const record = await call([dialect.shell('')[0], { command: 'ls', [key]: 'sub' }]);
  expect(record.call).toMatchObject({ cwd: join(project, 'sub'), workspace: project });
});

test('OpenCode: so is a command in a batch', async () => {
  const { call, home } = adapterHome(opencode);
  const batch = (command: string, workdir: string) =>
    call(['batch', { tool_calls: [{ tool: 'bash', parameters: { command, workdir } }] }]);
  expect(await batch('cat credentials', join(home, '.aws'))).toMatchObject({ rule: 'floor.credential-file' });
  expect(await batch('cat x', 'sub')).toMatchObject({ decision: 'allow' });
});

test('Copilot CLI: every path of a search counts', async () => {
  const { call } = adapterHome(copilot);
  expect((await call(['Grep', { pattern: '.', paths: ['sub', '.env'] }])).layer).toBe('floor');
});

test("OpenCode: a plugin's tool cannot pass for one that the gate knows", async () => {
  expect(await adapterHome(opencode).call(['TodoWrite', {}])).toMatchObject({
    decision: 'pass',
    subject: 'opencode.TodoWrite',
  });
});

test('a command inside another tool is judged too', async () => {
  const typed = (input: string) => adapterHome(copilot).call(['write_bash', { shellId: '1', input }]);
  const batched = { tool_calls: [{ tool: 'bash', parameters: { command: 'cat ~/.ssh/id_rsa' } }] };
  expect(await typed('cat ~/.ssh/id_rsa')).toMatchObject({ rule: 'floor.credential-file' });
  expect(await typed('pwd')).toMatchObject({ rule: 'score.unknown' });
  expect(await adapterHome(opencode).call(['batch', batched])).toMatchObject({ rule: 'floor.credential-file' });
});
