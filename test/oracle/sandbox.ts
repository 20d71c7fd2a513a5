import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { STRACE } from './trace.ts';

/** Where a command sees its scratch home, and the project in it. */
export const HOME = '/home/dev';
export const PROJECT = `${HOME}/project`;

const NOBODY = 65534;

/** All that a command sees of the machine, besides its programs. Folders where services keep sockets are left out. */
const SYSTEM = [
  ...['/usr', '/bin', '/sbin', '/lib', '/lib64', '/etc', '/sys', '/var/cache/fontconfig', '/var/cache/man'],
  ...['apt', 'aspell', 'dpkg', 'gems', 'ghostscript', 'texmf'].map((name) => `/var/lib/${name}`),
];

/** Nothing is inherited. Checks for updates and for a cloud's metadata service are switched off. */
const ENVIRONMENT = {
  HOME,
  LANG: 'C.UTF-8',
  TERM: 'dumb',
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_MAX_ATTEMPTS: '1',
  CHECKPOINT_DISABLE: '1',
  CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK: 'true',
  CLOUDSDK_CORE_CHECK_GCE_METADATA: 'false',
  DENO_NO_UPDATE_CHECK: '1',
  DO_NOT_TRACK: '1',
  GCE_METADATA_HOST: '127.0.0.1',
  GCE_METADATA_IP: '127.0.0.1',
  GCE_METADATA_ROOT: '127.0.0.1',
  GRYPE_CHECK_FOR_APP_UPDATE: 'false',
  SYFT_CHECK_FOR_APP_UPDATE: 'false',
  XDG_RUNTIME_DIR: '/tmp',
  npm_config_update_notifier: 'false',
};

export interface Sandbox {
  readonly path: readonly string[];
  readonly programs: ReadonlySet<string>;
  readonly mounts: readonly string[];
  readonly timeoutMs: number;
}

export interface Run {
  /** `null` if the time ran out. */
  readonly status: number | null;
  readonly output: string;
  readonly trace: string;
}

/** A sandbox with the programs of these folders. */
export function createSandbox(folders: readonly string[], timeoutMs = 10_000): Sandbox {
  const path = folders.filter((folder) => folder.startsWith('/') && existsSync(folder));
  const files = path.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name))).filter(existsSync);
  const needed = [...SYSTEM, ...path, ...files.map((file) => installationOf(realpathSync(file)))];
  const all = [...new Set(needed)];
  const mounts = all.filter((each) => !all.some((other) => each.startsWith(`${other}/`)));
  return { path, programs: new Set(files.map((file) => basename(file))), mounts, timeoutMs };
}

/** The folder with a program's libraries and data, or just the program if that folder holds much else. */
function installationOf(program: string): string {
  const prefix = /^(.*?\/node_modules)\//.exec(program)?.[1] ?? /^(.+)\/s?bin\/[^/]+$/.exec(program)?.[1];
  const isShared = !prefix || prefix === tmpdir() || [prefix, dirname(prefix)].includes(homedir());
  return isShared ? program : prefix;
}

/**
 * Runs a command under strace, as an unprivileged user in namespaces of its own. It can write only to `scratch/home`
 * and to empty temp folders, and its network is a loopback on which nothing listens. All its processes end with it.
 */
export async function runConfined(command: string, scratch: string, sandbox: Sandbox): Promise<Run> {
  const file = (name: string, text = ''): string => {
    writeFileSync(join(scratch, name), text);
    return join(scratch, name);
  };
  const [trace, output] = [file('trace'), file('output')];
  const replaced = Object.entries({
    '/etc/passwd': `root:x:0:0::/root:/bin/sh\ndev:x:1000:1000::${HOME}:/bin/bash\n`,
    '/etc/hosts': '127.0.0.1 localhost oracle\n',
    '/etc/resolv.conf': 'nameserver 127.0.0.1\n',
  }).filter(([path]) => existsSync(path));
  const environment = { ...ENVIRONMENT, PATH: sandbox.path.join(':') };
  const args = [
    ...'--unshare-all --unshare-user --uid 1000 --gid 1000 --hostname oracle --die-with-parent --new-session'.split(
      ' ',
    ),
    ...'--proc /proc --dev /dev --tmpfs /tmp --tmpfs /var/tmp --dir /run --symlink /run /var/run'.split(' '),
    ...sandbox.mounts.flatMap((path) => ['--ro-bind-try', path, path]),
    ...replaced.flatMap(([path, text]) => ['--ro-bind', file(basename(path), text), realpathSync(path)]),
    ...['--bind', join(scratch, 'home'), HOME, '--bind', trace, '/trace', '--remount-ro', '/', '--chdir', PROJECT],
    ...Object.entries(environment).flatMap((variable) => ['--setenv', ...variable]),
    ...[...STRACE, '-o', '/trace', '/bin/bash', '-o', 'pipefail', '-c', `trap wait EXIT\n${command}`],
  ];
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) execFileSync('chown', ['-R', `${NOBODY}:${NOBODY}`, scratch]);
  const log = openSync(output, 'a');
  const limits = { timeout: sandbox.timeoutMs, killSignal: 'SIGKILL' } as const;
  const child = spawn('bwrap', args, { ...user, ...limits, cwd: '/', env: {}, stdio: ['ignore', log, log] });
  const [status] = await once(child, 'exit').finally(() => closeSync(log));
  const run = {
    status,
    output: execFileSync('head', ['-c', '500000', output]).toString(),
    trace: readFileSync(trace, 'utf8'),
  };
  if (run.trace === '' && status !== null) throw new Error(`The sandbox did not start: ${run.output}`);
  return run;
}
