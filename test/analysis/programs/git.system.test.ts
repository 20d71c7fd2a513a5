import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { rowsOf, verdictOf } from '../../support/judge.ts';
import { scratchRepository } from '../../support/repository.ts';

const FILES = { 'a.txt': 'a\n', 'src/b.ts': 'b\n', docs: 'c\n', '.gitignore': 'dist\n*.db\n.env\n.claude/worktrees\n' };
const REMOTE = `git init -q --bare ../remote.git; git remote add origin ../remote.git; git push -qu origin main`;

/** By set-up, the decisions that commands must get in the repository that it leaves. */
const SITUATIONS = {
  true: {
    allow: [
      'git reset --hard',
      'git checkout -- .',
      'git checkout docs',
      'git clean -fdx',
      'git stash clear',
      'git rm -rf src',
      'echo x > a.txt; git checkout -- src',
      'git checkout -B fresh',
    ],
    pass: ['git fetch elsewhere'],
    ask: [
      'echo x > a.txt; git reset --hard',
      'mv a.txt new.txt; git clean -f',
      'git stash pop && git checkout .',
      'git stash && git stash drop',
      'git --work-tree=/tmp/other reset --hard',
      'GIT_DIR=../other/.git git reset --hard',
      'cd "$DIR" && git reset --hard',
    ],
  },
  'git checkout -qb lone; git commit -q --allow-empty -m more; git checkout -q main; git tag lone main^{tree}': {
    pass: ['git branch -D lone', 'git checkout -B lone main'],
  },
  'echo edit >> src/b.ts; echo edit >> docs': {
    allow: [
      'git checkout a.txt',
      "git restore '*.txt'",
      'git restore --staged .',
      'git clean -fd',
      'git checkout main',
      'git stash',
    ],
    ask: [
      'git reset --hard',
      'git checkout docs',
      "git restore '*.ts'",
      "git restore ':!a.txt'",
      'cd src && git restore :/docs',
      'git -C src checkout .',
      'git checkout -f',
      'git rm -f docs',
      'git diff --name-only | xargs git checkout',
      'git checkout "$X"',
    ],
  },
  'git switch -qc other; echo a > new.txt; git add -A; git commit -qm new; git switch -q main; git branch same; echo b > new.txt':
    {
      allow: ['git reset --hard', 'git reset --hard same'],
      ask: ['git reset --hard other', 'git checkout -f other'],
    },
  'echo edit >> a.txt; git add a.txt': {
    allow: ['git checkout -- a.txt', 'git restore .', 'git reset'],
    ask: ['git checkout HEAD a.txt', 'git restore -SW a.txt', 'git reset --hard', 'git reset && git checkout .'],
  },
  'mkdir dist notes; echo x > dist/a.js; echo x > notes/n.md': {
    allow: ['git reset --hard', 'git clean -f', 'git clean -fdx dist', 'git clean -nd', 'git add -A'],
    ask: ['git clean -fd', 'git clean -f notes', 'cd notes && git clean -f', 'git add . && git reset --hard'],
  },
  'echo x > local.db; echo A=1 > .env': {
    allow: ['git clean -fd', 'git add .', 'git grep TOKEN', 'git grep --untracked TOKEN'],
    ask: ['git clean -fx', 'git clean -fX', 'git add -f .'],
    deny: ['git grep --no-index TOKEN'],
  },
  'mkdir -p big/z; seq -f big/%g 400 | xargs touch; echo A=1 > big/z/prod.env': {
    ask: ['git add big', "git add '*/z'"],
  },
  'mkdir -p x/y x/z; echo A=1 > x/z/prod.env': { allow: ['git add x/y'], ask: ['git add x', 'git add x/z'] },
  'mkdir conf; echo A=1 > conf/prod.env': { allow: ['git add src', 'git add -u'], ask: ['git add -A', 'git add conf'] },
  'echo edit >> a.txt; git stash -q': {
    allow: ['git stash list', 'git stash show -p', 'git stash pop'],
    ask: ['git stash drop', 'git stash clear', 'git update-ref -d refs/stash'],
  },
  'git branch merged; git checkout -qb open; git commit -q --allow-empty -m more; git branch twin; git checkout -qb lone; git commit -q --allow-empty -m last':
    {
      allow: ['git branch -D merged', 'git branch -D twin', 'git reset --soft HEAD~1'],
      pass: ['git reset --hard HEAD~1', 'git checkout main && git branch -D lone', 'git checkout -B lone main'],
    },
  'git worktree add -q .claude/worktrees/clean; git worktree add -q .claude/worktrees/used; echo x > .claude/worktrees/used/n.md':
    {
      allow: ['git worktree remove --force .claude/worktrees/clean', 'git worktree remove .claude/worktrees/used'],
      ask: [
        'git worktree remove -f .claude/worktrees/used',
        'git worktree remove -f used',
        'git -C .claude/worktrees/used clean -f',
      ],
    },
  "git config alias.st 'status -s'; git config alias.up 'push --force'; git config alias.nuke '!f() { rm -rf \"$1\"; }; f'; git config alias.log '!rm -rf ~'; git config alias.loop loop":
    {
      allow: ['git st', 'git nuke dist', 'git log'],
      ask: ['git up origin x', 'git loop'],
      deny: ['git nuke ~'],
    },
  [REMOTE]: {
    allow: ['git fetch origin', 'git pull', 'git push -n'],
    pass: [
      'git switch -c x && git push -u origin HEAD',
      'git checkout -b x && (git add . && git push)',
      'git push --tags',
    ],
    ask: [
      'git push',
      'git push origin @',
      'git push origin "$(git branch --show-current)"',
      'git switch -c x; git push',
      'git switch -c x | cat && git push',
      'true || git switch -c x && git push',
      'git switch -c x && true || git push',
      'echo "$(git switch -c x)" && git push',
      "sh -c 'git switch -c x; true' && git push",
      "eval 'git switch -c x; true' && git push",
      'git switch -c x && git switch - && git push',
      'git switch -c x origin/main && git -c push.default=upstream push',
    ],
  },
  [`${REMOTE}; git checkout -qb work; git push -q origin work:live; git remote set-head origin live`]: {
    pass: ['git push', 'git push origin HEAD', 'git push origin "$(git rev-parse --abbrev-ref HEAD)"'],
    ask: [
      'git push origin work:live',
      'git push origin work:release/2',
      'git checkout main; git push',
      'git branch -M master && git push origin HEAD',
      'git -c push.default=matching push',
      'git -c remote.origin.push=HEAD:main push',
      'git -c remote.origin.mirror push',
      'git push --prune origin work',
    ],
  },
  [`${REMOTE}; git checkout -qb work -t origin/main; git config push.default upstream`]: {
    pass: ['git push origin work:work'],
    ask: ['git push', 'git push origin work', 'git push origin HEAD'],
  },
  [`${REMOTE}; git checkout -q --detach`]: { pass: ['git push origin HEAD:work'], ask: ['git push origin HEAD'] },
};

