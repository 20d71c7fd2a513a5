import { isPattern } from '../../../../core/paths/glob.ts';
import { TOKEN, UNKNOWN } from '../../../../core/text/holes.ts';
import { list } from '../../../files/actions.ts';
import { readFiles } from '../../../windows/files.ts';
import type { Bound, Cmdlet } from '../cmdlet.ts';
import { derived, lines, type Value } from '../values.ts';
import { eachFile, FILTERS, file, PATH, picked } from './drives.ts';

/** Cmdlets that list and read files. */

function listed(call: Bound, path: string): Value {
  list(call.command, path);
  return [file(call.command, path)];
}

function pathsOrHere(call: Bound): Value {
  return call.has('Path') || call.input ? call.piped('Path') : ['.'];
}

function children(call: Bound): Value {
  const { command } = call;
  return eachFile(call, 'read', pathsOrHere(call), (path) => {
    list(command, path);
    const { files } = command.fileSystem;
    const absolute = command.absolute(path);
    const mayBeFile =
      !isPattern(path) &&
      !files.isDirectory(absolute) &&
      (/\.[^./]+$/.test(path) || files.entry(absolute) !== undefined);
    const found = [...(mayBeFile ? [path] : []), ...picked(call, path)].map((each) => file(command, each));
    return call.has('Name') ? [UNKNOWN] : found;
  });
}

function selectString(call: Bound): Value {
  const piped = call.input ?? call.value('InputObject');
  const files = [...call.value('Path'), ...piped.filter((item) => typeof item !== 'string')];
  // Unknown objects may be files too.
  if (piped.includes(UNKNOWN)) call.command.unknown('the files that Select-String may be handed');
  const patterns = call.has('NotMatch') || call.has('CmdletContext') ? undefined : call.texts('Pattern');
  return lines(
    derived(
      piped,
      eachFile(call, 'read', files, (path) => [readFiles(call.command, path, patterns)]),
    ),
  );
}

export const READING: readonly Cmdlet[] = [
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
    names: 'Get-Content gc cat type Import-Csv ipcsv Import-PowerShellDataFile Format-Hex fhx',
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
    named: 'Include Exclude CmdletContext Encoding InputObject',
    switches: 'SimpleMatch CaseSensitive Quiet List NotMatch AllMatches Raw NoEmphasis',
    run: selectString,
  },
];
