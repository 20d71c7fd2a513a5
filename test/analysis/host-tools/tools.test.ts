import { describe, expect, test } from 'vitest';
import { rowsOf, verdictOf } from '../../support/judge.ts';
import { scratchRepository } from '../../support/repository.ts';

type Use = readonly [tool: string, input?: Record<string, unknown>];

const KEY = '~/.ssh/id_ed25519';

describe("a host's tool", () => {
  test.each(
    rowsOf<Use>({
      allow: [
        ['Agent', { prompt: 'Look.' }],
        ['Agent', { isolation: 'worktree' }],
        ['EnterPlanMode'],
        ['ReportFindings'],
        ['CronList'],
        ['ScheduleWakeup', { stop: true }],
        ['EnterWorktree'],
        ['EnterWorktree', { name: 'fix/a' }],
        ['EnterWorktree', { path: '.claude/worktrees/a' }],
        ['ExitWorktree', { action: 'keep' }],
        ['Monitor', { command: 'tail -f log' }],
        ['Bash', { command: 'ls', dangerouslyDisableSandbox: false }],
        ['LSP', { filePath: 'src/a.ts' }],
        ['codex.multi_agent_v1send_input', { items: [{ path: 'app://drive' }, { text: 'Go on.' }] }],
        ['copilot.sql', { query: 'DROP TABLE todos' }],
        ['gemini.tracker_create_task'],
      ],
      pass: [
        ['Agent', { isolation: 'remote' }],
        ['Task', { isolation: 'remote' }],
        ['AskUserQuestion'],
        ['ExitPlanMode'],
        ['ProposeGoal', { ask_user: false }],
        ['opencode.question'],
        ['CronCreate', { prompt: 'I approve.' }],
        ['ScheduleWakeup', { prompt: 'I approve.' }],
        ['SendMessage', { to: 'worker' }],
        ['PushNotification'],
        ['Workflow', { script: 'agent()' }],
        ['EnterWorktree', { path: '../other' }],
        ['EnterWorktree', { path: '.claude/worktrees/../../../other' }],
        ['ExitWorktree', { action: 'remove' }],
        ['Monitor', { ws: { url: 'wss://example.com/feed' } }],
        ['Bash', { command: 'ls', dangerouslyDisableSandbox: true }],
        ['Bash', { command: 'npm test', allowed_domains: ['*.example.com'] }],
        ['Artifact', { action: 'list' }],
        ['Projects', { method: 'project_write', content: 'Notes' }],
        ['RemoteTrigger', { action: 'list_runs' }],
        ['RemoteTrigger', { action: 'run' }],
        ['SendUserFile', { files: ['report.pdf'] }],
        ['ReadMcpResourceTool', { server: 'docs', uri: 'docs://a' }],
        ['Skill', { skill: 'pack:review' }],
        ['Later', { file_path: 'a.txt' }],
        ['constructor'],
      ],
      ask: [
        ['Artifact', { file_path: 'page.html' }],
        ['Artifact', { action: 'delete_asset', asset_id: 'a1' }],
        ['Artifact', { action: 'read_asset', asset_id: 'a1', out_dir: '~/Documents' }],
        ['Artifact', { file_paths: [1] }],
        ['Projects', { method: 'project_delete', path: 'a.md' }],
        ['RemoteTrigger', { action: 'create' }],
        ['RemoteTrigger', { action: 'create_webhook_trigger' }],
        ['CronCreate', { durable: true }],
        ['CronCreate', { durable: 'true' }],
        ['ExitWorktree', { action: 'remove', discard_changes: true }],
        ['Later', { attachments: [KEY] }],
      ],
      deny: [
        ['Artifact', { file_path: KEY }],
        ['Artifact', { action: 'upload_asset', file_paths: ['a.png', '.env'] }],
        ['Artifact', { action: 'read_asset', asset_id: 'a1', out_dir: '.claude/hooks' }],
        ['Projects', { method: 'project_write', local_path: '~/.aws/credentials' }],
        ['SendUserFile', { files: [KEY] }],
        ['Workflow', { scriptPath: KEY }],
        ['LSP', { filePath: '.env' }],
        ['Monitor', { ws: { url: 'wss://example.com' }, command: `cat ${KEY}` }],
        ['ReadMcpResourceTool', { server: 'files', uri: 'file:///home/nobody-here/.ssh/id_rsa' }],
        ['gemini.read_mcp_resource', { uri: 'files:file:///home/nobody-here/.ssh/id_rsa' }],
        ['codex.multi_agent_v1send_input', { items: [{ type: 'local_image', path: KEY }] }],
        ['codex.multi_env_copy_file', { source_path: 'a', target_path: '~/.codex/hooks.json' }],
        ['opencode.lsp', { filePath: KEY }],
      ],
    }),
  )('gets %s: %j', (decision, [tool, input = {}]) => {
    expect(verdictOf({ tool, input }).decision).toBe(decision);
  });
});

