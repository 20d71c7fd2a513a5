import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { claudeAdapter } from '../../../src/adapters/hosts/claude/adapter.ts';
import { answerHook } from '../../../src/adapters/hosts/hook.ts';
import { HOUR_MS } from '../../../src/core/text/units.ts';
import { createGate } from '../../../src/gate/gate.ts';
import { answerRequest, caveatsOf, findRequest, pendingRequests } from '../../../src/gate/person/answers.ts';
import { goAway } from '../../../src/state/approvals/away.ts';
import { markHalted } from '../../../src/state/recovery/halted.ts';
import { POLICY } from '../../support/hook.ts';
import { ABSENT, PRESENT } from '../../support/person.ts';
import { scratchRepository } from '../../support/repository.ts';

const PUSH = 'git push origin main';

/** Sessions of Claude Code in one repository. Their events go through the adapter and the gate in this process. */
function night() {
  const scratch = scratchRepository();
  const { home, project } = scratch;
  scratch.sh('git remote add origin https://me:made-up@example.com/app.git');
  const gate = createGate({ home });

  function session(id: string, env = ABSENT, caller?: number) {
    async function send(event: string, fields: object = {}) {
      const payload = JSON.stringify({ hook_event_name: event, session_id: id, cwd: project, ...fields });
      return JSON.parse((await answerHook(gate, claudeAdapter, Buffer.from(payload), { home, env, caller })) || '{}');
    }
    const bash = (command: string, input = {}) => ({ tool_name: 'Bash', tool_input: { command, ...input } });
    async function call(command: string, input?: object) {
      const reply = (await send('PreToolUse', bash(command, input))).hookSpecificOutput ?? {};
      const { permissionDecision: decision = 'pass', permissionDecisionReason: reason = '', additionalContext } = reply;
      const [rule, id] = [/, rule ([\w.-]+)/, /gatehouse approve (\w+)/].map((pattern) => reason.match(pattern)?.[1]);
      return { decision, reason, rule, id, notice: additionalContext };
    }
    const ran = (command: string) => send('PostToolUse', { ...bash(command), tool_response: { stdout: '' } });
    return { send, call, ran };
  }

  return {
    ...scratch,
    gate,
    session,
    answer: (id: string, state: 'approved' | 'rejected' = 'approved') =>
      answerRequest(home, findRequest(home, id), state),
    waiting: () =>
      pendingRequests(home).map(({ session, atPrompt }) => (atPrompt ? `${session} at a prompt` : session)),
  };
}

describe('while the person is away', () => {
  test('an ask is held, and nothing else changes', async () => {
    const { session, run, waiting } = night();
    const { call } = session('a', PRESENT);
    expect(run(['away', ' 8H']).stdout).toContain('You are away until');
    expect(await call(PUSH)).toMatchObject({
      rule: 'person.absent',
      reason: expect.stringContaining('come back to it'),
    });
    const others = await Promise.all(['ls', 'acme sync', 'cat ~/.ssh/id_rsa'].map((command) => call(command)));
    expect(others.map(({ decision }) => decision)).toEqual(['allow', 'pass', 'deny']);
    expect(waiting()).toEqual(['a']);
    run(['away', 'off']);
    expect((await call(PUSH)).decision).toBe('ask');
  });

  test("a program's own prompt is not opened either, until the time is up", async () => {
    const { gate, home, project } = night();
    const ask = vi.fn(async () => true);
    const push = () =>
      gate.decide({ tool: 'Bash', input: { command: PUSH }, cwd: project }, { host: 'library', asking: 'none', ask });
    goAway(home, Date.now() + HOUR_MS);
    expect([(await push()).verdict.rule, ask.mock.calls.length]).toEqual(['person.absent', 0]);
    goAway(home, Date.now() - 1);
    expect((await push()).verdict.rule).toBe('person.approved');
  });

  test('"away off" shows what ran, what waits, what was denied and what undo holds', async () => {
    const { session, run, write, answer } = night();
    const { call } = session('a', PRESENT);
    await call('cat ~/.aws/credentials');
    run(['away', '8h']);
    write('project/a.txt', 'unsaved\n');
    answer((await call('git checkout a.txt')).id);
    for (const command of ['git checkout a.txt', 'ls', 'cat ~/.ssh/id_rsa']) await call(command);
    const { id } = await call(PUSH);
    const { stdout } = run(['away', 'off']);
    expect(stdout).toMatch(/in 1 session: 2 calls ran/);
    expect(stdout).toMatch(/Ran with your approval: 1.*\n.*git checkout a\.txt/);
    expect(stdout).toMatch(new RegExp(`Waiting for you: 1.*\n${id}.*${PUSH}`));
    expect(stdout).toMatch(/Denied: 1.*\n.*id_rsa/);
    expect(stdout).toMatch(/replaced: 1.*\n.*git checkout a\.txt/);
    expect(run(['away', 'off']).stdout).toBe('You were not away.\n');
  });

  test.each(['8', '0h', '31d', 'tonight'])('"away %s" is refused', (typed) => {
    const { status, stderr } = night().run(['away', typed]);
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining(`but not "${typed}"`) });
  });
});

