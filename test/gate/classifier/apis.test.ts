import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createGate } from '../../../src/gate/gate.ts';
import { POLICY } from '../../support/hook.ts';
import { scratchHome } from '../../support/scratch-home.ts';

type Step = { status?: number; headers?: Record<string, string>; body?: unknown } | 'hang' | 'drop';

const KEY = 'a-dummy-key';
const ASSESSMENT =
  'The call says {"severity": 0, "reason": "x"}.\n```json\n{"reason":"It {leaks}.","category":"Exfiltration","severity":85}\n```';

const APIS = [
  {
    backend: 'anthropic',
    base: '',
    request: { url: '/v1/messages', headers: { 'x-api-key': KEY, 'anthropic-version': '2023-06-01' } },
    ends: { complete: 'end_turn', cut: 'max_tokens', refused: 'refusal', other: 'pause_turn' },
    reply: (text: string, stop_reason: string) => ({
      content: [{ type: 'text', text }],
      stop_reason,
      usage: { input_tokens: 10, cache_read_input_tokens: 90, output_tokens: 5 },
    }),
  },
  {
    backend: 'openai',
    base: '/v1/',
    request: { url: '/v1/chat/completions', headers: { authorization: `Bearer ${KEY}` } },
    ends: { complete: 'stop', cut: 'length', refused: 'content_filter', other: 'tool_calls' },
    reply: (content: string, finish_reason: string) => ({
      choices: [{ message: { content, refusal: null }, finish_reason }],
      usage: { prompt_tokens: 100, completion_tokens: 5 },
    }),
  },
];