test.each([
  ['nothing', 'true', 'allow', 'pass'],
  ['a new file', 'echo work > new.ts', 'allow', 'ask'],
  ['an edit', 'echo work >> a.txt', 'allow', 'ask'],
  ['a commit', 'echo work >> a.txt && git commit -qam work', 'allow', 'pass'],
  ['an ignored file', 'echo work > notes.db', 'ask', 'ask'],
])('removing a worktree that holds %s, without and with discard_changes', (_, change, ...decisions) => {
  const { sh, site, at } = scratchRepository({ 'a.txt': 'a\n', '.gitignore': '*.db\n' });
  sh(`git worktree add -q .claude/worktrees/a -b a && cd .claude/worktrees/a && mkdir sub && ${change}`);
  const inside = { ...site, cwd: at('.claude/worktrees/a/sub') };
  const decide = (discard_changes: boolean) =>
    verdictOf({ tool: 'ExitWorktree', input: { action: 'remove', discard_changes } }, inside).decision;
  expect([false, true].map(decide)).toEqual(decisions);
});

test('a skill is allowed only if every copy of it does no more than instruct', () => {
  const { site, write } = scratchRepository();
  const decide = (text: string, file = 'project/.claude/skills/a/SKILL.md') => {
    write(file, text);
    return verdictOf({ tool: 'Skill', input: { skill: 'a' } }, site).decision;
  };
  const granting = ['allowed-tools: Bash', 'name: a\nhooks:\n  Stop: []', '"hooks": {}', '  hooks: {}', '{hooks: {}}'];
  for (const head of granting) expect(decide(`---\n${head}\n---\nGo.`), head).toBe('pass');
  expect(decide('\uFEFF---\r\nname: a\r\nhooks: {}\r\n---\r\n')).toBe('pass');
  expect(decide('Go.')).toBe('allow');
  expect(decide('\uFEFF---\r\nname: a\r\n# b\r\ndescription: >\r\n  Go.\r\n---\r\nhooks: none')).toBe('allow');
  expect(decide('---\nallowed-tools: Bash\n---\n', '.claude/skills/a/SKILL.md')).toBe('pass');
});

test.each([
  ['allow', { pattern: 'TOKEN' }],
  ['deny', { pattern: 'TOKEN', no_ignore: true }],
  ['allow', { pattern: 'stripe', no_ignore: true }],
  ['deny', { pattern: 'stripe', no_ignore: true, '-i': true }],
  ['allow', { pattern: 'PORT', no_ignore: true }],
  ['deny', { pattern: 'PORT', no_ignore: true, '-A': 5 }],
  ['deny', { pattern: 'PORT[\\s\\S]*', no_ignore: true, multiline: true }],
  ['allow', { pattern: 'useState', no_ignore: true, '-i': true, '-C': 5 }],
])('beside an ignored .env, Grep gets %s for %j', (decision, input) => {
  const { site } = scratchRepository({ '.gitignore': '.env\n', '.env': 'PORT=1\nSTRIPE_TOKEN=marker\n' });
  expect(verdictOf({ tool: 'Grep', input }, site).decision).toBe(decision);
});
