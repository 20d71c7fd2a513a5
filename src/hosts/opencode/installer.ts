import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../../machine/files.ts';
import { ownRuntime } from '../../machine/runtime.ts';
import type { FileChange } from '../file-change.ts';
import {
  type HookScope,
  type HostSetup,
  type Installer,
  requireUserScope,
  type Surroundings,
  type Wiring,
} from '../installer.ts';
import { plainLaunch } from '../launch.ts';
import { announcing, readDecision } from '../readings.ts';
import { readSettingsText, settingsFolder } from '../settings-file.ts';

const HOST = 'opencode';
/** The line of the plugin that holds the hook's command. */
const HOOK_LINE = /^const HOOK = (\[.*\]);$/m;

export const opencodeInstaller: Installer = {
  host: HOST,
  title: 'OpenCode',
  testedVersion: '1.19.5',
  program: 'opencode',
  planInstall(scope, surroundings) {
    const change = removal(scope, surroundings);
    const { command, args } = plainLaunch(HOST, { ...surroundings, settings: change.file }, 'XDG_CONFIG_HOME');
    return { ...change, after: pluginFor([command, ...args]) };
  },
  planUninstall: removal,
  inspect,
  payloadFor: announcing('tool.execute.before', 'bash'),
  readReply: readDecision,
};

function pluginFile({ home, env }: Surroundings): string {
  return join(settingsFolder(env.XDG_CONFIG_HOME || join(home, '.config')), 'opencode', 'plugins', 'gatehouse.js');
}

function pluginFor(words: readonly string[]): string {
  const template = readFileSync(join(dirname(ownRuntime().program), 'opencode-plugin.mjs'), 'utf8');
  return template.replace(HOOK_LINE, () => `const HOOK = ${JSON.stringify(words)};`);
}

function removal(scope: HookScope, surroundings: Surroundings): FileChange {
  requireUserScope(scope, opencodeInstaller.title);
  const file = pluginFile(surroundings);
  return { file, before: readSettingsText(file), after: undefined, isShared: false };
}

function inspect(surroundings: Surroundings): HostSetup {
  return {
    wirings: wiringsIn(surroundings),
    unreadable: [],
    sandboxed: false,
    advice: { sandbox: 'Start it with "gatehouse run -- opencode".' },
  };
}

function wiringsIn(surroundings: Surroundings): Wiring[] {
  const [file, { env }] = [pluginFile(surroundings), surroundings];
  const plugin = readSettingsText(file);
  const [command, ...args]: string[] = attempt(() => JSON.parse(plugin?.match(HOOK_LINE)?.[1] ?? '').map(String)) ?? [];
  if (!command) return [];
  const disabledBy = /^(?:1|true)$/i.test(env.OPENCODE_PURE ?? '') ? ['the environment sets OPENCODE_PURE'] : [];
  const faults = plugin === pluginFor([command, ...args]) ? [] : [`the plugin in ${file} is altered or out of date`];
  return [{ file, scope: 'user', launch: { command, args, env }, disabledBy, faults }];
}
