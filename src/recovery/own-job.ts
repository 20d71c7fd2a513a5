import { readProcess } from '../machine/processes/linux.ts';
import type { Call } from '../model/call.ts';
import { hasCalled } from './callers.ts';

/**
 * Tells the processes that are beyond doubt a session's own: their environment says so, they are on no terminal, where
 * they could be the person's, and they are not the agent. Only Linux can tell that without starting a program.
 */
export function ownJobs(home: string, { session }: Call): (pid: number) => boolean {
  return (pid) => {
    const found = readProcess(pid);
    if (session === undefined || !found) return false;
    return found.marks.includes(session) && !found.hasTerminal && !hasCalled(home, session, pid);
  };
}
