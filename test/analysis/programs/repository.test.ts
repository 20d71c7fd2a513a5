import { expect, test } from 'vitest';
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
