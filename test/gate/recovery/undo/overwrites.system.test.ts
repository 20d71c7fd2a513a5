import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { DEFAULT_POLICY } from '../../../../src/core/policy/policy.ts';
import { render } from '../../../../src/core/render.ts';
import { judge } from '../../../../src/gate/judge.ts';
import { withLossesSaved } from '../../../../src/gate/recovery/undo/stage.ts';
import { createMachine } from '../../../../src/platform/machine.ts';
import { itemsOf } from '../../../../src/state/saves/format.ts';
import { jsonLines } from '../../../support/scratch-home.ts';
import { undoHome } from './support.ts';

const NOTES = 'mkdir notes; echo mine > notes/a.md';
const EDIT = 'echo more >> src/edited.txt';
const IGNORE = (name: string) => `echo '${name}' >> .git/info/exclude`;
const BIG = (path: string) => `head -c 1100000 /dev/urandom > ${path}`;
const SMALL_LIMIT = { undo: { callMiB: 1 } };
/** Makes git's index the newer, so that only the content tells that a file is unsaved. */
const AGED = (path: string) => `touch -t 200001010000 ${path}`;
const FILTERED = `git config filter.strip.clean 'grep -v output'; echo '*.nb filter=strip' > .gitattributes
  printf 'code\\noutput\\n' > a.nb; ${AGED('a.nb')}; git add -A; git commit -qm notebook`;

describe('what a call replaces is saved with no prompt, and comes back', () => {
  it.each([
    ['echo stub > notes/a.md', NOTES],
    ['echo stub | tee notes/a.md src/edited.txt', `${NOTES}; ${EDIT}`],
    ['sed -i s/e/E/ src/edited.txt', `${EDIT}; ${AGED('src/edited.txt')}`],
    ['sed -i s/i/I/ notes/*.md', NOTES],
    ["find . -name '*.md' -exec sed -i s/i/I/ {} +", NOTES],
    ['grep -rl mine notes | xargs sed -i s/i/I/', NOTES],
    ['for f in $(cat list); do sed -i s/i/I/ "$f"; done', `${NOTES}; echo notes/a.md > list`],
    ['sed -i s/a/b/ many/*', 'mkdir many; for n in $(seq 120); do echo a > many/$n; done'],
    ['cp a.txt notes/a.md', NOTES],
    ['mv notes/b.md notes/a.md', `${NOTES}; echo other > notes/b.md`],
    ['mv a.txt notes/a.md', NOTES],
    ['cp a.txt app.db', `${IGNORE('*.db')}; echo rows > app.db`],
    ['cp a.txt data/out/rows', `${IGNORE('data')}; mkdir -p data/out; echo rows > data/out/rows`],
    ['cp a.txt build/main.py', 'mkdir build; echo mine > build/main.py'],
    [
      'cp a.txt build/local.cfg',
      `${IGNORE('*.cfg')}; mkdir build; echo x | tee build/local.cfg > build/make.sh; git add build`,
    ],
    ['tar xf old.tar', `${NOTES}; tar cf old.tar notes; echo newer > notes/a.md`],
    ['echo x > link', `${NOTES}; ln -s notes/a.md link`],
    ['echo x > "[id].txt"', 'echo mine > "[id].txt"'],
    ['echo x > a.txt', `echo staged > a.txt; ${AGED('a.txt')}; git add a.txt`],
    ['echo x > a.txt', `git update-index --assume-unchanged a.txt; echo mine > a.txt; ${AGED('a.txt')}`],
    ['echo x > a.txt', `git update-index --skip-worktree a.txt; ${BIG('a.txt')}`],
    ['echo x > a.nb', FILTERED],
    ['echo x > inner/a', 'git init -q inner; echo mine > inner/a'],
  ])('%s', async (command, setUp) => {
    const { state, lose, undo } = undoHome(setUp);
    const before = state();
    expect((await lose(command)).verdict.decision).toMatch(/allow|pass/);
    expect(state()).not.toEqual(before);
    expect(await undo()).toEqual([]);
    expect(state()).toEqual(before);
  });

  it.each<[string | [string, object]]>([
    [['Write', { file_path: 'notes/a.md', content: 'stub' }]],
    [['Edit', { file_path: 'notes/a.md', old_string: 'mine', new_string: 'x' }]],
    [['MultiEdit', { file_path: 'notes/a.md', edits: [{ old_string: 'mine', new_string: 'x' }] }]],
    ["apply_patch <<'E'\n*** Begin Patch\n*** Update File: notes/a.md\n@@\n-mine\n+x\n*** End Patch\nE"],
    [`python3 -c "open('notes/a.md', 'w').write('x')"`],
    [`node -e "require('fs').writeFileSync('notes/a.md', 'x')"`],
    ['prettier --write .'],
  ])('%j', async (call) => {
    const { decide, saves, at } = undoHome(NOTES);
    expect((await decide(call)).verdict.decision).toMatch(/allow|pass/);
    expect((await saves()).flatMap(({ items }) => items)).toMatchObject([{ path: at('notes/a.md') }]);
  });

  it.each(["echo x > $'caf\\xe9'", 'sed -i s/i/I/ caf*'])('under a name that is not UTF-8: %s', async (command) => {
    const { decide, sh, undo } = undoHome(`echo mine > "$(printf 'caf\\351')"`);
    await decide(command);
    sh('rm caf*');
    expect(await undo()).toEqual([]);
    expect(sh('cat caf*')).toBe('mine');
  });

  it('in a repository in a temp folder, but not beside it', async () => {
    const { decide, saves, root } = undoHome('cd ../..; git init -q other; echo mine > other/a; echo x > scratch');
    await decide(`echo x | tee ${root}/other/a ${root}/scratch`);
    expect((await saves()).flatMap(({ items }) => items)).toMatchObject([{ path: `${root}/other/a` }]);
  });

  it('where there is no repository', async () => {
    const { lose, undo, read } = undoHome('rm -rf .git');
    await lose('echo x > a.txt');
    expect(await undo()).toEqual([]);
    expect(read('project/a.txt')).toBe('a\n');
  });
});

