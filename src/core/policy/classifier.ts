import { posix } from 'node:path';
import type { Site } from '../call.ts';
import { nativePath, portablePath, resolvePath } from '../paths/path.ts';
import type { PolicySettings } from './schema.ts';

/** The `classifier` key with its paths made absolute. `folder` holds the policy file, and so is out of an agent's reach. */
export type ClassifierSettings =
  | { readonly backend: 'none' }
  | (Exclude<NonNullable<PolicySettings['classifier']>, { backend: 'none' }> & { readonly folder: string });
export type ModelSettings = Exclude<ClassifierSettings, { backend: 'none' }>;
export type SettingsOf<Backend> = Extract<ModelSettings, { backend: Backend }>;

/** How a path in a policy starts at the home folder. */
export const IN_HOME = /^~[/\\]/;

export function placeClassifier(
  written: NonNullable<PolicySettings['classifier']>,
  file: string,
  site: Site,
): ClassifierSettings {
  if (written.backend === 'none') return written;
  const folder = posix.dirname(portablePath(file, site.platform));
  const expand = (word: string): string =>
    IN_HOME.test(word) ? nativePath(resolvePath(site.home, word.slice(2), site.platform), site.platform) : word;
  switch (written.backend) {
    case 'command':
      return { ...written, folder, command: written.command.map(expand) };
    case 'claude':
    case 'codex':
      return { ...written, folder, program: written.program && expand(written.program) };
    default:
      return {
        ...written,
        folder,
        keyFile: written.keyFile && resolvePath(folder, expand(written.keyFile), site.platform),
      };
  }
}

/** The classifier's key files, which an agent must not read, and its programs, which an agent must not change. */
export function classifierFiles(settings: ClassifierSettings, site: Site): { keys: string[]; programs: string[] } {
  if (settings.backend === 'none') return { keys: [], programs: [] };
  const words = 'command' in settings ? settings.command : 'program' in settings ? [settings.program ?? ''] : [];
  return {
    keys: 'keyFile' in settings && settings.keyFile ? [settings.keyFile] : [],
    programs: words
      .filter((word) => /[/\\]/.test(word))
      .map((word) => resolvePath(settings.folder, word, site.platform)),
  };
}
