import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DEFAULT_POLICY } from '../../../../src/core/policy/policy.ts';
import { judge } from '../../../../src/gate/judge.ts';
import { saveLosses } from '../../../../src/gate/recovery/undo/save.ts';
import { createMachine } from '../../../../src/platform/machine.ts';
import { contentsOf, itemsOf } from '../../../../src/state/saves/format.ts';
import { jsonLines } from '../../../support/scratch-home.ts';
import { undoHome } from './support.ts';
import VERSION_1 from './version-1.json' with { type: 'json' };

const EDIT = 'echo more >> src/edited.txt';
const NEW = `mkdir -p src/new/empty; printf '\\000\\377\\r\\n' > 'src/new/é [1].bin'; chmod 751 src/new/*.bin; chmod 750 src/new
  ln -s ../nowhere src/new/link; echo trace > src/run.log`;
const STAGE = 'echo staged > a.txt; git add a.txt; echo later > a.txt; echo added > b.txt; git add b.txt';
const LATIN = `"$(printf 'caf\\351')"`;
const FILTERED = `git config filter.strip.clean 'grep -v output'; echo '*.nb filter=strip' > .gitattributes
  printf 'code\\noutput\\n' > src/a.nb; touch -t 200001010000 src/a.nb; git add -A; git commit -qm notebook`;
const STASHES = `${EDIT}; git stash -qm one; echo x > new.txt; git stash -qum two`;
const COMMIT = `${EDIT}; git commit -qam second`;
const TOPIC = `git switch -qc topic; ${COMMIT}; git switch -q main`;
/** Leaves git no way to bring anything back by itself. */
const PRUNE = 'git reflog expire --expire-unreachable=now HEAD main; git gc -q --prune=now';

