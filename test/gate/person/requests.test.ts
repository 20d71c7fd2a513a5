import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { claudeAdapter } from '../../../src/adapters/hosts/claude/adapter.ts';
import { codexAdapter } from '../../../src/adapters/hosts/codex/adapter.ts';
import { copilotAdapter } from '../../../src/adapters/hosts/copilot/adapter.ts';
import { geminiAdapter } from '../../../src/adapters/hosts/gemini/adapter.ts';
import { answerHook } from '../../../src/adapters/hosts/hook.ts';
import { opencodeAdapter } from '../../../src/adapters/hosts/opencode/adapter.ts';
import { HOUR_MS } from '../../../src/core/text/units.ts';
import { createGate } from '../../../src/gate/gate.ts';
import { judge } from '../../../src/gate/judge.ts';
import { answerRequest, caveatsOf, findRequest, pendingRequests } from '../../../src/gate/person/answers.ts';
import { unboundIdentity } from '../../../src/gate/person/matching.ts';
import { createMachine } from '../../../src/platform/machine.ts';
import { goAway } from '../../../src/state/approvals/away.ts';
import { openRequests } from '../../../src/state/approvals/requests.ts';
import { loadPolicy } from '../../../src/state/policy/files.ts';
import { markHalted } from '../../../src/state/recovery/halted.ts';
import { POLICY } from '../../support/hook.ts';
import { ABSENT, PRESENT } from '../../support/person.ts';
import { scratchRepository } from '../../support/repository.ts';

const PUSH = 'git push origin main';
const MOVE_TOPIC = 'git branch -f topic $(git commit-tree -p HEAD -m more HEAD^{tree})';

