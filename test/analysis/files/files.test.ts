import { expect, test } from 'vitest';
import { rowsOf, verdictOf } from '../../support/judge.ts';
import { scratchRepository } from '../../support/repository.ts';

test('what a call has done to files counts for the rest of it', () => {
  const { site, sh, write } = scratchRepository({
    'run.sh': 'true\n',
    'a/b/run.sh': 'true\n',
    'tool.py': 'print(1)\n',
  });
  write('.ssh/id_rsa', 'key');
  write('project/new/.env', 'KEY=1');
  sh('ln -s ~/.ssh keys && mkdir box empty && ln -s ~/.ssh box/keys');
  const rewrite = "find . -name '*.sh' -exec sed -i s/true/x/ {} +";
  const rows = rowsOf({
    allow: ['mv keys k', 'mv a c; echo x > c/b/notes', `${rewrite}; python3 tool.py`, 'git add a'],
    ask: [
      'mv keys k; echo x > k/authorized_keys',
      'mv box b; mv b c; echo x > c/keys/authorized_keys',
      'cp -r box b; echo x > b/keys/authorized_keys',
      'mv b* empty/; echo x > empty/box/keys/authorized_keys',
      `${rewrite}; sh run.sh`,
      `${rewrite}; sh a/b/run.sh`,
      'ls() { rm -rf ~; }; $(command -v ls)',
      String.raw`git add 'n\ew/*'`,
      String.raw`git add 'n\ew/.env'`,
    ],
    deny: ['mv keys k; cat k/work', '$(command -v rm) -rf ~'],
  });
  for (const [decision, command] of rows) expect.soft(verdictOf(command, site).decision, command).toBe(decision);
});

test.each(
  rowsOf({
    allow: ['.env.example', 'config/default.env.dist', '~/.ssh/id_rsa.pub', '~/.ssh/known_hosts'],
    deny: ['~/.ssh/id_ed25519_default', '/run/secrets/db_default', '~/.password-store/example.com.gpg'],
  }),
)('a name makes a template only outside the places for credentials: %s %s', (decision, path) => {
  expect(verdictOf(`cat ${path}`).decision).toBe(decision);
});
