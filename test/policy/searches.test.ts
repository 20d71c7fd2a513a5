import { expect, test } from 'vitest';
import { createGate } from '../../src/gate.ts';
import { scratchRepository } from '../support/repository.ts';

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