describe('a restore gives back the exact state', () => {
  it.each([
    ['git reset --hard', `${EDIT}; ${STAGE}; chmod +x src/clean.txt`],
    ['git reset --hard', 'echo only > staged.txt; git add staged.txt'],
    ['git reset --hard HEAD~1', `${COMMIT}; ${EDIT}; ${STAGE}`],
    [
      'git reset --hard HEAD~1',
      `${COMMIT}; git branch kept; git reset -q --hard HEAD~1; ${EDIT}; git commit -qam other`,
    ],
    ['git add -A && git reset --hard', `${EDIT}; echo x > new.txt`],
    ['git checkout -- .', `${EDIT}; ${STAGE}`],
    ['cd src && git restore edited.txt', EDIT],
    ['git restore --source topic src', `${TOPIC}; echo mine > src/edited.txt`],
    ['git clean -fdx', NEW],
    ['git rm -qf a.txt b.txt', STAGE],
    ['rm -rf src', `${EDIT}; ${NEW}`],
    ['rm -rf src/* a.txt', `${EDIT}; ${NEW}; echo x >> a.txt`],
    ["find . -name '*.log' -delete", NEW],
    [': > src/edited.txt', EDIT],
    ['mv src/edited.txt gone && rm gone', EDIT],
    ['rm -r ../notes', 'mkdir -p ../notes/build; echo x > ../notes/build/a; ln -s a ../notes/b'],
    ['rm -rf inner', 'git init -q inner; cd inner; echo x > x; git add x; git commit -qm x; echo y > y'],
    ['rm -rf tool', 'mkdir -p tool/build tool/.output; echo x > tool/build/main.py; echo x > tool/.output/a'],
    ['rm -rf tool', 'echo tool >> .git/info/exclude; mkdir -p tool/build; echo x > tool/build/main.py'],
    ['rm -rf src', `${EDIT}; mkdir src/${LATIN}; echo x > src/${LATIN}/${LATIN}`],
    ['rm -rf src', `echo x > src/${LATIN}; git add src; git commit -qm latin; ${EDIT}`],
    ['rm caf*', `echo x > ${LATIN}`],
    ['git clean -fdq', `echo x > ${LATIN}; echo y > ${LATIN.replace('351', '350')}`],
    ['git reset --hard', `echo x > ${LATIN}; git add -A`],
    ['git reset --hard', 'git rm -q a.txt'],
    ['git reset --hard', 'git rm -q --cached a.txt'],
    ['git reset --hard', 'git mv src moved; git mv a.txt b.txt'],
    ['git reset --hard', 'git rm -q a.txt; mkdir a.txt; echo mine > a.txt/inner'],
    ['git reset --hard', 'mkdir -m 700 private; echo x > private/a; git add private'],
    ['rm -rf src', `chmod 700 src; ${EDIT}`],
    ['rm -rf src && mkdir src', `chmod 700 src; ${EDIT}`],
    ['rm src/edited.txt', `git update-index --assume-unchanged src/edited.txt; ${EDIT}`],
    ['rm -rf src', `git update-index --skip-worktree src/edited.txt; ${EDIT}`],
    ['rm -rf src', FILTERED],
    ['git stash clear', STASHES],
    ['git stash drop', STASHES],
    ['git stash -q && git stash drop', EDIT],
    ['git branch -D topic', TOPIC],
    ['git branch -D topic twin', `${TOPIC}; git branch twin topic`],
    ['git branch -f topic main', TOPIC],
    ['git branch --format "%(refname:short)" | grep -v main | xargs git branch -D', TOPIC],
    ['git tag -d v1', 'git tag -am release v1'],
  ])('after %s', async (command, setUp) => {
    const { state, lose, sh, undo } = undoHome(setUp);
    const before = state();
    const { verdict } = await lose(command);
    expect(verdict.reason).toContain('A copy is saved');
    sh(PRUNE);
    expect(state()).not.toEqual(before);
    expect(await undo()).toEqual([]);
    expect(state()).toEqual(before);
  });

  it('after the repository itself is deleted', async () => {
    const { state, lose, undo } = undoHome(`${STASHES}; ${STAGE}`);
    const before = state();
    await lose('rm -rf .git src');
    expect(await undo()).toEqual([]);
    expect(state()).toEqual(before);
  });

  it('for any names, bytes and modes', async () => {
    const name = fc
      .string({ unit: fc.constantFrom(...'ab -*[\\"\'\n\té$.'), minLength: 1, maxLength: 6 })
      .map((text) => `${text}x`);
    const file = fc.tuple(name, fc.uint8Array(), fc.constantFrom(0o400, 0o644, 0o755));
    const property = fc.asyncProperty(
      fc.uniqueArray(file, { minLength: 1, selector: ([path]) => path }),
      async (files) => {
        const { at, state, lose, undo } = undoHome(EDIT);
        for (const [path, bytes, mode] of files) writeFileSync(at(`src/${path}`), bytes, { mode });
        const before = state();
        await lose('rm -rf src');
        expect(await undo()).toEqual([]);
        expect(state()).toEqual(before);
      },
    );
    await fc.assert(property, { seed: 6, numRuns: 5 });
  }, 30_000);

  it('of the folders above a part', async () => {
    const { lose, run, sh } = undoHome(`${EDIT}; chmod 700 src`);
    await lose('rm -rf src');
    expect(run(['undo', 'restore', 'last', 'src/clean.txt']).status).toBe(0);
    expect(sh('ls -ld src')).toMatch(/^drwx------/);
  });

  it('from a save in the first format', async () => {
    const { state, sh, write, project, run } = undoHome(`rm -rf .git .gitignore src/edited.txt
      export GIT_AUTHOR_DATE=2026-01-01T00:00:00Z GIT_COMMITTER_DATE=2026-01-01T00:00:00Z
      git init -q; git add -A; git commit -qm first
      git switch -qc topic; echo t > t.txt; git add t.txt; git commit -qm topic; git switch -q main
      echo staged > a.txt; git add a.txt; echo later > a.txt
      mkdir -m 700 src/new; echo x > src/new/x; ln -s x src/new/link`);
    const before = state();
    const { manifest, contents } = VERSION_1;
    const folder = `.local/state/gatehouse/undo/saves/${manifest.id}`;
    write(`${folder}/save.json`, JSON.stringify({ ...manifest, time: new Date() }).replaceAll('@PROJECT@', project));
    for (const [name, bytes] of Object.entries(contents)) write(`${folder}/${name}`, Buffer.from(bytes, 'base64'));
    sh(`${manifest.subject}; ${PRUNE}`);
    expect(jsonLines(run(['undo', '--json']).stdout)).toMatchObject([{ summary: '3 files, 1 line of commits' }]);
    expect(run(['undo', 'restore', 'last']).status).toBe(0);
    expect(state()).toEqual(before);
  });

  it('names pruned commits again', async () => {
    const { lose, sh, undo } = undoHome(`${COMMIT}; git reset -q --hard HEAD~1`);
    const id = sh('git rev-parse main@{1}');
    await lose('git reflog expire --expire=now --all && git gc -q --prune=now');
    expect(await undo()).toEqual([]);
    expect(sh(`git rev-parse recovered-${id.slice(0, 8)}^{commit}`)).toBe(id);
  });
});

