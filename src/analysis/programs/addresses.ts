import { isLoopback } from '../../core/address.ts';
import { isResolved } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';
import { hostOf } from '../servers/requests.ts';

const ADDRESS_FLAG = /^--?(host(?:name)?|ip|addr(?:ess)?|(?:bind|listen)(?:[-_](?:host|ip|addr(?:ess)?))?)(?:=(.*))?$/s;
const IP_ADDRESS = /^(?:\d+(?:\.\d+){3}|\[?[\da-f]*:[\da-f]*:[\da-f:]*\]?)$/i;
const SERVES = /(?:^|[^a-z])(?:serve|server|runserver|dev|start|preview|app)(?![a-z])/i;

/**
 * Reports each address beyond loopback that a program which cannot be looked into gets from a flag or from `HOST`. It
 * listens there if the flag or its own name says so. Otherwise it may as well connect, which is not routine either.
 */
export function noteGivenAddresses(command: Command, args: readonly string[]): void {
  const inherited = command.frame.env.get('HOST');
  if (inherited !== undefined) noteAddress(command, 'HOST', inherited);
  for (const [index, argument] of args.entries()) {
    const [, name, value = args[index + 1] ?? ''] = (argument[0] === '-' && ADDRESS_FLAG.exec(argument)) || [];
    if (name !== undefined) noteAddress(command, name, value);
  }
}

/** Reports serving on the address that a flag gives. No value means every address, except that a bare `-h` asks for help. */
export function noteListening(command: Command, address = '', flag = ''): void {
  if (flag === '-h' && /^(?:-|$)/.test(address)) return;
  const isLocal = isLoopback(address) || isLoopback(hostOf(address)) || address.startsWith('unix:');
  command.emit({ kind: 'listen', exposed: !isLocal, what: [command.program, flag, address].filter(Boolean).join(' ') });
}

function noteAddress(command: Command, name: string, value: string): void {
  const host = IP_ADDRESS.test(value) ? value : hostOf(value);
  const isNumeric = IP_ADDRESS.test(host);
  // A name without a dot is a container's, or no address at all.
  if (/^[-./]/.test(value) || isLoopback(host) || !isResolved(host) || !(isNumeric || host.includes('.'))) return;
  const isServer = [command.program, ...command.args].some(
    (word) => word !== value && !word.startsWith('-') && SERVES.test(word.replace(/^.*\//, '')),
  );
  if (/^(?:bind|listen)/.test(name) || (isNumeric && isServer))
    command.emit({ kind: 'listen', exposed: true, what: `${command.program} on ${value}` });
  else command.unknown(`whether ${command.program} serves on ${value} or connects to it`);
}
