import { nativePath } from '../../core/paths/path.ts';
import { isResolved, SECRET, UNKNOWN } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { environmentValue, noteSetting } from '../shells/environment.ts';

/** Environment variables, whose names ignore case, and the registry. */

const FINDS_PROGRAMS = /^(?:PATHEXT|COMSPEC|PSMODULEPATH|USERPROFILE|APPDATA|COR(?:ECLR)?_(?=\w*PROFIL\w)\w+)$/;
const STARTUP_KEY =
  /\\(?:Run(?:Once)?|Winlogon|Image File Execution Options|Services|Command Processor|Environment)\b/i;
const DEFENCE_KEY = /Defender|\\Policies\b|\\Lsa\b|Firewall|SafeBoot/i;
const SECRET_KEY = /^[\w:]+\\(?:SAM|SECURITY)\b|Winlogon|\\Environment\b|PuTTY|WinSCP|passw|credential|token/i;

export function variableValue(command: Command, name: string): string {
  const value = environmentValue(command, name.toUpperCase());
  return /^\/[a-z](?:\/|$)/.test(value) ? nativePath(value, command.fileSystem.platform) : value;
}

/** Reports what setting a variable does, and returns its value as programs' handlers read it. */
export function setVariable(command: Command, name: string, typed: string): string {
  const upper = name.toUpperCase();
  const value =
    upper === 'PATH'
      ? typed
          .split(';')
          .map((folder) => command.absolute(folder))
          .join(':')
      : typed;
  if (FINDS_PROGRAMS.test(upper) || !isResolved(name)) command.unknown(`${name}=${typed}`);
  else noteSetting(command, upper, value);
  return value;
}

/** Reports a variable that is set for every later session. */
export function storeVariable(command: Command, name: string): void {
  command.emit({ kind: 'system', action: 'persist', what: `setting ${name} for every later session` });
}

/** Returns what the key may show. */
export function readRegistry(command: Command, key: string): string {
  if (!isResolved(key) || /[*?]/.test(key)) command.unknown(`the registry key ${key}`);
  return SECRET_KEY.test(key.replaceAll('/', '\\')) ? SECRET : UNKNOWN;
}

export function changeRegistry(command: Command, typed: string, change: 'set' | 'delete'): void {
  const key = typed.replaceAll('/', '\\');
  const what = `${change === 'set' ? 'changing' : 'deleting'} the registry key ${key}`;
  const action =
    change === 'delete' || DEFENCE_KEY.test(key) ? 'disrupt' : STARTUP_KEY.test(key) ? 'persist' : 'change';
  command.emit({ kind: 'system', action, what });
}
