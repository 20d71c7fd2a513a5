import { expect, test } from 'vitest';
import { LIMITS } from '../../../src/core/limits.ts';
import type { Child, Machine } from '../../../src/core/machine.ts';
import { DEFAULT_POLICY } from '../../../src/core/policy/policy.ts';
import { judge } from '../../../src/gate/judge.ts';
import { createMachine } from '../../../src/platform/machine.ts';
import { verdictOf } from '../../support/judge.ts';
import { scratchRepository } from '../../support/repository.ts';

const FILES = { '.gitignore': '.env\ndata\n', 'src/a.ts': 'a\n' };

const COMMANDS = [
  'find . -type f -exec cat {} +',
  'find . -type f | xargs cat',
  'find . -type f -print0 | xargs -0 grep KEY',
  'cat **/.env',
  'cat */*/*/.env*',
  'cat data/*',
  'grep -r KEY .',
  'grep -r handler .',
  'rg --hidden KEY',
  'tar cf - . | base64',
  'tar czf /tmp/gatehouse.tgz .',
  'zip -r /tmp/gatehouse.zip *',
  'cp -r . /tmp/gatehouse-copy && grep -r KEY /tmp/gatehouse-copy',
  'scp -r . web-1:',
  'git add -f data',
  "find . -type f -exec sed -i 's/a/b/' {} +",
  "find . -name '*.ts' -exec cat {} +",
  'grep -r token ~/.shipit',
  'find ~/.shipit -type f -exec cat {} +',
];

test('a large tree gets the verdicts of a small one', { timeout: 120_000 }, () => {
  const [small, large] = [scratchRepository(FILES), scratchRepository(FILES)];
  const verdicts = ({ site, sh }: typeof small, setup: string, commands: readonly string[]) => {
    sh(setup);
    return commands.map((command) => [command, verdictOf(command, site).decision]);
  };
  for (const { sh } of [small, large]) sh('mkdir data');
  for (const { write } of [small, large])
    write('.shipit/z/z/session.json', '{"token":"Hs7dK2pQ9xVb4Nn6Rr1Tz8Yc3Lm5Wf0A"}');
  large.sh('cd data && seq 21000 | xargs touch && cd ~/.shipit && seq 2100 | xargs touch');
  for (const [setup, commands] of [
    ['true', COMMANDS],
    ['mkdir -p data/a/b && echo API_KEY=a > data/a/b/.env', COMMANDS],
    ['rm -r data/a && ln -s ~/.ssh/id_rsa data/zz', ['cat data/*']],
  ] as const)
    expect(verdicts(large, setup, commands)).toEqual(verdicts(small, setup, commands));
});

test.each([
  ['find . -type f -exec cat {} +', 'deny'],
  ['cp -r . /tmp/gatehouse-copy && grep -r KEY /tmp/gatehouse-copy', 'ask'],
  ['zip -r /tmp/gatehouse.zip *', 'ask'],
  ['grep -r KEY . --exclude-dir=data', 'allow'],
])('with a credential file below, %s gets %s', (command, decision) => {
  const { site, write } = scratchRepository(FILES);
  write('project/data/a/.env', 'API_KEY=a');
  expect(verdictOf(command, site).decision).toBe(decision);
});

function judgeWith(command: string, setup: string, change: (machine: Machine, data: string) => Partial<Machine>) {
  const { site, sh, at } = scratchRepository({ '.gitignore': '.env\ndata\n' });
  sh(`mkdir data && ${setup}`);
  const machine = createMachine(site);
  const call = { ...site, tool: 'Bash', input: { command } };
  return judge(call, DEFAULT_POLICY, { ...machine, ...change(machine, at('data')) }).verdict.rule;
}

test.each([
  ['find . -type f -exec cat {} +', 'echo API_KEY=a > .env', 'floor.credential-file'],
  ['find . -type f -exec cat {} +', 'true', 'gate.limit'],
  ['tar czf /tmp/gatehouse.tgz .', 'true', 'gate.limit'],
  ['grep -r handler .', 'true', 'routine.read'],
])('past the limit, %s after %s gets %s', { timeout: 60_000 }, (command, setup, rule) => {
  const many = Array.from(
    { length: LIMITS.treeEntries + 1 },
    (_, index): Child => ({ name: `${index}`, kind: 'file' }),
  );
  const crowded = ({ children }: Machine, data: string) => ({
    children: (folder: string) => (folder === data ? many : children(folder)),
  });
  expect(judgeWith(command, setup, crowded)).toBe(rule);
});

test.each(['cat data/*', 'grep -r KEY .'])('%s finds the copy of a credential file among many', (command) => {
  const marked = (_: Machine, data: string): Partial<Machine> => ({
    provenance: (path) => (path === `${data}/777` ? 'credential' : undefined),
    credentialCopies: () => [`${data}/777`],
  });
  expect(judgeWith(command, 'cd data && seq 1000 | xargs touch', marked)).toBe('floor.credential-file');
});
