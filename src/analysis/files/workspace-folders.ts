import { posix } from 'node:path';
import type { Machine } from '../../core/machine.ts';
import { realPath } from '../../core/paths/links.ts';
import { isWithin } from '../../core/paths/path.ts';
import { startsOf } from './pending-writes.ts';
import { tempPart } from './roles.ts';
import type { FileSystemView } from './view.ts';

/**
 * The real paths of those added folders that count. One that holds the home or is a temp folder itself does not. Nor does
 * one that is missing, or is reached through a link that an agent could have made: it could then lead anywhere.
 */
export function addedFolders(named: readonly string[], fileSystem: FileSystemView, machine: Machine): string[] {
  const { home, workspace, platform } = fileSystem;
  const found = named
    .map((path) => ({ path, real: realPath(path, machine) }))
    .filter(({ real }) => !isWithin(home, real, platform) && tempPart(real, home) !== 'root')
    .filter(({ real }) => !fileSystem.inspectable || machine.entry(real)?.kind === 'directory');
  const isOpenToAgent = (link: string): boolean =>
    [workspace, ...found.map(({ real }) => real)].some((folder) => isWithin(link, folder, platform)) ||
    machine.worktrees?.holding(link) !== undefined ||
    machine.changedInSession?.(link) === true ||
    (tempPart(link, home) === 'inside' && !isWithin(link, home, platform));
  const mayBePlanted = (path: string): boolean =>
    startsOf(path, path.length).some((each) => {
      const place = posix.join(realPath(posix.dirname(each), machine), posix.basename(each));
      return machine.entry(place)?.kind === 'link' && isOpenToAgent(place);
    });
  return found.filter(({ path }) => !mayBePlanted(path)).map(({ real }) => real);
}
