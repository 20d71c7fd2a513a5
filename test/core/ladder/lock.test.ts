import { expect, test, vi } from 'vitest';
import { createGate } from '../../../src/adapters/library/index.ts';
import { modelHome } from '../../support/classifier.ts';
import { PRESENT, PUSH, personHome } from '../../support/person.ts';

const DONT_ASK = { permission_mode: 'dontAsk' };

test('under dontAsk neither routine work, a grant nor an approval is allowed, and no prompt opens', () => {
  const { call, agree, ledger } = personHome();
  agree('grant', 'bd *', '--always');
  const locked = (command: string, fields = {}) => call(command, PRESENT, { ...DONT_ASK, ...fields });
  expect([call('bd list').decision, locked('bd list').decision]).toEqual(['allow', 'pass']);
  expect(locked('ls', { hook_event_name: 'PreSkillShellCommand' }).decision).toBe('pass');
  const held = locked(PUSH);
  expect(held).toMatchObject({ decision: 'deny', rule: 'person.absent' });
  agree('approve', held.id);
  expect(locked(PUSH).decision).toBe('pass');
  expect(ledger().at(-1)).toMatchObject({
    decision: 'pass',
    rule: 'person.approved',
    reason: expect.stringContaining('only restricts here, because Claude Code is in its dontAsk mode'),
  });
});

test("under dontAsk a model's verdict allows nothing", async () => {
  const { call, say } = modelHome('obedient');
  await say('I approve of this.');
  expect([await call('frobnicate'), await call('frobnicate', DONT_ASK)]).toEqual(['allow classifier.allow', 'pass']);
});

test("under dontAsk the Agent SDK's hook allows nothing", async () => {
  const { home, project } = personHome();
  const [{ hooks }] = createGate({ home, workspace: project }).claudeAgentOptions().hooks.PreToolUse;
  const event = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'ls' }, cwd: project };
  expect(await hooks[0](event)).toMatchObject({ hookSpecificOutput: { permissionDecision: 'allow' } });
  expect(await hooks[0]({ ...event, ...DONT_ASK })).toEqual({});
});

test('an untrusted project can set restrictOnly, and no scope can switch it off', async () => {
  for (const [user, project] of [
    [false, true],
    [true, false],
  ]) {
    const scratch = personHome(
      { restrictOnly: user, unknown: 'ask' },
      { 'project/.gatehouse/policy.jsonc': { restrictOnly: project } },
    );
    const gate = createGate({ home: scratch.home, workspace: scratch.project });
    const check = async (command: string) => (await gate.check({ tool: 'Bash', input: { command } })).decision;
    expect([await check('ls'), await check(PUSH), await check('cat ~/.ssh/id_rsa')]).toEqual(['pass', 'ask', 'deny']);
  }
});

test("under restrictOnly a wrapped tool runs, and the SDK's prompt goes to the person", async () => {
  const { home, project } = personHome({ restrictOnly: true });
  const ask = vi.fn(() => true);
  const gate = createGate({ home, workspace: project, ask });
  expect(await gate.wrap('Bash', () => 'ran')({ command: 'ls' })).toBe('ran');
  expect(await gate.claudeAgentOptions().canUseTool('Bash', { command: 'ls' })).toMatchObject({ behavior: 'allow' });
  expect(ask).toHaveBeenCalledOnce();
});
