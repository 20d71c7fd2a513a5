import { expect, test } from 'vitest';
import { createMachine } from '../../../src/platform/machine.ts';
import { loadMemory } from '../../../src/state/session/memory.ts';
import { scratchRepository } from '../../support/repository.ts';
import { jsonLines } from '../../support/scratch-home.ts';

test("a hook's first call begins the session, and is recorded without its secret", () => {
  const { run, sh, home, site, project, at } = scratchRepository();
  const event = { hook_event_name: 'PreToolUse', session_id: 'one', cwd: project, tool_name: 'Bash' };
  run(['hook', 'claude'], { input: JSON.stringify({ ...event, tool_input: { command: 'TOKEN=hunter2 ls' } }) });
  sh('echo b >> a.txt; git commit -qam edit');

  const { stdout } = run(['log', '--json']);
  expect(jsonLines(stdout)).toMatchObject([{ host: 'claude', session: 'one', subject: 'TOKEN=[redacted] ls' }]);
  expect(stdout).not.toContain('hunter2');
  const repository = createMachine(site, loadMemory(home, site, 'one')).repository(project);
  expect(repository?.isPristine(at('a.txt'))).toBe(false);
});
