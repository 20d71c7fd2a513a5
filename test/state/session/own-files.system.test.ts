import { appendFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { createGate, type Origin } from '../../../src/gate/gate.ts';
import { locationsOf } from '../../../src/platform/locations.ts';
import { SaveStore } from '../../../src/state/saves/store.ts';
import { scratchRepository } from '../../support/repository.ts';

const FILES = { 'a.txt': 'a\n', 'src/app.js': '1\n', '.gitignore': 'dist\n', 'web/.gitignore': '/out\n' };
const WORK =
  'echo mine > notes.md; mkdir tpl; echo 1 > tpl/one; echo 2 > tpl/two; tar cf ../t.tar tpl/one --transform s,tpl,pkg,';
/** Longer than a tick of the clock that stamps files. */
const TICK_MS = 25;

/** The gate sees calls before they run, and their results only where a test says so. */
async function session(setUp = '') {
  const scratch = scratchRepository(FILES);
  const { home, project, sh, at } = scratch;
  sh(`${WORK}; ${setUp}`);
  await sleep(TICK_MS);
  const gate = createGate({ home });
  const origin: Origin = { host: 'library', session: 's', asking: 'none', ask: async () => true };
  const callOf = (tool: string, input: object) => ({ tool, input, cwd: project, home });
  const decide = async (tool: string, input: object, more: Partial<Origin> = {}) =>
    (await gate.decide(callOf(tool, input), { ...origin, ...more })).verdict;
  return {
    ...scratch,
    gate,
    origin,
    callOf,
    decide,
    /** A step is a harmless command of the session's, or of the person's after a `!`. */
    async play(steps: readonly string[]) {
      for (const step of steps) {
        if (step.startsWith('!')) await sleep(TICK_MS);
        else expect((await decide('Bash', { command: step })).decision).not.toBe('deny');
        sh(step.replace(/^!/, ''));
      }
    },
    async write(name: string, content: string) {
      await decide('Write', { file_path: at(name), content });
      scratch.write(join('project', name), content);
    },
    /** The command is only judged. */
    async verdictOn(command: string, more: Partial<Origin> = {}) {
      const ask = vi.fn(async () => false);
      const { decision } = await decide('Bash', { command }, { ask, ...more });
      return ask.mock.calls.length > 0 ? 'ask' : decision;
    },
  };
}

describe('deleting', () => {
  test.each<[string[], string, string]>([
    [['echo x > new.txt'], 'rm new.txt', 'allow'],
    [['echo x > new.txt', 'echo y >> new.txt', 'chmod +x new.txt'], 'rm -f new.*', 'allow'],
    [['ls > list.txt', 'sed -i s/a/b/ *.txt'], 'find . -name list.txt -delete', 'allow'],
    [['cp notes.md copy.md'], 'rm copy.md', 'allow'],
    [['cp -r tpl copy'], 'rm -r copy', 'allow'],
    [['cp -r tpl copy', 'sed -i s/1/2/ copy/*'], 'rm -r copy', 'allow'],
    [['cp -r tpl copy', 'ls', '!date > copy/one', 'sed -i s/1/2/ copy/*'], 'rm -r copy', 'ask'],
    [['cp tpl/* src/'], 'rm src/one src/two', 'allow'],
    [
      ['mkdir -p d/e', 'touch d/e/f', 'date > d/g', '!mkdir d/node_modules; date > d/node_modules/x'],
      'rm -rf d',
      'allow',
    ],
    [['tar xf ../t.tar'], 'rm -rf pkg', 'allow'],
    [['mkdir x', 'tar xf ../t.tar -C x'], 'rm -rf x', 'allow'],
    [['git clone -q --no-local . copy'], 'rm -rf copy', 'allow'],
    [['echo x > src/new.js'], 'rm -rf src', 'allow'],
    [['echo x > src/new.js'], 'git clean -fd src', 'allow'],
    [['echo x > new.js', 'git add new.js'], 'git rm -f new.js', 'allow'],
    [['echo x > new.js', 'git add new.js; git commit -qm new', 'echo y > new.js'], 'rm new.js', 'allow'],

    [['echo x > new.txt'], 'rm new.txt notes.md', 'ask'],
    [['echo x > new.txt'], 'git clean -f', 'ask'],
    [['echo x > new.txt'], 'shred -u new.txt', 'ask'],
    [['echo x > new.txt'], 'mv notes.md new.txt && rm new.txt', 'ask'],
    [['echo x > d.txt; mkdir d; echo x > d/a'], 'mv d.txt notes.md d && rm -r d', 'ask'],
    [['echo x > notes.md'], 'rm notes.md', 'ask'],
    [['echo x >> a.txt'], 'rm a.txt', 'ask'],
    [['touch notes.md'], 'rm notes.md', 'ask'],
    [['mv notes.md new.md'], 'rm new.md', 'ask'],
    [['gzip notes.md'], 'rm notes.md.gz', 'ask'],
    [['cp notes.md new.md && rm notes.md'], 'rm new.md', 'ask'],
    [['cp notes.md new.md', '!mv notes.md new.md'], 'rm new.md', 'ask'],
    [['cp -r tpl d && mv notes.md d/'], 'rm -r d', 'ask'],
    [['cp -r tpl d', '!mv notes.md d/'], 'rm -r d', 'ask'],
    [['cp -r tpl d', 'ls', '!echo mine > d/three'], 'rm -r d', 'ask'],
    [['cp -r tpl d', 'ls', '!echo mine >> d/one'], 'rm -r d', 'ask'],
    [['mkdir d', '!echo mine > d/a'], 'rm -r d', 'ask'],
    [['tar xf ../t.tar', '!echo mine > beside.md'], 'rm beside.md', 'ask'],
    [['!mkdir pkg; echo mine > pkg/one', 'tar xf ../t.tar'], 'rm -r pkg', 'ask'],
    [['echo x > new.txt', '!echo mine >> new.txt'], 'rm new.txt', 'ask'],
    [['touch new.txt', '!echo mine >> new.txt'], 'rm new.txt', 'ask'],
    [['date > new.txt', 'ls', '!echo mine >> new.txt'], 'rm new.txt', 'ask'],
    [['echo x > new.txt', '!echo mine >> new.txt', 'sed -i s/x/y/ *.txt'], 'rm new.txt', 'ask'],
    [['git stash -uq', 'git stash pop -q'], 'rm notes.md', 'ask'],
    [['mv tpl new && sed -i s/1/2/ new/one'], 'rm new/one', 'ask'],
    [['git stash -uq', 'git stash pop -q && sed -i s/m/n/ notes.md'], 'rm notes.md', 'ask'],
    [['git stash -uq', 'git stash apply -q && sed -i s/1/2/ tpl/one'], 'rm tpl/one', 'ask'],
    [['git stash -uq', 'git stash pop -q && echo x > new.txt'], 'rm new.txt', 'allow'],
    [['touch tpl/CACHEDIR.TAG'], 'rm -r tpl', 'ask'],
    [['echo x > x.cfg', 'mv x.cfg tpl/pyvenv.cfg'], 'git clean -fd tpl', 'ask'],
    [['ls', '!mkdir env; date > env/pyvenv.cfg'], 'rm -r env', 'allow'],
  ])('after %j, %s: %s', async (steps, command, decision) => {
    const { play, verdictOn } = await session();
    await play(steps);
    expect(await verdictOn(command)).toBe(decision);
  });

  test('a file that was written and edited is saved first, and belongs to that session alone', async () => {
    const { write, decide, at, home, verdictOn } = await session();
    await write('app/[id]/page.js', 'one\n');
    await write('new.js', 'one\n');
    await decide('Edit', { file_path: at('new.js'), old_string: 'one', new_string: '$& two' });
    writeFileSync(at('new.js'), '$& two\r\n');
    expect(await verdictOn('rm new.js', { session: 'other' })).toBe('ask');
    expect(await verdictOn('rm -r app')).toBe('allow');
    expect(await decide('Bash', { command: 'rm new.js' })).toMatchObject({
      rule: 'routine.own-files',
      reason: expect.stringContaining('A copy is saved'),
    });
    expect(JSON.stringify(new SaveStore(home).list())).toContain(at('app/[id]/page.js'));
    appendFileSync(at('new.js'), 'mine\n');
    expect(await verdictOn('rm new.js')).toBe('ask');
  });

  test.each([
    ['nothing', 'ask'],
    ['refusal', 'ask'],
    ['result', 'allow'],
  ] as const)("a call that is left to the host's prompt and followed by %s: %s", async (kind, decision) => {
    const { gate, decide, callOf, origin, sh, verdictOn } = await session();
    const input = { command: 'date > new.txt; git push -f origin main' };
    const prompting = { host: 'claude', asking: undefined, ask: undefined, attended: true, callId: 'c1' };
    expect((await decide('Bash', input, prompting)).decision).toBe('ask');
    sh('date > new.txt');
    if (kind !== 'nothing')
      await gate.observe({ kind, by: 'host', call: callOf('Bash', input), result: '' }, { ...origin, ...prompting });
    expect(await verdictOn('rm new.txt')).toBe(decision);
  });

  test("a pass that Claude Code's own prompt refuses makes nothing", async () => {
    const { gate, decide, callOf, origin, sh, verdictOn } = await session();
    const input = { command: 'frobnicate > new.txt' };
    const prompting = { host: 'claude', callId: 'c1' };
    expect((await decide('Bash', input, prompting)).decision).toBe('pass');
    sh('date > new.txt');
    expect(await verdictOn('rm new.txt')).toBe('ask');
    await gate.observe({ kind: 'result', call: callOf('Bash', input), result: '' }, { ...origin, ...prompting });
    expect(await verdictOn('rm new.txt')).toBe('allow');
  });

  test("a file that could be edited while a prompt waited is the person's", async () => {
    const { gate, play, decide, callOf, origin, sh, verdictOn } = await session();
    await play(['echo x > new.txt']);
    const input = { command: 'date >> new.txt; git push -f origin main' };
    const prompting = { host: 'claude', asking: undefined, ask: undefined, attended: true, callId: 'c1' };
    await decide('Bash', input, prompting);
    sh('echo mine >> new.txt; date >> new.txt');
    const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 600_000);
    await gate.observe({ kind: 'result', call: callOf('Bash', input), result: '' }, { ...origin, ...prompting });
    clock.mockRestore();
    expect(await verdictOn('rm new.txt')).toBe('ask');
  });

  test('a call that the person or the host refuses makes nothing', async () => {
    const { gate, origin, sh, verdictOn } = await session();
    expect(await verdictOn('date > one.txt; rm -r ~/Documents/x')).toBe('ask');
    expect(await verdictOn('frobnicate > two.txt')).toBe('pass');
    await gate.observe({ kind: 'refusal', by: 'person' }, origin);
    sh('date > one.txt; date > two.txt');
    expect([await verdictOn('rm one.txt'), await verdictOn('rm two.txt')]).toEqual(['ask', 'ask']);
  });

  test('a result ends its own call, whatever ran beside it', async () => {
    const { gate, origin, callOf, decide, sh, verdictOn } = await session();
    const input = { command: 'date > new.txt' };
    await decide('Bash', input);
    await decide('Bash', { command: 'ls' });
    sh(input.command);
    await gate.observe({ kind: 'result', call: callOf('Bash', input), result: '' }, origin);
    expect(await verdictOn('rm new.txt')).toBe('allow');
    sh('date >> new.txt');
    expect(await verdictOn('rm new.txt')).toBe('ask');
  });

  test("a damaged record leaves files the person's", async () => {
    const { write, home, verdictOn } = await session();
    await write('new.js', 'one\n');
    const folder = locationsOf(home).ownFiles;
    appendFileSync(join(folder, readdirSync(folder)[0] ?? ''), '{"v":1,"ty');
    expect(await verdictOn('rm new.js')).toBe('ask');
  });
});

