import { constants, type Dirent, existsSync, readdirSync, readlinkSync, readSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import type { KnownBadList } from '../core/artifact.ts';
import type { Site } from '../core/call.ts';
import type { Provenance } from '../core/effect.ts';
import type { Environment } from '../core/environment.ts';
import { LIMITS } from '../core/limits.ts';
import type { Child, Entry, Machine, Repository } from '../core/machine.ts';
import { firmlinkTarget, LONGEST_PATH } from '../core/paths/path.ts';
import type { Encoding } from '../core/text/decode.ts';
import { memoised, once } from '../core/util/memo.ts';
import defer * as archives from './archives.ts';
import { attempt, followLinks, inspect, inspectTarget, readRegularFile, readTextFile, withFile } from './files.ts';
import { createGit } from './git.ts';
import { sha256 } from './hash.ts';
import { hostFiles, movedFolders } from './host-files.ts';
import type { Beginning } from './ignore-rules.ts';
import { PLATFORM, toNative, toPortable } from './locations.ts';
import { openRepository, type StartCommit } from './repository.ts';
import { gateFiles } from './runtime.ts';
import { workTreeAt } from './work-tree.ts';
import { worktreesOf } from './workspace.ts';

/** What earlier calls have recorded. */
export interface Memory {
  provenance(path: string): Provenance | undefined;
  readonly isAgentsEdit?: Machine['isAgentsEdit'];
  readonly credentialCopies?: Machine['credentialCopies'];
  readonly isOwnFile?: Machine['isOwnFile'];
  readonly movedWork?: Machine['movedWork'];
  readonly beginning?: () => Beginning;
  readonly knownBad: KnownBadList;
  /** Left out if the call belongs to no session: `HEAD` is then the start. */
  readonly startCommit?: StartCommit;
  readonly running?: Machine['running'];
  readonly ownContainers?: Machine['ownContainers'];
  readonly worktrees?: Machine['worktrees'];
  readonly addedFolders?: Machine['addedFolders'];
}

/** The machine for a call from another platform, whose paths cannot name any file here. */
const FOREIGN: Omit<Machine, 'knownBad'> = {
  entry: () => undefined,
  children: () => undefined,
  readText: () => undefined,
  isCompiled: () => false,
  sha256: (content) => ('text' in content ? sha256(content.text) : undefined),
  repository: () => undefined,
  provenance: () => undefined,
  guardedPaths: { gate: [], host: () => [] },
  now: Date.now,
};

const NOTHING_LISTED: KnownBadList = { covers: () => false, find: () => [] };

const DIRECTORY: Entry = { kind: 'directory' };

const ownFiles = once(gateFiles);

/**
 * This machine as one call sees it. Each fact is read at most once, so make a new one for every call.
 * Without a memory it knows of no download and no malware, which is enough for facts but not for a verdict.
 */
export function createMachine(site: Site, memory?: Memory, env: Environment = {}): Machine {
  const knownBad = memory?.knownBad ?? NOTHING_LISTED;
  if ((site.platform === 'win32') !== (PLATFORM === 'win32')) return { ...FOREIGN, knownBad };
  const git = createGit(toNative(site.home));
  const beginning = memory?.beginning;
  const longest = LONGEST_PATH[site.platform];

  const repositoryAt: (path: string) => Repository | undefined = memoised((path) => {
    const stats = inspect(path);
    const tree = stats && !stats.isFile() ? workTreeAt(path) : undefined;
    if (tree) return openRepository(git, tree, { ...memory, home: site.home });
    const real = stats?.isSymbolicLink() && inspectTarget(path)?.isDirectory() ? followLinks(path) : path;
    const next = real === path ? dirname(path) : real;
    return next === path ? undefined : repositoryAt(next);
  });

  const plainFolder = once(() => (isPlainFolder(toNative(site.workspace)) ? `${site.workspace}/` : ''));
  const entry: Machine['entry'] = memoised((path) => {
    const target = site.platform === 'darwin' ? firmlinkTarget(path, PLATFORM) : undefined;
    if (target) return { kind: 'link', target };
    // Every call checks each folder down to the workspace. One `realpath` answers for all of them.
    if (path !== '' && plainFolder().startsWith(`${path}/`)) return DIRECTORY;
    // Nothing lies below what is missing, so the system need not be asked.
    const parent = path.slice(0, Math.max(path.lastIndexOf('/'), 0));
    return path.length <= longest && (parent === '' || entry(parent)) ? entryAt(toNative(path)) : undefined;
  });

  const texts = { 'utf-8': textReader('utf-8'), 'by-mark': textReader('by-mark') };

  return {
    entry,
    children: memoised((folder) => childrenOf(toNative(folder))),
    readText: (path, encoding = 'utf-8') => texts[encoding](path),
    sha256: hashOf,
    isCompiled: memoised((path) => isCompiled(toNative(path))),
    members: (path, format) => archives.listArchive(toNative(path), format),
    repository: (path) => (path.length > longest ? undefined : repositoryAt(toNative(path))),
    worktrees: memory?.worktrees ?? worktreesOf(site),
    addedFolders: memory?.addedFolders,
    movedFolders: movedFolders(site, env),
    hookScriptsIn: memoised((workspace) => hostFiles({ ...site, workspace }, env)),
    gitShortfall: git.shortfall,
    provenance: memoised((path) => memory?.provenance(path)),
    credentialCopies: once(() => memory?.credentialCopies?.() ?? []),
    isOwnFile: memory?.isOwnFile,
    isAgentsEdit: memory?.isAgentsEdit,
    movedWork: memory?.movedWork,
    guardedPaths: { gate: ownFiles(), host: once(() => hostFiles(site, env)) },
    knownBad,
    running: memory?.running,
    ownContainers: memory?.ownContainers,
    changedInSession: beginning && ((path) => (inspect(toNative(path))?.ctimeMs ?? -1) >= (beginning().time ?? 0)),
    madeInSession:
      beginning && ((path) => (inspect(toNative(path))?.birthtimeMs ?? 0) > (beginning().time ?? Date.now())),
    now: Date.now,
  };
}

/** The same machine, on which some files cannot be read. */
export function hiding(machine: Machine, isHidden: (path: string) => boolean): Machine {
  return { ...machine, readText: (path, encoding) => (isHidden(path) ? undefined : machine.readText(path, encoding)) };
}

function textReader(encoding: Encoding): (path: string) => string | undefined {
  return memoised((path) => readTextFile(toNative(path), LIMITS.payloadBytes, encoding));
}

function hashOf(content: Parameters<Machine['sha256']>[0]): string | undefined {
  const bytes = 'text' in content ? content.text : readRegularFile(toNative(content.path), LIMITS.payloadBytes);
  return bytes === undefined ? undefined : sha256(bytes);
}

function kindOf(item: Pick<Dirent, 'isFile' | 'isDirectory' | 'isSymbolicLink'>): Entry['kind'] {
  if (item.isFile()) return 'file';
  if (item.isDirectory()) return 'directory';
  return item.isSymbolicLink() ? 'link' : 'other';
}

/** Whether a path leads to a folder without a link on the way. */
function isPlainFolder(path: string): boolean {
  return existsSync(`${path}/.`) && attempt(() => realpathSync.native(path)) === path;
}

function entryAt(path: string): Entry | undefined {
  const stats = inspect(path);
  if (!stats) return undefined;
  const kind = kindOf(stats);
  if (kind === 'file') return { kind, size: stats.size };
  return kind === 'link' ? attempt(() => ({ kind, target: toPortable(readlinkSync(path)) })) : { kind };
}

function childrenOf(folder: string): Child[] | undefined {
  if (!inspectTarget(folder)?.isDirectory()) return undefined;
  const items = attempt(() => readdirSync(folder, { withFileTypes: true }));
  return items?.map((item) => ({ name: item.name, kind: kindOf(item) }));
}

/** The first bytes of an ELF, Mach-O or Windows program. All hold a NUL before any line ends. */
const MACHINE_CODE = /^(?:7f454c46|[cf]ffaedfe|cafebabe|4d5a)(?:(?!0a)..)*?00/;

function isCompiled(path: string): boolean {
  if (!inspectTarget(path)?.isFile()) return false;
  const start = Buffer.alloc(16, '\n');
  attempt(() => withFile(path, constants.O_RDONLY, (file) => readSync(file, start)));
  return MACHINE_CODE.test(start.toString('hex'));
}
