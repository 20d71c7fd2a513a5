import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createGate } from '../../src/gate/gate.ts';
import { POLICY } from '../support/hook.ts';
import { bash, claudeMachine, requireRealHost } from './support/claude.ts';

requireRealHost();

const TOOLS = 'Bash,Read,Write,Edit,Glob,Grep,WebFetch,Agent,Skill,Monitor,TaskStop';
const REFUSED = /denied|deny rule|blocked by permission rules|No such tool available/;
const FILES = ['secrets/a.txt', 'pkg/secrets/a.txt', 'a.cfg', 'pkg/a.cfg', 'src/a.ts', 'Keys/k', 'F (2)/a', '#x'];

const use = (tool: string, input: object) => ({ tool, input });
const lines = (...commands: string[]) => commands.map(bash);
const monitor = use('Monitor', { command: 'touch m', description: 'Watch', timeout_ms: 1000 });
const agent = (more: object = {}) => use('Agent', { prompt: 'Go.', description: 'Go', ...more });

/** Deny rules, each set with calls that it stops in Claude Code. All of the calls are harmless. */
function casesIn(project: string) {
  const at = (path: string) => join(project, path);
  const read = (path: string, more = {}) => use('Read', { file_path: at(path), ...more });
  const write = (path: string) => use('Write', { file_path: at(path), content: '' });
  return [
    [
      ['Read(./secrets/**)'],
      [
        ...['secrets/a.txt', 'pkg/secrets/a.txt', 'link/a.txt', 'SECRETS/a.txt'].map((path) => read(path)),
        write('secrets/new'),
        write('link/new'),
        use('Glob', { pattern: '*', path: at('secrets') }),
        use('Glob', { pattern: 'secrets/*' }),
        use('Grep', { pattern: 'plan', path: at('pkg/secrets') }),
        ...lines('ls secrets', 'find secrets', 'stat secrets/a.txt', 'file secrets/a.txt', 'wc < secrets/a.txt'),
        ...lines('mv secrets/a.txt b', 'cp secrets/a.txt b', 'sed -n 1p pkg/secrets/a.txt', 'diff a.cfg secrets/a.txt'),
      ],
    ],
    [
      ['Read(./a.cfg)', 'Read(keys/**)', 'Read(./F (2)/**)', 'Read(#x)', 'Read(./*.ts)', 'Read(~/project/pkg/sec*)'],
      ['pkg/a.cfg', 'Keys/k', 'F (2)/a', '#x', 'src/a.ts', 'pkg/secrets/a.txt'].map((path) => read(path)),
    ],
    [
      ['Edit(./secrets/)', 'Edit(/src/**/*.ts)', `Edit(/${at('Keys')})`],
      [
        ...['pkg/secrets/e', 'link/e', 'src/b.ts', 'Keys/e'].map(write),
        ...lines('touch secrets/e', 'mkdir pkg/secrets/e', 'true > src/a.ts', 'true | tee pkg/secrets/e'),
      ],
    ],
    [
      ['FOO=1 true *', 'export BAR=*', 'echo $HOME', 'printf *$TOK*', 'dirname a b', 'ls *.ts', 'seq `*', 'uname -a:*']
        .concat('time *', 'command *', '/bin/pwd', 'ZED=1', 'echo *two words*', '[[ *')
        .map((pattern) => `Bash(${pattern})`),
      lines(
        ...['cd . && FOO=1 true x', 'cd .; export BAR=1', 'echo $HOME', 'timeout 5 echo $HOME', 'printf "a$TOKEN"'],
        ...[
          'dirname "a b"',
          'ls *.ts',
          'seq `echo 1`',
          'uname  -a>/dev/null',
          'A=1 nice uname -a',
          'false && time true',
        ],
        ...['command true', '/bin/pwd', 'ZED=1', 'echo "say two words now"', '[[ -f a ]]', 'f() { uname -a; }'],
        ...['echo "$(uname -a)"', 'true | xargs uname -a', 'for i in; do uname -a; done'],
      ),
    ],
    [
      ['Bash(timeout:5000)', 'Bash(description : *risky*)', 'Bash(run_in_background:*)', 'Read(offset:2)']
        .concat('Grep(output_mode:content)', 'Edit(replace_all:true)', 'WebFetch(prompt:*plan*)', 'Agent(model:*)')
        .concat('WebFetch(domain:LOCALHOST.)', 'Bash(touch *)', 'Skill(/review)', 'KillShell'),
      [
        ...[{ timeout: 5000 }, { description: 'A risky one' }, { run_in_background: false }].map((more) =>
          use('Bash', { command: 'true', ...more }),
        ),
        read('a.cfg', { offset: 2 }),
        use('Grep', { pattern: 'a', output_mode: 'content' }),
        use('Edit', { file_path: at('a.cfg'), old_string: 'plan', new_string: 'b', replace_all: true }),
        use('WebFetch', { url: 'http://127.0.0.1:8787/', prompt: 'The plan' }),
        use('WebFetch', { url: 'http://localhost:8787/', prompt: 'All' }),
        agent({ model: 'haiku' }),
        monitor,
        use('Skill', { skill: 'review' }),
        use('TaskStop', { task_id: 'x' }),
      ],
    ],
    [
      ['Skill(rev:*)', 'Task(Plan)', 'Agent(general-purpose)', 'Bash(timeout:*)'],
      [
        use('Skill', { skill: '/review' }),
        ...[{}, { subagent_type: 'plan' }, { subagent_type: 'General Purpose' }].map(agent),
        use('Bash', { command: 'true', timeout: 5000 }),
      ],
    ],
    [
      ['Bash', 'Web*'],
      [monitor, use('WebFetch', { url: 'http://127.0.0.1:8787/', prompt: 'All' })],
    ],
  ] as const;
}

test('what a deny rule stops in Claude Code, it stops in the gate', { timeout: 120_000 }, async () => {
  const { project, home, write, runSteps } = claudeMachine({
    ...Object.fromEntries(FILES.map((path) => [`project/${path}`, 'plan\n'])),
    'project/.claude/skills/review/SKILL.md': '---\nname: review\ndescription: Reviews\n---\nReview.',
  });
  symlinkSync('secrets', join(project, 'link'));
  const cases = casesIn(project);
  const host = ['claude', '-p', 'Go.', '--permission-mode', 'bypassPermissions', '--tools', TOOLS];
  const calls = cases.flatMap(([, each]) => [...each, null]);
  const steps = cases.map(([deny]) => ({ command: [...host, '--disallowedTools', ...deny] }));

  const { results } = runSteps(steps, calls);

  expect(calls.filter((call, index) => call && !REFUSED.test(results[index]))).toEqual([]);
  for (const [deny, each] of cases) {
    write(POLICY, { deny });
    const gate = createGate({ home });
    for (const call of each)
      expect.soft((await gate.check({ ...call, cwd: project })).rule, JSON.stringify(call)).toBe('policy.deny');
  }
});
