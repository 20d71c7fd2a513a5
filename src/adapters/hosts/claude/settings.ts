import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { isRecord } from '../../../core/read-call.ts';
import { messageOf } from '../../../core/util/errors.ts';
import { inspect } from '../../../platform/files.ts';
import type { InstallContext } from '../installer.ts';
import { parseSettings, readSettingsText, settingsFolder } from '../settings-file.ts';
import { DROP_INS, managedFiles } from './managed.ts';

/** A file of the gate's own, so that it neither touches nor depends on the administrator's other settings. */
export const MANAGED_FILE = join(DROP_INS, 'gatehouse.json');

/** Valibot takes a list for an object, which Claude Code does not. */
const AnyObject = v.custom<Record<string, unknown>>(isRecord);
const Rules = v.optional(v.array(v.unknown()));

/** The keys that the gate reads, and the commonest others: Claude Code drops a whole file over one invalid value. */
const SettingsSchema = v.looseObject({
  hooks: v.optional(AnyObject),
  disableAllHooks: v.optional(v.boolean()),
  allowManagedHooksOnly: v.optional(v.boolean()),
  env: v.optional(AnyObject),
  enabledPlugins: v.optional(AnyObject),
  model: v.optional(v.string()),
  cleanupPeriodDays: v.optional(v.number()),
  statusLine: v.optional(AnyObject),
  sandbox: v.optional(v.pipe(AnyObject, v.looseObject({ enabled: v.optional(v.boolean()) }))),
  permissions: v.optional(
    v.pipe(AnyObject, v.looseObject({ allow: Rules, ask: Rules, deny: Rules, defaultMode: v.optional(v.string()) })),
  ),
});

export type ClaudeSettings = v.InferOutput<typeof SettingsSchema>;

/** One place that Claude Code reads settings from. A file that is missing or has a `problem` gives no settings. */
export interface SettingsSource {
  readonly file: string;
  readonly scope: 'managed' | 'project' | 'user';
  readonly settings: ClaudeSettings;
  readonly problem?: string;
}

export function userSettingsFile({ home, env }: Pick<InstallContext, 'home' | 'env'>): string {
  return join(settingsFolder(env.CLAUDE_CONFIG_DIR || join(home, '.claude')), 'settings.json');
}

/** Throws, naming the cause, if Claude Code would drop the file. */
export function readSettings(file: string, text: string): ClaudeSettings {
  const settings = parseSettings(file, text);
  const [issue] = v.safeParse(SettingsSchema, settings).issues ?? [];
  if (issue) throw new Error(`${file} has an invalid value at "${v.getDotPath(issue)}"`);
  // The schema's own output would put the keys in another order.
  return settings as ClaudeSettings;
}

/** Every source, starting with the one whose values win. */
export function readSources(userFile: string, workspace: string): SettingsSource[] {
  const project = new Set([
    join(repositoryRoot(workspace) ?? workspace, '.claude', 'settings.local.json'),
    join(workspace, '.claude', 'settings.local.json'),
    join(workspace, '.claude', 'settings.json'),
  ]);
  project.delete(userFile);
  return [
    ...managedFiles().map((file) => readSource(file, 'managed')),
    ...[...project].map((file) => readSource(file, 'project')),
    readSource(userFile, 'user'),
  ];
}

export function readSource(file: string, scope: SettingsSource['scope']): SettingsSource {
  try {
    return { file, scope, settings: readSettings(file, readSettingsText(file) ?? '') };
  } catch (error) {
    return { file, scope, settings: {}, problem: messageOf(error) };
  }
}

function repositoryRoot(folder: string): string | undefined {
  if (inspect(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryRoot(dirname(folder));
}
