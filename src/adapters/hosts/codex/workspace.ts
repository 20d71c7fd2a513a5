import { join } from 'node:path';
import { KIB } from '../../../core/text/units.ts';
import { attempt, readTextFile, writeAtomically } from '../../../platform/files.ts';
import { nameFor } from '../../../platform/hash.ts';
import { locationsOf } from '../../../platform/locations.ts';
import type { HookContext, Payload } from '../adapter.ts';
import { text } from '../protocol.ts';
import { startingFolder } from './transcript.ts';

const PATH_BYTES = 8 * KIB;

/**
 * The folder that a session began in. A call's `cwd` never counts, as the agent chooses it. A run with no transcript
 * (`--ephemeral`) goes by the folder of the person's prompt, which this notes, or else by where Codex starts the hook.
 * If none is known, the workspace is a folder that holds nothing.
 */
export function workspaceOf(payload: Payload, { home, folder }: HookContext, isPrompt: boolean): string {
  const transcript = text(payload.transcript_path);
  const recorded = transcript && startingFolder(transcript);
  if (recorded) return recorded;
  const { sessions } = locationsOf(home);
  const note = join(sessions, `${nameFor(String(payload.session_id))}.folder`);
  const prompted = isPrompt ? text(payload.cwd) : undefined;
  if (prompted) attempt(() => writeAtomically(note, prompted));
  return prompted ?? text(readTextFile(note, PATH_BYTES)) ?? text(folder) ?? join(sessions, 'nowhere');
}
