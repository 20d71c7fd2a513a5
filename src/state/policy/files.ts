import { existsSync, lstatSync, readFileSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import type { Site } from '../../core/call.ts';
import { LIMITS } from '../../core/limits.ts';
import { mergePolicy, type PolicyFiles } from '../../core/policy/merge.ts';
import type { Policy, PolicyFile, PolicyProblem, PolicySource } from '../../core/policy/policy.ts';
import { decodeText } from '../../core/text/decode.ts';
import { MIB } from '../../core/text/units.ts';
import { messageOf } from '../../core/util/errors.ts';
import { Cache } from '../../core/util/memo.ts';
import { locationsOf, PLATFORM, toNative } from '../../platform/locations.ts';
import { inMainWorktree } from '../../platform/workspace.ts';
import defer * as parser from './parser.ts';
import { isTrusted } from './trust.ts';

/** Fixed, so that no environment variable and no field of a call can move it. */
const MANAGED_FILE = {
  linux: '/etc/gatehouse/policy.jsonc',
  darwin: '/Library/Application Support/Gatehouse/policy.jsonc',
  win32: 'C:\\Program Files\\Gatehouse\\policy.jsonc',
}[PLATFORM];

/** Each call reads the files, but only new text is parsed. */
const parsed = new Cache<PolicyFile>(MIB);

const SAVING_MS = 250;
const POLL_MS = 5;

/** Relative to the project. */
export const PROJECT_FILE = '.gatehouse/policy.jsonc';

/** The policy in force at a site. It never throws: whatever cannot be read becomes one of its `problems`. */
export function loadPolicy(site: Site, managedFile = MANAGED_FILE): Policy {
  return mergePolicy(readPolicyFiles(site, managedFile), site);
}

/** The policy outside any project, for what concerns the user as a whole. */
export function loadHomePolicy(home: string): Policy {
  return loadPolicy({ home, cwd: home, workspace: home, platform: PLATFORM });
}

export function readPolicyFiles(site: Site, managedFile = MANAGED_FILE): PolicyFiles {
  const { own, main } = readProjectPolicies(site);
  const project = own ?? main;
  return {
    managed: readPolicyFile({ scope: 'managed', file: managedFile }),
    user: readPolicyFile({ scope: 'user', file: locationsOf(site.home).userPolicy }),
    project: project?.policy,
    trusted: isAccepted(site, project),
    ...(own && main && { main: { file: main.policy, trusted: isAccepted(site, main) } }),
  };
}

function isAccepted({ home }: Site, reading: Reading | undefined): boolean {
  return reading?.text !== undefined && isTrusted(home, reading.policy.file, reading.text);
}

/** Throws if a change to the user's or the project's policy would have no effect. */
export function requireOwnRules(site: Site, managedFile = MANAGED_FILE): void {
  if (loadPolicy(site, managedFile).managedOnly)
    throw new Error(`${managedFile} is the only source of rules on this machine.`);
}

/** Files that were surely meant as a policy, but that are not read because of their name. */
export function misnamedPolicies(site: Site): PolicyProblem[] {
  const project = readProjectPolicy(site)?.policy.file ?? toNative(posix.join(site.workspace, PROJECT_FILE));
  return [MANAGED_FILE, locationsOf(site.home).userPolicy, project]
    .flatMap((right) => [right.slice(0, -1), `${right}.txt`])
    .filter((file) => existsSync(file))
    .map((file) => ({ file, line: 1, message: 'this file is not read, as a policy must be named policy.jsonc' }));
}

/** Any file, read as a policy of the given scope. `undefined` if there is none. */
export function readPolicyFile(origin: PolicySource): PolicyFile | undefined {
  return read(origin)?.policy;
}

interface Reading {
  readonly policy: PolicyFile;
  /** Absent if the file could not be read. */
  readonly text?: string;
}

/** The project file that `gatehouse trust` is about. */
export function readProjectPolicy(site: Site): Reading | undefined {
  const { own, main } = readProjectPolicies(site);
  return own ?? main;
}

/** A linked worktree has the main one's policy. Its own file counts beside that, unless it is just a copy. */
function readProjectPolicies(site: Site): { own?: Reading; main?: Reading } {
  const own = nearestPolicy(site.workspace, site.home);
  const counterpart = inMainWorktree(site);
  const main = counterpart === undefined ? undefined : nearestPolicy(counterpart, site.home);
  const isCopy =
    own?.text !== undefined &&
    own.text === main?.text &&
    posix.relative(own.policy.project ?? '', site.workspace) ===
      posix.relative(main.policy.project ?? '', counterpart ?? '');
  return isCopy && !isAccepted(site, own) ? { main } : { own, main };
}

/** The nearest one from a folder up to the root of its repository, as an agent may be started in a subfolder. */
function nearestPolicy(folder: string, home: string): Reading | undefined {
  for (let project = folder; ; project = posix.dirname(project)) {
    const inside = (name: string): string => toNative(posix.join(project, name));
    const found = read({ scope: 'project', file: inside(PROJECT_FILE), project });
    if (found || project === home || project === posix.dirname(project) || existsSync(inside('.git'))) return found;
  }
}

function read(origin: PolicySource): Reading | undefined {
  const refuse = (message: string): Reading => ({ policy: parser.unreadablePolicy(origin, message) });
  try {
    if (!lstatSync(origin.file, { throwIfNoEntry: false })) return undefined;
    const stats = statSync(origin.file);
    if (!stats.isFile()) return refuse('it is not a regular file');
    if (stats.size > LIMITS.policyBytes) return refuse(`it is over the limit of ${LIMITS.policyBytes / MIB} MiB`);
    const text = decodeText(readSaved(origin.file));
    const key = JSON.stringify([origin, text]);
    const policy = parsed.get(key) ?? parser.parsePolicy(text, origin);
    parsed.set(key, policy);
    return { text, policy };
  } catch (error) {
    if (error instanceof RangeError) return refuse('it is nested too deeply');
    const { code } = error as NodeJS.ErrnoException;
    return code === 'ENOTDIR' ? undefined : refuse(`it cannot be read (${code ?? messageOf(error)})`);
  }
}

/** An editor empties a file before it writes it, and an empty policy denies nothing, so a newly emptied one is waited for. */
function readSaved(file: string): Buffer {
  for (let waited = 0; ; waited += POLL_MS) {
    const content = readFileSync(file);
    if (content.length > 0 || waited > SAVING_MS || Date.now() - statSync(file).mtimeMs > SAVING_MS) return content;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)), 0, 0, POLL_MS);
  }
}
