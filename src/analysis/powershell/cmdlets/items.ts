import { posix } from 'node:path';
import { derivedFrom, isResolved, TOKEN, UNKNOWN } from '../../../model/text.ts';
import type { Command } from '../../command.ts';
import { WHOLE_ENVIRONMENT } from '../../environment.ts';
import { list, type Writing, write } from '../../files/actions.ts';
import { isPattern } from '../../files/pattern.ts';
import { link } from '../../files/transfer.ts';
import { foldersAfter, readFiles, removeFiles, renameFile, transferFiles, windowsPath } from '../../windows/files.ts';
import { changeRegistry, readRegistry } from '../../windows/settings.ts';
import type { Bound, Cmdlet } from '../cmdlet.ts';
import { derived, type Item, joined, lines, textOf, type Value } from '../values.ts';

/** Cmdlets that work on files, and on the drives that look like them. */

const PATH = 'Path|LiteralPath|PSPath|LP';
const FILTERS = 'Filter Include Exclude';
const CHANGE = 'Force PassThru WhatIf|wi';
const REGISTRY = /^(?:HK[A-Z]{1,2}:|(?:[\w.]+\\)?Registry::)/i;
const OTHER_DRIVE = /^(?:\w{2,}:|[\w.\\]+::)/;

/** A file's path in the gate's form. */
export function filePath(command: Command, typed: string): string {
  return windowsPath(
    command,
    typed.replace(/^~(?=[\\/]|$)/, () => command.territory.home),
  );
}

type Use = 'read' | 'set' | 'delete';

/** Applies `act` to each path that is a file's, and reports the use of any other drive. */
function eachFile(call: Bound, use: Use, items: Value, act: (path: string) => Value | undefined): Value {
  return items.flatMap((item) => {
    const path = textOf(item).replace(/^(?:[\w.]+\\)?FileSystem::/i, '');
    return (OTHER_DRIVE.test(path) ? onOtherDrive(call, use, path) : act(filePath(call.command, path))) ?? [];
  });
}

function onOtherDrive(call: Bound, use: Use, path: string): Value | undefined {
  const { command, scope } = call;
  const name = /^env:[\\/]?(\w+)$/i.exec(path)?.[1]?.toLowerCase();
  if (use === 'read') {
    if (/^env:/i.test(path)) return name === undefined ? [WHOLE_ENVIRONMENT] : scope.get(command, `env:${name}`);
    if (REGISTRY.test(path)) return [readRegistry(command, call.has('Recurse') ? `${path}\\*` : path)];
  } else if (name !== undefined) {
    return void scope.set(command, `env:${name}`, use === 'set' ? derived(call.piped('Value')) : []);
  } else if (REGISTRY.test(path)) return void changeRegistry(command, path, use);
  command.unknown(`the drive of ${path}`);
  return [UNKNOWN];
}

function file(command: Command, path: string): Item {
  const absolute = posix.normalize(command.absolute(path));
  const mayBeAbsent = absolute !== command.cwd && command.territory.files.entry(absolute) === undefined;
  return { kind: 'file', path: command.absolute(path), mayBeAbsent };
}

function listed(call: Bound, path: string): Value {
  list(call.command, path);
  return [file(call.command, path)];
}

function pathsOrHere(call: Bound): Value {
  return call.has('Path') || call.input ? call.piped('Path') : ['.'];
}

/** The paths that `-Filter`, `-Include` and `-Recurse` pick at or below a path. */
function picked(call: Bound, path: string): string[] {
  const names = call.has('Filter') ? call.texts('Filter') : call.texts('Include');
  const base = path.replace(/(?:^|\/)\*$|\/$/, '') || (path.startsWith('/') ? '' : '.');
  const isDeep = call.has('Recurse') || call.has('Depth');
  if (isPattern(posix.basename(base))) return isDeep ? [`${posix.dirname(base)}/**/${posix.basename(base)}`] : [base];
  return (names.length > 0 ? names : ['*']).map(
    (name) => `${base}/${isDeep ? '**/' : ''}${windowsPath(call.command, name)}`,
  );
}

function children(call: Bound): Value {
  const { command } = call;
  return eachFile(call, 'read', pathsOrHere(call), (path) => {
    list(command, path);
    const { files } = command.territory;
    const absolute = command.absolute(path);
    const mayBeFile =
      !isPattern(path) &&
      !files.isDirectory(absolute) &&
      (/\.[^./]+$/.test(path) || files.entry(absolute) !== undefined);
    const found = [...(mayBeFile ? [path] : []), ...picked(call, path)].map((each) => file(command, each));
    return call.has('Name') ? [UNKNOWN] : found;
  });
}

