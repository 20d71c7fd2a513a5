import { derivedFrom, UNKNOWN } from '../../../../core/text/holes.ts';
import { type Writing, write } from '../../../files/actions.ts';
import { link } from '../../../files/transfer.ts';
import { readFiles, removeFiles, renameFile, transferFiles } from '../../../windows/files.ts';
import type { Bound, Cmdlet } from '../cmdlet.ts';
import { joined, type Value } from '../values.ts';
import { CHANGE, eachFile, FILTERS, file, filePath, PATH, picked } from './drives.ts';

/** Cmdlets that write, move and delete files. */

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
    if (call.has('Variable')) call.state.set(call.command, (call.text('Variable') ?? '').toLowerCase(), value);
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

function archive(call: Bound): void {
  const { command } = call;
  const unpacks = /^expand/i.test(command.program);
  const sources = eachFile(call, 'read', call.piped('Path'), (path) => {
    return [readFiles(command, unpacks || /\.\w+$/.test(path) ? path : `${path.replace(/\/\*$/, '')}/**/*`)];
  });
  const destination = filePath(command, call.text('DestinationPath') ?? '.');
  write(command, destination, { kind: unpacks ? 'tree' : 'file', content: derivedFrom(joined(sources)) });
}

export const CHANGING: readonly Cmdlet[] = [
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
];
