import { test } from 'vitest';
import { expectDecisions } from '../../support/decisions.ts';
import { rowsOf } from '../../support/judge.ts';
import { scratchRepository } from '../../support/repository.ts';

test("an abbreviated flag, and a remote's address, count as what they stand for", () => {
  const { site, sh } = scratchRepository();
  sh('echo b >> a.txt; git remote add origin git@github.com:acme/app.git');
  const rows = rowsOf({
    allow: ['git restore --stage a.txt', 'git clean --dry-r', 'git commit -a --quie -m x'],
    pass: ['git push https://github.com/acme/app HEAD:fix'],
    ask: [
      'git restore --stage --work a.txt',
      'git reset --har',
      'git push https://github.com/acme/app.git HEAD:main',
      'git push https://github.com/other/app.git HEAD:fix',
      'git remote set-url origin https://a.example/b; git push https://a.example/b HEAD:fix',
    ],
  });
  expectDecisions(site, rows);
});
