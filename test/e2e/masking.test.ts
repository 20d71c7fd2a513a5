import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MASK_NOTE, maskFor } from '../../src/core/secrets/mask.ts';
import { SETTINGS } from '../support/hook.ts';
import { installExampleAgent, requireAgentSdk } from './support/agent-sdk.ts';
import { bash, claudeMachine, requireRealHost } from './support/claude.ts';
import { hostMachine, REAL_HOSTS } from './support/hosts.ts';

requireRealHost({ needs: REAL_HOSTS.map(({ program }) => program) });

/** One of each source: the env file, the host's environment, a name beside it, and its shape. */
const SECRETS = ['file-k7Qz9Xw2', 'host-m4Np8sTq', 'named-v5Rb3Lc', `ghp_${'a1B2'.repeat(9)}`];
const FILES = { 'project/.env': `DB_PASSWORD=${SECRETS[0]}\n` };
const HOST_ENV = { SHOP_TOKEN: SECRETS[1] };
const OUTPUT = `login ${SECRETS[0]} and ${SECRETS[1]}\n  ADMIN_PASSWORD:  ${SECRETS[2]}\nusing ${SECRETS[3]}`;
const MASKS = ['DB_PASSWORD', 'SHOP_TOKEN', 'ADMIN_PASSWORD', 'token'].map(maskFor);
const SLOW = { timeout: 120_000 };

/** Puts a `kubectl` on the path that prints the secrets, and fails for a `diff` as the real one does. */
function withKubectl<Machine extends { root: string }>(machine: Machine) {
  const script = `#!/bin/sh\necho '${OUTPUT}'\n[ "$1" != diff ]\n`;
  writeFileSync(join(machine.root, 'the bin/kubectl'), script, { mode: 0o755 });
  return machine;
}

function expectMasked({ root }: { root: string }, results: string[]) {
  const received = readFileSync(join(root, 'requests.json'), 'utf8');
  expect(SECRETS.filter((secret) => received.includes(secret))).toEqual([]);
  expect(received).toContain(MASK_NOTE);
  for (const result of results) for (const mask of MASKS) expect(result).toContain(mask);
}

test('Claude Code shows the model no secret', SLOW, () => {
  const permissions = { allow: ['Bash(fetch-output)'], deny: ['Bash(kubectl logs:*)'] };
  const machine = withKubectl(claudeMachine({ ...FILES, [SETTINGS]: { permissions } }));
  // The script of the model cannot know the name that the host gives to a job's file.
  const fetching =
    '#!/bin/sh\nuntil grep -h -B9 using "$TMPDIR"/claude-*/*/*/tasks/*.output > job.output; do sleep 0.1; done\n';
  writeFileSync(join(machine.root, 'the bin/fetch-output'), fetching, { mode: 0o755 });
  const calls = [
    bash('kubectl describe pod web'),
    bash('kubectl diff -f web.yaml'),
    { tool: 'Bash', input: { command: 'kubectl diff -f web.yaml', run_in_background: true } },
    bash('fetch-output'),
    { tool: 'Read', input: { file_path: join(machine.project, 'job.output') } },
    { tool: 'Monitor', input: { command: 'kubectl describe pod web', description: 'Watch', timeout_ms: 5000 } },
    bash('cd . && kubectl logs web'),
    { tool: 'Write', input: { file_path: join(machine.project, 'web.yaml'), content: MASKS[0] } },
  ];
  const host = ['claude', '-p', 'Go.', '--permission-mode', 'default'];
  const steps = [machine.gatehouse('install', 'claude', '--yes'), { command: host, env: HOST_ENV }];

  const { results } = machine.runSteps(steps, calls);

  expectMasked(machine, [results[0], results[1], results[4]]);
  expect(results[1]).toContain('Exit code 1');
  // The host's own prompt and its own deny rule hold.
  expect(results.slice(5, 7)).toEqual([expect.stringContaining('approval'), expect.stringContaining('denied')]);
  expect([results[7], machine.has('web.yaml')]).toEqual([expect.stringContaining('floor.masked-write'), false]);
});

test.each(REAL_HOSTS)('$host shows the model no secret', SLOW, (real) => {
  const { shell, write, env } = real;
  const machine = withKubectl(hostMachine({ ...real, env: { ...env, ...HOST_ENV } }, FILES));
  // Codex runs a login shell, which sets the path anew.
  const kubectl = `'${join(machine.root, 'the bin/kubectl')}'`;
  const calls = [
    write(join(machine.project, 'web.yaml'), MASKS[0]),
    shell(`${kubectl} describe pod web`),
    shell(`${kubectl} diff -f web.yaml`),
  ];

  const [written, ...results] = machine.runHost(calls, 'user');

  expectMasked(machine, [results[0], results[1]]);
  expect([written, machine.has('web.yaml')]).toEqual([expect.stringContaining('floor.masked-write'), false]);
});

test('an agent of the Claude Agent SDK shows the model no secret', SLOW, (context) => {
  requireAgentSdk(context);
  const machine = withKubectl(claudeMachine(FILES));
  const command = installExampleAgent(machine);
  const calls = [bash('kubectl describe pod web'), bash('kubectl diff -f web.yaml')];

  const { results } = machine.runSteps([{ command, env: HOST_ENV }], calls);

  expectMasked(machine, [results[0], results[1]]);
});
