import { posix } from 'node:path';
import { isLoopback } from '../../core/address.ts';
import type { Site } from '../../core/call.ts';
import type { Environment } from '../../core/environment.ts';
import type { Machine } from '../../core/machine.ts';
import { isWithin } from '../../core/paths/path.ts';
import { hostTest } from '../../core/policy/match/host.ts';
import type { Policy } from '../../core/policy/policy.ts';
import { certaintyOf } from '../../core/secrets/names.ts';
import { splitWords } from '../../core/text/words.ts';
import { followLinks } from '../../platform/files.ts';
import type { Agent, Folder } from './agents.ts';
import { expand, expandIfPattern, isWithinAny, knownPaths, realPlace, secretPaths } from './paths.ts';
import { ruleTargets } from './rules.ts';

/** What a sandbox lets through. Paths are absolute and hold no patterns. */
export interface Boundary {
  /** Everything else can be read. */
  readonly hidden: readonly string[];
  /** Readable although they lie in a hidden folder. */
  readonly shown: readonly string[];
  /** Nothing else can be written. */
  readonly writable: readonly string[];
  /** Read-only although they lie in a writable folder. They need not exist. */
  readonly guarded: readonly string[];
  /** As `name`, `*.name` or `name:port`. Nothing else can be reached. */
  readonly hosts: readonly string[];
  readonly deniedHosts: readonly string[];
  /** The names of the variables that are left out of the environment. */
  readonly withheld: readonly string[];
}

interface RunContext {
  readonly site: Site;
  readonly env: Environment;
  readonly agent: Agent | undefined;
}

interface BoundaryContext extends RunContext {
  readonly policy: Policy;
  readonly machine: Machine;
}

/** The patterns that the sandbox's proxy understands. */
const HOST_PATTERN = /^(?:\*\.)?[^*:]+$/;
/** Of the hosts' files in the home, those that they write as they work. */
const HOST_RECORDS = [
  '.claude/projects',
  '.claude/shell-snapshots',
  '.claude/session-env',
  '.claude/history.jsonl',
  '.codex/sessions',
  '.gemini/tmp',
  '.copilot/session-state',
  '.copilot/open-sessions-state.json',
  '.local/state/opencode/prompt-history.jsonl',
];

/** What the runtime guards in every workspace, asked or not. */
export const GUARDED_FILES = splitWords(
  '.gitconfig .gitmodules .bashrc .bash_profile .zshrc .zprofile .profile .ripgreprc .mcp.json',
);
const GUARDED_FOLDERS = splitWords('.vscode .idea .claude/commands .claude/agents');

/** Throws if the workspace is too wide to confine anything. */
export function boundaryFor(context: BoundaryContext): Boundary {
  const { site, policy, env, agent } = context;
  if (isWithin(site.home, site.workspace, site.platform))
    throw new Error(
      `${site.workspace} holds your whole home, which would all be writable. Start in a project's folder.`,
    );
  const kept = [...policy.sandbox.env, ...(agent?.keys ?? [])];
  const withheld = Object.keys(env).filter((name) => name !== 'PWD' && certaintyOf(name) && !kept.includes(name));
  return { ...reading(context), ...writing(context), ...network(context), withheld };
}

/** The files without which the agent does not start, and which it cannot make inside. */
export function neededFiles({ site, env, agent }: RunContext): string[] {
  return (agent?.needs?.(env.XDG_CONFIG_HOME || `${site.home}/.config`) ?? []).map((path) =>
    posix.resolve(site.workspace, path),
  );
}

/** The agent's own folders, where they are now. */
export function ownFolders({ site, env, agent }: RunContext): string[] {
  return (agent?.folders ?? []).map((folder) => placeOf(folder, site, env));
}

function placeOf({ variable, base = '', name = '' }: Folder, { home, cwd }: Site, env: Environment): string {
  return posix.resolve(cwd, env[variable] || posix.join(home, base), name);
}

function reading(context: BoundaryContext): Pick<Boundary, 'hidden' | 'shown'> {
  const { site, policy, machine } = context;
  const real = (patterns: readonly string[]): string[] => [
    ...new Set(patterns.flatMap((pattern) => expand(pattern, machine)).map(followLinks)),
  ];
  const denied = real(ruleTargets(policy, 'deny', site).read);
  const open = real([...policy.notSecret, ...policy.sandbox.read, ...ownFolders(context)]);
  const secrets = [...secretPaths(site, machine), ...policy.alertFiles]
    .map(followLinks)
    .filter((path) => !isWithinAny(path, open, site));
  return {
    hidden: [...new Set([...secrets, ...denied])],
    shown: open.filter((path) => isWithinAny(path, secrets, site) && !isWithinAny(path, denied, site)),
  };
}

