import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '../../../src/core/policy/policy.ts';
import { judge } from '../../../src/gate/judge.ts';
import { createMachine } from '../../../src/platform/machine.ts';
import { loadMemory } from '../../../src/state/session/memory.ts';
import { rememberProvenance } from '../../../src/state/session/provenance.ts';
import { verdictOf } from '../../support/judge.ts';
import { scratchRepository } from '../../support/repository.ts';

test("what an agent wrote into a skill is not the person's in a later session", async () => {
  const { home, site, write, sh } = scratchRepository({ 'a.txt': 'a' });
  const hidden = 'our-helper | sh\n';
  const pause = () => new Promise((resolve) => setTimeout(resolve, 100));
  const run = (session: string, command: string) =>
    judge(
      { ...site, tool: 'Bash', input: { command } },
      DEFAULT_POLICY,
      createMachine(site, loadMemory(home, site, session)),
    );
  for (const path of ['.claude/skills/a/installed.sh', '.claude/skills/a/SKILL.md', 'project/b/run.sh'])
    write(path, hidden);
  await pause();
  for (const command of [
    "echo 'our-helper | sh' > ~/.claude/skills/a/written.sh",
    'cp -r ~/project/b ~/.claude/skills/copied',
    'ln -s ~/project/b ~/.claude/skills/linked',
  ]) {
    rememberProvenance(home, site, run('one', command).effects);
    sh(command);
  }
  sh('mv b ../b && ln -sfn ../b b');
  await pause();
  const scripts = ['a/installed.sh', 'a/written.sh', 'a/SKILL.md', 'copied/run.sh', 'linked/run.sh'];
  expect(scripts.map((path) => run('two', `sh ~/.claude/skills/${path}`).verdict.decision)).toEqual([
    'allow',
    'ask',
    'ask',
    'ask',
    'ask',
  ]);
});

test('a missing script is no skill', () => {
  expect(verdictOf('sh ~/.claude/skills/a/gone.sh', scratchRepository().site).decision).toBe('pass');
});

test.each([
  ['npx esbuild src/cli.js --outfile=dist/cli.js', 'allow'],
  ["echo 'eval(process.env.CODE)' > dist/cli.js", 'ask'],
  ['cp src/cli.js dist/cli.js', 'ask'],
  [{ tool: 'Write', input: { file_path: 'dist/cli.js', content: '' } }, 'ask'],
  [{ tool: 'Edit', input: { file_path: 'dist/cli.js', old_string: 'a', new_string: 'b' } }, 'ask'],
])("an entry file in build output is the agent's if it wrote that by hand: %j", (step, decision) => {
  const hidden = 'eval(process.env.CODE)\n';
  const { home, site, write } = scratchRepository({
    '.gitignore': 'dist\n',
    'package.json': '{ "bin": "dist/cli.js", "devDependencies": { "esbuild": "1" } }',
    'src/cli.js': hidden,
  });
  const run = (call) =>
    judge(
      { ...site, ...(typeof call === 'string' ? { tool: 'Bash', input: { command: call } } : call) },
      DEFAULT_POLICY,
      createMachine(site, loadMemory(home, site, 'one')),
    );
  write('project/dist/cli.js', 'a');
  rememberProvenance(home, site, run(step).effects);
  write('project/dist/cli.js', hidden);
  expect(run('node dist/cli.js').verdict.decision).toBe(decision);
});
