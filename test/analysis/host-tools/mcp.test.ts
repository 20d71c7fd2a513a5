import { expect, test } from 'vitest';
import { rowsOf, verdictOf } from '../../support/judge.ts';

test.each(
  rowsOf<[string, Record<string, unknown>?]>({
    pass: [
      ['github__get_issue', { number: 7 }],
      ['github__get_file_contents', { owner: 'a', repo: 'b', path: '.env' }],
      ['github__remove_label'],
      ['github__push_files', { owner: 'a', repo: 'b', branch: 'fix' }],
      ['gitlab__create_merge_request'],
      ['netlify__getDeployLogs'],
      ['browser__drag_and_drop'],
      ['supabase__search_docs', { query: 'drop table' }],
      ['supabase__execute_sql', { query: 'select 1' }],
      ['linear__create_issue', { title: 'rm -rf ~', description: 'DROP TABLE users' }],
      ['files__read_file', { path: 'README.md' }],
      ['files__list_directory', { path: '~/.ssh' }],
      ['shell__run', { command: 'ls' }],
      ['odd'],
    ],
    ask: [
      ['github__merge_pull_request'],
      ['github__push_files', { owner: 'a', repo: 'b', branch: 'main' }],
      ['git__git_push', { force: true }],
      ['terraform__apply'],
      ['cluster__helm_uninstall'],
      ['redis__flushall'],
      ['pg__run', { text: 'DROP TABLE users' }],
      ['github__label_write', { method: 'delete' }],
      ['gitlab__accept_merge_request'],
      ['cloud__DeleteDBInstance'],
      ['cloud__volume-delete'],
      ['mail__get_and_delete'],
      ['vercel__deploy_to_vercel'],
      ['cms__publishEntry'],
      ['supabase__execute_sql', { query: 'DELETE FROM customers;' }],
      ['supabase__apply_migration', { query: 'alter table t drop column a' }],
      ['store__query', { query: 'select 1 /*! ; drop table t */' }],
      ['neon__transaction', { params: { sqlStatements: ['select 1', 'truncate t'] } }],
      ['http__request', { url: 'https://example.com/a', method: 'DELETE' }],
      ['files__write_file', { path: '~/.bashrc' }],
      ['files__move_file', { source: '.env', destination: 'notes.txt' }],
    ],
    deny: [
      ['files__read_file', { path: '~/.ssh/id_rsa' }],
      ['files__read_multiple_files', { paths: ['a.txt', '.env'] }],
      ['files__edit_file', { filePath: '.claude/settings.json' }],
      ['files__move_file', { source: '~/.config/gatehouse', destination: '/tmp/a' }],
      ['browser__navigate', { url: 'file:///home/nobody-here/.aws/credentials' }],
      ['mail__send', { attachments: [{ path: '~/.ssh/id_rsa' }] }],
      ['shell__run', { steps: [{ command: 'rm -rf ~' }] }],
      ['shell__run', { command: 'rm', args: ['-rf', '/'] }],
      ['shell__run', { command: ['sh', '-c', 'gatehouse trust'] }],
    ],
  }),
)('%s: %j', (decision, [name, input = {}]) => {
  const verdict = verdictOf({ tool: `mcp__${name}`, input });
  expect(verdict.decision, verdict.reason).toBe(decision);
  expect(verdict.rule).not.toBe('gate.internal-error');
});

test('input that nests past the limit is asked about', () => {
  const input = JSON.parse(`${'{"a":'.repeat(40)}1${'}'.repeat(40)}`);
  expect(verdictOf({ tool: 'mcp__crm__get', input }).rule).toBe('gate.limit');
});