describe('the agent hears of an approval', () => {
  test.each([
    ['a call', ({ call }) => call('acme sync').then(({ notice }) => notice)],
    ['a result', ({ ran }) => ran('ls').then((reply) => reply.hookSpecificOutput?.additionalContext)],
  ])('once with %s, and once before it ends its turn', async (_, next) => {
    const { session, answer } = night();
    const [a, b] = [session('a'), session('b')];
    const { id } = await a.call(PUSH);
    expect([await next(a), await a.send('Stop')]).toEqual([undefined, {}]);
    answer(id);
    expect(await next(b)).toBeUndefined();
    expect([await next(a), await next(a)]).toEqual([expect.stringContaining(`${id}: "${PUSH}"`), undefined]);
    expect([await a.send('Stop'), await a.send('Stop')]).toEqual([
      { decision: 'block', reason: expect.stringContaining(id) },
      {},
    ]);
  });

  test('but not once it has used it', async () => {
    const { session, answer } = night();
    const { call, send } = session('a');
    answer((await call(PUSH)).id);
    expect(await call(PUSH)).toMatchObject({ decision: 'allow', notice: undefined });
    expect(await send('Stop')).toEqual({});
  });
});

describe('an answer reaches the call that it was meant for', () => {
  test('each session has its own request', async () => {
    const { session, answer, waiting } = night();
    const [a, b] = [session('a'), session('b')];
    const [first, second] = [await a.call(PUSH), await b.call(PUSH)];
    expect(waiting()).toEqual(['a', 'b']);
    answer(second.id);
    expect([await a.call(PUSH), await b.call(PUSH)]).toMatchObject([{ id: first.id }, { decision: 'allow' }]);
    answer(first.id, 'rejected');
    expect([await a.call(PUSH), await b.call(PUSH)]).toMatchObject([
      { rule: 'person.rejected' },
      { rule: 'person.absent' },
    ]);
  });

  test('another run takes it over once the host has ended the session', async () => {
    const { session, answer, waiting } = night();
    const [a, b] = [session('a'), session('b')];
    const { id } = await a.call(PUSH);
    await b.call(PUSH);
    await a.send('SessionEnd');
    answer(id);
    expect([await b.call(PUSH), waiting(), await b.call(PUSH)]).toMatchObject([
      { decision: 'allow' },
      [],
      { decision: 'deny' },
    ]);
  });

  test.runIf(process.platform === 'linux')("or once the agent's process is gone, and not before", async () => {
    const { session, answer, root } = night();
    symlinkSync('/bin/sleep', join(root, 'claude'));
    const agent = spawn(join(root, 'claude'), ['60'], { env: {} });
    onTestFinished(() => void agent.kill());
    await once(agent, 'spawn');
    answer((await session('a', ABSENT, agent.pid).call(PUSH)).id);
    expect((await session('b').call(PUSH)).decision).toBe('deny');
    agent.kill();
    await once(agent, 'exit');
    expect((await session('b').call(PUSH)).decision).toBe('allow');
  });

  test.each([
    'git remote set-url origin https://example.com/other.git',
    'git config remote.origin.pushurl https://example.com/other.git',
    'git config url.https://example.org/.pushInsteadOf https://me:made-up@example.com/',
    'git commit -q --allow-empty -m more',
  ])('the approval of a push does not hold after %s', async (change) => {
    const { session, answer, sh } = night();
    const { call } = session('a');
    const held = await call(PUSH);
    expect(held.reason).toContain(`(commit ${sh('git rev-parse HEAD').slice(0, 10)}, at https://example.com/app.git)`);
    answer(held.id);
    sh(change);
    expect((await call(PUSH)).rule).toBe('person.absent');
  });

  test('a push with newer commits takes the place of the one that waited', async () => {
    const { session, sh, waiting } = night();
    await session('a').call('git push --all origin');
    sh('git branch topic $(git commit-tree -m more HEAD^{tree})');
    const { reason } = await session('a').call('git push --all origin');
    expect([waiting(), reason]).toEqual([['a'], expect.stringContaining(sh('git rev-parse topic').slice(0, 10))]);
  });

  test('a rejection covers the effects', async () => {
    const { session, answer, sh } = night();
    const { call } = session('a');
    answer((await call(PUSH)).id, 'rejected');
    sh('git commit -q --allow-empty -m more');
    for (const again of [`${PUSH} 2>&1`, `timeout 60 ${PUSH}`, 'npm test && git push -u origin HEAD:main'])
      expect((await call(again)).rule, again).toBe('person.rejected');
    expect((await call(PUSH, { timeout: 5000 })).rule).toBe('person.rejected');
    expect((await call('git push origin master')).rule).toBe('person.absent');
  });

  test('a call that a rule has come to allow needs no answer, and leaves no approval behind', async () => {
    const { session, answer, write, waiting } = night();
    const { call } = session('a');
    const [first, second] = [await call('rm -r ~/notes'), await call('rm -r ~/drafts')];
    answer(second.id);
    write(POLICY, { allow: ['Bash(rm -r *)'] });
    expect(waiting()).toEqual([]);
    expect(() => answer(first.id, 'rejected')).toThrow('needs no answer');
    expect((await call('rm -r ~/drafts')).rule).toBe('policy.allow');
    write(POLICY, {});
    expect((await call('rm -r ~/drafts')).rule).toBe('person.absent');
  });

  test('approving the call of a halted session comes with a warning', async () => {
    const { session, home } = night();
    const { id } = await session('a').call(PUSH);
    expect(caveatsOf(home, findRequest(home, id))).toEqual([]);
    markHalted(home, 'a');
    expect(caveatsOf(home, findRequest(home, id))).toEqual([expect.stringContaining('halted')]);
  });
});

