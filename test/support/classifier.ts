import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { claudeAdapter } from '../../src/adapters/hosts/claude/adapter.ts';
import { answerHook } from '../../src/adapters/hosts/hook.ts';
import { citationIn } from '../../src/adapters/hosts/message.ts';
import { createGate } from '../../src/gate/gate.ts';
import { hookHome, POLICY } from './hook.ts';
import { jsonLines } from './scratch-home.ts';

const FAKE_MODEL = fileURLToPath(new URL('fake-model.sh', import.meta.url));
const REQUESTS = '.config/gatehouse/requests.jsonl';

/** A home whose policy names the stand-in model, and a Claude Code session in it. Each event meets a new gate. */
export function modelHome(behaviour: string, settings: object = {}, files: Record<string, string> = {}) {
  const scratch = hookHome(files);
  const { home, write, read, payload } = scratch;
  const transcript = write('.claude/projects/p/s1.jsonl', '');
  const setBehaviour = (next: string) => write('.config/gatehouse/behaviour', next);
  const setPolicy = (classifier: object, rest: object = {}) =>
    write(POLICY, { classifier: { backend: 'command', command: ['/bin/sh', FAKE_MODEL], ...classifier }, ...rest });
  const addRows = (...rows: object[]) =>
    appendFileSync(transcript, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  const requests = () => (existsSync(join(home, REQUESTS)) ? jsonLines(read(REQUESTS)) : []);

  async function send(fields: object) {
    const bytes = Buffer.from(payload({ transcript_path: transcript, ...fields }));
    const context = { home, env: { CLAUDE_CODE_SESSION_ATTENDED: '1' } };
    return JSON.parse((await answerHook(createGate({ home }), claudeAdapter, bytes, context)) || '{}');
  }

  /** The decision and the rule, as in `deny classifier.block`. */
  async function call(input: string | object, fields: object = {}) {
    const tool_input = typeof input === 'string' ? { command: input } : input;
    const { hookSpecificOutput: reply } = await send({ tool_name: 'Bash', tool_input, ...fields });
    return reply ? `${reply.permissionDecision} ${citationIn(reply.permissionDecisionReason)?.rule}` : 'pass';
  }

  const announce = (prompt: string) => send({ hook_event_name: 'UserPromptSubmit', prompt });

  setBehaviour(behaviour);
  setPolicy(settings);
  return {
    ...scratch,
    setBehaviour,
    setPolicy,
    addRows,
    requests,
    send,
    call,
    announce,
    lastPrompt: (): string => requests().at(-1).prompt,
    /** The person types a message. */
    async say(text: string) {
      await announce(text);
      addRows(userRow(text, { origin: { kind: 'human' }, promptSource: 'typed' }));
    },
  };
}

export function userRow(content: unknown, fields: object = {}) {
  return { type: 'user', message: { role: 'user', content }, ...fields };
}

/** The two rows of a call and its result. */
export function callRows(name: string, input: object, outcome: object = {}, result: object = {}) {
  return [
    { type: 'assistant', message: { content: [{ type: 'tool_use', id: 'toolu_1', name, input }] } },
    userRow([{ type: 'tool_result', tool_use_id: 'toolu_1', content: '', ...result }], outcome),
  ];
}