function writing(context: BoundaryContext): Pick<Boundary, 'writable' | 'guarded'> {
  const { site, policy, machine } = context;
  const { home, workspace } = site;
  const granted = [...ruleTargets(policy, 'allow', site).write, ...policy.sandbox.write];
  const opened = [workspace, ...ownFolders(context), ...granted.flatMap((path) => expand(path, machine))];
  const writable = [...new Set(opened.map(followLinks))];

  const ofOthers = knownPaths(['host', 'startup'], home, [home, workspace]).filter((path) => !isHostRecord(path, site));
  const ofGit = machine.entry(`${workspace}/.git`)?.kind === 'directory' ? ['.git/hooks', '.git/config'] : [];
  const guarded = [
    ...[...GUARDED_FILES, ...GUARDED_FOLDERS, ...ofGit].map((name) => posix.join(workspace, name)),
    ...knownPaths(['gate'], home, [workspace]),
    ...machine.guardedPaths.gate,
    ...programFiles(context),
    ...machine.guardedPaths.host(),
    ...settingsOfAgent(context),
    // A path that is guarded before it exists gets a stand-in, so that is kept to what this run would load.
    ...ofOthers.flatMap((path) => expand(path, machine)),
    ...ruleTargets(policy, 'deny', site).write,
  ]
    .flatMap((path) => expandIfPattern(path, machine))
    .flatMap((path) => [path, realPlace(path)]);
  const matters = (path: string): boolean =>
    isWithinAny(path, writable, site) || writable.some((folder) => isWithin(folder, path, site.platform));
  return { writable, guarded: [...new Set(guarded)].filter(matters) };
}

function isHostRecord(path: string, { home }: Site): boolean {
  const inHome = path.startsWith(`${home}/`)
    ? path.slice(home.length + 1).replace(/^\.claude[-_][^/]*/, '.claude')
    : '';
  return HOST_RECORDS.some((name) => inHome.startsWith(name));
}

/** The agent's settings and hooks, and what instructs it in every project. */
function settingsOfAgent({ site, env, agent }: BoundaryContext): string[] {
  if (!agent) return [];
  const { home, workspace } = site;
  const inHome = knownPaths(['host', 'instructions'], home, [home]).filter((path) => !isHostRecord(path, site));
  const forUser = agent.folders.flatMap((folder) => {
    const usual = `${placeOf(folder, site, {})}/`;
    const names = inHome.filter((path) => path.startsWith(usual)).map((path) => path.slice(usual.length));
    return [...names, ...agent.instructions].map((name) => posix.join(placeOf(folder, site, env), name));
  });
  const isOwn = (path: string): boolean => agent.inProject.some((start) => path.startsWith(`${workspace}/${start}`));
  return [
    ...forUser,
    ...knownPaths(['host'], home, [workspace]).filter(isOwn),
    ...(agent.loads ?? []).map((name) => posix.join(workspace, name)),
  ];
}

/** The files that the policy has the gate run, which happens outside the sandbox. */
function programFiles({ policy: { classifier, alerts }, machine }: BoundaryContext): string[] {
  const ofModel =
    classifier.backend === 'command' ? classifier.command.map((word) => posix.resolve(classifier.folder, word)) : [];
  const ofAlerts = alerts.flatMap((channel) =>
    channel.type === 'command' ? channel.command.filter(posix.isAbsolute) : [],
  );
  return [...ofModel, ...ofAlerts].filter((path) => machine.entry(followLinks(path))?.kind === 'file');
}

function network({ site, policy, env, agent }: BoundaryContext): Pick<Boundary, 'hosts' | 'deniedHosts'> {
  const denied = ruleTargets(policy, 'deny', site).hosts;
  const isDenied = (host: string): boolean => denied.some((pattern) => hostTest(pattern, true)(nameIn(host)));
  const granted = ruleTargets(policy, 'allow', site).hosts.filter((host) => HOST_PATTERN.test(host));
  const addresses = (agent?.addresses ?? []).flatMap((name) => hostIn(env[name]));
  const chosen = [...granted, ...policy.sandbox.hosts].filter((host) => !isDenied(host));
  return {
    hosts: [...new Set([...(agent?.hosts ?? []), ...addresses, ...chosen])],
    // Denied hosts only make exceptions to a wildcard. Loopback must stay open, as the gate listens there.
    deniedHosts: denied.filter((host) => HOST_PATTERN.test(host) && !isLoopback(host)),
  };
}

/** A host without its port. */
export function nameIn(host: string): string {
  return host.replace(/:\d+$/, '');
}

function hostIn(address: string | undefined): string[] {
  if (address === undefined || !URL.canParse(address)) return [];
  const { hostname, port, protocol } = new URL(address);
  return [`${hostname}:${port || (protocol === 'http:' ? 80 : 443)}`];
}
