import { isLoopback } from '../../../core/address.ts';
import { derivedFrom, FETCHED, isResolved, UNKNOWN } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';
import { contentsOf, use, write } from '../../files/actions.ts';
import { payloadOf } from '../../servers/requests.ts';
import type { Options } from '../options.ts';
import { withHome } from '../words.ts';

/** What ssh and the programs built on it share: how a host is named, and what their settings do. */

const HARMLESS_SETTING =
  /^(?:batchmode|connect(?:timeout|ionattempts)|serveralive\w+|tcpkeepalive|stricthostkeychecking|checkhostip|loglevel|user|port|identitiesonly|\w+authentications?|numberofpasswordprompts|compression|ciphers|macs|\w+algorithms|pubkeyacceptedkeytypes|requesttty|addressfamily|exitonforwardfailure|clearallforwardings|control(?:master|persist)|updatehostkeys|hostname|remotecommand|permitlocalcommand)$/;
const JUMP_COMMAND = /^ssh(?: -q)? (?:-W %h:%p(?: -q)? (\w[\w.@-]*)|(\w[\w.@-]*) -W %h:%p)$/;
const SETTING = /^\s*"?(\w+)"?[\s=]*(.*)$/s;

/** The host of `user@host` or `ssh://user@host:22`. Unlike in a URL, only the last `@` ends the user's name. */
export function sshHost(destination: string): string {
  const address = destination.replace(/^\w+:\/\/([^/]*).*/s, '$1').replace(/^.*@/s, '');
  const host = /^(\[[\da-f:.]+\]|[\w.-]+)(?::\d+)?$/i.exec(address)?.[1];
  return host !== undefined && isResolved(destination) ? host.toLowerCase() : UNKNOWN;
}

/** The first value that `-o` gives a setting, which is the one that counts. */
export function settingOf(options: Options, wanted: string): string | undefined {
  return options
    .values('-o')
    .map(splitSetting)
    .find(([name]) => name === wanted)?.[1];
}

function splitSetting(setting: string): [name: string, value: string] {
  const [, name = '', value = ''] = SETTING.exec(setting) ?? [];
  return [name.toLowerCase(), value.trim()];
}

/** The hosts that a setting has the connection go through, if it is such a setting. */
function jumpsIn(setting: string): string[] | undefined {
  const [name, value] = splitSetting(setting);
  if (name === 'proxyjump') return /^none$/i.test(value) ? [] : value.split(',');
  const [, after, before] = (name === 'proxycommand' && JUMP_COMMAND.exec(value)) || [];
  const jump = after ?? before;
  return jump === undefined ? undefined : [jump];
}

/** Reports a connection with its `-o`, `-F` and `-J` flags, and returns the command as it would run on the host. */
export function connect(
  command: Command,
  destination: string,
  options: Options,
  sent: readonly string[] = [],
): Command {
  const host = sshHost(settingOf(options, 'hostname') ?? destination);
  command.emit({ kind: 'network', direction: 'connect', host, carries: payloadOf(sent) });
  const settings = [...options.values('-o'), ...options.values('-J').map((jumps) => `ProxyJump ${jumps}`)];
  // Unless the host's key is checked, a jump host can pose as it.
  const checksKey = /^(?:yes|ask|accept-new)$/i.test(settingOf(options, 'stricthostkeychecking') ?? 'ask');
  for (const setting of settings) {
    const jumps = jumpsIn(setting);
    if (!jumps) noteSetting(command, host, setting);
    for (const jump of (jumps ?? []).map(sshHost)) {
      const leadsTo = checksKey && jump !== UNKNOWN ? { leadsTo: host } : {};
      command.emit({ kind: 'network', direction: 'connect', host: jump, carries: 'nothing', ...leadsTo });
    }
  }
  for (const path of options.values('-F')) noteSettingsFile(command, host, path);
  return command.at({ kind: 'ssh', name: host });
}

/** Reports that local data is sent to the host that `remote` runs on. */
export function send(command: Command, remote: Command, data: string): void {
  const { place } = remote.frame;
  const host = place.kind === 'ssh' ? place.name : UNKNOWN;
  command.emit({ kind: 'network', direction: 'send', host, carries: payloadOf([data], true) });
}

/** What a remote command prints came from the network, and is still a secret if it was one there. */
export function received(...printed: readonly string[]): string {
  return derivedFrom(FETCHED, ...printed);
}

/**
 * Reports a tunnel. Anything can pass through one, so it is never read-only. A reverse tunnel exposes this side to the
 * other.
 */
export function tunnel(command: Command, host: string, spec: string, { isOpen = false } = {}): void {
  const bound = /^(\[[^\]]*\]|[^:\s]*):\d+(?:$|[:\s].*:)/.exec(spec)?.[1];
  const exposed = isOpen || (bound !== undefined && !isLoopback(bound));
  command.emit({ kind: 'listen', exposed, what: `the tunnel ${spec}` });
  command.emit({ kind: 'network', direction: 'send', host, carries: 'nothing', changesNothing: true });
}

function noteSetting(command: Command, host: string, setting: string): void {
  const [name, value] = splitSetting(setting);
  const paths = value.split(/\s+/).map((path) => withHome(command, path));
  if (HARMLESS_SETTING.test(name) || /^(?:no|none)$/i.test(value)) return;
  switch (name) {
    case 'identityfile':
    case 'certificatefile':
      for (const path of paths) use(command, path);
      return;
    case 'userknownhostsfile':
      for (const path of paths) write(command, path, { mode: 'append' });
      return;
    case 'localforward':
    case 'dynamicforward':
    case 'remoteforward':
      tunnel(command, host, value, { isOpen: name === 'remoteforward' });
      return;
    default:
      if (name.endsWith('command')) command.with({ stdin: undefined }).shell(value);
      command.unknown(`the ssh setting ${setting}`);
  }
}

/** Reports an ssh configuration file, which can map any name to any host. The commands in it are checked for harm. */
function noteSettingsFile(command: Command, host: string, path: string): void {
  if (path === 'none' || path === '/dev/null') return;
  use(command, path);
  command.unknown(`the ssh settings in ${path}`);
  for (const line of contentsOf(command, path).flatMap((text) => text.split(/\r?\n/)))
    if (/^\s*(?:proxy|local|knownhosts)command\b/i.test(line)) noteSetting(command, host, line);
}
