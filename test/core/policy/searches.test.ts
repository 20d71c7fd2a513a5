import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LIMITS } from '../../../src/core/limits.ts';
import { DEFAULT_POLICY } from '../../../src/core/policy/policy.ts';
import { createGate } from '../../../src/gate/gate.ts';
import { judge } from '../../../src/gate/judge.ts';
import { createMachine } from '../../../src/platform/machine.ts';
import { scratchRepository } from '../../support/repository.ts';

function project(deny: string[], files: Record<string, string> = {}) {
  const tracked = { '.gitignore': '.env\nsecrets\nout/\n', 'src/a.ts': '' };
  const scratch = scratchRepository({ ...tracked, '.env': 'A=1', 'secrets/plan.yml': '', 'out/.env': 'A=1', ...files });
  scratch.write('.config/gatehouse/policy.jsonc', { deny });
  return async (call: string | object) => {
    const [tool, input] = typeof call === 'string' ? ['Bash', { command: call }] : ['Grep', call];
    return (await createGate({ home: scratch.home }).check({ tool, input, cwd: scratch.project })).decision;
  };
}

test('a deny rule does not stop a search that passes over its files', async () => {
  const check = project(['Read(./secrets/**)', 'Read(./.env)']);
  const calls = [
    'rg plan',
    'git grep plan',
    'git diff',
    'git add -A && git diff --cached',
    "grep -r plan --include='*.ts' .",
  ];
  for (const call of [...calls, { pattern: 'plan' }, { pattern: 'plan', glob: '*.{ts,js}' }])
    expect(await check(call), JSON.stringify(call)).toBe('allow');
});

test('it stops every search that could reach them', async () => {
  const check = project(['Read(./secrets/**)']);
  for (const call of [
    'grep -r plan .',
    'rg -u plan',
    'rg plan secrets',
    'git grep --no-index plan',
    'git diff --no-index src .',
    "grep -r plan --include='*.yml' .",
    "grep -r plan --exclude=x --include='*.ts' .",
    'rm .gitignore; rg plan',
    "echo '!secrets' > .ignore; rg plan",
    'git add -f . && git diff --cached',
    { pattern: 'plan', glob: '*' },
  ])
    expect(await check(call), JSON.stringify(call)).toBe('deny');
  expect(await project(['Read(./src/**)'])('rg plan')).toBe('deny');
  expect(await project(['Read(./secrets/**)'], { '.ignore': '!secrets' })('rg plan')).toBe('deny');
});

test('an ignored credential file is on the floor once a search does reach it', async () => {
  const check = project([]);
  expect(await check('rg --hidden .')).toBe('allow');
  expect(await check('rg --hidden . out')).toBe('deny');
  expect(await check("grep -r . --exclude=x --include='*.ts' .")).toBe('deny');
  expect(await project([], { '.ignore': '!.env' })('rg --hidden .')).toBe('deny');
});

function guarded(deny: string[]) {
  const files = [
    '.env.example',
    'src/a.js',
    'src/b.js',
    'docs/a.md',
    'lib/.env.js',
    'lib/a.js',
    'certs/a.pem',
    'app/[id]/a.js',
    'app/admin/a.js',
  ];
  const scratch = scratchRepository(Object.fromEntries(files.map((path) => [path, '1\n'])));
  scratch.sh(
    'echo 2 > src/a.js; git commit -qam second; echo 3 > src/b.js; echo 1 > .env.new; ln -s ../.env.example docs/l.md',
  );
  scratch.write('.config/gatehouse/policy.jsonc', { deny });
  const gate = createGate({ home: scratch.home });
  async function expectDenied(isDenied: boolean, ...commands: string[]) {
    for (const command of commands) {
      const { rule, reason } = await gate.check({ tool: 'Bash', input: { command }, cwd: scratch.project });
      expect.soft(rule === 'policy.deny', `${command}: ${reason}`).toBe(isDenied);
    }
  }
  return { ...scratch, expectDenied };
}

test('a glob or a search meets a deny rule through the files that it reaches', async () => {
  const { expectDenied, write } = guarded([
    'Read(**/.env*)',
    'Read(**/*.pem)',
    'Read(./app/admin/**)',
    'Edit(**/.env*)',
  ]);
  await expectDenied(
    false,
    'grep TODO src/*.js lib/*',
    'cat src/*',
    "cat 'app/[id]/a.js'",
    'rm src/*.tmp',
    "find src -name '*.js' -exec wc -l {} +",
    "grep -r TODO --exclude='.env*' --exclude-dir=certs src lib",
    "grep -r TODO --include='a.j?' lib",
    'rg TODO lib',
    "rg -g '!certs' -g '!app' TODO",
  );
  await expectDenied(
    true,
    'cat certs/*',
    'cat [[:alpha:]]erts/a.pe[m]',
    'cat src/*.pem',
    'cat docs/*.md',
    'grep -r TODO l*',
    "find lib -name '*.js' -exec cat {} +",
    'shopt -s dotglob; cat lib/*',
    'ln -s ../.env.example src/c.js; cat src/*.js',
    "grep -r TODO --exclude='.env*' --include='*.js' lib",
    'rg --hidden TODO lib',
    'rg -t js TODO lib',
  );
  write('project/.gitignore', '!.env.js\n');
  await expectDenied(true, 'rg TODO lib');
});

test('a patch meets a deny rule through the files that it shows', async () => {
  const { expectDenied, sh } = guarded(['Read(./.env.*)']);
  await expectDenied(
    false,
    ...['diff', 'diff -U1 HEAD', 'diff --cached', 'diff HEAD~1', 'diff HEAD~1...HEAD', 'show', 'log -p -1'].map(
      (words) => `git ${words}`,
    ),
    ...['log -p -- src', 'show HEAD~1:src/a.js', 'blame src/a.js', 'grep 1 -- src', "grep 1 -- '*.md'"].map(
      (words) => `git ${words}`,
    ),
  );
  await expectDenied(
    true,
    ...['show HEAD~1', 'log -p', 'log -p -2', 'log -p -1 --grep first', 'log -p --full-diff -- src', 'grep zebra'].map(
      (words) => `git ${words}`,
    ),
    'git diff -C -C',
    'git add -A && git diff --cached',
    'git stash pop; git diff',
  );
  sh('echo 2 > .env.example');
  await expectDenied(true, 'git diff', 'cd src && git diff', "git diff -- '*e'", 'git diff HEAD~1');
  await expectDenied(false, 'git diff -- src', 'git diff src/b.js', "git diff -- '*.js'", 'git diff HEAD~1 HEAD');
});

test('an ignored folder of any size counts only for a program that enters it', () => {
  const { site, at } = scratchRepository({ '.gitignore': 'data\n' });
  const real = createMachine(site);
  const many = Array.from({ length: LIMITS.treeEntries + 1 }, (_, index) => ({
    name: `${index}`,
    kind: 'file' as const,
  }));
  mkdirSync(at('data'));
  writeFileSync(at('data/0'), '');
  const machine = { ...real, children: (folder: string) => (folder === at('data') ? many : real.children(folder)) };
  const ruleOf = (tool: string, input: Record<string, string>) =>
    judge({ ...site, tool, input }, DEFAULT_POLICY, machine).verdict.rule;
  expect(ruleOf('Grep', { pattern: 'token', output_mode: 'content' })).toBe('routine.read');
  expect(ruleOf('Bash', { command: 'rg token; git grep token' })).toBe('routine.read');
  expect(ruleOf('Bash', { command: 'grep -r token .' })).toBe('gate.limit');
});
