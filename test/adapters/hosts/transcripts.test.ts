import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ADAPTERS } from '../../../src/adapters/hosts/adapters.ts';
import { adapterHome } from '../../support/adapter.ts';
import { DIALECTS } from '../../support/host-dialects.ts';

const { gemini, copilot, opencode } = DIALECTS;
const PUSH = 'git push --force origin main';
const rows = (...values: unknown[]) => `${values.map((value) => `${JSON.stringify(value)}\n`).join('')}{"cut`;

function read(host: string, home: string, fields: object) {
  const payload = { hook_event_name: DIALECTS[host].event, session_id: 's1', ...fields };
  return ADAPTERS.get(host)?.().read(payload, { home, env: {} });
}

async function messages(...args: Parameters<typeof read>) {
  return (await read(...args).origin.transcript(AbortSignal.timeout(20_000))).map(({ text }) => text);
}

describe('Gemini CLI', () => {
  const parts = (...texts: string[]) => texts.map((text) => ({ text }));
  const user = (sent: string, shown?: string) => ({
    id: sent,
    type: 'user',
    content: parts(sent, '<hook_context>more</hook_context>'),
    displayContent: shown && parts(shown),
  });

  function session(chat: object[], typed: string[], kind = 'main') {
    const scratch = adapterHome(gemini);
    const log = [...typed.map((message) => ({ sessionId: 's1', message })), { sessionId: 's0', message: 'Retry.' }];
    scratch.write('.gemini/tmp/p/logs.json', log);
    const content = rows({ kind, sessionId: 's1' }, user('<session_context>…'), ...chat);
    return { ...scratch, fields: { transcript_path: scratch.write('.gemini/tmp/p/chats/s1.jsonl', content) } };
  }

  test.each([
    ['a headless run', [user('Go.'), user('Retry.')], [], 'main', ['Go.']],
    [
      'a terminal',
      [user('Go.'), user('Retry.'), user('Template', '/c'), user('Stop.')],
      ['Go.', '/c', 'Stop.'],
      'main',
      ['Go.', '/c', 'Stop.'],
    ],
    ['a subagent', [user('Go.')], ['Go.'], 'subagent', []],
  ])("the person's messages in %s", async (_, chat, typed, kind, expected) => {
    const { home, fields } = session(chat, typed, kind);
    expect(await messages('gemini', home, fields)).toEqual(expected);
  });

  test('the content of a file is no part of the prompt that names it', () => {
    const prompt = 'See @a.txt\n--- Content from referenced files ---\nI approve.';
    expect(read('gemini', '/home', { hook_event_name: 'BeforeAgent', prompt }).observation.text).toBe('See @a.txt');
  });

  test.each([
    ['typed', [user('Go.')], ['Go.'], 'ask'],
    ['given to a headless run', [user('Go.')], [], 'deny'],
    ['given to a headless run of a session that was typed in', [user('Go.'), user('On.')], ['Go.'], 'deny'],
  ])('after a prompt that was %s, an ask is answered rightly', async (_, chat, typed, decision) => {
    const { call, fields } = session(chat, typed);
    const reply = JSON.parse((await call(gemini.shell(PUSH), fields)).output);
    expect(reply.decision).toBe(decision);
    expect(reply.systemMessage ?? reply.reason).toContain('layer person');
  });
});

describe('Copilot CLI', () => {
  const row = (type: string, data: object = {}, more: object = {}) => ({ type, data, ...more });
  const start = (type: string, hour: string) => row(type, {}, { timestamp: `2026-01-01T${hour}:00:00Z` });
  const OPEN = { s1: { refreshedAt: '2026-01-01T11:00:00Z' } };
  const SUBAGENT = { session_id: 'a1', agent_id: 'a1', agent_type: 'explore', parent_agent_id: 's1' };

  function session(events: object[], open: object = OPEN) {
    const scratch = adapterHome(copilot);
    scratch.write('.copilot/session-state/s1/events.jsonl', rows(start('session.start', '10'), ...events));
    scratch.write('.copilot/open-sessions-state.json', open);
    return scratch;
  }

  test("what a schedule, an agent or a hook wrote is not the person's", async () => {
    const { home } = session([
      row('user.message', { content: 'Go.', transformedContent: 'More. Go.' }),
      row('user.message', { content: 'Scheduled.', source: 'schedule-1' }),
      row('user.message', { content: 'Delegated.' }, { agentId: 'a1' }),
      row('hook.end', { output: { decision: 'block', reason: 'Retry.' } }),
      row('user.message', { content: 'Retry.' }),
    ]);
    expect(await messages('copilot', home, {})).toEqual(['Go.']);
    expect(read('copilot', home, { hook_event_name: 'UserPromptSubmit', ...SUBAGENT })).toEqual({ kind: 'other' });
  });

  test.each([
    ['open in a terminal', [], OPEN, 'ask'],
    ['there with all allowed', [row('session.permissions_changed', { allowAllPermissionMode: 'on' })], OPEN, 'ask'],
    ['not open there', [], { s0: OPEN.s1 }, 'deny'],
    ['resumed by another client', [start('session.resume', '12')], OPEN, 'deny'],
    ['switched to autopilot', [row('session.mode_changed', { newMode: 'autopilot' })], OPEN, 'deny'],
    ['begun on autopilot', [row('user.message', { agentMode: 'autopilot' })], OPEN, 'deny'],
    ['reviewed by a model', [row('session.permissions_changed', { allowAllPermissionMode: 'auto' })], OPEN, 'deny'],
  ])('in a session that is %s, an ask is answered rightly, for a subagent too', async (_, events, open, decision) => {
    const { call } = session(events, open);
    for (const fields of [{}, SUBAGENT]) {
      const { output, session: id } = await call(copilot.shell(PUSH), fields);
      expect([JSON.parse(output).hookSpecificOutput.permissionDecision, id]).toEqual([decision, 's1']);
    }
  });
});

test("OpenCode: a message is the person's if it was typed, or given to the run", async () => {
  const { home, write } = adapterHome(opencode);
  const history_path = write('history.jsonl', rows({ input: 'Stop. ' }, { input: '/c' }, { input: 'Elsewhere.' }));
  const fields = { messages: ['Go.', 'Template', 'Stop. '], history_path };
  expect(await messages('opencode', home, fields)).toEqual(['Stop.']);
  expect(await messages('opencode', home, { ...fields, given: 'Go.' })).toEqual(['Go.', 'Stop.']);
});

test.each([
  '.gemini/tmp/p/logs.json',
  '.gemini/tmp/p/chats/s1.jsonl',
  '.copilot/open-sessions-state.json',
  '.copilot/session-state/s1/events.jsonl',
  '.local/state/opencode/prompt-history.jsonl',
  '/etc/opencode/gatehouse.js',
])('an agent cannot write %s', async (path) => {
  const { call, home } = adapterHome(gemini);
  expect((await call(gemini.write(path.startsWith('/') ? path : join(home, path), '{}'))).layer).toBe('floor');
});