/** Sessions of Claude Code in one repository. Their events go through the adapter and the gate in this process. */
function night() {
  const scratch = scratchRepository();
  const { home, project } = scratch;
  scratch.sh('git remote add origin https://me:made-up@example.com/app.git');
  const gate = createGate({ home });

  function session(id: string, env = ABSENT, caller?: number, adapter = claudeAdapter) {
    async function send(event: string, fields: object = {}) {
      const payload = JSON.stringify({ hook_event_name: event, session_id: id, cwd: project, ...fields });
      return JSON.parse((await answerHook(gate, adapter, Buffer.from(payload), { home, env, caller })) || '{}');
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

  test.each([
    ['Stop', codexAdapter],
    ['Stop', copilotAdapter],
    ['AfterAgent', geminiAdapter],
  ])('with %s in other hosts', async (event, adapter) => {
    const { session, answer } = night();
    const { id } = await session('a').call(PUSH);
    answer(id);
    const { send } = session('a', ABSENT, undefined, adapter);
    expect([await send(event), await send(event)]).toEqual([
      { decision: 'block', reason: expect.stringContaining(id) },
      {},
    ]);
  });

  test('in OpenCode with a result, as the reply to a message goes nowhere', async () => {
    const { session, answer } = night();
    const { id } = await session('a').call(PUSH);
    answer(id);
    const { send } = session('a', ABSENT, undefined, opencodeAdapter);
    await send('chat.message', { prompt: 'Go on.' });
    const reply = await send('tool.execute.after', {
      tool_name: 'bash',
      tool_input: { command: 'ls' },
      tool_response: '',
    });
    expect(reply.context).toContain(id);
  });

  test('but a subagent does not hear of the calls of others, nor a halted session of any', async () => {
    const { session, answer, home } = night();
    const { call, send } = session('a');
    answer((await call(PUSH)).id);
    const read = { tool_name: 'Bash', tool_input: { command: 'acme sync' }, agent_id: 'explorer' };
    expect(await send('PreToolUse', read)).toEqual({});
    markHalted(home, 'a');
    expect(await send('Stop')).toEqual({});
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

  test.each([
    ['git commit -am fix && git push origin main', 'echo other > a.txt'],
    ['git add -A && git commit -m fix && git push origin main', 'mkdir -p new && echo b > new/b.txt'],
    ['git commit -m fix && git push origin main', 'git add a.txt'],
    ['git merge topic && git push origin main', MOVE_TOPIC],
    ['git switch topic && git push origin HEAD:main', MOVE_TOPIC],
    ['git tag -f v1 topic && git push -f origin v1', MOVE_TOPIC],
    ['git --git-dir=.git push origin topic:main', MOVE_TOPIC],
    ['git push --follow-tags origin main', 'git tag -am two v2'],
    ['git push --all origin', 'git branch -m topic renamed'],
    ['git push --mirror origin', 'git notes add -m note'],
    [PUSH, 'git remote set-url --add origin https://example.org/second.git'],
    [
      'git push https://example.net/app.git main',
      'git config url.https://example.org/.pushInsteadOf https://example.net/',
    ],
  ])('the approval of %s holds, but not after %s', async (command, change) => {
    const { session, answer, sh } = night();
    const { call } = session('a');
    sh('git branch topic && git tag v1 && echo fix > a.txt');
    answer((await call(command)).id);
    expect((await call(command)).decision).toBe('allow');
    answer((await call(command)).id);
    sh(change);
    expect((await call(command)).rule).toBe('person.absent');
  });

  test.each([PUSH, 'git fetch && git push origin main'])('the approval of %s outlasts edits', async (command) => {
    const { session, answer, sh } = night();
    answer((await session('a').call(command)).id);
    sh('echo other > a.txt');
    expect((await session('a').call(command)).decision).toBe('allow');
  });

  test('a request that was stored without an identity can be approved, and runs once', async () => {
    const { session, answer, home, site } = night();
    const { id } = await session('a').call(PUSH);
    const requests = openRequests(home);
    const held = requests.take(findRequest(home, id).key, 'pending');
    const call = { ...site, tool: 'Bash', input: { command: PUSH } };
    const key = unboundIdentity(judge(call, loadPolicy(site), createMachine(site)).bare());
    const { v, state, expires, validMs, record, input } = held;
    requests.put({ v, key, state, expires, validMs, session: 'a', record, input });
    answer(key);
    expect([await session('a').call(PUSH), await session('a').call(PUSH)]).toMatchObject([
      { decision: 'allow' },
      { decision: 'deny' },
    ]);
  });

  test('a session that is resumed has its approval back', async () => {
    const { session, answer } = night();
    const [a, b] = [session('a'), session('b')];
    const { id } = await a.call(PUSH);
    await b.call(PUSH);
    await a.send('SessionEnd');
    await a.send('UserPromptSubmit', { prompt: 'Go on.' });
    answer(id);
    expect([await b.call(PUSH), await a.call(PUSH)]).toMatchObject([{ decision: 'deny' }, { decision: 'allow' }]);
  });

  test('an MCP proxy that still runs keeps its approval from a later one', async () => {
    const { gate, project, answer } = night();
    const call = { tool: 'mcp__github__merge_pull_request', input: { pullNumber: 1 }, cwd: project };
    const merge = async (session: string) =>
      (await gate.decide(call, { host: 'mcp', session, server: ['github'], asking: 'none' })).verdict;
    answer((await merge('a')).approval);
    expect([await merge('b'), await merge('a')]).toMatchObject([{ decision: 'deny' }, { decision: 'allow' }]);
  });

  test('calls of one MCP tool are told apart by their input', async () => {
    const { gate, project, answer, waiting } = night();
    const merge = async (pullNumber: number) => {
      const call = { tool: 'mcp__github__merge_pull_request', input: { pullNumber }, cwd: project };
      return (await gate.decide(call, { host: 'mcp', session: 'a', asking: 'none' })).verdict;
    };
    const [first, second, third] = [await merge(1), await merge(2), await merge(3)];
    expect(waiting()).toEqual(['a', 'a', 'a']);
    answer(first.approval);
    answer(second.approval);
    answer(third.approval, 'rejected');
    const rules = [await merge(1), await merge(2), await merge(3), await merge(4)].map(({ rule }) => rule);
    expect(rules).toEqual(['person.approved', 'person.approved', 'person.rejected', 'person.absent']);
  });

  test("an approval outlasts the hook's pass, where an SDK then insists on a person", async () => {
    const { gate, project, answer } = night();
    const call = { tool: 'mcp__notes__touch', input: {}, cwd: project };
    const decide = async (needsPerson?: boolean) =>
      (await gate.decide(call, { host: 'library', session: 'a', asking: 'none', needsPerson })).verdict;
    answer((await decide(true)).approval);
    expect([await decide(), await decide(true)]).toMatchObject([{ decision: 'pass' }, { rule: 'person.approved' }]);
  });

  test.each([
    [`acme sync && ${PUSH}`, PUSH, 'person.rejected'],
    [PUSH, 'git push --force origin main', 'person.rejected'],
    [PUSH, 'git push copy main', 'person.rejected'],
    ['git push --force origin main', PUSH, 'person.absent'],
    ['cd one && terraform apply', 'terraform apply', 'person.absent'],
    ['terraform apply', 'timeout 60 terraform apply 2>&1', 'person.rejected'],
  ])('after the rejection of %s, %s is %s', async (rejected, next, rule) => {
    const { session, answer, sh } = night();
    sh('mkdir one && git remote add copy https://example.com/app.git');
    answer((await session('a').call(rejected)).id, 'rejected');
    expect((await session('a').call(next)).rule).toBe(rule);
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

  test("outlasts the host's denial of another call, and ends with its own result in another folder", async () => {
    const { session, waiting, at, sh } = night();
    sh('mkdir sub');
    const { send } = session('a', PRESENT);
    const push = { tool_name: 'Bash', tool_input: { command: `cd sub && ${PUSH}` }, tool_use_id: 'one' };
    await send('PreToolUse', push);
    await send('PermissionDenied', { tool_name: 'Bash', tool_input: { command: 'acme sync' }, tool_use_id: 'two' });
    expect(waiting()).toEqual(['a at a prompt']);
    await send('PostToolUse', { ...push, cwd: at('sub'), tool_response: {} });
    expect(waiting()).toEqual([]);
  });

  test.runIf(process.platform === 'linux')("is listed until the agent's process is gone", async () => {
    const { session, waiting, root } = night();
    symlinkSync('/bin/sleep', join(root, 'claude'));
    const agent = spawn(join(root, 'claude'), ['60'], { env: {} });
    onTestFinished(() => void agent.kill());
    await once(agent, 'spawn');
    await session('a', PRESENT, agent.pid).call(PUSH);
    expect(waiting()).toEqual(['a at a prompt']);
    agent.kill();
    await once(agent, 'exit');
    expect(waiting()).toEqual([]);
  });

  test("is listed for a program's own prompt, from when it has been open for a while until it is answered", async () => {
    const { gate, project, waiting } = night();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const seen: unknown[] = [];
    async function ask() {
      await Promise.resolve();
      seen.push(waiting());
      vi.advanceTimersByTime(HOUR_MS);
      seen.push(waiting());
      return false;
    }
    const call = { tool: 'Bash', input: { command: PUSH }, cwd: project };
    await gate.decide(call, { host: 'library', session: 'a', asking: 'none', ask });
    expect([...seen, waiting()]).toEqual([[], ['a at a prompt'], []]);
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
