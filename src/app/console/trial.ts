import { resolve } from 'node:path';
import type { Site } from '../../core/call.ts';
import type { createGate } from '../../gate/gate.ts';
import { inspectTarget } from '../../platform/files.ts';
import { toNative } from '../../platform/locations.ts';
import type { Trial } from './replies.ts';

/** Gives the verdict that `gatehouse check --cwd FOLDER` would give where the console was started. */
export async function tryCommand(
  gate: ReturnType<typeof createGate>,
  site: Site,
  command: string,
  folder: string,
): Promise<Trial> {
  if (command.trim() === '') throw new Error('Give a command to check.');
  // A space at either end comes from pasting, unless the folder really has it.
  const typed = resolveFolder(site, folder);
  const cwd = isFolder(typed) ? typed : resolveFolder(site, folder.trim());
  return {
    command,
    cwd,
    isFolder: isFolder(cwd),
    verdict: await gate.check({ tool: 'Bash', input: { command }, cwd }),
  };
}

/** No shell stands between the field and the gate, so `~` and `$HOME` are expanded here. */
function resolveFolder({ home, cwd }: Site, typed: string): string {
  return resolve(
    toNative(cwd),
    typed.replace(/^(?:~|\$HOME|\$\{HOME\})(?=$|[/\\])/, () => toNative(home)),
  );
}

function isFolder(path: string): boolean {
  return inspectTarget(path)?.isDirectory() ?? false;
}
