import { join } from 'node:path';
import { parse } from 'smol-toml';
import { messageOf } from '../../../core/util/errors.ts';
import { groupsOf, type HookHandler } from '../hook-groups.ts';
import type { HookScope, InstallContext } from '../installer.ts';
import { TIMEOUT_SECONDS } from '../launch.ts';
import { readPermission, shellPayload } from '../readings.ts';
import { settingsFolder, valueAt } from '../settings-file.ts';
import { type Load, type Review, shellHookInstaller } from '../shell-hooks.ts';

const MANAGED_FOLDER = '/etc/codex';
const REQUIREMENTS = join(MANAGED_FOLDER, 'requirements.toml');

export const codexInstaller = shellHookInstaller({
  host: 'codex',
  title: 'Codex',
  testedVersion: '0.177.3',
  program: 'codex',
  folderVariable: 'CODEX_HOME',
  events: ['PreToolUse', 'PermissionRequest', 'UserPromptSubmit', 'PostToolUse', 'Stop'],
  fileOf,
  options: (holdsCalls) => ({ timeout: TIMEOUT_SECONDS, ...(holdsCalls && { onFailure: 'block' }) }),
  review,
  payloadFor: shellPayload('PreToolUse', 'Bash'),
  readReply: readPermission,
});

function userFolder({ home, env }: InstallContext): string {
  return settingsFolder(env.CODEX_HOME || join(home, '.codex'));
}

function fileOf(scope: HookScope, context: InstallContext): string {
  return join(scope === 'managed' ? MANAGED_FOLDER : userFolder(context), 'hooks.json');
}

function review(context: InstallContext, load: Load): Review {
  const userFile = join(userFolder(context), 'config.toml');
  const setting = (file: string, ...path: string[]): unknown =>
    valueAt(
      load(file, (text) => parseToml(file, text)),
      path,
    );
  const files = [join(context.workspace, '.codex', 'config.toml'), userFile, join(MANAGED_FOLDER, 'config.toml')];
  const switcher = [REQUIREMENTS, ...files].find((file) => setting(file, 'features', 'hooks') !== undefined);
  const isOff = switcher !== undefined && setting(switcher, 'features', 'hooks') === false;
  const [sandbox, approvals] = ['sandbox_mode', 'approval_policy'].map((key) =>
    files.map((file) => setting(file, key)).find(Boolean),
  );
  const sandboxed = sandbox !== 'danger-full-access';

  /** Codex keeps a hook's state under its place in the file. Whether the stored hash still fits cannot be told. */
  function distrust(handler: HookHandler): string[] {
    const file = fileOf('user', context);
    const places = (groupsOf(load(file), 'PreToolUse') ?? []).flatMap(({ hooks }, group) =>
      hooks.flatMap(({ command }, index) =>
        command === handler.command ? `${file}:pre_tool_use:${group}:${index}` : [],
      ),
    );
    const state = (key: string): unknown => setting(userFile, 'hooks', 'state', places[0] ?? '', key);
    if (state('enabled') === false) return [`${userFile} disables it under hooks.state`];
    return state('trusted_hash') ? [] : ['Codex skips a hook until it is trusted, so start "codex" and trust it'];
  }

  return {
    disablers: (scope, handler) => [
      ...(isOff ? [`${switcher} sets features.hooks to false`] : []),
      ...(scope === 'user' ? distrust(handler) : []),
    ],
    reminders: {
      user: 'Trust the hooks again after each change: "codex exec" skips an untrusted one without a word.',
      managed:
        switcher === REQUIREMENTS
          ? undefined
          : `A project can switch hooks off unless ${REQUIREMENTS} has "hooks = true" under [features].`,
    },
    mode: typeof sandbox === 'string' ? sandbox : undefined,
    bypasses: !sandboxed && approvals !== 'untrusted',
    sandboxed,
    advice: {
      mode: 'Set "unknown": "ask" in the policy, or change "sandbox_mode" in its settings.',
      sandbox: `Set sandbox_mode = "workspace-write" in ${userFile}.`,
    },
  };
}

function parseToml(file: string, text: string): Record<string, unknown> {
  try {
    return parse(text);
  } catch (error) {
    // The rest of the message quotes the file, which may hold a secret.
    throw new Error(`${file} cannot be read (${messageOf(error).split('\n')[0]})`);
  }
}
