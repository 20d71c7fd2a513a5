import { join } from 'node:path';
import type { Surroundings } from '../installer.ts';
import { TIMEOUT_SECONDS } from '../launch.ts';
import { announcing, readPermission } from '../readings.ts';
import { settingsFolder } from '../settings-file.ts';
import { type Load, type Review, shellHookInstaller } from '../shell-hooks.ts';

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
  takesComments: true,
  events: ['PreToolUse', 'UserPromptSubmit', 'PostToolUse'],
  isUserOnly: true,
  fileOf: (_, surroundings) => hookFile(surroundings),
  options: () => ({ timeout: TIMEOUT_SECONDS }),
  needs: () => [[['version'], 1]],
  review,
  payloadFor: announcing('PreToolUse', 'Bash'),
  readReply: readPermission,
});

function userFolder({ home, env }: Surroundings): string {
  return settingsFolder(env.COPILOT_HOME || join(home, '.copilot'));
}

function hookFile(surroundings: Surroundings): string {
  return join(userFolder(surroundings), 'hooks', 'gatehouse.json');
}

function review(surroundings: Surroundings, load: Load): Review {
  const files = [
    hookFile(surroundings),
    ...['settings.json', 'config.json'].map((name) => join(userFolder(surroundings), name)),
    ...PROJECT_FILES.map((name) => join(surroundings.workspace, name)),
  ];
  return {
    disablers: () =>
      files.filter((file) => load(file).disableAllHooks === true).map((file) => `${file} sets disableAllHooks`),
    advice: {},
  };
}
