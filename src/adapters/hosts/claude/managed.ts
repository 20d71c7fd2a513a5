import { join } from 'node:path';
import { attempt, inspectTarget, namesIn } from '../../../platform/files.ts';
import { PLATFORM } from '../../../platform/locations.ts';

const MANAGED_FOLDER = {
  linux: '/etc/claude-code',
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
}[PLATFORM];

export const DROP_INS = join(MANAGED_FOLDER, 'managed-settings.d');

/** The administrator's settings files, starting with the one whose values win. They need not exist. */
export function managedFiles(): string[] {
  const names = (inspectTarget(DROP_INS) && attempt(() => namesIn(DROP_INS))) ?? [];
  const dropIns = names.filter((name) => /^[^.].*\.json$/.test(name)).sort();
  return [join(MANAGED_FOLDER, 'managed-settings.json'), ...dropIns.map((name) => join(DROP_INS, name))].reverse();
}