function removeItem(call: Bound): Value {
  const isNarrowed = call.has('Filter') || call.has('Include');
  return eachFile(call, 'delete', call.piped('Path'), (path) => {
    // A filter narrows a wildcard. Without one, the path itself may fit it.
    const targets = isNarrowed && /(?:^|\/)\*$/.test(path) ? picked(call, path) : [path];
    for (const target of targets) {
      removeFiles(call.command, target);
      if (target.endsWith('/**/*')) removeFiles(call.command, target.replace(/\*\*\/\*$/, '*'));
    }
    return [];
  });
}

function writer(names: string, mode: Writing['mode'], passesOn = false): Cmdlet {
  const run = (call: Bound): Value => {
    const value = call.piped('Value');
    const content = value.length > 0 ? `${joined(value, '\n')}\n` : '';
    const paths = call.has('Path') ? call.value('Path') : (call.input ?? []);
    if (call.has('Variable')) call.scope.set(call.command, (call.text('Variable') ?? '').toLowerCase(), value);
    else
      eachFile(
        call,
        'set',
        paths,
        (path) => void write(call.command, path, { mode: call.isOn('Append') ? 'append' : mode, content }),
      );
    return passesOn || call.has('PassThru') ? value : [];
  };
  const switches = `${CHANGE} Append NoNewline NoClobber AsByteStream NoTypeInformation`;
  return {
    names,
    positional: `${PATH}|FilePath Value|InputObject`,
    named: 'Encoding Width Variable Delimiter',
    switches,
    run,
  };
}

function newItem(call: Bound): Value {
  const { command } = call;
  const type = (call.text('ItemType') ?? (command.program === 'mkdir' ? 'directory' : 'file')).toLowerCase();
  const name = call.text('Name');
  const paths = (call.has('Path') ? call.texts('Path') : ['.']).map((path) =>
    name === undefined ? path : `${path}/${name}`,
  );
  const content = joined(call.piped('Value'));
  return eachFile(call, 'set', paths, (path) => {
    if ('directory'.startsWith(type)) write(command, path, { mode: 'create', kind: 'directory' });
    else if ('file'.startsWith(type))
      write(command, path, { mode: call.has('Force') || content ? 'replace' : 'create', content });
    else link(command, filePath(command, content), path, { hard: !/^[sj]/.test(type) });
    return [file(command, path)];
  });
}

function transfer(names: string, how: 'copy' | 'move'): Cmdlet {
  const run = (call: Bound): Value =>
    eachFile(call, 'set', call.piped('Path'), (source) =>
      eachFile(call, 'set', call.has('Destination') ? call.value('Destination') : ['.'], (destination) => {
        transferFiles(call.command, how, source, destination);
        return call.has('PassThru') ? [UNKNOWN] : [];
      }),
    );
  return { names, positional: `${PATH} Destination`, named: FILTERS, switches: `${CHANGE} Recurse Container`, run };
}

function selectString(call: Bound): Value {
  const piped = call.input ?? call.value('InputObject');
  const files = [...call.value('Path'), ...piped.filter((item) => typeof item !== 'string')];
  // Unknown objects may be files too.
  if (piped.includes(UNKNOWN)) call.command.unknown('the files that Select-String may be handed');
  const patterns = call.has('NotMatch') || call.has('Context') ? undefined : call.texts('Pattern');
  return lines(
    derived(
      piped,
      eachFile(call, 'read', files, (path) => [readFiles(call.command, path, patterns)]),
    ),
  );
}

function setLocation(call: Bound): void {
  const { command, scope } = call;
  const isPush = /^push/i.test(command.program);
  const path = joined(call.piped('Path')) || (isPush ? '.' : '~');
  if (isPush) scope.push();
  const isElsewhere = OTHER_DRIVE.test(path) || /^[-+]$/.test(path) || isPattern(path);
  if (isElsewhere) command.unknown(`the location ${path}`);
  scope.moveTo(
    scope.situate(command).flatMap((each) => foldersAfter(each, isElsewhere ? UNKNOWN : filePath(each, path))),
  );
}

function archive(call: Bound): void {
  const { command } = call;
  const unpacks = /^expand/i.test(command.program);
  const sources = eachFile(call, 'read', call.piped('Path'), (path) => {
    return [readFiles(command, unpacks || /\.\w+$/.test(path) ? path : `${path.replace(/\/\*$/, '')}/**/*`)];
  });
  const destination = filePath(command, call.text('DestinationPath') ?? '.');
  write(command, destination, { kind: unpacks ? 'tree' : 'file', content: derivedFrom(joined(sources)) });
}