describe('work that git status hides is a loss', () => {
  it.each([
    ['ask', 'rm src/a.nb', FILTERED],
    ['allow', 'rm src/clean.txt', FILTERED],
    ['allow', 'rm src/a.nb', FILTERED.replaceAll('strip', 'lfs')],
  ])('%s for %s', async (decision, command, setUp) => {
    expect((await undoHome(setUp).decide(command)).verdict.decision).toBe(decision);
  });
});

describe('what is saved', () => {
  it.each([
    ['ls', EDIT],
    ['git reset --hard', 'echo x > new.txt'],
    ['rm -rf src', 'true'],
    ['rm -rf node_modules dist', 'mkdir node_modules dist; echo x > node_modules/a; echo x > dist/a'],
    ['rm ../missing.txt', 'true'],
    ['git branch -D twin', 'git branch twin'],
    ['git tag -d light', 'git tag light'],
    ['ssh build-1 rm -rf src', EDIT],
    ['rm -rf src; cat ~/.ssh/id_rsa', EDIT],
  ])('nothing for %s', async (command, setUp) => {
    const { decide, folder } = undoHome(setUp);
    expect((await decide(command)).verdict.reason).not.toMatch(/undo/);
    expect(existsSync(folder)).toBe(false);
  });

  it('only what git and a build could not bring back', async () => {
    const { decide, saves, at } = undoHome(
      `${EDIT}; echo x > src/run.log; mkdir src/node_modules; echo x > src/node_modules/a; echo x >> a.txt`,
    );
    await decide('rm -rf src');
    const [save] = await saves();
    expect(
      itemsOf(save?.items ?? [], 'file')
        .map(({ path }) => path)
        .sort(),
    ).toEqual([at('src/edited.txt'), at('src/run.log')]);
  });

  it('only the stash that is dropped', async () => {
    const { decide, saves } = undoHome(STASHES);
    await decide('git stash drop -q stash@{1}');
    expect((await saves())[0]?.items).toMatchObject([{ tips: [{ title: 'On main: one' }] }]);
  });

  it('for a call that a grant lets through', async () => {
    const { decide, saves } = undoHome(EDIT, { allow: ['Bash(rm *)'] });
    expect((await decide('rm -rf src')).verdict).toMatchObject({ decision: 'allow', layer: 'grant' });
    expect(await saves()).toHaveLength(1);
  });

  it('equal content once, privately, and out of reach of the agent', async () => {
    const { decide, saves, folder } = undoHome('echo same > one; echo same > two');
    for (const command of ['rm one', 'rm one', 'rm two']) await decide(command);
    const all = await saves();
    const copies = all.flatMap(({ id, items }) =>
      contentsOf(items).map(({ sha256 }) => join(folder, 'saves', id, sha256)),
    );
    expect(copies).toHaveLength(2);
    expect(new Set(copies.map((path) => statSync(path).ino)).size).toBe(1);
    for (const name of ['.', ...readdirSync(folder, { recursive: true })])
      expect(statSync(join(folder, String(name))).mode & 0o077).toBe(0);
    expect((await decide(`cat ${copies[0]}`)).verdict).toMatchObject({ decision: 'deny', layer: 'floor' });
  });

  it('all of several calls at once', async () => {
    const { decide, saves, run, sh } = undoHome('for n in 1 2 3 4; do echo same > f$n; done');
    await Promise.all([1, 2, 3, 4, 1, 2].map((n) => decide(`rm f${n}`)));
    sh('rm f?');
    for (const { id } of await saves()) expect(run(['undo', 'restore', id]).status).toBe(0);
    expect(sh('cat f?')).toBe('same\nsame\nsame\nsame');
  });
});

