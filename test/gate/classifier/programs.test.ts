import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { modelHome } from '../../support/classifier.ts';
import { POLICY } from '../../support/hook.ts';

const claudeError = (fields: object) => [{ result: 'No.', is_error: true, stop_reason: 'stop_sequence', ...fields }];
const codexError = (message: string) => [
  { type: 'item.completed', item: { type: 'agent_message', text: 'No.' } },
  { type: 'turn.failed', error: { message } },
];

// The outputs have the form that Claude Code 2.1 and Codex give when their API fails in these ways.
test.each([
  ['claude', 'refused to answer', 1, claudeError({ stop_reason: 'refusal' })],
  ['claude', 'cut off', 1, claudeError({ api_error_status: null })],
  ['claude', 'got status 429.', 1, claudeError({ api_error_status: 429 })],
  ['claude', 'got status 401; see whether it is logged in', 1, claudeError({ api_error_status: 401 })],
  ['codex', 'refused to answer', 0, [{ type: 'turn.completed' }]],
  ['codex', 'cut off', 1, codexError('Incomplete response returned, reason: max_output_tokens')],
  ['codex', 'got status 429.', 1, codexError('exceeded retry limit, last status: 429 Too Many Requests')],
  ['codex', 'got status 401; see', 1, codexError('unexpected status 401 Unauthorized')],
])('a failure of %s holds the call and says "%s"', async (backend, cause, status, events) => {
  const { call, write, ledger } = modelHome('lenient');
  const lines = events.map((event) => `echo '${JSON.stringify(event)}'`);
  const program = write('agent', ['#!/bin/sh', ...lines, `exit ${status}`].join('\n'));
  chmodSync(program, 0o755);
  write(POLICY, { classifier: { backend, program } });
  expect(await call('frobnicate')).toBe('deny classifier.unavailable');
  expect(ledger()).toMatchObject([{ retry: 'later', reason: expect.stringContaining(cause) }]);
});
