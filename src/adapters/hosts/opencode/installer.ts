import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { attempt } from '../../../platform/files.ts';
import { sha256 } from '../../../platform/hash.ts';
import { PLATFORM } from '../../../platform/locations.ts';
import { ownRuntime } from '../../../platform/runtime.ts';
import { type FileChange, isEmptyObject, withValue } from '../file-change.ts';
import {
  type HookScope,
  type HostSetup,
  type InstallContext,
  type Installer,
  SCOPES,
  type Wiring,
} from '../installer.ts';
import { plainLaunch } from '../launch.ts';
import { readDecision, shellPayload } from '../readings.ts';
import { parseSettings, readSettingsText, settingsFolder } from '../settings-file.ts';
import { GUARD_NAME, GUARD_PLUGIN } from './guard.ts';

const HOST = 'opencode';
/** The line of the plugin that holds the hook's command. */
const HOOK_LINE = /^const HOOK = (\[.*\]);$/m;
/** The plugin ends with its one export. */
const WHOLE_PLUGIN = /\nexport async function Gatehouse.*\n\}\s*$/s;
/** The SHA-256 of the released plugin, with an empty hook line. It still holds every call to the gate. */
const RELEASED_PLUGIN = 'f47ba95b7f619dc6e2fdf7eb1df88d560d47cde1843e63171f06a14e3c98c415';

const MANAGED_FOLDER = {
  linux: '/etc/opencode',
  darwin: '/Library/Application Support/opencode',
  win32: 'C:\\ProgramData\\opencode',
}[PLATFORM];
/** OpenCode looks for no plugins in that folder, so its settings must name the gate's. */
const MANAGED_SETTINGS = join(MANAGED_FOLDER, 'opencode.json');
const MANAGED_PLUGIN = join(MANAGED_FOLDER, 'gatehouse.js');
const ENTRY = pathToFileURL(MANAGED_PLUGIN).href;
const ENTRIES: readonly unknown[] = [ENTRY, pathToFileURL(guardOf(MANAGED_PLUGIN)).href];

export const opencodeInstaller: Installer = {
  host: HOST,
  title: 'OpenCode',
  testedVersion: '1.19.5',
  program: 'opencode',
  planInstall(scope, context) {
    const [guard, change] = removals(scope, context);
    const user = scope === 'user' ? { ...context, settings: change.file } : undefined;
    const { command, args } = plainLaunch(HOST, user, 'XDG_CONFIG_HOME');
    const files = [
      { ...change, after: pluginFor([command, ...args]) },
      { ...guard, after: GUARD_PLUGIN },
    ];
    return user ? files : [...files, listing(true)];
  },
  planUninstall: (scope, context) => [...(scope === 'user' ? [] : [listing(false)]), ...removals(scope, context)],
  inspect,
  payloadFor: shellPayload('tool.execute.before', 'bash'),
  readReply: readDecision,
};

function pluginFile(scope: HookScope, { home, env }: InstallContext): string {
  if (scope === 'managed') return MANAGED_PLUGIN;
  return join(settingsFolder(env.XDG_CONFIG_HOME || join(home, '.config')), 'opencode', 'plugins', 'gatehouse.js');
}

function guardOf(plugin: string): string {
  return join(dirname(plugin), GUARD_NAME);
}

function pluginFor(words: readonly string[]): string {
  const file = join(dirname(ownRuntime().program), 'opencode-plugin.mjs');
  const template = readFileSync(file, 'utf8');
  if (!WHOLE_PLUGIN.test(template)) throw new Error(`${file} is cut off. Install Gatehouse again.`);
  return template.replace(HOOK_LINE, () => `const HOOK = ${JSON.stringify(words)};`);
}

function isReleased(plugin = ''): boolean {
  return sha256(plugin.replace(HOOK_LINE, 'const HOOK = [];')) === RELEASED_PLUGIN;
}

function removals(scope: HookScope, context: InstallContext): [guard: FileChange, plugin: FileChange] {
  const plugin = pluginFile(scope, context);
  const removal = (file: string): FileChange => ({
    file,
    before: readSettingsText(file),
    after: undefined,
    isShared: scope === 'managed',
  });
  return [removal(guardOf(plugin)), removal(plugin)];
}

/** The change that leaves the managed settings with or without the gate's plugins. */
function listing(isWanted: boolean): FileChange {
  const before = readSettingsText(MANAGED_SETTINGS);
  const change = { file: MANAGED_SETTINGS, before, after: before, isShared: true };
  const plugins = pluginsIn(before);
  if (ENTRIES.every((entry) => plugins.includes(entry) === isWanted)) return change;
  const wanted = [...plugins.filter((entry) => !ENTRIES.includes(entry)), ...(isWanted ? ENTRIES : [])];
  const after = withValue(before?.trim() ? before : '{}\n', ['plugin'], wanted.length > 0 ? wanted : undefined);
  return { ...change, after: isEmptyObject(after) ? undefined : after };
}

function pluginsIn(text = ''): unknown[] {
  const { plugin = [] } = parseSettings(MANAGED_SETTINGS, text, { takesComments: true, takesTrailingCommas: true });
  if (!Array.isArray(plugin)) throw new Error(`${MANAGED_SETTINGS} has an invalid value at "plugin"`);
  return plugin;
}

function inspect(context: InstallContext): HostSetup {
  return {
    wirings: SCOPES.flatMap((scope) => wiringsIn(scope, context)),
    unreadable: [],
    sandboxed: false,
    advice: { sandbox: 'Start it with "gatehouse run -- opencode".' },
  };
}

function wiringsIn(scope: HookScope, context: InstallContext): Wiring[] {
  const [file, { env }] = [pluginFile(scope, context), context];
  const plugin = readSettingsText(file);
  const [command, ...args]: string[] = attempt(() => JSON.parse(plugin?.match(HOOK_LINE)?.[1] ?? '').map(String)) ?? [];
  if (!command) return [];
  const disabledBy = /^(?:1|true)$/i.test(env.OPENCODE_PURE ?? '') ? ['the environment sets OPENCODE_PURE'] : [];
  const isWhole = plugin === pluginFor([command, ...args]) || isReleased(plugin);
  const faults = isWhole ? [] : [`the plugin in ${file} is altered or out of date`];
  if (scope === 'managed' && !attempt(() => pluginsIn(readSettingsText(MANAGED_SETTINGS)).includes(ENTRY)))
    faults.push(`${MANAGED_SETTINGS} does not list the plugin`);
  const lacksGuard = readSettingsText(guardOf(file)) !== GUARD_PLUGIN;
  return [{ file, scope, launch: { command, args, env }, disabledBy, faults, lacksGuard }];
}
