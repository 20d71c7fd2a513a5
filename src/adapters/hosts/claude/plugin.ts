import { dirname, join } from 'node:path';
import { text } from '../protocol.ts';
import { readValue } from '../rows.ts';
import { valueAt } from '../settings-file.ts';
import { readSource, type SettingsSource } from './settings.ts';

/** Claude Code fills this in, in the arguments of a plugin's hook. */
export const ROOT_PLACEHOLDER = '${CLAUDE_PLUGIN_ROOT}';

interface Plugin {
  readonly root: string;
  readonly hooks: SettingsSource;
  readonly disabledBy: readonly string[];
}

/** The gate as a plugin that the user has installed for all projects, from any marketplace. */
export function findPlugin(sources: readonly SettingsSource[]): Plugin | undefined {
  const user = sources.find(({ scope }) => scope === 'user');
  const id = Object.keys(user?.settings.enabledPlugins ?? {}).find((key) => key.startsWith('gatehouse@'));
  if (!user || !id) return undefined;
  const installed = readValue(join(dirname(user.file), 'plugins', 'installed_plugins.json'));
  const copies = [valueAt(installed, ['plugins', id])].flat().map(Object);
  const root = text(copies.find(({ scope }) => scope === 'user')?.installPath);
  if (!root) return undefined;
  const decisive = sources.find(({ settings }) => settings.enabledPlugins?.[id] !== undefined);
  return {
    root,
    hooks: readSource(join(root, '.claude-plugin', 'hooks.json'), 'user'),
    disabledBy: decisive?.settings.enabledPlugins?.[id] ? [] : [`${decisive?.file} switches the plugin ${id} off`],
  };
}
