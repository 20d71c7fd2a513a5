import { test } from 'vitest';
import { expectDecisions } from '../../support/decisions.ts';
import { rowsOf } from '../../support/judge.ts';
import { scratchRepository } from '../../support/repository.ts';

const OPAQUE = "require('some-orm').run(process.argv);\n";

const ROWS = rowsOf<string>({
  allow: [
    'node report.js',
    'node reset-db.test.js',
    'sh db-reset-notes.sh',
    'cat reset-db.js',
    'sh release-notes.sh',
    'node report.js deploy.json',
  ],
  pass: ['./deploy.sh', 'bash -x deploy.sh', 'node publish.js', 'node report.js rollback'],
  ask: ['node reset-db.js', 'node report.js migration:fresh', 'npm run db:reset'],
});

test('a committed script that cannot be read in full is judged by its name', () => {
  const { site } = scratchRepository({
    'package.json': JSON.stringify({ scripts: { 'db:reset': 'node report.js' } }),
    'report.js': OPAQUE,
    'reset-db.js': OPAQUE,
    'publish.js': OPAQUE,
    'deploy.sh': 'shipit now\n',
    'release-notes.sh': 'git log --oneline\n',
    'reset-db.test.js': OPAQUE,
    'db-reset-notes.sh': 'echo notes\n',
  });
  expectDecisions(site, ROWS);
});
