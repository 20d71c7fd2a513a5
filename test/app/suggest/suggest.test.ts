import { describe, expect, it } from 'vitest';
import { suggestGrants } from '../../../src/app/suggest/suggest.ts';
import { createGate } from '../../../src/gate/gate.ts';
import { answerRequest, findRequest } from '../../../src/gate/person/answers.ts';
import { PUSH, personHome } from '../../support/person.ts';

type Answer = 'yes' | 'no' | 'silence';

/** A home whose ledger is filled by the gate itself, with the person answering at the host's prompt. */
function habits(policy: object = {}) {
  const scratch = personHome(policy);
  const { home, project } = scratch;
  const gate = createGate({ home });
  let count = 0;
  async function make(calls: readonly (string | object)[], answer: Answer = 'yes', attended = true) {
    const verdicts = [];
    for (const each of calls) {
      const call = { cwd: project, ...(typeof each === 'string' ? { tool: 'Bash', input: { command: each } } : each) };
      const origin = { host: 'claude', event: 'PreToolUse', session: 's', callId: `c${count++}`, attended };
      const { verdict } = await gate.decide(call, origin);
      if (answer === 'yes' && verdict.decision !== 'deny')
        await gate.observe({ kind: 'result', call, result: '' }, origin);
      if (answer === 'no') await gate.observe({ kind: 'refusal', by: 'person' }, origin);
      verdicts.push(verdict);
    }
    return verdicts;
  }
  const suggested = () =>
    suggestGrants(home).suggestions.map(({ subject, readOnly, saved }) => [subject, readOnly, saved]);
  return { ...scratch, make, suggested };
}

const thrice = <Item>(item: Item) => [item, item, item];
const each = (form: string) => ['a', 'b', 'c'].map((word) => form.replace('%', word));

describe('suggest', () => {
  it.each<[string, (string | object)[], unknown[]]>([
    [
      'one command, however it is wrapped',
      ['zork sync', 'timeout 5 zork sync', 'zork sync | head'],
      [['Bash(zork sync)', false, 3]],
    ],
    ['the words that commands share', each('zork issue show %'), [['Bash(zork issue show *)', false, 3]]],
    ['only reading on a host', each('ssh logs-1 grep % /var/log/x'), [[{ host: 'logs-1' }, true, 3]]],
    ['an approved command as it stands', thrice('killall -r "my app"'), [["Bash(killall -r 'my app')", false, 3]]],
    ['one tool of a server', thrice({ tool: 'mcp__a__b', input: {} }), [['mcp__a__b', false, 3]]],
    [
      'one domain',
      each('https://x.test/%').map((url) => ({ tool: 'WebFetch', input: { url } })),
      [['WebFetch(domain:x.test)', true, 3]],
    ],
    ['nothing for two calls', ['zork sync', 'zork sync'], []],
    ['no whole program', each('zork %'), []],
    ['no wildcard for what runs anything', each('zork exec %'), []],
    ['no wildcard for packages', each('npm install pkg-%'), []],
    ['no wildcard for what was asked about', each('killall -r %'), []],
    ['no wildcard that the agent typed', thrice("killall -r '*'"), []],
    ['nothing on the floor', thrice('zork sync; cat ~/.ssh/id_rsa'), []],
    ['nothing that needs a person', thrice(`zork sync; ${PUSH}`), []],
    ['nothing that shows a secret', thrice('gh auth token'), []],
    ['nothing that one grant would not settle', thrice('zork sync; frob sync'), []],
  ])('proposes %s', async (_, calls, expected) => {
    const { make, suggested } = habits();
    await make(calls);
    expect(suggested()).toEqual(expected);
  });

  it.each([[{ ask: ['Bash(zork *)'] }], [{ allow: ['Bash(zork *)'] }]])('yields to the policy %j', async (policy) => {
    const { make, suggested, write } = habits();
    await make(thrice('zork sync'));
    write('.config/gatehouse/policy.jsonc', policy);
    expect(suggested()).toEqual([]);
  });

  it('narrows around a refusal, and takes no silence for a yes', async () => {
    const { make, suggested } = habits();
    await make([...each('zork show %'), ...thrice('zork show d')]);
    await make(['zork show all'], 'no');
    await make(thrice('killall -r vite'), 'silence');
    expect(suggested()).toEqual([['Bash(zork show d)', false, 3]]);
  });

  it('counts approvals of held calls', async () => {
    const { make, suggested, home } = habits();
    for (const command of thrice('killall -r vite')) {
      const [held] = await make([command], 'silence', false);
      answerRequest(home, findRequest(home, held?.approval ?? ''), 'approved');
      await make([command], 'yes', false);
    }
    expect(suggested()).toEqual([['Bash(killall -r vite)', false, 3]]);
    expect(suggestGrants(home)).toMatchObject({ asks: 3, approved: 3 });
  });

  it('warns only while nearly every ask gets a yes', async () => {
    const { make, run } = habits();
    await make(Array(10).fill(PUSH));
    expect(run(['suggest']).stdout).toMatch(/nothing to suggest.*You approved 10 of 10 asks/s);
    await make([PUSH, PUSH], 'no');
    expect(JSON.parse(run(['suggest', '--json']).stdout)).toMatchObject({ asks: 12, approvesNearlyAll: false });
  });

  it('prints a command that makes the grant', async () => {
    const { make, run, json, spawn, agree, suggested } = habits();
    await make(thrice('zork note "a; b"'));
    expect(run(['suggest']).stdout).toContain('up to 3 prompts (0 approved, 3 passed to the host)');
    const { command } = json('suggest')[0].suggestions[0];
    const words = spawn('bash', ['-c', `printf '%s\\n' ${command}`])
      .stdout.trim()
      .split('\n');
    agree(...words.slice(1));
    expect((await make(['zork note "a; b"', 'zork note c'])).map(({ decision }) => decision)).toEqual([
      'allow',
      'pass',
    ]);
    expect(suggested()).toEqual([]);
  });
});
