import { isLiteral, TOKEN } from '../../../../core/text/holes.ts';
import { print } from '../../../files/actions.ts';
import type { Bound, Cmdlet } from '../cmdlet.ts';
import { isPlainProperty, property } from '../members.ts';
import { derived, joined, lines, textOf, type Value } from '../values.ts';

/** Cmdlets that only filter, shape or show objects. Their script blocks have already been followed. */

function harmless(names: string, run: Cmdlet['run'], more: Partial<Cmdlet> = {}): Cmdlet {
  return { names, positional: 'InputObject', otherParameters: 'harmless', run, ...more };
}

/** Some of the input, or none. Texts are no longer known, as it cannot be told which of them remain. */
function someOf({ input = [] }: Bound): Value {
  if (input.every((item) => typeof item !== 'string'))
    return input.map((item) => (item.kind === 'file' ? { ...item, mayBeAbsent: true } : item));
  return input.length === 1 && !isLiteral(joined(input)) ? input : derived(input);
}

function select(call: Bound): Value {
  const expanded = call.text('ExpandProperty')?.toLowerCase();
  if (expanded !== undefined) return property(call.command, someOf(call), expanded);
  return call.has('Property') || call.has('InputObject') ? call.derived() : someOf(call);
}

function forEach(call: Bound): Value {
  const member = call.text('MemberName')?.toLowerCase();
  if (['Begin', 'Process', 'Parallel', 'End'].some((name) => call.value(name).length > 0))
    call.command.unknown('a script block that cannot be seen', 'code');
  if (!member) return call.blockOutput;
  if (!isPlainProperty(member)) call.command.unknown(`the member ${member}`, 'code');
  return property(call.command, call.input ?? [], member);
}

function setVariable(call: Bound): void {
  const isPlain = /^set|^sv$/i.test(call.command.program) && !call.has('SessionState');
  for (const name of call.texts('Name')) {
    if (/[*?[]/.test(name)) call.command.unknown(`the variables ${name}`, 'code');
    call.state.set(call.command, name.toLowerCase(), isPlain ? call.piped('Value') : derived(call.piped('Value')));
  }
}

export const OBJECTS: readonly Cmdlet[] = [
  harmless('Where-Object where ? Sort-Object sort Get-Unique gu', someOf),
  harmless('Select-Object select', select, {
    positional: 'Property',
    named: 'ExpandProperty ExcludeProperty First Last Skip SkipLast Index InputObject',
    switches: 'Unique',
  }),
  {
    names: 'ForEach-Object foreach %',
    positional: 'MemberName',
    named: 'Process Begin End Parallel ThrottleLimit',
    runsBlocks: true,
    run: forEach,
  },
  harmless('Write-Output write echo', (call) => call.piped('InputObject')),
  harmless(
    'Write-Host Out-Host oh Out-Default Write-Warning Write-Error Write-Verbose Write-Debug Write-Information Write-Progress',
    (call) => print(call.command, joined(call.derived())),
  ),
  harmless('Out-Null Start-Sleep sleep Clear-Host cls clear Set-StrictMode Wait-Process Wait-Job', () => []),
  harmless('Measure-Command New-Guid New-TimeSpan', () => [TOKEN]),
  harmless('Measure-Object measure', (call) => (call.has('Maximum') ? call.derived() : [TOKEN]), {
    switches: 'Maximum|Minimum|AllStats',
  }),
  harmless(
    'Get-Date',
    (call) =>
      /^(?:[a-z][\w:. -]*)?$/i.test(call.text('Format') ?? '') && !call.has('InputObject') && !call.input
        ? [TOKEN]
        : call.derived(),
    { named: 'Format' },
  ),
  harmless('Get-Random', (call) => (call.input || call.has('InputObject') ? call.derived() : [TOKEN]), {
    named: 'Minimum Maximum',
  }),
  harmless(
    'Format-Table ft Format-List fl Format-Wide fw Out-String ConvertTo-Json ConvertTo-Csv Join-String Get-Member gm',
    (call) => lines(call.derived()),
  ),
  harmless(
    'ConvertFrom-Json ConvertFrom-Csv ConvertFrom-StringData Group-Object group Compare-Object compare diff Receive-Job',
    (call) => call.derived(),
  ),
  {
    names: 'Invoke-Command icm Start-Job sajb Start-ThreadJob',
    positional: 'Unseen',
    named: 'ScriptBlock Name',
    switches: 'NoNewScope',
    runsBlocks: true,
    run: (call) => {
      if (call.value('Unseen').length > 0 || call.value('ScriptBlock').length > 0)
        call.command.unknown(`what ${call.command.program} runs`, 'code');
      return call.blockOutput;
    },
  },
  {
    names: 'Invoke-Expression iex',
    positional: 'Command',
    run: (call) => call.piped('Command').flatMap((item) => call.follow(textOf(item))),
  },
  {
    names: 'Set-Variable set sv New-Variable nv Clear-Variable clv Remove-Variable rv',
    positional: 'Name Value',
    named: 'SessionState',
    run: setVariable,
  },
];
