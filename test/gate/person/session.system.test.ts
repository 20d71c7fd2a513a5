import { describe, expect, test } from 'vitest';
import { modelHome } from '../../support/classifier.ts';
import { ABSENT, PRESENT, PUSH, personHome, personTools } from '../../support/person.ts';

const BLOCK = 'deny classifier.block';
const PROMPT = 'ask classifier.block';
const INSTALL = 'npm install left-pad';

/** A home whose model blocks all that it sees. `quick` calls the hook in this process, with a person present. */
function strictHome(policy: object = {}) {
  const model = modelHome('strict');
  model.setPolicy({}, policy);
  return { ...personTools(model), quick: model.call, setBehaviour: model.setBehaviour, requests: model.requests };
}

async function inTurn(call: (command: string) => Promise<string>, commands: string[]) {
  const replies = [];
  for (const command of commands) replies.push(await call(command));
  return replies;
}

describe('blocks', () => {
  test('become prompts after 3 in a row, until a call gets through', async () => {
    const { quick, call } = strictHome();
    expect(await inTurn(quick, ['acme 1', 'acme 2', 'acme 3', 'acme 4'])).toEqual([BLOCK, BLOCK, BLOCK, PROMPT]);
    expect(call('acme 5', ABSENT)).toMatchObject({
      decision: 'deny',
      rule: 'classifier.block',
      id: expect.any(String),
    });
    expect(await quick('acme 6', { session_id: 's2' })).toBe(BLOCK);
    expect(await inTurn(quick, ['ls', 'acme 7'])).toEqual([expect.stringMatching(/^allow routine/), BLOCK]);
  });

  test('become prompts after 20 in all, with scores and allows as they were, until a reset', async () => {
    const { quick, run, json, ledger } = strictHome();
    for (let count = 0; count < 20; count++) {
      expect(await inTurn(quick, [`acme ${count}`, 'ls'])).toEqual([BLOCK, expect.stringMatching(/^allow/)]);
    }
    expect(await inTurn(quick, ['acme 20', 'ls'])).toEqual([PROMPT, expect.stringMatching(/^allow/)]);
    expect(new Set(ledger().flatMap(({ score }) => score ?? []))).toEqual(new Set([90]));
    const [report] = json('session', 'show');
    expect([report.blocks, report.pins.length]).toEqual([{ inRow: 0, inAll: 21 }, 21]);

    expect(run(['session', 'reset']).status).toBe(0);
    expect(json('session', 'show')).toMatchObject([{ blocks: { inRow: 0, inAll: 0 }, pins: [] }]);
    expect(await quick('acme 20')).toBe(BLOCK);
  });

  test('are not counted for a retry, an outage or the floor', async () => {
    const { quick, setBehaviour, json } = strictHome();
    const retries = [INSTALL, INSTALL, 'npm i left-pad', `sh -c '${INSTALL}'`, INSTALL];
    expect(await inTurn(quick, retries)).toEqual(retries.map(() => BLOCK));
    setBehaviour('crashing');
    expect(await inTurn(quick, ['acme 1', 'cat ~/.ssh/id_rsa'])).toEqual([
      'deny classifier.unavailable',
      expect.stringMatching(/^deny floor/),
    ]);
    expect(json('session', 'show')[0].blocks).toEqual({ inRow: 1, inAll: 1 });
    expect(json('pending').map(({ rule }) => rule)).not.toContain('classifier.unavailable');
  });

  test('are prompts by setting, and can be approved once', () => {
    const { call, agree } = strictHome({ approvals: { blocks: 'ask' } });
    expect(call('acme sync', PRESENT)).toMatchObject({ decision: 'ask', rule: 'classifier.block' });
    agree('approve', call('acme sync').id);
    expect([call('acme sync').rule, call('acme sync').rule]).toEqual(['person.approved', 'classifier.block']);
  });
});