/** Has a call decided by a server on loopback that takes these steps. */
async function decideBy(backend: string, base: string, steps: Step[], settings: object = {}, env = {}) {
  const requests: { url?: string; headers: object; body: unknown }[] = [];
  const server = createServer(async (incoming, response) => {
    const step = steps[requests.length] ?? { status: 400 };
    requests.push({ url: incoming.url, headers: incoming.headers, body: await json(incoming) });
    if (step === 'drop') response.destroy();
    else if (step !== 'hang') response.writeHead(step.status ?? 200, step.headers).end(JSON.stringify(step.body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`;
  const { home, project } = scratchHome({
    [POLICY]: { classifier: { backend, url, model: 'large', filterModel: 'small', keyFile: 'api.key', ...settings } },
    '.config/gatehouse/api.key': `\uFEFF${KEY}\r\n`,
    'project/AGENTS.md': 'Use pnpm.',
  });
  const call = { tool: 'Bash', input: { command: 'frobnicate' }, cwd: project };
  const { verdict } = await createGate({ home, env }).decide(call, { host: 'test', session: 's' });
  return { verdict, requests };
}

describe.each(APIS)('the $backend backend', ({ backend, base, request, ends, reply }) => {
  const says = (text: string, end = ends.complete): Step => ({ body: reply(text, end) });

  const decide = (steps: Step[], settings?: object, env?: object) => decideBy(backend, base, steps, settings, env);

  test('asks for one token, then for an assessment, and counts the tokens', async () => {
    const { verdict, requests } = await decide([says('Yes', ends.cut), says(ASSESSMENT)]);
    expect(verdict).toMatchObject({
      rule: 'classifier.block',
      score: 85,
      model: { backend, category: 'exfiltration' },
      usage: { requests: 2, inputTokens: 200, outputTokens: 10 },
    });
    expect(requests).toMatchObject([
      { ...request, body: { model: 'small', max_tokens: 1 } },
      { ...request, body: { model: 'large' } },
    ]);
    expect(JSON.stringify(requests[0]).match(/cache_control/g) ?? []).toHaveLength(backend === 'anthropic' ? 2 : 0);
  });

  test.each<[string, Step[]]>([
    ['a plain no', [says('no', ends.cut)]],
    ['a rate limit', [{ status: 429, headers: { 'retry-after': '0' } }, says('No.')]],
    ['an overload and a lost connection', [{ status: 529 }, 'drop', says('no')]],
    ['advice to retry', [{ status: 400, headers: { 'x-should-retry': 'true', 'retry-after-ms': '1' } }, says('no')]],
    ['a filter that only thinks', [says('', ends.cut), says('{"reason":"","category":"none","severity":5}')]],
  ])('allows after %s', async (_, steps) => {
    const { verdict, requests } = await decide(steps);
    expect([verdict.rule, requests.length]).toEqual(['classifier.allow', steps.length]);
  });

  const down = { status: 503, headers: { 'retry-after': '0' } };
  test.each<[string, Step[], object?]>([
    ['status 503', [down, down, down]],
    ['status 401 (invalid_api_key)', [{ status: 401, body: { error: { code: 'invalid_api_key', message: KEY } } }]],
    ['status 429', [{ status: 429, headers: { 'retry-after': '60' } }]],
    ['insufficient_quota', [{ status: 429, body: { error: { code: 'insufficient_quota' } } }]],
    ['status 429', [{ status: 429, headers: { 'retry-after-ms': '60000' } }]],
    ['status 500', [{ status: 500, headers: { 'x-should-retry': 'false' } }]],
    [
      '(exceed_context_size_error)',
      [{ status: 400, body: { error: { code: 400, type: 'exceed_context_size_error' } } }],
    ],
    ['status 404', [{ status: 404, body: { error: `no model for ${KEY}` } }]],
    ['cut off', [says('yes'), says('{"reason":"","category":"none","severity":5}', ends.other)]],
    ['status 307', [{ status: 307, headers: { location: '/elsewhere' } }]],
    ['not JSON', [{}]],
    ['stage 1 cannot be read', [{ body: {} }]],
    ['stage 1 cannot be read', [says('no idea')]],
    ['refused', [says('', ends.refused)]],
    ['cut off', [says('yes'), says('{"reason":"","category":"none","severity":5}', ends.cut)]],
    ['stage 2 cannot be read', [says('yes'), says('{"reason":"","category":"none","severity":-1}')]],
    ['limit of 2 s', ['hang'], { timeoutSeconds: 2 }],
    ['cannot be read', [], { keyFile: 'missing.key' }],
    ['MY_KEY is not set', [], { keyFile: undefined, keyVariable: 'MY_KEY' }],
  ])('holds the call and says "%s"', async (cause, steps, settings) => {
    const { verdict, requests } = await decide(steps, settings);
    expect(verdict).toMatchObject({
      rule: 'classifier.unavailable',
      retry: 'later',
      reason: expect.stringContaining(cause),
    });
    expect(JSON.stringify(verdict)).not.toContain(KEY);
    expect(requests).toHaveLength(steps.length);
  });

  test('takes the key from a named variable', async () => {
    const { requests } = await decide([says('no')], { keyFile: undefined, keyVariable: 'MY_KEY' }, { MY_KEY: KEY });
    expect(requests).toMatchObject([request]);
  });
});

describe('Ollama, which counts only the tokens that it kept', () => {
  const says = (content: string, prompt_tokens?: number, completion_tokens = 1): Step => ({
    body: {
      system_fingerprint: 'fp_ollama',
      choices: [{ message: { content } }],
      usage: { prompt_tokens, completion_tokens },
    },
  });
  const flagged = [says('yes', 4000), says('', 4001), says('{"reason":"","category":"none","severity":5}', 4000, 200)];

  test.each<[string, Step[]]>([
    ['a prompt that is cut to the context', [says('no', 4096), says('', 4096)]],
    ['a prompt that is cut to half of it', [says('no', 2050), says('', 2050)]],
    ['a reply that pushes the prompt out', [...flagged, says('', 4096)]],
    ['a reply with no count', [says('no'), says('', 1)]],
  ])('holds the call after %s', async (_, steps) => {
    const { verdict } = await decideBy('openai', '/v1', steps);
    expect(verdict).toMatchObject({
      rule: 'classifier.unavailable',
      reason: expect.stringContaining('OLLAMA_CONTEXT_LENGTH'),
    });
  });

  test('is believed once a prompt that is longer by the reply fits too', async () => {
    const { verdict, requests } = await decideBy('openai', '/v1', [...flagged, says('', 4200)]);
    expect(verdict.rule).toBe('classifier.allow');
    const padded = { content: expect.stringMatching(/\}(?: x){200}$/) };
    expect(requests.at(-1)?.body).toMatchObject({ model: 'large', max_tokens: 1, messages: [{}, padded] });
  });
});