describe('nothing is saved, and nothing asks', () => {
  it.each([
    ['echo x > a.txt', 'true'],
    ['echo x > new.txt', 'true'],
    ['echo x >> notes/a.md', NOTES],
    ['mv notes/a.md notes/b.md', NOTES],
    ['echo x > big', `${BIG('big')}; git add big; git commit -qm big`],
    ['npm test > run.log', BIG('run.log')],
    ['cp a.txt dist/app.js', `mkdir dist; ${BIG('dist/app.js')}`],
    ['go build -o bin/app', `${IGNORE('bin')}; mkdir bin; ${BIG('bin/app')}`],
    ['cp /bin/sh tool', `${IGNORE('tool')}; cp /bin/sh tool`],
    ['prettier --write .', `${IGNORE('data')}; mkdir data; echo x > data/a; ${BIG('video')}`],
    ['cp a.txt out/app.js', `${IGNORE('out/*')}; mkdir out; echo x | tee out/app.js > out/.keep; git add -f out/.keep`],
    ['go build -o .', BIG('video')],
    ['cd tree && prettier --write .', 'git worktree add -q tree'],
    [
      'sed -i s/a/b/ many/*',
      'mkdir many; for n in $(seq 120); do echo a > many/$n; done; git add many; git commit -qm x',
    ],
    ['git checkout -- .', NOTES],
    ['echo x > "$OUT/report.txt"', NOTES],
  ])('for %s', async (command, setUp) => {
    const { decide, folder } = undoHome(setUp, SMALL_LIMIT);
    expect(await decide(command)).toMatchObject({
      verdict: { decision: expect.stringMatching(/allow|pass/) },
      warning: undefined,
    });
    expect(existsSync(folder)).toBe(false);
  });

  it('for what is erased, whatever else the call does to it', async () => {
    const { site, home, saves, at } = undoHome(`${NOTES}; echo key > notes/key`);
    const call = { ...site, tool: 'Bash', input: { command: 'rm notes/key; echo x > notes/key; rm -r notes' } };
    const machine = createMachine(site);
    const judged = judge(call, DEFAULT_POLICY, machine);
    const effects = judged.effects.map((effect) =>
      effect.kind === 'delete' && effect.target.real === at('notes/key') ? { ...effect, erases: true } : effect,
    );
    const { verdict } = await withLossesSaved(judged.verdict, {
      home,
      call,
      machine,
      effects,
      limits: DEFAULT_POLICY.undo,
    });
    expect(render(verdict).reason).toContain('no copy is kept of what is erased');
    expect(itemsOf((await saves())[0]?.items ?? [], 'file')).toMatchObject([{ path: at('notes/a.md') }]);
  });
});

