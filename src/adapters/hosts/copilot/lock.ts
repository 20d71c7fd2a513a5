import { join } from 'node:path';
import defer * as jsonc from 'jsonc-parser';
import type { FindLock } from '../../../core/ladder/lock.ts';
import { LIMITS } from '../../../core/limits.ts';
import { canPrompt, type Presence } from '../../../core/presence.ts';
import { readTextFile } from '../../../platform/files.ts';
import { hostFlags } from '../command-line.ts';

interface Run extends Presence {
  /** The folder that holds the user's settings. */
  readonly folder: string;
  readonly cwd: string | undefined;
  readonly input: unknown;
  readonly caller: number | undefined;
}

/** A hook's allow overrides even Copilot CLI's own deny rules, so the gate gives none where one could apply. */
export function copilotLock({ folder, cwd, input, caller, attended }: Run): FindLock {
  return async ({ effects }) => {
    const flags = await hostFlags('copilot', caller);
    const has = (...names: string[]): boolean => names.some((name) => flags.includes(name));
    if (has('--deny-tool')) return 'Copilot CLI runs with --deny-tool';
    if (has('--allow-tool', '--allow-url') && !has('--allow-all', '--yolo') && !(await canPrompt({ attended })))
      return 'Copilot CLI runs headless with a list of what it allows';
    const mayUseUrl = effects.some(({ effect }) => effect.kind === 'network') || JSON.stringify(input).includes('://');
    if (!mayUseUrl) return undefined;
    if (has('--deny-url')) return 'Copilot CLI runs with --deny-url';
    const files = [
      ...['settings.json', 'config.json'].map((name) => join(folder, name)),
      ...['settings.json', 'settings.local.json'].flatMap((name) => (cwd ? join(cwd, '.github/copilot', name) : [])),
    ];
    const file = files.find(deniesUrls);
    return file && `${file} sets deniedUrls`;
  };
}

function deniesUrls(file: string): boolean {
  const text = readTextFile(file, LIMITS.policyBytes);
  return text?.includes('deniedUrls') === true && jsonc.parse(text)?.deniedUrls?.length > 0;
}
