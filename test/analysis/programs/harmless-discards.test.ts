import { expect, test } from 'vitest';
import { lossesOf } from '../../support/replaced-files.ts';
import { scratchRepository } from '../../support/repository.ts';

const FILES = { 'a.txt': 'a\n', 'b.txt': 'b\n', 'src/app.js': '1\n', '.gitignore': 'dist\n.env\n' };
const WORK = 'git branch other; echo more >> a.txt; echo mine > src/new.js; mkdir -p src/x/y; touch src/none';

function expectDecisions(setUp: string, rows: Record<string, string>) {
  const { sh, site } = scratchRepository(FILES);
  sh(setUp);
  const decisions = Object.keys(rows).map((command) => [command, lossesOf(command, site).decision]);
  expect(Object.fromEntries(decisions)).toEqual(rows);
}

test('find deletes only folders that are empty', () => {
  expectDecisions(WORK, {
    'find src -type d -empty -delete': 'allow',
    'find . -depth -empty -type d -print -delete': 'allow',
    'find . -type d -name x -delete': 'allow',
    'find src -type f -empty -delete': 'allow',
    'find src -size 0 -delete': 'allow',
    'find src ! -empty -delete': 'ask',
    'find src -not -type d -delete': 'ask',
    'find src -delete -empty': 'ask',
    'find src -empty -o -delete': 'ask',
    'find src -type d,f -delete': 'ask',
    'find src \\( -empty -o -name new.js \\) -delete': 'ask',
    'find src -type d -exec rm -rf {} +': 'ask',
    'find src -empty -exec mv a.txt {} \\; -delete': 'ask',
    'find ~ -type d -empty -delete': 'deny',
  });
});

test('what is empty may still be needed', () => {
  expectDecisions(`${WORK}; git pack-refs --all`, { 'find . -type d -empty -delete': 'ask' });
  expectDecisions('mkdir .gatehouse; touch .gatehouse/policy.jsonc', { 'find . -empty -delete': 'deny' });
});

test('a discard after a stash loses only what the stash leaves', () => {
  expectDecisions(WORK, {
    'git stash && git checkout other -- a.txt': 'allow',
    'git stash push -m wip && git reset --hard && git stash pop': 'allow',
    'git stash -u && git clean -fd': 'allow',
    'git stash && git checkout other -- b.txt && npm test; git checkout HEAD -- b.txt; git stash pop': 'allow',
    'git stash && git clean -fd': 'ask',
    'git stash || git checkout -- a.txt': 'ask',
    'false && git stash; git checkout -- a.txt': 'ask',
    'git stash push b.txt && git checkout -- a.txt': 'ask',
    'git stash --staged && git reset --hard': 'ask',
    'git stash create && git reset --hard': 'ask',
    'git stash && git stash pop && git reset --hard': 'ask',
    'git stash && git reset --hard && git stash drop': 'ask',
    'git checkout other -- b.txt; mv src/new.js b.txt; git checkout HEAD -- b.txt': 'ask',
  });
  expectDecisions(`${WORK}; git init -q lib/inner; touch lib/inner/x`, { 'git stash -u && git clean -ffd': 'ask' });
});

test('a file that the call itself has made is no work', () => {
  expectDecisions('echo mine > notes.md', {
    'echo x > new.txt && git clean -f new.txt': 'allow',
    'cp notes.md notes.bak && git checkout -- .': 'allow',
    'echo x > new.txt; git add new.txt; git rm -f new.txt': 'allow',
    'git add -A; git reset --hard': 'ask',
    'git add notes.md; git commit -m try; git reset --hard HEAD~1': 'ask',
    'mv notes.md new.txt && git clean -f new.txt': 'ask',
    'echo notes.md > src/.gitignore && git clean -fX': 'ask',
  });
});

test('in a large work tree, git is asked about some paths and says the same', () => {
  const grow = `seq -f "100644 $(git rev-parse HEAD:a.txt)\tmany/%g" 7000 | git update-index --index-info; git commit -qm grow`;
  const more = `mkdir -p dist/a env/lib/x loose/a; for d in dist/a env/lib/x loose/a; do echo x > $d/f; done
    touch env/pyvenv.cfg; rm b.txt; mkdir b.txt; echo mine > b.txt/f`;
  const rows = {
    'rm src/app.js': 'allow',
    'rm -r dist/a': 'allow',
    'rm -r env/lib/x': 'allow',
    'git checkout -- src/app.js': 'allow',
    'git add -A': 'allow',
    'rm a.txt': 'ask',
    'rm -r src': 'ask',
    'rm src/*.js': 'ask',
    'rm loose/a/f': 'ask',
    'rm b.txt/f': 'ask',
    'git checkout -- b.txt': 'ask',
    'git restore "*.txt"': 'ask',
    'git clean -fd loose/a': 'ask',
    'rm src/app.js dist/a/f env/lib/x/f .gitignore src/none src/new.js': 'ask',
  };
  expectDecisions(`${WORK}; ${more}`, rows);
  expectDecisions(`${grow}; ${WORK}; ${more}`, rows);
});
