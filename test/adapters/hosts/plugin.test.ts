import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { claudeInstaller } from '../../../src/adapters/hosts/claude/installer.ts';
import {
  EVENTS,
  groupFor,
  NOTED_EVENTS,
  objectionToReload,
  PROMPT_EVENT,
} from '../../../src/adapters/hosts/claude/wiring.ts';
import { SETTINGS } from '../../support/hook.ts';
import { scratchHome } from '../../support/scratch-home.ts';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const ID = 'gatehouse@acme';

function pluginHome(files: Record<string, object> = {}, scope = 'user') {
  const { home, project } = scratchHome({
    [SETTINGS]: { enabledPlugins: { [ID]: true } },
    '.claude/plugins/installed_plugins.json': { plugins: { [ID]: [{ scope, installPath: ROOT }] } },
    ...files,
  });
  return {
    wirings: claudeInstaller.inspect({ home, env: {}, workspace: project }).wirings,
    objection: objectionToReload({ home, env: {} }, project, true),
  };
}

test('the plugin has the events, matchers and options that install writes', () => {
  const { hooks } = JSON.parse(readFileSync(join(ROOT, '.claude-plugin/hooks.json'), 'utf8'));
  const launch = hooks.PreToolUse[0].hooks[0];
  const events = [...EVENTS.user, ...NOTED_EVENTS, PROMPT_EVENT];
  expect(hooks).toEqual(Object.fromEntries(events.map((event) => [event, [groupFor(event, launch)]])));
});

test('an enabled plugin is a sound hook, under which settings reload', () => {
  expect(pluginHome()).toMatchObject({ wirings: [{ disabledBy: [], faults: [] }], objection: undefined });
});

test('a project that switches it off is reported, and not loaded in mid-run', () => {
  const cause = expect.stringMatching(/project.*switches the plugin gatehouse@acme off/);
  expect(pluginHome({ [`project/${SETTINGS}`]: { enabledPlugins: { [ID]: false } } })).toMatchObject({
    wirings: [{ disabledBy: [cause] }],
    objection: cause,
  });
});

test("a project's own copy is not taken for it", () => {
  expect(pluginHome({}, 'project').wirings).toEqual([]);
});