describe('a call that would go ahead unsaved', () => {
  const UNSAVED = { decision: 'ask', layer: 'person', rule: 'gate.unsaved', retry: 'after-approval' };
  const BROKEN = 'mkdir -p ../.local/state/gatehouse; echo x > ../.local/state/gatehouse/undo';

  it.each([
    ['echo x > big', BIG('big')],
    ['sed -i s/a/b/ big', BIG('big')],
    ['rm big', BIG('big')],
    ['rm -rf "$(cat list)"', 'true'],
    ['echo x > notes/a.md', `${NOTES}; ${BROKEN}`],
    ['rm -r notes', `${NOTES}; ${BROKEN}`],
  ])('asks: %s', async (command, setUp) => {
    const { decide } = undoHome(setUp, { ...SMALL_LIMIT, allow: ['Bash(rm *)'] });
    expect((await decide(command)).verdict).toMatchObject({
      ...UNSAVED,
      reason: expect.stringMatching(/cannot be undone/),
    });
  });

  it('keeps its verdict if undo is switched off', async () => {
    const { decide } = undoHome(BIG('big'), { undo: { callMiB: 0 } });
    expect((await decide('echo x > big')).verdict).toMatchObject({ decision: 'allow', rule: 'routine.edit' });
  });

  it('is held if nobody can be asked, and runs once when approved', async () => {
    const { decide, runOnTerminal } = undoHome(BIG('big'), SMALL_LIMIT);
    const send = () => decide('echo x > big', { attended: false });
    const { verdict } = await send();
    expect(verdict).toMatchObject({
      decision: 'deny',
      rule: 'person.absent',
      reason: expect.stringContaining('gate.unsaved'),
    });
    expect(runOnTerminal(['approve', String(verdict.approval)], { input: 'y\n' }).status).toBe(0);
    expect((await send()).verdict).toMatchObject({ decision: 'allow', rule: 'person.approved' });
    expect((await send()).verdict.rule).toBe('person.absent');
  });
});

describe('restoring a replaced file', () => {
  it('saves what it takes the place of, and can be taken back', async () => {
    const { lose, run, read, sh } = undoHome(NOTES);
    await lose('echo stub > notes/a.md');
    sh('echo more >> notes/a.md');
    expect(run(['undo', 'restore', 'last'])).toMatchObject({ status: 0, stdout: expect.stringMatching(/is saved as/) });
    expect(read('project/notes/a.md')).toBe('mine\n');
    expect(run(['undo', 'restore', 'last']).status).toBe(0);
    expect(read('project/notes/a.md')).toBe('stub\nmore\n');
  });

  it('leaves alone what was written long after the call', async () => {
    const { lose, undo, read, sh } = undoHome(NOTES);
    await lose('echo stub > notes/a.md');
    sh('echo later > notes/a.md; touch -t 209901010000 notes/a.md');
    expect(await undo()).toMatchObject([{ status: 'newer' }]);
    expect(read('project/notes/a.md')).toBe('later\n');
  });
});

describe('a full store', () => {
  /** A store of 1 MiB, and a way to send a call that fills a third of it. */
  function crowded() {
    const scratch = undoHome('true', { undo: { storeMiB: 1 } });
    const fill = (name: string) => scratch.write(`project/${name}`, randomBytes(300_000));
    const subjects = async () => (await scratch.saves()).map(({ subject }) => subject);
    return { ...scratch, fill, subjects };
  }

  it.each(['rm precious', 'echo stub > precious', 'git clean -fq precious'])(
    'keeps what "%s" has lost through edits, and deletes that never happen',
    async (command) => {
      const { fill, lose, decide, subjects, sh } = crowded();
      fill('precious');
      await lose(command);
      for (let round = 0; round < 4; round++) {
        for (const name of ['same', `new${round}`]) {
          fill(name);
          await lose(`echo ${round} > ${name}`);
        }
        for (const name of ['again', `asked${round}`]) {
          fill(name);
          await decide(`rm ${name}`);
        }
      }
      expect(await subjects()).toContain(command);
      expect(Number.parseInt(sh('du -sk ../.local/state/gatehouse/undo'), 10)).toBeLessThan(1600);
    },
  );

  it('keeps a deleted branch through deletes of branches that never happen', async () => {
    const { fill, lose, decide, subjects, sh } = crowded();
    for (const name of ['b0', 'b1', 'b2', 'b3', 'b4']) {
      fill(name);
      sh(`git switch -qc ${name}; git add ${name}; git commit -qm x; git switch -q main`);
      await (name === 'b0' ? lose : decide)(`git branch -D ${name}`);
    }
    expect(await subjects()).toEqual(['git branch -D b4', 'git branch -D b3', 'git branch -D b0']);
  });
});

it('lists the first and the last save of a file that is edited again and again', async () => {
  const { lose, run } = undoHome(`${NOTES}; ${EDIT}`);
  for (let round = 1; round <= 6; round++) await lose(`echo ${round} > notes/a.md`);
  await lose('rm src/edited.txt');
  const calls = (...args: string[]) => run(['undo', ...args]).stdout.match(/echo \d|rm|\d more saves/g);
  expect(calls()).toEqual(['echo 1', 'echo 6', 'rm', '4 more saves']);
  expect(calls('--path', 'notes')).toHaveLength(6);
  expect(jsonLines(run(['undo', '--json']).stdout)).toHaveLength(7);
});
