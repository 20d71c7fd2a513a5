import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { scratchRepository } from '../support/repository.ts';

/** A repository with a program, `~/mark`, that leaves a marker file if anything runs it. */
function withMarker() {
  const scratch = scratchRepository();
  const marker = join(scratch.home, 'marker');
  chmodSync(scratch.write('mark', `#!/bin/sh\n: > '${marker}'\nexit 1\n`), 0o755);
  function readEveryFact() {
    const facts = scratch.repository();
    const file = scratch.at('a.txt');
    facts?.isPristine(file);
    facts?.strandedCommits('HEAD', 'main');
    facts?.stashCount();
    facts?.revision('main');
    facts?.config('user.name');
    return facts?.changes();
  }
  return { ...scratch, marker, readEveryFact };
}

const filter = (name: string, key: string) =>
  `echo '* filter=${name}' > "$(git rev-parse --git-path info/attributes)"; git config 'filter.${name}.${key}' ~/mark`;
const SUBMODULE = 'git clone -q . ../origin; git submodule -q add ../origin sub; git commit -qm sub';
const PARTIAL_CLONE = `git config core.repositoryFormatVersion 1; git config extensions.partialClone origin
  git config remote.origin.url ~/origin; git config remote.origin.uploadPack ~/mark
  rm -f ".git/objects/$(git rev-parse HEAD^{tree} | sed 's|..|&/|')"`;

afterEach(() => vi.unstubAllEnvs());

test.each([
  ['a file monitor', 'git config core.fsmonitor ~/mark', 'git status'],
  ['a clean filter', filter('x', 'clean'), 'git status'],
  ['a process filter', filter('x', 'process'), 'git status'],
  ['a filter with dots and capitals', filter('A.b', 'clean'), 'git status'],
  ['a filter with an equals sign', filter('a=b', 'clean'), 'git status'],
  ['a filter with a name beyond ASCII', filter('é', 'clean'), 'git status'],
  [
    'an included filter',
    `${filter('x', 'clean')}; mv .git/config .git/more; git config include.path more`,
    'git status',
  ],
  ['a hook', 'cp ~/mark .git/hooks/post-index-change', 'git status'],
  ['a text converter', "echo '* diff=x' > .gitattributes; git config diff.x.textconv ~/mark", 'git show'],
  ["a submodule's filter", `${SUBMODULE}; cd sub; ${filter('inner', 'clean')}`, 'git status'],
  ["a submodule's file monitor", `${SUBMODULE}; git -C sub config core.fsmonitor ~/mark`, 'git status'],
  ['a lazy fetch', PARTIAL_CLONE, 'GIT_NO_LAZY_FETCH=0 git ls-tree HEAD'],
  ['a pager', 'git config pager.status ~/mark', "script -qec 'git status' /dev/null"],
])('a repository cannot make the gate run %s', (_, setup, control) => {
  const { sh, marker, readEveryFact } = withMarker();
  sh(setup);
  sh('find . -name a.txt -exec touch -t 200001010000 {} +');
  readEveryFact();
  expect(existsSync(marker)).toBe(false);

  // Plain git does run it, so the set-up is sound.
  sh(`${control} || true`);
  expect(existsSync(marker)).toBe(true);
});

test('a required filter does not keep changes from being read', () => {
  const { sh, readEveryFact } = withMarker();
  sh(`${filter('lfs', 'process')}; git config filter.lfs.required true; touch -t 200001010000 a.txt`);
  expect(readEveryFact()).toEqual([]);
});

test('the environment neither chooses nor steers git', () => {
  const { sh, home, project, marker, readEveryFact } = withMarker();
  sh('cp ~/mark git; git add git; git commit -qm git');
  vi.stubEnv('PATH', `${project}:.`);
  vi.stubEnv('GIT_INDEX_FILE', join(home, 'other'));
  vi.stubEnv('GIT_TRACE', marker);
  expect(readEveryFact()).toEqual([]);
  expect(existsSync(marker)).toBe(false);
});

test('reading writes nothing to the repository', () => {
  const { sh, readEveryFact } = withMarker();
  const before = sh('touch -t 200001010000 a.txt; cksum .git/index');
  readEveryFact();
  expect(sh('cksum .git/index')).toBe(before);
});

test('a git that hangs is given up on', () => {
  const { sh, readEveryFact } = withMarker();
  sh('git config include.path pipe; mkfifo .git/pipe');
  expect(readEveryFact()).toBeUndefined();
});
