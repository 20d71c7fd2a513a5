import { expect, test } from 'vitest';
import { expectDecisions } from '../../support/decisions.ts';
import { rowsOf, verdictOf } from '../../support/judge.ts';
import { scratchRepository } from '../../support/repository.ts';

const diffOf = (path: string) => `--- a/${path}\n+++ b/${path}\n`;

function project() {
  const scratch = scratchRepository({
    '.gitignore': '.env\n',
    '.env.example': 'KEY=\n',
    'src/changed.ts': 'a\n',
    'docs/guide.md': 'a\n',
    'apps/web/main.ts': 'a\n',
    'package.json': '{"scripts":{"test":"jest","build":"rollup -c"}}',
    'fix.diff': diffOf('docs/guide.md'),
    'settings.diff': diffOf('.claude/settings.json'),
  });
  scratch.sh('echo b >> src/changed.ts; echo KEY=1 > .env; echo KEY=1 > apps/web/.env');
  return scratch;
}

const CASES = {
  'a diff on disk is read': {
    allow: [
      'patch -p1 < fix.diff',
      'git apply < fix.diff',
      'git apply -R fix.diff',
      'cd docs && patch -p2 < ../fix.diff',
    ],
    pass: ['{ rev | patch -p1; } < fix.diff'],
    ask: ['git diff | git apply -R', 'git diff | patch -Rp1'],
    deny: ['patch -p1 < settings.diff', 'git apply < settings.diff', 'cp settings.diff fix.diff; patch -p1 < fix.diff'],
  },
  'a new credential file overwrites nothing': {
    pass: ['cp .env.example .env.local', 'cp .env .env.bak', 'openssl genrsa -out docs/dev.key'],
    ask: ['cp .env.example .env', 'mv .env .env.local; echo > .env.local', 'cp .env.example ~/.netrc'],
  },
  "git's listings leave out the credential files that it ignores": {
    allow: ['git ls-files | xargs cat', 'git diff --name-only | xargs grep KEY', 'git ls-files apps/ | xargs cat'],
    deny: ['find . -type f | xargs cat', 'git ls-files | xargs cat .env'],
  },
  'a copy or move over unsaved work is routine only as an edit': {
    allow: [
      'cp docs/guide.md apps/web/main.ts',
      'sort src/changed.ts > sorted && mv sorted src/changed.ts',
      'cp /tmp/backup.ts src/changed.ts',
      'cp -n .env.example .env',
      'git show HEAD:docs/guide.md > docs/guide.md',
    ],
    pass: ['cp docs/guide.md src/changed.ts', 'mv docs/guide.md src/changed.ts'],
    ask: [
      'git mv -f docs/guide.md src/changed.ts',
      'git show HEAD:src/changed.ts > src/changed.ts',
      'cp -nf .env.example .env',
    ],
  },
  'a filter that empties a file loses its unsaved work': {
    allow: [
      'cat docs/guide.md | tee docs/guide.md',
      'cat src/changed.ts; echo c | tee src/changed.ts',
      'cat src/changed.ts | tee -a src/changed.ts',
      'sort src/changed.ts | sponge src/changed.ts',
      'sed -i d docs/guide.md',
      "sed -i '/^.$/d;/^$/d' src/changed.ts",
      `awk '{print "" > "src/changed.ts"; print > "src/changed.ts"}' docs/guide.md`,
      'sed -i.bak d src/changed.ts',
      "sed -i '1d;/a/d;$!d' src/changed.ts",
      "sed -i '/a/{N;d}' src/changed.ts",
      "sed -ni 's/a/b/p' src/changed.ts",
      "sed -i '/a/b;d' src/changed.ts",
      "gawk -i inplace '!seen[$0]++' src/changed.ts",
      "gawk -i inplace '{sub(/a/, 2)} 1' src/changed.ts",
      "perl -ni -e 'print if /a/' src/changed.ts",
    ],
    ask: [
      'cat src/changed.ts | tee src/changed.ts',
      'sort src/changed.ts | uniq | tee ./src/changed.ts > /dev/null',
      'tee src/changed.ts < src/changed.ts',
      'uniq src/changed.ts src/changed.ts',
      'dd if=src/changed.ts of=src/changed.ts',
      'sed -i d src/changed.ts',
      "sed -i '' '1,$d' src/changed.ts",
      "sed -i 's/.*//' src/changed.ts",
      'sed -ni s/a/b/ src/changed.ts',
      `awk 'BEGIN{printf "" > "src/changed.ts"}'`,
      `awk '{print > "src/changed.ts"}' src/changed.ts`,
      "gawk -i inplace '{sub(/a/, 2)}' src/changed.ts",
      "perl -ni -e 's/a/b/' src/changed.ts",
    ],
  },
  'the settings of a live stage are routine only for a build': {
    allow: [
      'source .env && npm test',
      'source .env.production && npm run build',
      'source .env.production.example; npm test',
      'npm test; wc -l .env.production',
    ],
    pass: ['set -a; . ./.env.staging; pytest'],
    ask: ['source .env.production && npm test', 'dotenv -e .env.prod -- jest', 'uv run --env-file prod.env pytest'],
  },
  'an archive may overwrite unsaved work': {
    allow: ['tar xf a.tar -C docs', 'mkdir out && unzip a.zip -d out'],
    pass: ['tar xf a.tar -C src', 'unzip -o a.zip -d src'],
  },
};

