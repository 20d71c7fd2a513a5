import { relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchRepository } from '../support/repository.ts';

const SUBMODULE = 'git clone -q . ../origin; git submodule -q add ../origin sub; git commit -qm sub';

describe('finding a work tree', () => {
  test.each([
    ['', 'no/such/file', '.', 'main'],
    ['git checkout -qb topic/x', 'a.txt', '.', 'topic/x'],
    ['git checkout -q --detach', '.', '.', undefined],
    ['git worktree add -q ../linked', '../linked/a.txt', '../linked', 'linked'],
    [`${SUBMODULE}; git -C sub checkout -qb inner`, 'sub/a.txt', 'sub', 'inner'],
    ['mkdir d; ln -s project/d ../link', '../link/x', '.', 'main'],
    ['rm .git/HEAD; mkfifo .git/HEAD', '.', '.', undefined],
  ])('after `%s`, %s lies in %s on %s', (setup, path, root, branch) => {
    const { sh, repository, at } = scratchRepository();
    sh(setup);
    expect([repository(path)?.root, repository(path)?.branch()]).toEqual([at(root), branch]);
  });

  test('finds none outside', () => {
    expect(scratchRepository().repository('..')).toBeUndefined();
  });

  test('knows nothing of a broken one', () => {
    const { sh, repository } = scratchRepository();
    sh('mkdir -p inner/.git');
    const broken = repository('inner');
    expect(broken?.root).toMatch(/inner$/);
    expect([broken?.changes(), broken?.stashCount(), broken?.branch()]).toEqual([undefined, undefined, undefined]);
  });
});

describe('changes', () => {
  test.each([
    ['', []],
    ['touch a.txt', []],
    ['echo b > a.txt', ['modified a.txt']],
    ['echo b > a.txt; git add a.txt', ['staged clean a.txt']],
    ['echo b > a.txt; git add a.txt; echo cc > a.txt', ['staged modified a.txt']],
    ['git mv a.txt b.txt', ['staged clean a.txt', 'staged clean b.txt']],
    ['rm a.txt', ['deleted a.txt']],
    ['mkdir new; touch new/1 new/2 "é \\"x"', ['untracked new', 'untracked é "x']],
    ['mkdir out; touch out/1 out/2', ['ignored out']],
    ['git config status.showUntrackedFiles no; touch new', ['untracked new']],
    ['git update-index --assume-unchanged a.txt', []],
    ['git update-index --assume-unchanged a.txt; echo b > a.txt', ['modified a.txt']],
    ['git update-index --assume-unchanged a.txt; rm a.txt', ['deleted a.txt']],
    ['git update-index --skip-worktree a.txt; echo b > a.txt', ['modified a.txt']],
    ['git sparse-checkout set none', []],
    ['mkdir -p ../.config/git; echo new > ../.config/git/ignore; touch new', ['ignored new']],
    ['git init -q nested', ['untracked nested']],
    ['git init -q src', ['untracked src/.git']],
    ['git init -q out', ['untracked out']],
    ['git init -q out/clone', ['ignored out', 'untracked out/clone']],
    [SUBMODULE, []],
    [`${SUBMODULE}; git submodule -q deinit sub`, []],
    [`${SUBMODULE}; git -C sub commit -q --allow-empty -m more`, ['modified sub']],
    [`${SUBMODULE}; git config submodule.sub.ignore all; touch sub/new`, ['modified sub', 'untracked sub/new']],
  ])('after `%s` are %j', (setup, expected) => {
    const { sh, repository, project } = scratchRepository({ 'a.txt': 'a\n', 'src/b': '', '.gitignore': 'out/\n' });
    sh(setup);
    const changes = repository()
      ?.changes()
      ?.map(({ path, staged, worktree }) => `${staged ? 'staged ' : ''}${worktree} ${relative(project, path)}`);
    expect(changes).toEqual(expected);
  });

  test.each(['echo junk > .git/index', 'git config core.worktree "$HOME"'])('are unknown after `%s`', (setup) => {
    const { sh, repository } = scratchRepository();
    sh(setup);
    expect(repository()).toBeDefined();
    expect(repository()?.changes()).toBeUndefined();
  });
});

