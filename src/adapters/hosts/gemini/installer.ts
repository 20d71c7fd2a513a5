import { join } from 'node:path';
import { PLATFORM } from '../../../platform/locations.ts';
import type { HookScope, InstallContext } from '../installer.ts';
import { TIMEOUT_SECONDS } from '../launch.ts';
import { text } from '../protocol.ts';
import { readDecision, shellPayload } from '../readings.ts';
import { settingsFolder, valueAt } from '../settings-file.ts';
import { type Load, type Review, shellHookInstaller } from '../shell-hooks.ts';
import { HOST, SHELL } from './tools.ts';

const MANAGED_FOLDER = PLATFORM === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';
const SWITCH = ['hooksConfig', 'enabled'];
const NAME = 'gatehouse';

export const geminiInstaller = shellHookInstaller({
  host: HOST,
  title: 'Gemini CLI',
  testedVersion: '0.72.0',
  program: 'gemini',
  folderVariable: 'GEMINI_CLI_HOME',
  takesComments: true,
  events: ['BeforeTool', 'BeforeAgent', 'AfterTool', 'AfterAgent', 'Notification'],
  // These two only repeat the agent's own words.
  matchers: { AfterTool: '^(?!(?:write_todos|update_topic)$)' },
  fileOf,
  options: () => ({ name: NAME, timeout: TIMEOUT_SECONDS * 1000 }),
  needs: (scope) => (scope === 'managed' ? [[SWITCH, true]] : []),
  review,
  payloadFor: shellPayload('BeforeTool', SHELL),
  readReply: readDecision,
});

function fileOf(scope: HookScope, { home, env }: InstallContext): string {
  return join(
    scope === 'managed' ? MANAGED_FOLDER : settingsFolder(join(env.GEMINI_CLI_HOME || home, '.gemini')),
    'settings.json',
  );
}

function review(context: InstallContext, load: Load): Review {
  const userFile = fileOf('user', context);
  // In the order in which their values win.
  const files = [
    ...new Set([fileOf('managed', context), join(context.workspace, '.gemini', 'settings.json'), userFile]),
  ];
  const source = (path: readonly string[]): string | undefined =>
    files.find((file) => valueAt(load(file), path) !== undefined);
  const setting = (path: readonly string[]): unknown => valueAt(load(source(path) ?? userFile), path);
  const disabledIn = (file: string): unknown[] => [valueAt(load(file), ['hooksConfig', 'disabled']) ?? []].flat();
  return {
    disablers: (_, { name, command }) => [
      ...(setting(SWITCH) === false ? [`${source(SWITCH)} sets hooksConfig.enabled to false`] : []),
      ...files
        .filter((file) => disabledIn(file).includes(name ?? command))
        .map((file) => `${file} lists it under hooksConfig.disabled`),
    ],
    mode: text(setting(['general', 'defaultApprovalMode'])),
    sandboxed: Boolean(setting(['tools', 'sandbox'])),
    advice: { sandbox: 'Start it with "gatehouse run -- gemini".' },
  };
}
