import { readFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { basename, dirname, join } from 'node:path';
import defer * as jsonc from 'jsonc-parser';
import type { Site } from '../core/call.ts';
import type { Environment } from '../core/environment.ts';
import { LIMITS } from '../core/limits.ts';
import type { Machine } from '../core/machine.ts';
import { once } from '../core/util/memo.ts';
import { attempt, inspectTarget, namesIn, readTextFile } from './files.ts';

/** Who makes a call. Both fields are left out if the call is only being checked. */
export interface Caller {
  readonly host?: string;
  /** The id of the process that started the hook. */
  readonly caller?: number;
}

/** These run Bash whatever the person's shell is. */
const BASH_HOSTS = new Set<unknown>(['gemini', 'copilot']);
/**
 * Hosts that may use any shell without telling the hook. A Codex agent can name one for each call, and OpenCode's
 * settings can name one for all calls.
 */
const ANY_SHELL_HOSTS = new Set<unknown>(['codex', 'opencode']);

const PROGRAM_FOLDERS = [
  '/bin',
  '/usr/bin',
  '/usr/local/bin',
  '/home/linuxbrew/.linuxbrew/bin',
  '/run/current-system/sw/bin',
];
const MANAGED_FOLDER = '/etc/claude-code';

/** The same machine, which finds out whether the host may use zsh when a command first depends on that. */
export function withHostShell(machine: Machine, site: Site, env: Environment, caller?: Caller): Machine {
  return { ...machine, mayRunZsh: once(() => mayRunZsh(site, env, caller)) };
}

/**
 * Whether a host on Linux may run a command in zsh. Claude Code takes `CLAUDE_CODE_SHELL` or `SHELL`, from its environment
 * or from any of its settings, and prefers zsh if neither names Bash. So the answer is no only if every source says Bash,
 * or if there is no zsh: one source cannot hide what another says. `env` is the gate's own.
 */
function mayRunZsh(site: Site, env: Environment, { host, caller }: Caller = {}): boolean {
  if (site.platform === 'win32' || BASH_HOSTS.has(host)) return false;
  const started = environmentOf(caller);
  const folder = env.CLAUDE_CONFIG_DIR || started.CLAUDE_CONFIG_DIR || join(site.home, '.claude');
  const configured = settingsFiles(site, folder).flatMap((file) => shellsIn(environmentIn(file)));
  if ([...shellsIn(started), ...shellsIn(env), ...configured].some(isZsh)) return true;

  // An installed hook runs with a fixed `SHELL` that is not Bash, so the host's own value comes first.
  const shell = started.SHELL ?? env.SHELL ?? (host === undefined ? loginShell() : '');
  const runsBash =
    !ANY_SHELL_HOSTS.has(host) &&
    [shell, ...configured].every((each) => basename(each) === 'bash') &&
    !/--settings|--managed-settings|zsh/.test(processFile(caller, 'cmdline')) &&
    // Claude Code keeps a snapshot for each shell that it has started, also after the setting that chose it is gone.
    !attempt(() => namesIn(join(folder, 'shell-snapshots')))?.some(isZsh);
  return !runsBash && isZshInstalled(started.PATH ?? env.PATH ?? '');
}

function isZsh(path: string): boolean {
  return basename(path).includes('zsh');
}

function isZshInstalled(path: string): boolean {
  return (
    [...PROGRAM_FOLDERS, ...path.split(':')].some((folder) => inspectTarget(join(folder, 'zsh'))) || isZsh(loginShell())
  );
}

function loginShell(): string {
  return attempt(() => userInfo().shell) ?? '';
}

function shellsIn({ SHELL, CLAUDE_CODE_SHELL }: Readonly<Record<string, unknown>>): string[] {
  return [SHELL, CLAUDE_CODE_SHELL].flatMap((value) => (value === undefined ? [] : String(value)));
}

function processFile(pid: number | undefined, name: string): string {
  return (pid ? attempt(() => readFileSync(`/proc/${pid}/${name}`, 'utf8')) : undefined) ?? '';
}

/** The environment that a process was started with, which a project's settings cannot change. */
function environmentOf(pid: number | undefined): Environment {
  return Object.fromEntries(
    processFile(pid, 'environ')
      .split('\0')
      .map((entry) => entry.split(/=(.*)/s)),
  );
}

function settingsFiles({ home, workspace }: Site, folder: string): string[] {
  const dropIns = join(MANAGED_FOLDER, 'managed-settings.d');
  return [
    ...withParents(workspace).flatMap((each) =>
      ['', '.local'].map((kind) => join(each, `.claude/settings${kind}.json`)),
    ),
    ...['settings.json', 'remote-settings.json', '.claude.json'].map((name) => join(folder, name)),
    join(home, '.claude.json'),
    join(MANAGED_FOLDER, 'managed-settings.json'),
    ...(attempt(() => namesIn(dropIns)) ?? []).map((name) => join(dropIns, name)),
  ];
}

function withParents(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...withParents(dirname(folder))];
}

/**
 * The variables that a settings file sets. Most files mention no shell, not even through an escape, and are not parsed.
 */
function environmentIn(file: string): Record<string, unknown> {
  const text = readTextFile(file, LIMITS.payloadBytes) ?? '';
  return /SHELL"|\\u00[45]/.test(text) ? Object(jsonc.parse(text)?.env) : {};
}
