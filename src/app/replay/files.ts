import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { userSettingsFile } from '../../adapters/hosts/claude/settings.ts';
import type { Environment } from '../../core/environment.ts';
import { attempt, inspectTarget } from '../../platform/files.ts';

export interface TranscriptFile {
  readonly file: string;
  readonly bytes: number;
}

/** Where Claude Code and Codex keep their transcripts. `home` is a native path. */
export function transcriptFolders(home: string, env: Environment): string[] {
  const codex = env.CODEX_HOME || join(home, '.codex');
  return [
    join(dirname(userSettingsFile({ home, env })), 'projects'),
    join(codex, 'sessions'),
    join(codex, 'archived_sessions'),
  ];
}

/** Each named file, and the transcripts below each named folder, once. A path where nothing is gives none. */
export function sourcesAt(paths: readonly string[]): TranscriptFile[] {
  const files = paths.map((path) => resolve(path)).flatMap((path) => (isFolder(path) ? filesBelow(path) : [path]));
  return [...new Set(files)].flatMap((file) => {
    const stats = inspectTarget(file);
    return stats ? [{ file, bytes: stats.size }] : [];
  });
}

function isFolder(path: string): boolean {
  return inspectTarget(path)?.isDirectory() ?? false;
}

/** A folder that cannot be listed stands for itself, so that it is reported as unread. */
function filesBelow(folder: string): string[] {
  const entries = attempt(() => readdirSync(folder, { withFileTypes: true }));
  if (!entries) return [folder];
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return filesBelow(path);
    return /\.jsonl$/i.test(path) && inspectTarget(path)?.isFile() ? [path] : [];
  });
}
