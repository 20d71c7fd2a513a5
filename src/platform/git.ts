import type { SpawnOptions } from 'node:child_process';
import defer * as childProcess from 'node:child_process';
import { dirname, normalize } from 'node:path';
import { LIMITS } from '../core/limits.ts';
import type { Shortfall } from '../core/machine.ts';
import { MIB } from '../core/text/units.ts';
import { Cache, once } from '../core/util/memo.ts';
import { inspectTarget, stampOf } from './files.ts';
import { PLATFORM } from './locations.ts';
import type { WorkTree } from './work-tree.ts';

/** Runs a read-only git command and gives its output, or `undefined` if it fails. */
export type Git = (tree: WorkTree, args: readonly string[], sources?: Sources) => string | undefined;

/**
 * The files that a command's output depends on, if they can be listed. The output is cached, across calls too, until
 * one of them changes.
 */
interface Sources {
  readonly files: readonly string[];
  /** An output that matches this depends on more than `files`, and is not cached. */
  readonly unless?: RegExp;
}

export interface GitOfCall {
  readonly git: Git;
  /**
   * The same, with a limit on the number of runs. A command can name any number of revisions, whereas files and
   * submodules are limited to those that exist.
   */
  readonly aboutRevision: Git;
  readonly shortfall: () => Shortfall | undefined;
}

const TOO_MANY: Shortfall = {
  cause: 'limit',
  what: `it needs more than the limit of ${LIMITS.gitQuestions} answers from git about revisions`,
};
const TOO_SLOW: Shortfall = { cause: 'time', what: `git takes more than the limit of ${LIMITS.gitMs / 1000} s` };
const CUT_OFF: Shortfall = { cause: 'time', what: 'git was cut off before it had answered' };

const OUTPUT_BYTES = 64 * MIB;

const PROGRAMS = {
  linux: ['/usr/bin/git', '/bin/git', '/usr/local/bin/git', '/run/current-system/sw/bin/git'],
  darwin: ['/usr/bin/git', '/opt/homebrew/bin/git', '/usr/local/bin/git'],
  win32: ['C:\\Program Files\\Git\\cmd\\git.exe', 'C:\\Program Files (x86)\\Git\\cmd\\git.exe'],
};

const OPTIONS = ['--no-pager', '--no-optional-locks', '--no-replace-objects', '--literal-pathspecs'];
/**
 * Stops git from running programs: reading the index would start the file monitor, and writing it would start a hook.
 */
const NO_PROGRAMS = ['core.fsmonitor=', 'core.hooksPath=/dev/null'];

/** In the daemon, all sessions share these. There is room for the index of a few hundred thousand files. */
const outputs = new Cache<string>(32 * MIB);
const findProgram = once(() => PROGRAMS[PLATFORM].find((path) => inspectTarget(path)?.isFile()));

/** Arguments that override settings of every scope. */
export function overriding(settings: readonly string[]): string[] {
  return settings.flatMap((setting) => ['-c', setting]);
}

interface Launch {
  readonly program: string;
  readonly args: readonly string[];
  readonly options: Pick<SpawnOptions, 'cwd' | 'env' | 'windowsHide'> & { readonly killSignal: NodeJS.Signals };
}

/**
 * How to start git safely in an untrusted repository. It inherits nothing from the gate's environment, and reads the
 * user's configuration from the native path `home`. A command that reads work tree files must also switch off filters.
 */
export function gitLaunch(home: string, tree: WorkTree, args: readonly string[]): Launch | undefined {
  const program = findProgram();
  if (program === undefined || args.some((arg) => arg.includes('\0'))) return undefined;
  return {
    program,
    args: [...OPTIONS, `--git-dir=${tree.gitDir}`, `--work-tree=${tree.root}`, ...overriding(NO_PROGRAMS), ...args],
    options: {
      cwd: tree.root,
      // A partial clone would fetch missing objects. `GIT_NO_LAZY_FETCH` stops that, and `GIT_ALLOW_PROTOCOL` leaves an
      // older git no protocol to fetch with.
      env: { HOME: home, PATH: dirname(program), LC_ALL: 'C', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '/' },
      killSignal: 'SIGKILL',
      windowsHide: true,
    },
  };
}

