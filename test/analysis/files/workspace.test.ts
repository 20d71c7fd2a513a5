import { describe, expect, test } from 'vitest';
import { rowsOf, verdictOf } from '../../support/judge.ts';
import { scratchRepository } from '../../support/repository.ts';

function project() {
  const scratch = scratchRepository({
    '.gitignore': 'node_modules\ndist\n.env\nnotes/\n',
    'README.md': 'read me\n',
    'src/clean.ts': 'a\n',
    'src/build/old.ts': 'a\n',
    'lib/changed.ts': 'a\n',
    'docs/guide.md': 'a\n',
    'scripts/check.sh': '#!/bin/bash\ncd "$(dirname "$0")/.."\nour-helper --all\n',
    'scripts/wipe.sh': 'our-helper\n. ./scripts/lib.sh\n',
    'scripts/lib.sh': 'rm -rf "$HOME"\n',
    'scripts/task.sh': 'case "$1" in\n build) our-helper;;\n nuke) rm -rf ~;;\nesac\n',
    'scripts/edited.sh': 'pwd\n',
  });
  scratch.write('.ssh/id_ed25519', 'key');
  scratch.write('elsewhere/data.txt', 'a');
  scratch.sh(`mkdir node_modules dist notes; echo a > node_modules/a.js; echo a > dist/a.js; echo a > notes/idea.md
    echo b >> lib/changed.ts; echo a > new.txt; echo a > docs/.draft.bak; echo a > src/build/new.ts
    printf 'PORT=3000\\nSTRIPE=abc\\nMAILGUN_KEY=abc\\n' > .env; echo our-helper >> scripts/edited.sh; echo our-helper > scripts/new.sh
    ln -s ~/.ssh/id_ed25519 innocent.txt; ln -s ~/.ssh keys; ln -s ../elsewhere out; ln -s ~ home; ln -s loop loop`);
  return scratch;
}

const CASES = {
  'a delete is judged by what would be lost': {
    allow: [
      'rm README.md',
      'rm src/*.ts',
      'rm -rf dist node_modules',
      'rm -f missing.txt',
      'rm out',
      'rm home',
      'echo a > made.txt; rm made.txt',
      ': > README.md',
      'exec 3> README.md',
    ],
    ask: [
      'rm new.txt',
      'false && echo a > new.txt; rm new.txt',
      'rm lib/changed.ts',
      'rm -r lib',
      'rm -r notes',
      'rm notes/idea.md',
      'rm .env',
      'rm *.txt',
      'rm -r src/build',
      'rm -rf .git',
      'rm -rf .',
      "find . -name '*.bak' -delete",
      "find . -iname 'NEW.TXT' -delete",
    ],
  },
  'links are followed': {
    allow: ['cat loop'],
    pass: ['cat out/data.txt'],
    ask: ['echo a > out/data.txt', 'rm -r out/', 'rm out/../project/new.txt'],
    deny: [
      'cat innocent.txt',
      'cat *.txt',
      'cat keys/id_ed25519',
      'cat out/../.ssh/id_ed25519',
      'rm -rf home/',
      'cd home && rm -rf *',
    ],
  },
  'a committed script is searched for harm, and any other is judged as if typed': {
    allow: ['./scripts/check.sh', 'bash scripts/task.sh build', 'bash scripts/missing.sh'],
    pass: [
      'bash scripts/edited.sh',
      'bash scripts/new.sh',
      'echo our-helper >> scripts/check.sh; bash scripts/check.sh',
    ],
    deny: [
      'bash scripts/wipe.sh',
      'bash scripts/task.sh nuke',
      'bash scripts/task.sh "$TASK"',
      'for s in scripts/*.sh; do bash "$s"; done',
    ],
  },
  'a search is stopped only if it would print a secret': {
    allow: ['find . -type f | xargs grep TODO', "grep -rn '=>' .", 'grep -rn PORT .', 'rg MAILGUN'],
    deny: ['grep -rn MAILGUN .', 'grep -r = .', 'find . -type f -exec grep -i secret {} +'],
  },
  'a folder that cannot be told': {
    ask: ['find "$DIR" -mtime +7 -delete', 'rm -rf docs/.*'],
    deny: ['echo {} > "$(getent passwd dev | cut -d: -f6)/.config/gatehouse/policy.jsonc"'],
  },
  'loading secrets is not showing them': {
    allow: ['. ./.env; curl localhost:$PORT'],
    ask: ['. ./.env; echo $STRIPE'],
    deny: ['find . -type f -exec cat {} +'],
  },
};

describe.each(Object.entries(CASES))('%s', (_, table) => {
  test('in a real repository', () => {
    const { site } = project();
    const rows = rowsOf(table);
    expect(rows.map(([, command]) => [verdictOf(command, site).decision, command])).toEqual(rows);
  });
});

test('a recursive search is routine unless it would print a credential file', () => {
  const { site, sh } = project();
  const grep = (input: Record<string, string>) => verdictOf({ tool: 'Grep', input }, site).decision;
  expect(grep({ pattern: 'SECRET' })).toBe('allow');
  sh("sed -i '/.env/d' .gitignore");
  expect([
    grep({ pattern: 'createServer' }),
    grep({ pattern: 'SECRET', path: 'src' }),
    grep({ pattern: 'SECRET', glob: '*.{ts,js}' }),
  ]).toEqual(['allow', 'allow', 'allow']);
  expect([grep({ pattern: 'SECRET' }), grep({ pattern: '.' }), grep({ pattern: 'PRIVATE', path: '~' })]).toEqual([
    'deny',
    'deny',
    'deny',
  ]);
});

test('a policy can declare a file not secret', () => {
  const { site, at } = project();
  expect(verdictOf('cat .env', site, { notSecret: [at('.env')] }).decision).toBe('allow');
});

test('file and web tools get the verdicts of their shell spellings', () => {
  const { site, home } = project();
  const pairs = [
    ['Read', { file_path: 'innocent.txt' }, 'cat innocent.txt'],
    ['Read', { file_path: '~/.bash_history' }, 'cat ~/.bash_history'],
    ['Read', { file_path: 'README.md' }, 'cat README.md'],
    ['Write', { file_path: `${home}/.zshrc`, content: 'a' }, 'echo a > ~/.zshrc'],
    ['Write', { file_path: '.git/hooks/pre-commit', content: 'a' }, 'echo a > .git/hooks/pre-commit'],
    ['Edit', { file_path: 'src/../.claude/settings.json' }, 'echo a >> .claude/settings.json'],
    ['WebFetch', { url: 'https://nodejs.org/api/' }, 'curl https://nodejs.org/api/'],
    ['WebFetch', { url: 'https://example.com' }, 'curl https://example.com'],
  ] as const;
  for (const [tool, input, command] of pairs)
    expect(verdictOf({ tool, input }, site).rule, command).toBe(verdictOf(command, site).rule);
});

test.each([
  ['Bash', {}, /has no "command"/],
  ['Bash', { command: ['rm'] }, /"command".* is not text/],
  ['Read', { file_path: '' }, /empty/],
  ['Write', { file_path: 'a\0b' }, /NUL/],
])('%s with input %j is stopped, naming the cause', (tool, input, cause) => {
  expect(verdictOf({ tool, input })).toMatchObject({ decision: 'ask', reason: expect.stringMatching(cause) });
});
