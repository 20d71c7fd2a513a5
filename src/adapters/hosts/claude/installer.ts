import type { FileChange } from '../file-change.ts';
import { groupsOf, type HookHandler } from '../hook-groups.ts';
import type { HookScope, HostSetup, InstallContext, Installer, Wiring } from '../installer.ts';
import { canInherit } from '../launch.ts';
import { readPermission, shellPayload } from '../readings.ts';
import { planRewiring } from '../rewire.ts';
import { PERMISSIVE_MODES } from './adapter.ts';
import { HOST, PROJECT_PLACEHOLDER } from './names.ts';
import { findPlugin, ROOT_PLACEHOLDER } from './plugin.ts';
import { MANAGED_FILE, readSettings, readSources, userSettingsFile } from './settings.ts';
import {
  disablers,
  EVENTS,
  gateHandlers,
  groupFor,
  isGateHandler,
  launchFor,
  NOTED_EVENTS,
  PROMPT_EVENT,
  wiringFaults,
} from './wiring.ts';

export const claudeInstaller: Installer = {
  host: HOST,
  title: 'Claude Code',
  testedVersion: '2.1.358',
  program: 'claude',
  planInstall: (scope, context) => [plan(scope, context, [...EVENTS[scope], ...NOTED_EVENTS, PROMPT_EVENT])],
  planUninstall: (scope, context) => [plan(scope, context, [])],
  inspect,
  payloadFor: shellPayload('PreToolUse', 'Bash'),
  readReply: readPermission,
};

/** The change that leaves the gate wired to just these events. */
function plan(scope: HookScope, context: InstallContext, events: readonly string[]): FileChange {
  const isShared = scope === 'managed';
  const file = isShared ? MANAGED_FILE : userSettingsFile(context);
  const launch = launchFor(isShared ? undefined : { home: context.home, settings: file }, canInherit());
  const groups = new Map(events.map((event) => [event, groupFor(event, launch)]));
  return planRewiring({ file, isShared, groups, read: readSettings, isGate: isGateHandler });
}

function inspect(context: InstallContext): HostSetup {
  const userFile = userSettingsFile(context);
  const sources = readSources(userFile, context.workspace);
  const plugin = findPlugin(sources);
  const hooked = plugin ? [...sources, plugin.hooks] : sources;
  const wirings = hooked.flatMap((source): Wiring[] => {
    // A project's own hooks are left out: looking a project over must not run what it names.
    if (source.scope === 'project') return [];
    const { file, scope, settings } = source;
    const own = source === plugin?.hooks ? plugin : undefined;
    const disabledBy = [...disablers(sources, scope), ...(own?.disabledBy ?? [])];
    const state = { file, scope, disabledBy, faults: wiringFaults(source) };
    const handlers = gateHandlers(settings, 'PreToolUse');
    return handlers.map((handler) => ({ ...state, launch: launchOf(handler, context, own?.root) }));
  });
  const mode = sources.map(({ settings }) => settings.permissions?.defaultMode).find(Boolean);
  const notified = hooked
    .flatMap(({ settings }) => groupsOf(settings, 'Notification') ?? [])
    .flatMap(({ hooks }) => hooks);
  return {
    wirings,
    unreadable: sources.flatMap(({ problem }) => problem ?? []),
    mode,
    modeKind: PERMISSIVE_MODES.get(mode ?? ''),
    bypasses: mode === 'bypassPermissions',
    sandboxed: sources.flatMap(({ settings }) => settings.sandbox?.enabled ?? [])[0] ?? false,
    alerts: notified.some((handler) => !isGateHandler(handler)),
    reportsWaits: notified.some(isGateHandler),
    advice: {
      mode: 'Set "unknown": "ask" in the policy, or change "permissions.defaultMode" in its settings.',
      sandbox: `Run /sandbox in Claude Code, or set "sandbox": { "enabled": true } in ${userFile}.`,
      alerts: 'Add "alerts": [{ "type": "desktop" }] to your policy, and run "gatehouse install claude".',
    },
  };
}

function launchOf(
  { command = '', args }: HookHandler,
  { env, workspace }: InstallContext,
  root = '',
): Wiring['launch'] {
  const words = args?.map((word) =>
    word.replaceAll(PROJECT_PLACEHOLDER, () => workspace).replaceAll(ROOT_PLACEHOLDER, () => root),
  );
  return {
    ...(words ? { command, args: words } : { command: 'sh', args: ['-c', command] }),
    env: { ...env, CLAUDE_PROJECT_DIR: workspace },
  };
}
