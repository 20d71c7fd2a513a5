import { posix } from 'node:path';
import { LIMITS } from '../../core/limits.ts';
import type { Child, Machine } from '../../core/machine.ts';

export interface Found extends Child {
  readonly path: string;
}

export interface ScanResult {
  readonly found: Found[];
  /** `false` if the search ended at its limit. */
  readonly isComplete: boolean;
}

const NEVER_SEARCHED = new Set(['.git', 'node_modules', '.venv', 'venv']);

/**
 * What is below a folder, without following links or entering dependencies. It goes level by level, so that what it has
 * found when it passes `limit` entries is what lies nearest the top, where most guarded files do.
 */
export function scan(machine: Machine, top: string, limit: number, enter?: (folder: Found) => boolean): ScanResult {
  const found: Found[] = [];
  const folders = [posix.join(top, '.')];
  for (const folder of folders) {
    for (const { name, kind } of machine.children(folder) ?? []) {
      const child = { name, kind, path: `${folder === '/' ? '' : folder}/${name}` };
      found.push(child);
      if (kind === 'directory' && !NEVER_SEARCHED.has(name) && (enter?.(child) ?? true)) folders.push(child.path);
    }
    if (found.length > limit || folders.length > LIMITS.treeFolders) return { found, isComplete: false };
  }
  return { found, isComplete: true };
}