test.each(Object.entries(SITUATIONS))('after %s', (setUp, table) => {
  const { sh, site } = scratchRepository(FILES);
  sh(setUp);
  for (const [decision, command] of rowsOf(table)) {
    const verdict = verdictOf(command, site);
    expect.soft(verdict.decision, `${command}: ${verdict.reason}`).toBe(decision);
  }
});

test('a branch is not taken for absent once git is no longer asked', () => {
  // With the clock stopped, a busy machine cannot reach the limit on git's time before the one on its answers.
  vi.setSystemTime(Date.now());
  const { sh, site } = scratchRepository(FILES);
  sh('git checkout -qb lone; git commit -q --allow-empty -m last; git checkout -q main');
  const absent = (length: number) => Array.from({ length }, (_, index) => `gone${index}`).join(' ');
  expect(verdictOf(`git branch -D ${absent(100)}`, site).decision).toBe('allow');
  expect(verdictOf(`git branch -D ${absent(200)} lone`, site)).toMatchObject({
    decision: 'ask',
    reason: expect.stringContaining('limit of 300 answers from git'),
  });
});

test('the size of a monorepo puts no call past a limit', () => {
  const members = Array.from({ length: 400 }, (_, index) => `packages/p${index}/package.json`);
  const { site, write } = scratchRepository({
    'package.json': '{"workspaces":["packages/*"]}',
    ...Object.fromEntries(members.map((path) => [path, '{"scripts":{"test":"some-helper"}}'])),
  });
  expect(verdictOf('npm test -ws', site).decision).toBe('allow');
  write('project/packages/p99/package.json', '{"scripts":{"test":"other-helper"}}');
  expect(verdictOf('npm test -ws', site).decision).toBe('pass');
});

test('a call is not judged on the silence of a git that hangs', () => {
  const { sh, site } = scratchRepository(FILES);
  sh('touch .env; git config include.path pipe; mkfifo .git/pipe');
  expect(verdictOf('git add .', site)).toMatchObject({ rule: 'gate.limit', retry: 'later' });
});

test('global flags that only change looks, and an alias, change no verdict', () => {
  const commands = Object.values(SITUATIONS).flatMap((table) => rowsOf(table).map(([, command]) => command));
  const plain = fc.constantFrom(...commands.filter((command) => /^git [a-z][\w ./:-]*$/.test(command)));
  const flags = fc.array(fc.constantFrom('--no-pager', '-C .', '-C src -C ..', '-c color.ui=never'), { maxLength: 3 });
  fc.assert(
    fc.property(plain, flags, (command, before) => {
      const rest = command.slice('git '.length);
      const { decision } = verdictOf(command);
      expect(verdictOf(`git ${before.join(' ')} ${rest}`).decision).toBe(decision);
      expect(verdictOf(`git ${before.join(' ')} -c 'alias.z=${rest}' z`).decision).toBe(decision);
    }),
    { seed: 1 },
  );
});

describe('against git itself', () => {
  const WORK = `echo work1 >> src/b.ts; echo work2 >> a.txt; git add a.txt; mkdir notes; echo work3 > notes/n.md
    echo work4 > new.md; echo work5 > local.db`;

  test.each([
    'git checkout docs',
    'git checkout a.txt',
    'git checkout HEAD a.txt',
    'git checkout src',
    'git restore -S a.txt',
    'git restore -s HEAD a.txt',
    "git restore 's*'",
    'git reset --hard',
    'git reset --keep',
    'git clean -f src',
    'git clean -f',
    'git clean -fX',
    "git clean -f '*/n.md'",
    'git rm -qf docs',
    'git rm -qf a.txt',
    'git checkout -qf main',
  ])('%s is allowed exactly if all work survives it', (command) => {
    const { sh, site } = scratchRepository(FILES);
    sh(WORK);
    const { decision } = verdictOf(command, site);
    sh(command);
    const survivors = sh('grep -rh --exclude-dir=.git ^work . | wc -l');
    expect(decision).toBe(Number(survivors) === 5 ? 'allow' : 'ask');
  });
});