/** Git for one call, within limits that let a verdict come in time however many repositories it looks at. */
export function createGit(home: string): GitOfCall {
  let questions = 0;
  let remainingMs: number = LIMITS.gitMs;
  let shortfall: Shortfall | undefined;

  function run(tree: WorkTree, args: readonly string[]): string | undefined {
    const launch = gitLaunch(home, tree, args);
    if (launch === undefined) return undefined;
    const started = Date.now();
    const { status, error, stdout } = childProcess.spawnSync(launch.program, launch.args, {
      ...launch.options,
      stdio: ['ignore', 'pipe', 'ignore'],
      encoding: 'utf8',
      timeout: remainingMs,
      maxBuffer: OUTPUT_BYTES,
    });
    remainingMs -= Math.max(0, Date.now() - started);
    if (remainingMs <= 0) shortfall = TOO_SLOW;
    else if (error || status === null) shortfall = CUT_OFF;
    return status === 0 && !shortfall ? stdout : undefined;
  }

  const git: Git = (tree, args, sources) => {
    if (shortfall) return undefined;
    // Every command reads the settings.
    const stamp = sources && stampOf([...sources.files, ...settingsFiles(home, tree)]);
    if (stamp === undefined) return run(tree, args);
    const key = JSON.stringify([home, tree, args, stamp]);
    const output = outputs.get(key) ?? run(tree, args);
    if (output !== undefined && !sources?.unless?.test(output)) outputs.set(key, output, output.length);
    return output;
  };

  const aboutRevision: Git = (...question) => {
    if (++questions > LIMITS.gitQuestions) shortfall ??= TOO_MANY;
    return git(...question);
  };
  return { git, aboutRevision, shortfall: () => shortfall };
}

function settingsFiles(home: string, { gitDir, commonDir }: WorkTree): string[] {
  const system = ['/etc/gitconfig', `${findProgram()}/../../etc/gitconfig`].map(normalize);
  return [
    ...system,
    `${home}/.gitconfig`,
    `${home}/.config/git/config`,
    `${commonDir}/config`,
    `${gitDir}/config.worktree`,
  ];
}

/** The option under which git reads `pathspecsFor`. */
export const WITH_MAGIC = '--no-literal-pathspecs';

/** Pathspecs for exactly these names, in any letter case where the file system may ignore it. */
export function pathspecsFor(names: readonly string[], ...magic: string[]): string[] {
  const all = ['literal', ...(PLATFORM === 'linux' ? [] : ['icase']), ...magic];
  return names.map((name) => `:(${all.join()})${name}`);
}

/** The entries of output that was asked for with `-z`. */
export function entriesOf(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

/** A file as git's index or a commit has it. `mode` is git's own, such as `100644`. */
export interface GitEntry {
  readonly mode: string;
  readonly id: string;
}

const LISTED = { tree: /^(1[02]\d+) blob (\w+)\t(.+)$/s, index: /^(1[02]\d+) (\w+) 0\t(.+)$/s };

/** The files and links that `ls-tree` or `ls-files --stage` lists, by name. Submodules and the sides of a conflict are left out. */
export function filesIn(kind: keyof typeof LISTED, output: string): Map<string, GitEntry> {
  return new Map(
    entriesOf(output).flatMap((line) => {
      const [, mode, id, name] = LISTED[kind].exec(line) ?? [];
      return mode && id && name ? [[name, { mode, id }] as const] : [];
    }),
  );
}

/** The last value of every setting, by its name as git prints it. */
export function readSettings(git: Git, tree: WorkTree): ReadonlyMap<string, string> | undefined {
  // Settings that include other files can change while the usual ones do not.
  const output = git(tree, ['config', '--list', '-z'], { files: [], unless: /(?:^|\0)include(?:if)?\./ });
  if (output === undefined) return undefined;
  return new Map(
    entriesOf(output).map((entry) => {
      const end = entry.indexOf('\n');
      return end < 0 ? [entry, 'true'] : [entry.slice(0, end), entry.slice(end + 1)];
    }),
  );
}
