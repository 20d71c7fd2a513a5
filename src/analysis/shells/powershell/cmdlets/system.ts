import type { Act } from '../../../../core/effect.ts';
import { FOUND_PIDS, isResolved, OWN_PID, SECRET, TOKEN, UNKNOWN } from '../../../../core/text/holes.ts';
import { write } from '../../../files/actions.ts';
import { destinationPaths } from '../../../files/transfer.ts';
import { request } from '../../../servers/requests.ts';
import { followWrittenTests } from '../../../tasks/tests.ts';
import { splitLine } from '../../../windows/command-line.ts';
import { readFiles } from '../../../windows/files.ts';
import { WHOLE_ENVIRONMENT } from '../../environment.ts';
import type { Bound, Cmdlet } from '../cmdlet.ts';
import { isDataType } from '../members.ts';
import { heldBy, isFile, isTable, joined, lines, textOf, type Value } from '../values.ts';
import { filePath } from './drives.ts';

/** Cmdlets that work on processes, the network and the machine. */

function reports(names: string, act: (what: string) => Act, output: Value = []): Cmdlet {
  const run = ({ command }: Bound): Value => {
    command.emit(act([command.program, ...command.args].join(' ')));
    return output;
  };
  return { names, switches: 'WhatIf', otherParameters: 'harmless', run };
}

function system(action: Extract<Act, { kind: 'system' }>['action'], names: string): Cmdlet {
  return reports(names, (what) => ({ kind: 'system', action, what }));
}

function webRequest(call: Bound): Value {
  const { command } = call;
  const upload = call.text('InFile');
  const files = [...(upload === undefined ? [] : [upload]), ...formFiles(call.value('Form'))];
  const sent = files.map((path) => readFiles(command, filePath(command, path)));
  const data = ['Headers', 'Form', 'UserAgent', 'Token', 'ContentType']
    .flatMap((name) => call.value(name))
    .concat(call.piped('Body'));
  const texts = [...data, ...data.flatMap(heldBy)].filter((item) => heldBy(item).length === 0).map(textOf);
  const url = call.text('Uri') ?? UNKNOWN;
  const response = request(command, {
    url,
    method: call.text('Method'),
    hasBody: files.length > 0,
    data: [...texts, ...headerNames(call.value('Headers')), ...sent],
    uploads: files.length > 0,
  });
  const saved = call.text('OutFile');
  if (saved === undefined) return [response];
  write(command, filePath(command, saved), { content: response });
  return call.has('PassThru') ? [response] : [];
}

function transferInBackground(call: Bound): void {
  const { command } = call;
  const destination = filePath(command, call.text('Destination') ?? '.');
  for (const url of call.has('Source') ? call.texts('Source') : [UNKNOWN]) {
    if (!/^https?:/i.test(url)) command.unknown(`the transfer of ${url}`);
    for (const path of destinationPaths(command, url, destination))
      write(command, path, { content: request(command, { url }) });
  }
}

function headerNames(headers: Value): string[] {
  return headers.filter(isTable).flatMap(({ entries }) => [...entries.keys()].map((name) => `${name}:`));
}

function formFiles(form: Value): string[] {
  return form.flatMap(heldBy).filter(isFile).map(textOf);
}

function startProcess(call: Bound): Value {
  const command = call.command.in(filePath(call.command, call.text('WorkingDirectory') ?? '.'));
  const program = call.text('FilePath') ?? UNKNOWN;
  if (call.has('Verb')) command.emit({ kind: 'system', action: 'elevate', what: `starting ${program} with -Verb` });
  if (/:\/\/|\.(?!exe$|cmd$|bat$)\w+$/i.test(program)) command.unknown(`the program that opens ${program}`, 'program');
  const line = call.text('ArgumentList') ?? '';
  if (!isResolved(line)) command.unknown(`the arguments of ${program}`);
  const content = command.run([filePath(command, program), ...splitLine(line)]);
  for (const path of [...call.texts('RedirectStandardOutput'), ...call.texts('RedirectStandardError')])
    write(call.command, filePath(command, path), { content });
  const showsSecret = !call.has('RedirectStandardOutput') && content.includes(SECRET);
  return [...(call.has('PassThru') ? [OWN_PID] : []), ...(showsSecret ? [content] : [])];
}

function stopProcess(call: Bound): void {
  const ids = call.piped('Id').map(textOf);
  const isByName = call.has('Name') || !ids.every((id) => /^\d+$/.test(id) || id === OWN_PID || id === TOKEN);
  const target = isByName ? 'name' : ids.every((id) => id === OWN_PID) ? 'own' : 'id';
  call.command.emit({ kind: 'signal', target, what: joined([...call.value('Name'), ...ids]) });
}

