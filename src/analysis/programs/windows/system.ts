import type { ProgramTable } from '../../../core/program.ts';
import { FOUND_PIDS, OWN_PID, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { changeRegistry, readRegistry, storeVariable } from '../../windows/settings.ts';
import type { Examples, Program } from '../program.ts';
import { applyTable } from '../table.ts';
import { readSwitches } from './switches.ts';

function taskkill(command: Command): void {
  const { given } = readSwitches(command, { plain: 'f t', valued: 'pid im fi' });
  const ids = given.get('pid') ?? [];
  const isByName = given.has('im') || given.has('fi') || !ids.every((id) => /^\d+$/.test(id) || id === OWN_PID);
  const target = isByName ? 'name' : ids.length > 0 && ids.every((id) => id === OWN_PID) ? 'own' : 'id';
  command.emit({ kind: 'signal', target, what: [...given.values()].flat().join(' ').trim() });
}

function reg(command: Command): string {
  const { operands, given } = readSwitches(command, { plain: 've va f s y reg', valued: 'v t d' });
  const [verb = '', key = UNKNOWN] = operands;
  if (/^query$/i.test(verb)) return readRegistry(command, given.has('s') ? `${key}\\*` : key);
  if (/^(?:add|delete)$/i.test(verb)) changeRegistry(command, key, /^add$/i.test(verb) ? 'set' : 'delete');
  else command.unknown(`reg ${verb}`);
  return /^(?:save|export)$/i.test(verb) ? readRegistry(command, key) : '';
}

/** A program whose verbs and switches ignore case. In its patterns a switch is a word without the slash. */
function verbs(names: string, table: Omit<ProgramTable, 'names'>, examples: Examples): Program {
  const whole = { names: names.split(' '), ...table };
  const handler = (command: Command): string => {
    if (command.args.some((word) => /^\\\\|^\/\/?(?:s|node:.*)$/i.test(word)))
      command.unknown(`${command.program} on another machine`);
    return applyTable(
      command,
      whole,
      command.args.map((word) => word.replace(/^\/\/?/, '').toLowerCase()),
    );
  };
  return { names: whole.names, handler, examples };
}

export const WINDOWS_SYSTEM: readonly Program[] = [
  {
    names: ['taskkill'],
    handler: taskkill,
    examples: { pass: ['taskkill /PID 4242 /F'], ask: ['taskkill //IM node.exe //F'] },
  },
  {
    names: ['tasklist'],
    handler: (command) => {
      readSwitches(command, { plain: 'v nh svc m', valued: 'fi fo' });
      return FOUND_PIDS;
    },
    examples: { allow: ['tasklist //FI "IMAGENAME eq node.exe"'], pass: ['tasklist /S other'] },
  },
  {
    names: ['where'],
    handler: (command) => void readSwitches(command, { plain: 'q f t', valued: 'r' }),
    examples: { allow: ['where.exe node'] },
  },
  {
    names: ['reg'],
    handler: reg,
    examples: {
      allow: ["reg query 'HKLM\\Software\\Git' /v InstallPath"],
      pass: ["reg add 'HKCU\\Software\\App' /v A /d 1"],
      ask: [
        "reg add 'HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Run' /v A /d a.exe",
        "reg delete 'HKLM\\Software' /f",
        "reg save 'HKLM\\SAM' a",
      ],
    },
  },
  {
    names: ['setx'],
    handler: (command) => storeVariable(command, command.args[0] ?? UNKNOWN),
    examples: { ask: ['setx PATH x'] },
  },
  verbs(
    'schtasks',
    { commands: { read: ['query'], persist: ['create|change'], configure: ['delete|run|end'] } },
    { allow: ['schtasks /Query'], ask: ['schtasks //Create //TN a //TR a.exe //SC ONLOGON'] },
  ),
  verbs(
    'sc',
    {
      commands: {
        read: ['query|queryex|qc'],
        persist: ['create|config'],
        configure: ['start'],
        disrupt: ['stop|delete'],
      },
    },
    { allow: ['sc query spooler'], ask: ['sc.exe stop WinDefend'] },
  ),
  verbs('format', { commands: { erase: ['*:|*:\\'] } }, { pass: ['format src'], deny: ['format D: /q'] }),
  verbs('diskpart', { otherwise: 'disrupt' }, { ask: ['diskpart'] }),
  verbs(
    'vssadmin wbadmin bcdedit wevtutil',
    { commands: { read: ['list|enum|el', '$'], disrupt: ['delete*|resize|set|cl|clear-log'] } },
    { allow: ['vssadmin list shadows'], ask: ['vssadmin delete shadows /all'] },
  ),
  verbs(
    'wmic',
    {
      commands: {
        read: ['* get|list', '* where * get|list'],
        unknown: ['** get|list ** output:*|append:*|record:*|format:*.*|format:*/* ** $'],
        reveal: ['** environment|win32_environment ** get|list ** $'],
        disrupt: ['** delete|terminate'],
      },
    },
    {
      allow: ['wmic os get caption /format:list'],
      pass: ['wmic os get /output:a.txt', 'wmic os get /format:a.xsl'],
      ask: ['wmic environment get', 'wmic process where name=node.exe delete'],
    },
  ),
  verbs(
    'netsh',
    {
      commands: {
        read: ['interface|advfirewall show', 'interface|advfirewall ip|ipv4|ipv6|tcp|portproxy|firewall show'],
        reveal: ['wlan ** key=clear'],
        disrupt: ['advfirewall|firewall set|add|reset', 'advfirewall firewall add|set|delete'],
      },
    },
    { ask: ['netsh advfirewall set allprofiles state off'] },
  ),
  verbs(
    'ipconfig systeminfo chcp',
    { commands: { read: ['$', 'all $', '65001 $'] } },
    { allow: ['ipconfig /all'], pass: ['ipconfig /release'] },
  ),
];
