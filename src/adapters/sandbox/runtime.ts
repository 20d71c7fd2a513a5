// The one place that knows the sandbox runtime, which is optional and an ES module. The build keeps this file apart.
import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { LOOPBACK } from '../../core/address.ts';
import { isWithin } from '../../core/paths/path.ts';
import { quoted } from '../../core/text/words.ts';
import { messageOf } from '../../core/util/errors.ts';
import { type Boundary, nameIn } from './boundary.ts';
import type { ProxyAccess } from './channel.ts';
import { isDownload } from './registries.ts';

type Limits = Omit<Boundary, 'roots' | 'withheld' | 'openings'>;

interface Sandbox {
  /** The proxy, as it is reached from inside. */
  readonly proxy: ProxyAccess;
  /** `variables` are set inside, after the runtime's own. */
  start(
    command: readonly string[],
    variables: Readonly<Record<string, string>>,
    options: SpawnOptions,
  ): Promise<ChildProcess>;
  onRefusal(listener: (line: string) => void): void;
  close(): Promise<void>;
}

/** Says why, and what to do. */
class CannotStart extends Error {
  constructor(cause: string, fix: string) {
    super(`The sandbox cannot start: ${cause}. ${fix}`);
  }
}

const PACKAGE = '@anthropic-ai/sandbox-runtime@0.0.78';
const INSTALL =
  process.platform === 'darwin'
    ? 'Install ripgrep: "brew install ripgrep".'
    : 'Install bubblewrap, socat and ripgrep, as with "sudo apt-get install bubblewrap socat ripgrep".';
const NAMESPACES = 'On Linux it needs unprivileged user namespaces, which a container or AppArmor may forbid.';
/** Where the runtime bridges its proxy into a Linux sandbox, and the user name that it expects. */
const [BRIDGE_PORT, PROXY_USER] = [3128, 'srt'];
const GLOB = /[*?[\]]/g;
const SYSTEM_CERTIFICATES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt'];

/** Starts the runtime's proxy, and throws unless a program then starts inside. A process can have one sandbox open at a time. */
export async function openSandbox(limits: Limits): Promise<Sandbox> {
  if (process.platform === 'win32') throw new CannotStart('it needs Linux or macOS', 'Use WSL 2.');
  const { SandboxManager: manager } = await import('@anthropic-ai/sandbox-runtime').catch((error) => {
    throw new CannotStart(
      `its runtime cannot be loaded (${messageOf(error).split('\n')[0]})`,
      `Install it beside Gatehouse: "npm install -g ${PACKAGE}".`,
    );
  });
  if (!manager.isSupportedPlatform())
    throw new CannotStart('this system is not supported', 'Use Linux, WSL 2 or macOS.');
  const { errors, warnings } = manager.checkDependencies();
  if (errors.length > 0) throw new CannotStart(errors.join('; '), INSTALL);
  // What the runtime only warns of, such as open Unix sockets, is a way out.
  if (warnings.length > 0) throw new CannotStart(warnings.join('; '), 'It needs an x64 or arm64 machine.');
  // The runtime puts the paths of its sockets, which lie in the temp folder, into a shell command without quotes.
  if (!/^[\w/.-]{1,60}$/.test(tmpdir())) process.env.TMPDIR = '/tmp';
  await manager.initialize(
    { filesystem: filesystemOf(limits), network: await networkOf(limits), allowPty: true },
    undefined,
    true,
  );

  const start: Sandbox['start'] = async (command, variables, options) => {
    const settings = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
    const line = ['/usr/bin/env', ...settings, ...command].map(quoted);
    return spawn('/bin/sh', ['-c', `exec ${await manager.wrapWithSandbox(`exec ${line.join(' ')}`)}`], options);
  };
  await probe(start).catch(async (error) => {
    await manager.reset();
    throw error;
  });
  manager.cleanupAfterCommand();

  const port = process.platform === 'linux' ? BRIDGE_PORT : Number(manager.getProxyPort());
  return {
    proxy: { port, credentials: `${PROXY_USER}:${manager.getProxyAuthToken()}` },
    start,
    onRefusal(listener) {
      manager.getSandboxViolationStore().subscribe((all) => {
        for (const { line } of all.slice(-1)) listener(line);
      });
    },
    close: () => manager.reset(),
  };
}

/** A first start, which keeps a failure of the sandbox from passing for the agent's. */
async function probe(start: Sandbox['start']): Promise<void> {
  const child = await start(['/bin/sh', '-c', ':'], {}, { stdio: ['ignore', 'ignore', 'pipe'] });
  const [[status], complaint] = await Promise.all([once(child, 'exit'), text(child.stderr as Readable)]);
  if (status !== 0) throw new CannotStart(complaint.trim() || `it ended with status ${status}`, NAMESPACES);
}

/** The runtime takes every path for a pattern, and on Linux skips one that is to be guarded. Both err on the closed side. */
function filesystemOf({ hidden, shown, writable, guarded }: Limits): SandboxRuntimeConfig['filesystem'] {
  const odd = writable.find((path) => path.match(GLOB));
  if (odd)
    throw new CannotStart(`it cannot open a folder with * ? [ or ] in its path, as in ${odd}`, 'Rename the folder.');
  // A write to a hidden path is reported only if it is also guarded.
  const sealed = hidden.filter(
    (path) => !path.match(GLOB) && !writable.some((folder) => isWithin(folder, path, 'linux')),
  );
  return {
    denyRead: hidden.map((path) => path.replace(GLOB, '?')),
    allowRead: shown.filter((path) => !path.match(GLOB)),
    allowWrite: [...writable],
    denyWrite: [...guarded.map((path) => path.replace(/\/[^/]*[*?[\]].*$/s, '')), ...sealed],
  };
}

/**
 * The runtime opens the TLS of a registry's connections and filters each request. What it cannot read (SOCKS, or a tunnel
 * that does not begin with TLS) it would pass unfiltered, through a parent proxy if there is one. So the registries get a
 * parent that hangs up.
 */
async function networkOf({ hosts, registries, deniedHosts }: Limits): Promise<SandboxRuntimeConfig['network']> {
  const listed = {
    allowedDomains: [...hosts, ...registries.map((name) => `${name}:443`)],
    deniedDomains: [...deniedHosts],
  };
  if (registries.length === 0) return listed;
  process.on('uncaughtException', ignoreCancelledBody);
  const deadEnd = createServer((socket) => socket.destroy()).unref();
  await once(deadEnd.listen(0, LOOPBACK), 'listening');
  const parent = `http://${LOOPBACK}:${(deadEnd.address() as AddressInfo).port}`;
  return {
    ...listed,
    parentProxy: { http: parent, https: parent, noProxy: hosts.join(',') },
    tlsTerminate: {
      excludeDomains: hosts.map((host) => nameIn(host).replace(/^\[|\]$/g, '')),
      // The runtime's bundle takes the place of what programs would otherwise trust.
      extraCaCertPaths: process.env.SSL_CERT_FILE ? [process.env.SSL_CERT_FILE] : SYSTEM_CERTIFICATES,
    },
    filterRequest: async (request) =>
      isDownload(request) || !registries.includes(new URL(request.url).hostname)
        ? { action: 'allow' }
        : { action: 'deny', reason: 'the sandbox opens this registry only for downloads' },
  };
}

/** Node 20 throws this from a stream's own handler when the runtime drops the body of a request that is refused or cut off. */
function ignoreCancelledBody(error: NodeJS.ErrnoException): void {
  if (error.code !== 'ERR_INVALID_STATE' || !error.message.includes('Controller is already closed')) throw error;
}
