import { spawnSync } from 'node:child_process';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { followLinks, inspectTarget } from '../../platform/files.ts';
import { ownRuntime, type Runtime } from '../../platform/runtime.ts';
import type { HookContext } from './adapter.ts';
import { BASH_GUARD, isGuardWord, NODE_GUARD } from './guards.ts';

/** A program and its arguments, started without a shell. */
export interface Launch {
  readonly command: string;
  readonly args: readonly string[];
}

export interface HookSpec {
  readonly host: string;
  /** Left out for a managed hook, which serves every user and which a project's environment does not reach. */
  readonly user?: { readonly home: string; readonly settings: string };
  /** `NAME=value` words that the hook keeps. */
  readonly variables: readonly string[];
  /** A variable that the hook keeps from the host's own environment. It needs `canInherit`. */
  readonly inherited?: string;
}

/** For a host to wait: well above the gate's own limit for a verdict. */
export const TIMEOUT_SECONDS = 30;

const ENV = '/usr/bin/env';
const SHELLS = ['/bin/bash', '/usr/bin/bash', '/usr/local/bin/bash', '/run/current-system/sw/bin/bash'];
/** Without it, Bash looks the user up at each start, which can take a directory service. A launch is as good without. */
const KNOWN_SHELL = 'SHELL=/bin/sh';
/** Where `node` is still found after an upgrade. No shims: they choose a binary by the project's files. */
const SYSTEM_FOLDERS = ['/opt/homebrew/bin', '/usr/local/bin', '/usr/bin', '/run/current-system/sw/bin'];
const HOME_FOLDERS = ['.local/share/fnm/aliases/default/bin', '.local/share/mise/installs/node/latest/bin'];

/**
 * How a host starts the hook. `env` drops the inherited environment, and then looks for `node` on the new `PATH`: first
 * the binary that ran `install`, and if that is gone, one in a fixed place. Windows has no such program.
 */
export function hookLaunch(
  { host, user, variables, inherited }: HookSpec,
  { node, program, platform }: Runtime,
): Launch {
  const args = [program, 'hook', host, ...(user ? ['--home', user.home, '--settings', user.settings] : [])];
  if (platform === 'win32') return { command: node, args: [...NODE_GUARD, ...args] };

  const emptying = inherited ? emptyingAllBut(inherited) : ['-i'];
  const cleaning = user
    ? [...emptying, KNOWN_SHELL, ...variables]
    : ['-u', 'NODE_OPTIONS', '-u', 'NODE_EXTRA_CA_CERTS'];
  const fallbacks = [...SYSTEM_FOLDERS, ...(user ? HOME_FOLDERS.map((folder) => join(user.home, folder)) : [])];
  const folders = [...new Set([dirname(node), ...fallbacks])].filter((folder) => !folder.includes(':'));
  const isOnPath = basename(node) === 'node' && !node.includes(':');
  const path = `PATH=${folders.join(':')}`;
  return { command: ENV, args: [...cleaning, path, ...starter(isOnPath ? 'node' : node, program), ...args] };
}

/** The launch for a host that tells the hook nothing through its environment but where its settings have been moved. */
export function plainLaunch(
  host: string,
  user: (HookSpec['user'] & Pick<HookContext, 'env'>) | undefined,
  folderVariable: string,
): Launch {
  const folder = user?.env[folderVariable];
  return hookLaunch({ host, user, variables: folder ? [`${folderVariable}=${folder}`] : [] }, ownRuntime());
}

/** The words before the gate's program: the daemon's client and Node, or without Bash, Node alone. */
function starter(node: string, program: string): string[] {
  const bash = SHELLS.find((file) => inspectTarget(file));
  return bash ? [bash, ...BASH_GUARD, join(dirname(program), 'client.sh'), node] : [node, ...NODE_GUARD];
}

/** `env` fills in the value while it splits the word, before it empties the environment. The value stays one word. */
function emptyingAllBut(name: string): string[] {
  return ['-S', `-i ${name}=\${${name}}`];
}

/** Whether this machine's `env` can keep a variable. Those of macOS and GNU can; that of BusyBox cannot. */
export function canInherit(): boolean {
  const { stdout } = spawnSync(ENV, emptyingAllBut('KEPT'), { env: { KEPT: 'yes', LOST: 'yes' }, encoding: 'utf8' });
  return stdout === 'KEPT=yes\n';
}

/** Whether two launches start the same program in the same way, on the same Node. */
export function isSameLaunch(a: Launch, b: Launch): boolean {
  const settled = ({ command, args }: Launch): unknown[] =>
    [command, ...args]
      .filter((word) => word !== KNOWN_SHELL && !isGuardWord(word))
      .map((word) => (word.startsWith('PATH=') ? nodeOn(word.slice('PATH='.length)) : word));
  return isDeepStrictEqual(settled(a), settled(b));
}

/** The file that a launch needs and that is gone, if there is one. It starts nothing. */
export function missingPart({ command, args }: Launch): string | undefined {
  const words = [command, ...args];
  const path = words.find((word) => word.startsWith('PATH='))?.slice('PATH='.length);
  if (path !== undefined && words.includes('node') && !nodeOn(path)) return 'Node';
  const started = words.slice(0, Math.max(words.indexOf('hook'), 0));
  return started.find((word) => isAbsolute(word) && !inspectTarget(word));
}

function nodeOn(path: string): string | undefined {
  const candidates = path.split(':').map((folder) => join(folder, 'node'));
  const found = candidates.find((file) => inspectTarget(file));
  return found && followLinks(found);
}