export const ITEMS: readonly Cmdlet[] = [
  {
    names: 'Get-ChildItem gci ls dir',
    positional: `${PATH} Filter`,
    named: 'Include Exclude Depth Attributes',
    switches: 'Recurse|s Force Name File|af Directory|ad Hidden|h ReadOnly System',
    run: children,
  },
  {
    names: 'Get-Item gi Resolve-Path rvpa Convert-Path cvpa Get-ItemProperty gp Get-ItemPropertyValue gpv Get-Acl',
    positional: `${PATH} Name`,
    named: FILTERS,
    switches: 'Force Relative',
    run: (call) => eachFile(call, 'read', call.piped('Path'), (path) => listed(call, path)),
  },
  {
    names: 'Test-Path Get-FileHash',
    positional: `${PATH} Algorithm`,
    named: `${FILTERS} PathType|Type NewerThan OlderThan`,
    switches: 'IsValid',
    run: (call) => {
      eachFile(call, 'read', call.piped('Path'), (path) => listed(call, path));
      return [TOKEN];
    },
  },
  {
    names: 'Get-Content gc cat type Import-Csv ipcsv Format-Hex fhx',
    positional: PATH,
    named: `${FILTERS} TotalCount|First|Head Tail|Last Encoding ReadCount Delimiter Header`,
    switches: 'Raw Wait Force AsByteStream',
    run: (call) => {
      const text = eachFile(call, 'read', call.piped('Path'), (path) => [readFiles(call.command, path)]);
      return lines(call.has('Raw') ? text : derived(text));
    },
  },
  {
    names: 'Select-String sls',
    positional: `Pattern ${PATH}`,
    named: 'Include Exclude Context Encoding InputObject',
    switches: 'SimpleMatch CaseSensitive Quiet List NotMatch AllMatches Raw NoEmphasis',
    run: selectString,
  },
  {
    names: 'Remove-Item ri rm del erase rd rmdir',
    positional: PATH,
    named: FILTERS,
    switches: `${CHANGE} Recurse`,
    run: removeItem,
  },
  {
    names: 'Remove-ItemProperty rp Clear-ItemProperty clp Clear-Item cli',
    positional: `${PATH} Name`,
    switches: CHANGE,
    run: (call) =>
      eachFile(call, 'delete', call.piped('Path'), (path) => void write(call.command, path, { mode: 'attributes' })),
  },
  {
    names: 'Set-ItemProperty sp New-ItemProperty',
    positional: `${PATH} Name Value`,
    named: 'Type|PropertyType',
    switches: CHANGE,
    run: (call) =>
      eachFile(call, 'set', call.piped('Path'), (path) => void write(call.command, path, { mode: 'attributes' })),
  },
  writer('Set-Content sc Set-Item si Out-File Export-Csv epcsv', 'replace'),
  writer('Add-Content ac', 'append'),
  writer('Tee-Object tee', 'replace', true),
  {
    names: 'Clear-Content clc',
    positional: PATH,
    switches: CHANGE,
    run: (call) =>
      eachFile(call, 'delete', call.piped('Path'), (path) => void write(call.command, path, { content: '' })),
  },
  {
    names: 'New-Item ni mkdir md',
    positional: PATH,
    named: 'ItemType|Type Name Value|Target',
    switches: CHANGE,
    run: newItem,
  },
  transfer('Copy-Item cpi cp copy', 'copy'),
  transfer('Move-Item mi mv move', 'move'),
  {
    names: 'Rename-Item rni ren',
    positional: `${PATH} NewName`,
    switches: CHANGE,
    run: (call) =>
      eachFile(
        call,
        'set',
        call.piped('Path'),
        (path) => void renameFile(call.command, path, filePath(call.command, call.text('NewName') ?? UNKNOWN)),
      ),
  },
  {
    names: 'Compress-Archive Expand-Archive',
    positional: `${PATH} DestinationPath`,
    named: 'CompressionLevel',
    switches: `${CHANGE} Update`,
    run: archive,
  },
  { names: 'Set-Location sl cd chdir Push-Location pushd', positional: PATH, moves: true, run: setLocation },
  { names: 'Pop-Location popd', moves: true, run: ({ scope }) => scope.pop() },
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

/** The folder that holds a path, by text alone. */
function parentOf(command: Command, typed: string): string {
  const path = filePath(command, typed);
  return path.includes('/') && !path.includes('**') && isResolved(path) ? posix.dirname(path) : derivedFrom(path);
}