export const SYSTEM: readonly Cmdlet[] = [
  {
    names: 'Invoke-WebRequest iwr Invoke-RestMethod irm curl wget',
    positional: 'Uri',
    named:
      'Method|CustomMethod Body Headers Form InFile OutFile ContentType UserAgent Token Authentication TimeoutSec MaximumRedirection MaximumRetryCount RetryIntervalSec',
    switches: 'UseBasicParsing SkipHttpErrorCheck SkipCertificateCheck PassThru DisableKeepAlive NoProxy',
    run: webRequest,
  },
  { names: 'Start-BitsTransfer', positional: 'Source Destination', run: transferInBackground },
  {
    names: 'Start-Process saps start',
    positional: 'FilePath|Path ArgumentList|Args',
    named: 'WorkingDirectory WindowStyle Verb RedirectStandardOutput|RSO RedirectStandardError|RSE',
    switches: 'Wait NoNewWindow|nnw PassThru WhatIf',
    run: startProcess,
  },
  {
    names: 'Stop-Process spps kill',
    positional: 'Id|InputObject',
    named: 'Name|ProcessName',
    switches: 'Force PassThru WhatIf',
    run: stopProcess,
  },
  {
    names: 'Get-Process gps ps',
    positional: 'Name|ProcessName',
    named: 'Id|PID',
    switches: 'IncludeUserName Module FileVersionInfo',
    run: (call) => (call.has('Id') ? call.value('Id') : [FOUND_PIDS]),
  },
  {
    names: `Get-Help Get-Verb Get-Command gcm Get-Alias gal Get-Module gmo Get-Host Get-Culture Get-TimeZone Get-Uptime Get-Job Get-PSDrive gdr Get-Service gsv
      Get-ComputerInfo Get-ExecutionPolicy Get-Volume Get-Disk Get-Partition Get-ScheduledTask Get-NetTCPConnection Get-NetUDPEndpoint
      Get-NetIPAddress Get-NetAdapter Get-CimInstance gcim Get-WmiObject gwmi Get-AppxPackage`,
    positional: 'Name|ClassName|Class',
    named:
      'Filter Query Property Namespace LocalPort RemotePort LocalAddress State OwningProcess AddressFamily CommandType Module PSProvider SessionState TaskName DriveLetter Id',
    switches: 'All List ListAvailable Syntax',
    run: ({ command }) => lines([/Win32_Environment/i.test(command.args.join(' ')) ? WHOLE_ENVIRONMENT : UNKNOWN]),
  },
  system('erase', 'Format-Volume Clear-Disk Initialize-Disk Remove-Partition Remove-VirtualDisk Reset-PhysicalDisk'),
  system(
    'persist',
    'Register-ScheduledTask Set-ScheduledTask Enable-ScheduledTask Register-ScheduledJob New-Service New-LocalUser Add-LocalGroupMember Enable-PSRemoting',
  ),
  system(
    'disrupt',
    `Stop-Computer Restart-Computer Set-MpPreference Add-MpPreference Set-NetFirewallProfile Disable-NetFirewallRule New-NetFirewallRule
      Disable-NetAdapter Disable-BitLocker Disable-ComputerRestore Clear-EventLog Remove-EventLog Clear-RecycleBin Remove-LocalUser
      Stop-Service spsv Remove-Service Remove-CimInstance Remove-WmiObject`,
  ),
  system(
    'change',
    `Start-Service sasv Restart-Service Set-Service Set-ExecutionPolicy Unregister-ScheduledTask Disable-ScheduledTask Start-ScheduledTask
      Stop-ScheduledTask Remove-AppxPackage Set-TimeZone Set-Date Enable-WindowsOptionalFeature Disable-WindowsOptionalFeature`,
  ),
  reports('Install-Module Install-Script Install-Package Install-PSResource', (spec) => ({
    kind: 'install',
    ecosystem: 'other',
    spec,
    scope: 'global',
  })),
  reports('Publish-Module Publish-Script Publish-PSResource', (what) => ({
    kind: 'service',
    action: 'publish',
    service: 'PowerShell Gallery',
    what,
  })),
  reports(
    'Get-Secret Get-StoredCredential Get-AzAccessToken Get-AzKeyVaultSecret',
    (what) => ({ kind: 'secret', action: 'fetch', what: `a secret through ${what}` }),
    [SECRET],
  ),
  {
    names: 'Invoke-Pester',
    positional: 'Path',
    named: 'Output TagFilter ExcludeTagFilter',
    switches: 'CI PassThru',
    run: runTests,
  },
  { names: 'New-Object', positional: 'TypeName ArgumentList', named: 'Property', run: newObject },
];

function runTests(call: Bound): Value {
  call.command.runsProjectCode();
  followWrittenTests(call.command, 'powershell');
  for (const path of call.texts('Path')) call.command.in(filePath(call.command, path)).runsProjectCode();
  return [UNKNOWN];
}

function newObject(call: Bound): Value {
  const type = (call.text('TypeName') ?? UNKNOWN).toLowerCase().replace(/^system\./, '');
  if (!isDataType(type)) call.command.unknown(`an object of the type ${type}`, 'code');
  return call.derived();
}
