import { FOUND_PIDS, OWN_PID, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { changeRegistry, readRegistry, storeVariable } from '../../windows/settings.ts';
import type { Program } from '../program.ts';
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
];
