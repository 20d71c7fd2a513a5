import { join } from 'node:path';
import type { InstallContext } from '../installer.ts';
import { TIMEOUT_SECONDS } from '../launch.ts';
import { text } from '../protocol.ts';
import { readPermission, shellPayload } from '../readings.ts';
import { parseSettings, settingsFolder, valueAt } from '../settings-file.ts';
import { type Load, type Review, shellHookInstaller } from '../shell-hooks.ts';

const MANAGED_FILE = '/etc/github-copilot/policy.d/gatehouse.json';
const EVENTS = ['PreToolUse', 'UserPromptSubmit', 'PostToolUse', 'Stop'] as const;
const PROJECT_FILES = ['.github/copilot', '.claude'].flatMap((folder) => [
  `${folder}/settings.json`,
  `${folder}/settings.local.json`,
]);

export const copilotInstaller = shellHookInstaller({
  host: 'copilot',
  title: 'Copilot CLI',
  testedVersion: '1.0.102',
  program: 'copilot',
  folderVariable: 'COPILOT_HOME',
  events: EVENTS,
  // A policy file takes neither groups of hooks nor `command`.
  managedForm: {
    write: (bash) => ({
      version: 1,
      hooks: Object.fromEntries(
        EVENTS.map((event) => [event, [{ type: 'command', bash, timeoutSec: TIMEOUT_SECONDS }]]),
      ),
    }),
    commandIn: (settings) => text(Object(valueAt(settings, ['hooks', 'PreToolUse']))[0]?.bash),
  },
  fileOf: (scope, context) => (scope === 'managed' ? MANAGED_FILE : hookFile(context)),
  options: () => ({ timeout: TIMEOUT_SECONDS }),
  needs: () => [[['version'], 1]],
  review,
  payloadFor: shellPayload('PreToolUse', 'Bash'),
  readReply: readPermission,
});

function userFolder({ home, env }: InstallContext): string {
  return settingsFolder(env.COPILOT_HOME || join(home, '.copilot'));
}

function hookFile(context: InstallContext): string {
  return join(userFolder(context), 'hooks', 'gatehouse.json');
}

function review(context: InstallContext, load: Load): Review {
  const files = [
    ...['settings.json', 'config.json'].map((name) => join(userFolder(context), name)),
    ...PROJECT_FILES.map((name) => join(context.workspace, name)),
  ];
  // Its settings may have comments. A file of hooks is dropped over one.
  const disabling = [
    ...files.filter((file) => load(file, (text) => parseSettings(file, text, { takesComments: true })).disableAllHooks),
    ...[hookFile(context)].filter((file) => load(file).disableAllHooks),
  ];
  return {
    disablers: (scope) => (scope === 'user' ? disabling.map((file) => `${file} sets disableAllHooks`) : []),
    advice: {},
  };
}
