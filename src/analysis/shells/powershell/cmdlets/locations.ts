import { posix } from 'node:path';
import { isPattern } from '../../../../core/paths/glob.ts';
import { derivedFrom, isResolved, UNKNOWN } from '../../../../core/text/holes.ts';
import type { Command } from '../../../engine/command.ts';
import { foldersAfter } from '../../../windows/files.ts';
import type { Bound, Cmdlet } from '../cmdlet.ts';
import { joined, textOf } from '../values.ts';
import { file, filePath, OTHER_DRIVE, PATH } from './drives.ts';

/** Cmdlets that change the working folder or compute a path. */

function setLocation(call: Bound): void {
  const { command, state } = call;
  const isPush = /^push/i.test(command.program);
  const path = joined(call.piped('Path')) || (isPush ? '.' : '~');
  if (isPush) state.push();
  const isElsewhere = OTHER_DRIVE.test(path) || /^[-+]$/.test(path) || isPattern(path);
  if (isElsewhere) command.unknown(`the location ${path}`);
  state.moveTo(
    state.situate(command).flatMap((each) => foldersAfter(each, isElsewhere ? UNKNOWN : filePath(each, path))),
  );
}

/** The folder that holds a path, by text alone. */
function parentOf(command: Command, typed: string): string {
  const path = filePath(command, typed);
  return path.includes('/') && !path.includes('**') && isResolved(path) ? posix.dirname(path) : derivedFrom(path);
}

export const LOCATIONS: readonly Cmdlet[] = [
  { names: 'Set-Location sl cd chdir Push-Location pushd', positional: PATH, moves: true, run: setLocation },
  { names: 'Pop-Location popd', moves: true, run: ({ state }) => state.pop() },
  { names: 'Get-Location gl pwd', run: ({ command }) => [file(command, command.cwd)] },
  {
    names: 'Join-Path',
    positional: 'Path|PSPath ChildPath A|AdditionalChildPath B C D',
    switches: 'Resolve',
    run: (call) => {
      const rest = ['ChildPath', 'A', 'B', 'C', 'D'].flatMap((name) => call.texts(name));
      return call.piped('Path').map((base) => [textOf(base).replace(/[\\/]$/, ''), ...rest].join('\\'));
    },
  },
  {
    names: 'Split-Path',
    positional: PATH,
    switches: 'Parent Leaf LeafBase Extension Qualifier NoQualifier IsAbsolute',
    run: (call) => {
      const wantsParent = !['Leaf', 'LeafBase', 'Extension', 'Qualifier', 'NoQualifier', 'IsAbsolute'].some((name) =>
        call.has(name),
      );
      return wantsParent ? call.piped('Path').map((item) => parentOf(call.command, textOf(item))) : call.derived();
    },
  },
];