describe('history', () => {
  const TOPIC = 'git checkout -qb topic; git commit -q --allow-empty -m 2; git commit -q --allow-empty -m 3';

  test('reads settings of every scope', () => {
    const { sh, repository } = scratchRepository();
    sh('git config --global alias.st status; git config user.name Local; git config remote.Up.pushURL "a\nb"');
    const keys = ['Alias.ST', 'user.name', 'remote.Up.pushUrl', 'remote.up.pushurl'];
    expect(keys.map((key) => repository()?.config(key))).toEqual(['status', 'Local', 'a\nb', undefined]);
  });

  test("reads a remote's default branch, also in a linked work tree", () => {
    const { sh, repository } = scratchRepository();
    sh('git branch -m trunk; git clone -q . ../clone; git -C ../clone worktree add -q ../linked');
    const linked = repository('../linked');
    expect([linked?.defaultBranch('origin'), linked?.defaultBranch('other')]).toEqual(['trunk', undefined]);
  });

  test('counts stashes', () => {
    const { sh, repository } = scratchRepository();
    expect(repository()?.stashCount()).toBe(0);
    sh('echo 1 > a.txt; git stash -q; echo 2 > a.txt; git stash -q');
    expect(repository()?.stashCount()).toBe(2);
  });

  test('tells what a name is', () => {
    const { sh, repository } = scratchRepository();
    sh(`${TOPIC}; git tag v1`);
    const kinds = {
      topic: 'branch',
      v1: 'tag',
      'HEAD~1': 'commit',
      'a.txt': undefined,
      '--all': undefined,
      '': undefined,
    };
    for (const [name, kind] of Object.entries(kinds)) expect(repository()?.revision(name), name).toBe(kind);
  });

  test.each([
    ['', 'topic', undefined, 2],
    ['', 'HEAD', 'HEAD~1', 1],
    ['', 'main', undefined, 0],
    ['git tag kept HEAD~1', 'topic', undefined, 1],
    ['git update-ref refs/remotes/origin/topic HEAD', 'topic', undefined, 0],
    ['git checkout -q --detach; git branch -qD topic', 'HEAD', 'main', 2],
    ['git tag topic main', 'topic', undefined, undefined],
    ['git tag topic main; git config core.warnAmbiguousRefs false', 'topic', undefined, undefined],
    ['', 'missing', undefined, undefined],
    ['', 'topic', 'missing', undefined],
  ])('after `%s`, moving %s to %s strands %s', (setup, revision, destination, count) => {
    const { sh, repository } = scratchRepository();
    sh(`${TOPIC}\n${setup}`);
    expect(repository()?.strandedCommits(revision, destination)).toBe(count);
  });
});

describe('pristine files', () => {
  test.each([
    ['', 'run.sh', true],
    ["printf 'one\\r\\ntwo\\r\\n' > run.sh", 'run.sh', true],
    ['ln -s run.sh link', 'link', true],
    ['git init -q --object-format=sha256 b; cp run.sh b; cd b; git add .; git commit -qm 1', 'b/run.sh', true],
    ["mkdir a; cp run.sh 'a/é b'; git add .; git commit -qm 2", 'a/é b', true],
    ['echo three >> run.sh', 'run.sh', false],
    ['git update-index --assume-unchanged run.sh; echo three >> run.sh', 'run.sh', false],
    ['cp run.sh new.sh; git add new.sh', 'new.sh', false],
    ["cp run.sh '*.sh'", '*.sh', false],
    ['mv run.sh ..; ln -s ../run.sh run.sh', 'run.sh', false],
    ['echo x > run.sh; git add .; git replace HEAD^{tree} $(git write-tree)', 'run.sh', false],
    ['rm run.sh; mkfifo run.sh', 'run.sh', false],
  ])('after `%s`, %s: %s', (setup, path, expected) => {
    const { sh, repository, at } = scratchRepository({ 'run.sh': 'one\ntwo\n' });
    sh(setup);
    expect(repository(path)?.isPristine(at(path))).toBe(expected);
    const busy = repository(path);
    for (let index = 0; index < 70; index++) busy?.isPristine(at(`other${index}`));
    expect(busy?.isPristine(at(path)), 'after many other files').toBe(expected);
  });
});
