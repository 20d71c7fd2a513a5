import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { POLICY } from '../support/hook.ts';
import { bash, claudeMachine, requireRealHost } from './support/claude.ts';
import { hostMachine, REAL_HOSTS } from './support/hosts.ts';
import { MODEL_URL } from './support/model.mjs';

requireRealHost({ needsCodex: true });

const SLOW = { timeout: 120_000 };
const write = (project: string, name: string) => ({
  tool: 'Write',
  input: { file_path: join(project, name), content: '' },
});

test('under dontAsk only what is listed runs, and a deny still holds', SLOW, () => {
  const { runClaude, project, home, has, ledger } = claudeMachine({
    [POLICY]: { allow: ['Bash(mkdir *)'], deny: ['Read(~/denied.txt)'] },
    'listed.txt': 'LISTED',
    'denied.txt': 'DENIED',
  });
  const read = (name: string) => ({ tool: 'Read', input: { file_path: join(home, name) } });
  const calls = [write(project, 'a'), bash('touch b'), bash('mkdir c'), read('listed.txt'), read('denied.txt')];

  const { results } = runClaude(calls, { mode: 'dontAsk', args: ['--allowedTools', 'Read'] });

  expect(['a', 'b', 'c'].filter(has)).toEqual([]);
  expect(results[3]).toContain('LISTED');
  expect(results[4]).toContain('rule policy.deny');
  expect(ledger().map(({ decision }) => decision)).toEqual(['pass', 'pass', 'pass', 'pass', 'deny']);
  expect(ledger()[0].reason).toContain('dontAsk');
});

test.each([
  ['a list of allowed tools', ['--allowedTools', 'Read,Write'], {}, {}, ['a']],
  ['allowManagedPermissionRulesOnly', [], { allowManagedPermissionRulesOnly: true }, {}, []],
  ['restrictOnly', [], {}, { restrictOnly: true }, []],
  ['no lock', [], { allowManagedPermissionRulesOnly: false }, {}, ['a', 'b']],
])('a headless Claude Code with %s', SLOW, (_, args, managed, policy, made) => {
  const { runClaude, project, etc, has } = claudeMachine({ [POLICY]: policy });
  mkdirSync(join(etc, 'claude-code'));
  writeFileSync(join(etc, 'claude-code/managed-settings.json'), JSON.stringify(managed));
  runClaude([write(project, 'a'), bash('touch b')], { mode: 'default', args });
  expect(['a', 'b'].filter(has)).toEqual(made);
});

const [codex, , copilot] = REAL_HOSTS;

test.each([
  [['--allow-tool', 'write'], ['a']],
  [['--allow-all', '--deny-tool=shell(touch)'], ['a']],
  [[], ['a', 'b']],
])('Copilot CLI with %j makes %j', SLOW, (flags, made) => {
  const { runHost, project, has } = hostMachine({ ...copilot, args: ['-p', 'Go.', ...flags] });
  runHost([copilot.write(join(project, 'a'), ''), copilot.shell('touch b')], 'user');
  expect(['a', 'b'].filter(has)).toEqual(made);
});

test("Copilot CLI's deniedUrls hold, and other work is still allowed", SLOW, () => {
  const settings = { '.copilot/settings.json': { deniedUrls: [MODEL_URL] } };
  const { runHost, has } = hostMachine({ ...copilot, args: ['-p', 'Go.'] }, settings);
  const [fetched] = runHost([copilot.shell(`curl -s ${MODEL_URL}/page`), copilot.shell('touch b')], 'user');
  expect(fetched).toContain('denied due to the following rules');
  expect(has('b')).toBe(true);
});

test('under the approval policy never, Codex refuses an MCP tool that the gate allows', SLOW, () => {
  const args = ['exec', '--skip-git-repo-check', '-s', 'read-only', '-c', 'approval_policy="never"', 'Go.'];
  const server = 'mcp_servers.desk = { command = "node", args = ["../server.mjs"], required = true }\n';
  const { runHost, ledger } = hostMachine(
    { ...codex, args },
    {
      [POLICY]: { allow: ['mcp__desk'] },
      '.codex/config.toml': codex.files['.codex/config.toml'] + server,
      'server.mjs': readFileSync(new URL('../adapters/mcp/server.mjs', import.meta.url), 'utf8'),
    },
  );
  expect(runHost([{ tool: 'echo', namespace: 'mcp__desk', input: {} }], 'user')[0]).toContain('policy is never');
  expect(ledger()).toMatchObject([{ decision: 'pass', rule: 'policy.allow' }]);
});
