import { FOUND_PIDS, OWN_PID } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import defer * as processIds from '../processes/ids.ts';

/** What `cat` or a filter prints, if that is nothing but ids of the session's own processes. */
export function ownIdsFrom(command: Command): string | undefined {
  const { program, args, stdin } = command;
  if (program === 'cat' && args.length === 1 && args[0]?.endsWith('pid')) return processIds.idInFile(command, args[0]);
  const isAboutProcesses = stdin?.includes(OWN_PID) || (program.endsWith('awk') && stdin?.includes(FOUND_PIDS));
  return isAboutProcesses ? processIds.filteredIds(command) : undefined;
}