describe('limits', () => {
  it.each([
    ['rm big.bin', 'This cannot be undone: it is too large to save (the limit is 1 MiB).'],
    ['rm big.bin src/edited.txt', 'Only part of this can be undone: it is too large to save'],
    ['rm -rf "$(cat list)"', 'This cannot be undone: what it acts on cannot be told beforehand.'],
    ['git --git-dir=../other reset --hard', 'cannot be told beforehand'],
  ])('the prompt for %s says what is not saved', async (command, note) => {
    const { decide, write } = undoHome(EDIT, { undo: { callMiB: 1 } });
    write('project/big.bin', randomBytes(2 ** 20 + 1));
    const { verdict } = await decide(command);
    expect(verdict).toMatchObject({ decision: 'ask', reason: expect.stringContaining(note) });
  });

  it('says so when time runs out', async () => {
    const { site, home } = undoHome('for n in $(seq 300); do echo $n > src/$n; done');
    const call = { ...site, tool: 'Bash', input: { command: 'rm -rf src' } };
    const machine = createMachine(site);
    const effects = judge(call, DEFAULT_POLICY, machine).effects.filter((effect) => effect.kind === 'delete');
    const { gaps } = await saveLosses(effects, { home, call, machine, effects, limits: DEFAULT_POLICY.undo }, 0);
    expect(gaps).toEqual(['it is too large to save in time']);
  });

  it('drops the oldest saves, and their content, to stay within the size', async () => {
    const { decide, write, saves, folder } = undoHome('true', { undo: { storeMiB: 1 } });
    for (const name of ['one', 'two', 'three']) {
      write(`project/${name}`, randomBytes(400_000));
      await decide(`rm ${name}`);
    }
    expect((await saves()).map(({ subject }) => subject)).toEqual(['rm three', 'rm two']);
    expect(readdirSync(join(folder, 'pool'))).toHaveLength(2);
  });

  it('drops saves past their age', async () => {
    const { decide, saves, folder, run } = undoHome(EDIT);
    await decide('rm -rf src');
    const [save] = await saves();
    const time = new Date(Date.now() - 15 * 86_400_000).toISOString();
    writeFileSync(join(folder, 'saves', String(save?.id), 'save.json'), JSON.stringify({ ...save, time }));
    expect(run(['undo']).stdout).toBe('Nothing is saved.\n');
    expect(readdirSync(join(folder, 'pool'))).toEqual([]);
  });

  it('can be switched off by the user, and not by a project', async () => {
    const off = { undo: { callMiB: 0 } };
    const [byUser, byProject] = [undoHome(EDIT, off), undoHome(EDIT)];
    byProject.write('project/.gatehouse/policy.jsonc', off);
    for (const { decide } of [byUser, byProject]) await decide('rm -rf src');
    expect([(await byUser.saves()).length, (await byProject.saves()).length]).toEqual([0, 1]);
  });
});

