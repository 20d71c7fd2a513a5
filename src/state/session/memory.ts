import type { Site } from '../../core/call.ts';
import { once } from '../../core/util/memo.ts';
import { attempt, removeIdle } from '../../platform/files.ts';
import { locationsOf } from '../../platform/locations.ts';
import { createMachine, type Memory } from '../../platform/machine.ts';
import { worktreesOf } from '../../platform/workspace.ts';
import { knownBadList } from '../known-bad/look-up.ts';
import { openMarks } from './marks.ts';
import { movedWork, ownFiles } from './own-files.ts';
import { isAgentsEdit, provenanceReader } from './provenance.ts';
import { beginningOf, openSession, SESSION_KEPT_MS } from './session.ts';

/**
 * What is known from earlier calls, out of the state kept under `home`. Without a session id, nothing is written.
 * With a new one, the session begins, at the commit that its workspace is on.
 */
export function recall(home: string, site: Site, sessionId?: string): Memory {
  const session = sessionId === undefined ? undefined : openSession(home, sessionId, site.workspace);
  const worktrees = worktreesOf(site, session?.checkout);
  const provenance = provenanceReader(home, site.workspace, worktrees);
  const knownBad = knownBadList(locationsOf(home).knownBad);
  const credentialCopies = (): string[] =>
    openMarks(home)
      .all()
      .flatMap(({ kind, mark }) => (kind === 'credential' && mark ? mark.path : []));
  const marked = { provenance, credentialCopies, isAgentsEdit: (path: string) => isAgentsEdit(home, path) };
  if (sessionId === undefined || !session) return { ...marked, knownBad, worktrees };
  const { isNew, startCommit, addedFolders } = session;
  const files = {
    isOwnFile: ownFiles(home, sessionId),
    movedWork: once(() => movedWork(home, sessionId)),
    beginning: once(() => beginningOf(home, sessionId)),
  };
  const memory = { ...marked, knownBad, worktrees, startCommit, addedFolders, ...files };
  if (isNew) {
    createMachine(site, memory).repository(site.workspace);
    removeIdle(locationsOf(home).ownFiles, SESSION_KEPT_MS);
    attempt(openMarks(home).tidy);
  }
  return memory;
}
