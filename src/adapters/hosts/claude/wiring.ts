import { dirname } from 'node:path';
import { PLATFORM } from '../../../platform/locations.ts';
import { ownRuntime, runsGate } from '../../../platform/runtime.ts';
import type { HookContext } from '../adapter.ts';
import { type HookGroup, type HookHandler, handlersOf } from '../hook-groups.ts';
import type { HookScope } from '../installer.ts';
import { type HookSpec, hookLaunch, isSameLaunch, type Launch, TIMEOUT_SECONDS } from '../launch.ts';
import { ATTENDED, HOST, PROJECT_PLACEHOLDER } from './names.ts';
import { findPlugin } from './plugin.ts';
import { type ClaudeSettings, readSources, type SettingsSource, userSettingsFile } from './settings.ts';

const CALL_EVENTS = ['PreToolUse', 'PreSkillShellCommand'];
/** No settings change can switch a managed hook off, so it need not watch for one. */
export const EVENTS: Readonly<Record<HookScope, readonly string[]>> = {
  user: [...CALL_EVENTS, 'ConfigChange'],
  managed: CALL_EVENTS,
};

/** The gate only records these events. If one is missing or fails, no call goes unjudged and none is blocked. */
export const NOTED_EVENTS = [
  'UserPromptSubmit',
  'PostToolUse',
  'PostToolUseFailure',
  'PermissionDenied',
  'Interrupt',
  'Notification',
  'DirectoryAdded',
  'Stop',
  'SessionEnd',
];

/** Its hook runs beside the open prompt, which the person can answer at any time, and waits for their phone. */
export const PROMPT_EVENT = 'PermissionRequest';
const PROMPT_SECONDS = 24 * 60 * 60;

/** The results that are skipped only repeat the agent's or the person's words, so they cannot hold an injection. */
const MATCHERS: Readonly<Record<string, string>> = {
  PostToolUse: '^(?!(?:TodoWrite|TaskCreate|TaskUpdate|EnterPlanMode|AskUserQuestion)$)',
  Notification: 'permission_prompt',
};

/** Any other key of a handler, such as `if` or `async`, can keep it from holding a call. */
const HANDLER_KEYS = ['type', 'command', 'args', 'timeout', 'onFailure', 'statusMessage'];
/** Variables that act on the hook before its command line can drop them. */
const LOADER_VARIABLES = PLATFORM === 'win32' ? /^NODE_OPTIONS$/i : /^LD_(?:PRELOAD|AUDIT)$/;

export function launchFor(user: HookSpec['user'], inherits: boolean): Launch {
  const variables = user
    ? [`CLAUDE_PROJECT_DIR=${PROJECT_PLACEHOLDER}`, `CLAUDE_CONFIG_DIR=${dirname(user.settings)}`]
    : [];
  return hookLaunch({ host: HOST, user, variables, inherited: inherits ? ATTENDED : undefined }, ownRuntime());
}

/** It has `args`, so that no shell runs it: a project's `CLAUDE_CODE_SHELL_PREFIX` silences a hook that has none. */
export function groupFor(event: string, { command, args }: Launch): HookGroup {
  if (event === PROMPT_EVENT) {
    const waiting = [...args, '--wait', String(PROMPT_SECONDS)];
    return { hooks: [{ type: 'command', command, args: waiting, timeout: PROMPT_SECONDS + TIMEOUT_SECONDS }] };
  }
  const onFailure = NOTED_EVENTS.includes(event) ? {} : { onFailure: 'block' };
  const hooks = [{ type: 'command', command, args: [...args], timeout: TIMEOUT_SECONDS, ...onFailure }];
  return event in MATCHERS ? { matcher: MATCHERS[event], hooks } : { hooks };
}

export function isGateHandler({ command = '', args }: HookHandler): boolean {
  return runsGate(HOST, command, args);
}

/** The gate's handlers that an event runs whatever the tool. */
export function gateHandlers(settings: ClaudeSettings, event: string): HookHandler[] {
  return handlersOf(settings, event).filter(isGateHandler);
}

/** What keeps the hook in one file from holding every call. With `launches`, it must also be started in one such way. */
export function wiringFaults({ file, scope, settings }: SettingsSource, launches?: readonly Launch[]): string[] {
  const lacking = EVENTS[scope === 'managed' ? scope : 'user'].filter(
    (event) => !gateHandlers(settings, event).some((handler) => isSound(handler, launches)),
  );
  return lacking.length > 0 ? [`the hook in ${file} is missing or altered for ${lacking.join(', ')}`] : [];
}

function isSound(handler: HookHandler, launches?: readonly Launch[]): boolean {
  const { type, command = '', args, onFailure } = handler;
  return (
    type === 'command' &&
    onFailure === 'block' &&
    args !== undefined &&
    Object.keys(handler).every((key) => HANDLER_KEYS.includes(key)) &&
    (!launches || launches.some((launch) => isSameLaunch({ command, args }, launch)))
  );
}

/** The settings that switch off, or can take over, a hook of the given scope. */
export function disablers(sources: readonly SettingsSource[], hook: HookScope): string[] {
  return sources.flatMap(({ file, scope, settings }) => {
    if (hook === 'managed' && scope !== 'managed') return [];
    const keys = [
      settings.disableAllHooks && 'disableAllHooks',
      hook === 'user' && scope === 'managed' && settings.allowManagedHooksOnly && 'allowManagedHooksOnly',
      hook === 'user' && Object.keys(settings.env ?? {}).find((name) => LOADER_VARIABLES.test(name)),
    ];
    return keys.filter(Boolean).map((key) => `${file} sets ${key}`);
  });
}

/**
 * Why the settings now on disk must not be loaded, if they must not. Every file is looked at, whichever changed:
 * Claude Code loads them all again on any change that it is allowed, even one that it was refused before.
 */
export function objectionToReload(
  context: HookContext,
  workspace: string,
  userFileChanged: boolean,
): string | undefined {
  const { home, settings } = context;
  const sources = readSources(settings ?? userSettingsFile(context), workspace);
  // What a file that cannot be read here would set is unknown.
  const cause =
    disablers(sources, 'user')[0] ?? sources.find(({ scope, problem }) => scope !== 'managed' && problem)?.problem;
  const user = sources.find(({ scope }) => scope === 'user');
  if (cause || !user) return cause;
  const plugin = settings || gateHandlers(user.settings, 'PreToolUse').length > 0 ? undefined : findPlugin(sources);
  if (plugin) return plugin.disabledBy[0];
  // A hook that was wired by hand may not live in the user's file at all.
  if (!settings && !userFileChanged) return undefined;
  const launches = settings ? [true, false].map((inherits) => launchFor({ home, settings }, inherits)) : undefined;
  return wiringFaults(user, launches)[0];
}