describe("a prompt in the host's own window", () => {
  test.each([
    ['a yes', ({ ran }) => ran(PUSH)],
    ['a no', ({ send }) => send('Interrupt', { reason: 'permission_denied' })],
    ['a new message', ({ send }) => send('UserPromptSubmit', { prompt: 'Leave it.' })],
    ['the end of the session', ({ send }) => send('SessionEnd')],
  ])('is listed until %s', async (_, close) => {
    const { session, waiting } = night();
    const a = session('a', PRESENT);
    await a.call(PUSH);
    await a.ran('ls');
    expect(waiting()).toEqual(['a at a prompt']);
    await close(a);
    expect(waiting()).toEqual([]);
  });

  test('is listed for a pass once the host says that it waits', async () => {
    const { session, waiting } = night();
    const { call, send, ran } = session('a', PRESENT);
    await call('acme sync');
    expect(waiting()).toEqual([]);
    await send('Notification', { notification_type: 'permission_prompt' });
    expect(waiting()).toEqual(['a at a prompt']);
    await ran('acme sync');
    expect(waiting()).toEqual([]);
  });

  test('ends the wait of the same call in a run that is over', async () => {
    const { session, waiting } = night();
    const [a, b] = [session('a'), session('b', PRESENT)];
    await a.call(PUSH);
    await a.send('SessionEnd');
    await b.call(PUSH);
    await b.ran(PUSH);
    expect(waiting()).toEqual([]);
  });
});