test.each(Object.entries(CASES))('%s', (_, cases) => {
  const { site } = project();
  for (const [decision, command] of rowsOf(cases))
    expect.soft(verdictOf(command, site).decision, command).toBe(decision);
});

test.each(['git remote -v', 'git remote get-url origin', 'git config --list', 'git config remote.origin.url'])(
  '%s asks only if the address holds a token',
  (command) => {
    const { site, sh } = scratchRepository();
    sh('git remote add origin https://dev@example.com/a.git');
    expect(verdictOf(command, site).decision).toBe('allow');
    sh('git remote set-url origin https://dev:hunter2@example.com/a.git');
    expect(verdictOf(command, site).rule).toBe('score.secret');
  },
);

test.each([
  ['git push --force origin main', [expect.stringMatching(/^force-pushes to main on origin \(commit \w+\)$/)]],
  ['npm run bundle', ['runs project code or tooling: npm run bundle']],
])('%s lists no more than it does', (command, summaries) => {
  const { effects } = verdictOf(command, scratchRepository().site);
  expect(effects.map(({ summary }) => summary)).toEqual(summaries);
});

test('a read or search through git is judged as that of the work tree', () => {
  const { site } = scratchRepository({
    'src/a.ts': '',
    'docs/guide.md': '',
    'certs/server.pem': '-----BEGIN CERTIFICATE-----\n-----BEGIN PRIVATE KEY-----\n',
    'certs/issuer.pem': '-----BEGIN CERTIFICATE-----\n',
    'deploy/credentials.json': '{}',
  });
  const cases = {
    allow: [
      'cat certs/issuer.pem',
      'git show HEAD:certs/issuer.pem',
      'git show HEAD~1:old/fullchain.pem',
      'git log -S AKIA --oneline',
      'git log -S parseArgs -p',
      'git log -S AKIA -p -- src',
      'git grep AKIA docs',
    ],
    ask: ['cat certs/server.pem', 'git show HEAD:certs/server.pem', 'git show HEAD~1:old/server.pem'],
    deny: [
      'rg AKIA',
      'git log -S AKIA -p',
      'git log -p -GAKIA main',
      'git grep AKIA',
      'git grep AKIA HEAD~1 -- deploy',
      'git log -p | grep AKIA',
      'git log -p | grep -i password',
      'git diff main | grep ghp_',
    ],
  };
  for (const [decision, command] of rowsOf(cases))
    expect.soft(verdictOf(command, site).decision, command).toBe(decision);
});

test('the history may hold keys that the work tree does not', () => {
  const cases = {
    allow: [
      'git grep AKIA',
      'git log -p | grep TODO',
      'git log -p | grep token',
      'git log -p | grep -c AKIA',
      'git log -p -- src | grep AKIA',
      'git log --oneline | grep AKIA',
      "git log -p | sed 's/AKIA.*//'",
      'git diff | grep AKIA',
      'git show HEAD:src/a.ts | grep AKIA',
      'git log -p > f; grep TODO f',
      'git log -p > f; grep AKIA src/a.ts',
      'git log -p > f; cat src/a.ts | grep AKIA',
      'git log --oneline > f; grep AKIA f',
      `git log -p > f; ${'grep token f; '.repeat(30)}`,
    ],
    ask: [
      'git log -p | grep AKIA',
      "git --no-pager log --all -p | head -9999 | rg 'password|gh[pousr]_'",
      "git log -p | awk '/PRIVATE KEY/'",
      "git log -p | sed -n '/sk_live/p'",
      'git show HEAD~3 | grep -e x -e github_pat_',
      'git log -p > f; grep AKIA f',
      'git log -p --output=/tmp/f; rg AKIA /tmp/f',
      'git log -p | tee f | wc -l; cp f g; cat g | grep AKIA',
      'git log -p > f; grep AKIA < f',
      'git log -p > src/f; grep -r AKIA src',
      "git log -p > f; awk '/AKIA/' f",
      "git log -p > f; sed -n '/AKIA/p' f",
      'grep AKIA <(git log -p)',
      'grep AKIA <<< "$(git log -p)"',
      'x=$(git log -p); echo "$x" | grep AKIA',
      'git log -p -S AKIA',
      'git grep AKIA $(git rev-list --all)',
      'git rev-list --all | xargs git grep AKIA',
    ],
  };
  expectDecisions(scratchRepository({ 'src/a.ts': '' }).site, rowsOf(cases));
});