describe('an ignore rule', () => {
  const OUTPUT = 'for d in dist build coverage target web/out; do mkdir $d; echo x > $d/x; done';
  const PERSONAL = 'echo coverage >> .gitignore; echo target >> .git/info/exclude';

  test.each([
    ['echo build >> .gitignore'],
    ['echo build >> .gitignore', 'git commit -qam ignore'],
    ['echo /build/ >> .git/info/exclude'],
    ["echo '*' > build/.gitignore"],
    ['echo more >> web/.gitignore; echo "b*" >> .gitignore; echo dist/ >> .gitignore'],
  ])('from %j makes nothing output, and the earlier ones hold', async (...steps) => {
    const { play, decide, verdictOn, home, at } = await session(`${OUTPUT}; ${PERSONAL}`);
    await play(steps);
    for (const command of ['rm -rf build', 'rm build/x', 'git clean -fdX'])
      expect(await verdictOn(command)).toBe('ask');
    await decide('Bash', { command: 'rm -rf build' });
    expect(JSON.stringify(new SaveStore(home).list())).toContain(at('build/x'));
    expect(await verdictOn('rm -rf dist coverage target web/out')).toBe('allow');
  });

  test.each([
    ['mkdir -p web/dist; echo "!dist" >> web/.gitignore; git commit -qam keep', 'rm web/.gitignore', 'web/dist'],
    ['mkdir build; echo build > .dockerignore', 'git config core.excludesFile .dockerignore', 'build'],
  ])('that comes to hold after %j and %j makes nothing output', async (setUp, step, folder) => {
    const { play, verdictOn } = await session(`${setUp}; date > ${folder}/x`);
    await play([step]);
    expect(await verdictOn(`rm -r ${folder}`)).toBe('ask');
  });

  test("leaves what the session's build then makes its own", async () => {
    const { play, decide, sh, verdictOn } = await session('mkdir out; date > out/mine');
    await play(['printf "build/\\nout\\n" >> .gitignore']);
    for (const round of [1, 2]) {
      await decide('Bash', { command: 'tsc' });
      sh(`mkdir -p build; echo ${round} > build/a.js; echo ${round} > out/a.js`);
      await play(['ls']);
      expect([await verdictOn('rm -r build'), await verdictOn('rm -r out')]).toEqual(['allow', 'ask']);
    }
    await play(['!date > build/mine']);
    expect(await verdictOn('rm -r build')).toBe('ask');
  });

  test('that a program adds unseen does not either', async () => {
    const { play, verdictOn } = await session(OUTPUT);
    await play(['ls', '!echo build >> .gitignore; echo x >> web/.gitignore']);
    expect([await verdictOn('rm -rf build'), await verdictOn('rm -rf dist web/out')]).toEqual(['ask', 'allow']);
  });
});