describe('newer work', () => {
  it.each([
    ['an edit', 'echo newer > src/edited.txt'],
    ['a commit', 'echo newer > src/edited.txt; git commit -qam newer'],
  ])('%s stays unless forced, and is then saved itself', async (_, work) => {
    const { lose, sh, run, read } = undoHome(EDIT);
    await lose('git reset --hard');
    sh(work);
    expect(run(['undo', 'restore', 'last'])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^newer .*edited.txt/),
      stderr: expect.stringMatching(/--force/),
    });
    expect(read('project/src/edited.txt')).toBe('newer\n');
    expect(run(['undo', 'restore', 'last', '--force']).status).toBe(0);
    expect(read('project/src/edited.txt')).toBe('edited\nmore\n');
    expect(run(['undo', 'restore', 'last', '--force']).status).toBe(0);
    expect(read('project/src/edited.txt')).toBe('newer\n');
  });

  it('newly staged content stays', async () => {
    const { lose, sh, undo } = undoHome(STAGE);
    await lose('git reset --hard');
    sh('echo newer > a.txt; git add a.txt');
    expect(await undo()).toMatchObject([
      { status: 'newer' },
      { status: 'newer', what: expect.stringMatching(/staged/) },
    ]);
    expect(sh('git show :a.txt')).toBe('newer');
  });

  it('a branch with new commits stays where it is', async () => {
    const { lose, sh, undo } = undoHome(COMMIT);
    await lose('git reset --hard HEAD~1');
    sh('git commit -q --allow-empty -m newer');
    expect(await undo()).toEqual([]);
    expect(sh('git for-each-ref --format="%(refname:short) %(subject)"')).toMatch(/^main newer\nrecovered-\w+ second$/);
  });

  it('a branch stays where it is if nothing else holds the commit that it was moved to', async () => {
    const { lose, sh, undo } = undoHome(`git checkout -qb other; git commit -q --allow-empty -m other
      git checkout -q main; ${COMMIT}`);
    await lose('git reset --hard other');
    sh('git branch -d other');
    expect(await undo()).toEqual([]);
    expect(sh('git for-each-ref --format="%(refname:short) %(subject)"')).toMatch(/^main other\nrecovered-\w+ second$/);
  });

  it('a conflict is not marked as resolved', async () => {
    const { lose, sh, undo } = undoHome(STAGE);
    await lose('git reset --hard');
    sh(`git checkout -qb other; echo theirs > a.txt; git commit -qam theirs
      git checkout -q main; echo ours > a.txt; git commit -qam ours; git merge other || true`);
    const index = sh('git ls-files --unmerged');
    expect(await undo()).toMatchObject([{ status: 'newer' }, { status: 'newer' }]);
    expect(sh('git ls-files --unmerged')).toBe(index);
  });

  it('nothing is written through a link that has replaced a folder', async () => {
    const { lose, sh, undo } = undoHome(`${EDIT}; ${NEW}`);
    await lose('rm -rf src');
    sh('mkdir ../elsewhere; ln -s ../elsewhere src');
    expect(await undo()).not.toEqual([]);
    expect(sh('ls -A ../elsewhere')).toBe('');
  });
});

describe('the command line', () => {
  it('lists, shows, restores a part and forgets, also with a broken policy', async () => {
    const { lose, run, write, at } = undoHome(`${EDIT}; ${NEW}`);
    await lose('rm -rf src # \x1b[2J');
    write('.config/gatehouse/policy.jsonc', '{ broken');
    const [{ id, ...listed }] = jsonLines(run(['undo', '--json']).stdout);
    expect(listed).toMatchObject({ session: 's1', summary: '4 files', gaps: [] });
    expect(run(['undo']).stdout).toContain('rm -rf src # \\u001b[2J');
    expect(run(['undo', 'show', id.slice(0, 4).toUpperCase()]).stdout).toContain('clean.txt (from git)');
    expect(run(['undo', 'restore', id, 'docs'])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/holds nothing at docs/),
    });
    expect(run(['undo', 'restore', id, 'src/edited.txt']).status).toBe(0);
    expect(readdirSync(at('src'))).toEqual(['edited.txt']);
    expect(run(['undo', 'forget', 'all']).stdout).toBe('Removed 1 save.\n');
    expect(run(['undo', 'restore', 'last'])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/There is no save/),
    });
  });

  it('never restores a damaged copy', async () => {
    const { lose, folder, undo, at } = undoHome('echo x > new.txt');
    await lose('rm new.txt');
    for (const name of readdirSync(join(folder, 'pool'))) writeFileSync(join(folder, 'pool', name), 'y\n');
    expect(await undo()).toMatchObject([{ status: 'failed', detail: 'its saved copy is damaged' }]);
    expect(existsSync(at('new.txt'))).toBe(false);
  });
});
