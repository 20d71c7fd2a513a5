import type { Site } from '../../core/call.ts';
import { attempt, removeIdle } from '../../platform/files.ts';
import { locationsOf } from '../../platform/locations.ts';
import { createMachine, type Memory } from '../../platform/machine.ts';
import { worktreesOf } from '../../platform/workspace.ts';
import { knownBadList } from '../known-bad/look-up.ts';
import { openMarks } from './marks.ts';
import { readOwnFiles } from './own-files.ts';
import { provenanceReader } from './provenance.ts';
import { openSession, SESSION_KEPT_MS } from './session.ts';

/**
 * Loads what earlier calls have stored under `home`, for use in one call. Each file is read when it is first needed.
 * A new session id starts that session, at the commit that its workspace is on. Without an id, nothing is written.
 */
export function loadMemory(home: string, site: Site, sessionId?: string): Memory {
  const session = sessionId === undefined ? undefined : openSession(home, sessionId, site.workspace);
  const worktrees = worktreesOf(site, session?.checkout);
  const knownBad = knownBadList(locationsOf(home).knownBad);
  const shared = { ...provenanceReader(home, site.workspace, worktrees), knownBad, worktrees };
  if (sessionId === undefined || !session) return shared;
  const { isNew, startCommit, beginning, addedFolders } = session;
  const memory = { ...shared, startCommit, beginning, addedFolders, ...readOwnFiles(home, sessionId) };
  if (isNew) {
    createMachine(site, memory).repository(site.workspace);
    removeIdle(locationsOf(home).ownFiles, SESSION_KEPT_MS);
    attempt(openMarks(home).tidy);
  }
  return memory;
}
