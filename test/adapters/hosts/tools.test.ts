import { join } from 'node:path';
import { expect, test } from 'vitest';
import { adapterHome } from '../../support/adapter.ts';
import { DIALECTS } from '../../support/host-dialects.ts';

const { codex, gemini, copilot } = DIALECTS;

test.each([
  ['allow', gemini, 'grep_search', { pattern: 'TOKEN' }],
  ['deny', gemini, 'grep_search', { pattern: 'TOKEN', no_ignore: true }],
  ['deny', gemini, 'grep_search', { pattern: 'stripe', no_ignore: true }],
  ['allow', gemini, 'grep_search', { pattern: 'stripe', no_ignore: true, case_sensitive: true }],
  ['deny', gemini, 'grep_search', { pattern: 'PORT', no_ignore: true, after: 3 }],
  ['allow', gemini, 'read_many_files', { include: ['sub', 'notes.txt'] }],
  ['deny', gemini, 'read_many_files', { include: ['sub'], file_filtering_options: { respect_git_ignore: false } }],
  ['deny', copilot, 'Grep', { pattern: 'PORT', paths: ['sub'], glob: '*', '-C': 3 }],
  ['deny', codex, 'spawn_agent', { items: [{ type: 'local_image', path: 'sub/.env' }] }],
  ['allow', codex, 'spawn_agent', { items: [{ type: 'mention', path: 'app://drive' }] }],
])('arguments that widen a read count: %s (%#)', async (decision, dialect, tool, input) => {
  const { call, write, spawn } = adapterHome(dialect);
  write('project/.gitignore', '.env\n');
  write('project/sub/.env', 'PORT=1\nSTRIPE_TOKEN=marker\n');
  spawn('git', ['init', '-q']);
  expect((await call([tool, { dir_path: 'sub', ...input }])).decision).toBe(decision);
});

test.each([null, '/nowhere.jsonl'])(
  'with the transcript %j, a call in Codex does not choose the workspace',
  async (transcript_path) => {
    const { send, call, home, project } = adapterHome(codex);
    const [other, prompted] = [join(home, 'other'), join(project, 'sub')];
    const workspace = async () => (await call(codex.shell('ls'), { cwd: other, transcript_path })).call.workspace;
    expect(await workspace()).toBe(project);
    await send({ hook_event_name: 'UserPromptSubmit', prompt: 'Go.', cwd: prompted, transcript_path });
    await send({ hook_event_name: 'UserPromptSubmit', prompt: 'Go.', cwd: other, transcript_path, agent_id: 'a1' });
    expect(await workspace()).toBe(prompted);
  },
);