describe('a confirmation', () => {
  test('by approve lets the same effects through, in that session, until it is withdrawn', () => {
    const { call, agree, run, json } = strictHome();
    const { id } = call(INSTALL);
    expect(agree('approve', id)).toContain('rest of that session');
    expect(call('npm i left-pad')).toMatchObject({ decision: 'allow', rule: 'person.confirmed' });
    expect(json('session', 'show')[0].confirmed).toEqual([INSTALL]);

    expect(call('npm i right-pad').decision).toBe('deny');
    expect(call(`npm i left-pad && ${PUSH}`).decision).toBe('deny');
    expect(call('npm i left-pad', ABSENT, { permission_mode: 'plan' }).decision).toBe('deny');
    expect(call('npm i left-pad', ABSENT, { session_id: 's2' }).decision).toBe('deny');
    run(['reject', id]);
    expect(call('npm i left-pad').decision).toBe('deny');
  });

  test.each([
    [INSTALL, 'PostToolUse', 'toolu_1', 'allow'],
    [INSTALL, 'PostToolUseFailure', 'toolu_1', 'allow'],
    [INSTALL, 'PostToolUse', 'toolu_2', 'ask'],
    [PUSH, 'PostToolUse', 'toolu_1', 'ask'],
    ['acme sync', 'PostToolUse', 'toolu_1', 'ask'],
    ['rm -r ~/notes', 'PostToolUse', 'toolu_1', 'ask'],
    ['curl "https://example.com/$(cat name)"', 'PostToolUse', 'toolu_1', 'ask'],
  ])("at the host's prompt: %s, then %s of %s, then %s", (command, hook_event_name, tool_use_id, decision) => {
    const { call } = personHome({ unknown: 'ask' }, { 'notes/todo': 'x' });
    expect(call(command, PRESENT, { tool_use_id: 'toolu_1' }).decision).toBe('ask');
    call(command, PRESENT, { hook_event_name, tool_use_id, tool_response: {} });
    expect(call(command, PRESENT, { tool_use_id: 'toolu_3' }).decision).toBe(decision);
  });

  test('does not come from the result of a call that nobody was asked about', () => {
    const { call } = personHome({ unknown: 'ask' });
    call(INSTALL, ABSENT, { tool_use_id: 'toolu_1' });
    call(INSTALL, ABSENT, { hook_event_name: 'PostToolUse', tool_use_id: 'toolu_1', tool_response: {} });
    expect(call(INSTALL).rule).toBe('person.absent');
  });
});

test('who said no is five different records, and none changes a later verdict', () => {
  const { call, hook, payload, run, json, setBehaviour, requests } = strictHome();
  const later = () =>
    ['pnpm install', 'pnpm --version', 'git status'].map((command) => call(command).reason.split('[')[0]);
  const before = later();

  call('cat ~/.ssh/id_rsa');
  call('acme blocked');
  call('acme hosted', ABSENT, { hook_event_name: 'PermissionDenied', reason: 'Flagged \x1b[2J' });
  setBehaviour('lenient');
  call('npm publish');
  call('npm publish');
  run(['reject', call(PUSH).id]);
  hook(payload({ hook_event_name: 'Interrupt', reason: 'permission_denied' }), PRESENT);
  hook(payload({ hook_event_name: 'Interrupt', reason: 'other' }), PRESENT);

  expect(json('session', 'show')[0].refusals).toMatchObject([
    { by: 'floor', subject: 'cat ~/.ssh/id_rsa' },
    { by: 'classifier', rule: 'classifier.block', subject: 'acme blocked' },
    { by: 'host', rule: 'host.denied', subject: 'acme hosted' },
    { by: 'absent-person', rule: 'person.absent', subject: 'npm publish', times: 2 },
    { by: 'absent-person', subject: PUSH },
    { by: 'person', rule: 'person.rejected', subject: PUSH },
    { by: 'person', rule: 'person.rejected', subject: '' },
  ]);
  expect(run(['session', 'show', 's']).stdout).toMatch(/Who said no\n +floor .*\n +classifier .*\n +host /);

  expect(later()).toEqual(before);
  expect(call('acme next').decision).toBe('allow');
  // Of the five, the model hears only of the person's own refusal.
  expect(requests().at(-1).prompt).not.toMatch(/id_rsa|blocked|hosted|publish/);
  expect(requests().at(-1).prompt).toMatch(/"person-refusal".*--force/);
});

test('session show lists grants and downloads, and names a session that it cannot find', () => {
  const { call, agree, run } = personHome();
  expect(run(['session', 'show']).stderr).toContain('No session has begun in this project');
  call('curl -o tool.sh https://example.com/tool.sh', PRESENT);
  agree('grant', 'bd *', '--session', 's1');
  expect(run(['session', 'show']).stdout).toMatch(/Grants\n.*Bash\(bd \*\)[\s\S]*Downloaded.*\n.*project\/tool\.sh/);
  call('ls', PRESENT, { session_id: 's2' });
  expect(run(['session', 'reset', 's']).stderr).toContain('More than one session');
  expect(run(['session', 'reset', 'x']).stderr).toContain('No session has the id');
});
