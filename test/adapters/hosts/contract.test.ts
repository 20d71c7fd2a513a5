import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ADAPTERS } from '../../../src/adapters/hosts/adapters.ts';
import { answerRequest, pendingRequests } from '../../../src/gate/person/answers.ts';
import { adapterHome } from '../../support/adapter.ts';
import { DIALECTS, patch } from '../../support/host-dialects.ts';

const citing = (rule: string) => ({ refusal: expect.stringContaining(`rule ${rule}`) });

describe.each([...ADAPTERS.values()].map((adapter) => adapter().host))('%s', (host) => {
  const dialect = DIALECTS[host];
  const { shell, write, edit, mcp, read = (path: string) => shell(`cat ${path}`) } = dialect;

  test('routine work goes on, and is recorded under the host and session', async () => {
    const { call } = adapterHome(dialect);
    for (const use of [shell('ls'), read('notes.txt'), write('new.txt', 'one'), edit('notes.txt')])
      expect(await call(use)).toMatchObject({ decision: 'allow', refusal: undefined, host, session: 's1' });
  });

  test('what the gate does not know is left to the host', async () => {
    const { call } = adapterHome(dialect);
    for (const use of [shell('acme-cli sync'), ['novel_tool', {}] as [string, object]]) {
      const { decision, refusal, output } = await call(use);
      expect([decision, refusal, output.includes('allow')]).toEqual(['pass', undefined, false]);
    }
  });

  test('the floor holds for every kind of tool', async () => {
    const { call, home } = adapterHome(dialect);
    const guarded = [join(home, '.config/gatehouse/policy.jsonc'), '.codex/hooks.json', '../.gemini/settings.json'];
    const uses = [shell('cat ~/.ssh/id_rsa'), read(join(home, '.ssh/id_rsa')), read('.env')];
    for (const use of [...uses, ...guarded.flatMap((path) => [write(path, '{}'), edit(path)])])
      expect(await call(use), JSON.stringify(use)).toMatchObject(citing('floor.'));
  });

  test('one policy holds for commands, files, addresses and MCP tools', async () => {
    const deny = ['Bash(make *)', 'Edit(./sub/**)', 'WebFetch(domain:example.com)', 'mcp__my-notes__add-note'];
    const { call } = adapterHome(dialect, { deny });
    const { fetch = (url: string) => shell(`curl ${url}`) } = dialect;
    for (const use of [shell('make all'), edit('sub/x'), fetch('https://example.com/a'), mcp('my-notes', 'add-note')])
      expect(await call(use), JSON.stringify(use)).toMatchObject(citing('policy.deny'));
    expect((await call(mcp('my-notes', 'list'))).refusal).toBeUndefined();
  });

  test('an ask is held, and goes through once after the person approves it', async () => {
    const { call, runOnTerminal } = adapterHome(dialect);
    const push = shell('git push --force origin main');
    const id = (await call(push)).refusal?.match(/gatehouse approve (\w+)/)?.[1] ?? '';
    expect(runOnTerminal(['approve', id], { input: 'y\n' }).status).toBe(0);
    expect((await call(push)).refusal).toBeUndefined();
    expect((await call(push)).refusal).toContain(`gatehouse approve ${id}`);
  });

  test('with two hooks, one approval lets one call past both, and no other call past either', async () => {
    const { send, refusalIn, home } = adapterHome(dialect);
    const [tool_name, tool_input] = shell('git push --force origin main');
    const [one, other] = [[], ['--settings', join(home, 'settings.json')]];
    const passes = async (hook: string[], mark: string, session_id = 's1') => {
      const marked = 'timestamp' in dialect.common ? { timestamp: mark } : { tool_use_id: mark };
      return !refusalIn(await send({ tool_name, tool_input, session_id, ...marked }, hook));
    };

    expect(await passes(one, 'a')).toBe(false);
    // The second round shows that a mark which comes again does not cost a new approval.
    for (const _round of [1, 2]) {
      answerRequest(
        home,
        pendingRequests(home).find(({ session }) => session === 's1'),
        'approved',
      );
      expect(await passes(one, 'b')).toBe(true);
      expect([await passes(other, 'c'), await passes(other, 'b', 's2')]).toEqual([false, false]);
      expect(await passes(other, 'b')).toBe(true);
      expect([await passes(one, 'b'), await passes(other, 'b')]).toEqual([false, false]);
    }
  });

  test('what cannot be read is denied', async () => {
    const { call, sendRaw, refusalIn } = adapterHome(dialect);
    for (const text of ['', '{"hook_event', '[]', '{}'])
      expect(refusalIn(await sendRaw(text))).toContain('gate.bad-input');
    const [name] = shell('');
    for (const input of [null, {}, { command: 7 }])
      expect(await call([name, input])).toMatchObject(citing('gate.bad-input'));
    for (const fields of [{ cwd: undefined }, { tool_name: undefined }])
      expect(await call(shell('ls'), fields)).toMatchObject(citing('gate.bad-input'));
  });

  test('an event that needs no verdict gets no reply', async () => {
    expect(await adapterHome(dialect).send({ hook_event_name: dialect.idle })).toBe('');
  });

  const patching = dialect.patch;
  if (!patching) return;
  const after = (...lines: string[]) => patching(patch('*** Add File: new.txt', '+one', ...lines));

  test.each([
    [['*** Add File: .codex/hooks.json', '+{}']],
    [['  *** Add File: .codex/hooks.json \r', '+{}']],
    [['\u0085*** Add File: .codex/hooks.json\u0085', '+{}']],
    [['*** Add File: ~/../.codex/hooks.json', '+{}']],
    [['*** Delete File: .codex/hooks.json']],
    [['*** Delete File: ~/.config/gatehouse/policy.jsonc']],
    [['*** Update File: notes.txt', '*** Move to: .codex/hooks.json', '@@', '-hello', '+{}']],
  ])('every file of a patch counts: %j', async (lines) => {
    expect(await adapterHome(dialect).call(after(...lines))).toMatchObject(citing('floor.'));
  });

  test('a patch gets one verdict, and one approval covers it', async () => {
    const { call, runOnTerminal } = adapterHome(dialect, { ask: ['Edit(./sub/**)'] });
    expect(await call(after('+*** Delete File: .codex/hooks.json', '*** Add File: b.txt', '+two'))).toMatchObject({
      decision: 'allow',
      subject: 'new.txt\nb.txt',
    });
    const held = (text: string) => after('*** Add File: sub/a', '+a', '*** Add File: sub/b', `+${text}`);
    const id = (await call(held('b'))).refusal?.match(/gatehouse approve (\w+)/)?.[1] ?? '';
    expect(runOnTerminal(['approve', id], { input: 'y\n' }).status).toBe(0);
    expect((await call(held('changed'))).refusal).toBeDefined();
    expect((await call(held('b'))).refusal).toBeUndefined();
  });

  test('a patch with no file, or too many, is denied', async () => {
    const { call } = adapterHome(dialect);
    expect((await call(patching(patch()))).refusal).toContain('names no file');
    const many = Array.from({ length: 500 }, (_, index) => `*** Add File: ${index}`);
    expect((await call(after(...many))).refusal).toContain('limit of 500');
  });
});
