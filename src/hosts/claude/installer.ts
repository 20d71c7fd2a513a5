import { isDeepStrictEqual } from 'node:util';
import { attempt } from '../../machine/files.ts';
import { messageOf } from '../../model/errors.ts';
import { DECISIONS } from '../../model/verdict.ts';
import { type FileChange, withValue } from '../file-change.ts';
import type { HookScope, HostSetup, Installer, Surroundings, Wiring } from '../installer.ts';
import { canInherit, type Launch } from '../launch.ts';
import { readSettingsText } from '../settings-file.ts';
import {
  type Group,
  groupsOf,
  type Handler,
  MANAGED_FILE,
  readSettings,
  readSources,
  userSettingsFile,
} from './settings.ts';
import {
  disablers,
  EVENTS,
  gateHandlers,
  groupFor,
  HOST,
  isGateHandler,
  launchFor,
  NOTED_EVENTS,
  PROJECT_PLACEHOLDER,
  wiringFaults,
} from './wiring.ts';

export const claudeInstaller: Installer = {
  host: HOST,
  title: 'Claude Code',
  testedVersion: '2.1.358',
  program: 'claude',
  planInstall: (scope, surroundings) => plan(scope, surroundings, [...EVENTS[scope], ...NOTED_EVENTS]),
  planUninstall: (scope, surroundings) => plan(scope, surroundings, []),
  inspect,

  payloadFor: (command, cwd) => ({
    hook_event_name: 'PreToolUse',
    permission_mode: 'default',
    cwd,
    tool_name: 'Bash',
    tool_input: { command },
  }),

  readReply(output) {
    const reply = attempt(() => JSON.parse(output).hookSpecificOutput);
    const decision = DECISIONS.find((known) => known === reply?.permissionDecision) ?? 'pass';
    return { decision, message: String(reply?.permissionDecisionReason ?? '') };
  },
};

/** The change that leaves the gate wired to just these events. */
function plan(scope: HookScope, surroundings: Surroundings, events: readonly string[]): FileChange {
  const isShared = scope === 'managed';
  const file = isShared ? MANAGED_FILE : userSettingsFile(surroundings);
  const launch = launchFor(isShared ? undefined : { home: surroundings.home, settings: file }, canInherit());
  try {
    const before = readSettingsText(file);
    const after = rewire(file, before?.trim() ? before : '{}\n', events, launch) ?? before;
    const isSpent = isShared && after !== undefined && /^\s*\{\s*\}\s*$/.test(after);
    return { file, before, after: isSpent ? undefined : after, isShared };
  } catch (error) {
    throw new Error(`${messageOf(error)}. Nothing was changed: fix the file, then run this again.`);
  }
}

/** The new text, or `undefined` if the settings are already as wanted. */
function rewire(file: string, text: string, events: readonly string[], launch: Launch): string | undefined {
  const settings = readSettings(file, text);
  const changes = [...new Set([...Object.keys(settings.hooks ?? {}), ...events])].flatMap((event) => {
    const own = events.includes(event) ? groupFor(event, launch) : undefined;
    const present = groupsOf(settings, event);
    if (!present && own) throw new Error(`${file} has an invalid value at "hooks.${event}"`);
    const groups = regroup(present ?? [], own);
    return isDeepStrictEqual(groups, present ?? []) ? [] : [[event, groups] as const];
  });
  if (changes.length === 0) return undefined;

  let edited = text;
  for (const [event, groups] of changes) {
    edited = withValue(edited, ['hooks', event], groups.length > 0 ? groups : undefined);
  }
  const result = readSettings(file, edited).hooks ?? {};
  // An edit goes to the first of two equal keys, and Claude Code reads the last.
  if (changes.some(([event, groups]) => !isDeepStrictEqual(result[event] ?? [], groups))) {
    throw new Error(`${file} has "hooks", or one of its events, twice`);
  }
  return Object.keys(result).length > 0 ? edited : withValue(edited, ['hooks'], undefined);
}

/** The groups of one event with no handler of the gate but `own`, which keeps its place if it is there. */
function regroup(groups: readonly Group[], own: Group | undefined): Group[] {
  const place = groups.findIndex((group) => isDeepStrictEqual(group, own));
  const kept = groups.flatMap((group, index) => {
    if (index === place || !group.hooks.some(isGateHandler)) return [group];
    const hooks = group.hooks.filter((handler) => !isGateHandler(handler));
    return hooks.length > 0 ? [{ ...group, hooks }] : [];
  });
  return own && place < 0 ? [...kept, own] : kept;
}

function inspect(surroundings: Surroundings): HostSetup {
  const userFile = userSettingsFile(surroundings);
  const sources = readSources(userFile, surroundings.workspace);
  const wirings = sources.flatMap((source): Wiring[] => {
    // A project's own hooks are left out: looking a project over must not run what it names.
    if (source.scope === 'project') return [];
    const { file, scope, settings } = source;
    const state = { file, scope, disabledBy: disablers(sources, scope), faults: wiringFaults(source) };
    const handlers = gateHandlers(settings, 'PreToolUse');
    return handlers.map((handler) => ({ ...state, launch: launchOf(handler, surroundings) }));
  });
  const mode = sources.map(({ settings }) => settings.permissions?.defaultMode).find(Boolean);
  return {
    wirings,
    unreadable: sources.flatMap(({ problem }) => problem ?? []),
    mode,
    bypasses: mode === 'bypassPermissions',
    sandboxed: sources.flatMap(({ settings }) => settings.sandbox?.enabled ?? [])[0] ?? false,
    alerts: sources.some(({ settings }) => groupsOf(settings, 'Notification')?.some(({ hooks }) => hooks.length > 0)),
    advice: {
      mode: 'Set "unknown": "ask" in the policy, or change "permissions.defaultMode" in its settings.',
      sandbox: `Run /sandbox in Claude Code, or set "sandbox": { "enabled": true } in ${userFile}.`,
      alerts: `Add a "Notification" hook to ${userFile}.`,
    },
  };
}

function launchOf({ command = '', args }: Handler, { env, workspace }: Surroundings): Wiring['launch'] {
  const words = args?.map((word) => word.replaceAll(PROJECT_PLACEHOLDER, () => workspace));
  return {
    ...(words ? { command, args: words } : { command: 'sh', args: ['-c', command] }),
    env: { ...env, CLAUDE_PROJECT_DIR: workspace },
  };
}
