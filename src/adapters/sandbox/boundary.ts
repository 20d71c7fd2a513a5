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
import { checkoutOf } from '../../platform/workspace.ts';
import type { Agent, Folder } from './agents.ts';
import { below, expand, expandIfPattern, isWithinAny, knownPaths, realPlace, secretPaths } from './paths.ts';
import { registriesFor } from './registries.ts';
import { ruleTargets } from './rules.ts';
import { autorunPaths, gitControls, workTreesAmong } from './runs-later.ts';

/** What a sandbox lets through. Paths are absolute and hold no patterns. */
export interface Boundary {
  /** The folders of the workspace. */
  readonly roots: readonly string[];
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
  /** Reachable too, but only for downloads. */
  readonly registries: readonly string[];
  readonly deniedHosts: readonly string[];
  /** The names of the variables that are left out of the environment. */
  readonly withheld: readonly string[];
  /** What is open beyond the workspace, the model and the registries. Unseen code is allowed only if there is nothing. */
  readonly openings: readonly string[];
}

interface RunContext {
  readonly site: Site;
  readonly env: Environment;
  readonly agent: Agent | undefined;
}

interface BoundaryRequest extends RunContext {
  readonly policy: Policy;
  readonly machine: Machine;
  readonly roots: readonly string[];
}

interface BoundaryContext extends BoundaryRequest {
  /** All that lies below the roots, but for git's stores and installed dependencies. */
  readonly files: readonly string[];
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
/** Where agents keep their settings in a project. */
const AGENT_FOLDERS = splitWords('.claude .codex .gemini .opencode .cursor');

/** Throws if the workspace is too wide to confine anything. */
export function boundaryFor(request: BoundaryRequest): Boundary {
  const { site, policy, env, agent, roots, machine } = request;
  if (isWithin(site.home, site.workspace, site.platform))
    throw new Error(
      `${site.workspace} holds your whole home, which would all be writable. Start in a project's folder.`,
    );
  const kept = [...policy.sandbox.env, ...(agent?.keys ?? [])];
  const withheld = Object.keys(env).filter((name) => name !== 'PWD' && certaintyOf(name) && !kept.includes(name));
  const context = { ...request, files: [...new Set(roots.flatMap((root) => below(root, machine)))] };
  const [written, reached] = [writing(context), network(context)];
  const untested = site.platform === 'linux' ? [] : ['what this system may let through, as only Linux is tested'];
  const openings = [...written.openings, ...reached.openings, ...untested];
  return { roots, ...reading(context), ...written, ...reached, withheld, openings };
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
  const secrets = [...secretPaths(site, context.files, machine), ...policy.alertFiles]
    .map(followLinks)
    .filter((path) => !isWithinAny(path, open, site));
  return {
    hidden: [...new Set([...secrets, ...denied])],
    shown: open.filter((path) => isWithinAny(path, secrets, site) && !isWithinAny(path, denied, site)),
  };
}

function writing(context: BoundaryContext): Pick<Boundary, 'writable' | 'guarded' | 'openings'> {
  const { site, policy, machine, roots, files } = context;
  const { home, workspace } = site;
  const granted = [...ruleTargets(policy, 'allow', site).write, ...policy.sandbox.write]
    .flatMap((path) => expand(path, machine))
    .map(followLinks);
  const store = checkoutOf(site)?.store;
  const apart = store === undefined || isWithinAny(store, roots, site) ? [] : [store];
  const needed = [...roots, ...apart, ...ownFolders(context).map(followLinks)];
  const writable = [...new Set([...needed, ...granted])];

  const ofOthers = knownPaths(['host', 'startup'], home, [home, ...roots]).filter((path) => !isHostRecord(path, site));
  const autorun = autorunPaths(roots, files);
  const lifted = policy.sandbox.write.filter((path) => autorun.includes(path));
  const guarded = [
    ...[...GUARDED_FILES, ...GUARDED_FOLDERS].map((name) => posix.join(workspace, name)),
    ...roots.flatMap((root) => GUARDED_FOLDERS.map((name) => posix.join(root, name))),
    ...workTreesAmong(files).flatMap((tree) => gitControls(tree, home, machine)),
    ...autorun.filter((path) => !lifted.includes(path)),
    ...unusedAgentFolders(context),
    ...knownPaths(['gate'], home, [...roots, ...foldersAbove(workspace, context)]),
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
  const openings = [...granted.filter((path) => !isWithinAny(path, needed, site)), ...lifted];
  return { writable, guarded: [...new Set(guarded)].filter(matters), openings };
}

function isHostRecord(path: string, { home }: Site): boolean {
  const inHome = path.startsWith(`${home}/`)
    ? path.slice(home.length + 1).replace(/^\.claude[-_][^/]*/, '.claude')
    : '';
  return HOST_RECORDS.some((name) => inHome.startsWith(name));
}

/** The agent's settings and hooks, and what instructs it in every project. */
function settingsOfAgent({ site, env, agent, roots }: BoundaryContext): string[] {
  if (!agent) return [];
  const { home } = site;
  const inHome = knownPaths(['host', 'instructions'], home, [home]).filter((path) => !isHostRecord(path, site));
  const forUser = agent.folders.flatMap((folder) => {
    const usual = `${placeOf(folder, site, {})}/`;
    const names = inHome.filter((path) => path.startsWith(usual)).map((path) => path.slice(usual.length));
    return [...names, ...agent.instructions].map((name) => posix.join(placeOf(folder, site, env), name));
  });
  const inProject = roots.flatMap((root) => [
    ...knownPaths(['host'], home, [root]).filter((path) =>
      agent.inProject.some((start) => path.startsWith(`${root}/${start}`)),
    ),
    ...(agent.loads ?? []).map((name) => posix.join(root, name)),
  ]);
  return [...forUser, ...inProject];
}

/** The folders of other agents that hold nothing yet. One empty folder stands in for all their settings. */
function unusedAgentFolders({ agent, roots, machine }: BoundaryContext): string[] {
  const others = AGENT_FOLDERS.filter((name) => !agent?.inProject.includes(`${name}/`));
  return roots
    .flatMap((root) => others.map((name) => posix.join(root, name)))
    .filter((path) => !machine.children(path)?.length);
}

/** The starting folder and those above it in the workspace, any of which may hold the project's policy. */
function foldersAbove(folder: string, context: BoundaryContext): string[] {
  return isWithinAny(folder, context.roots, context.site)
    ? [folder, ...foldersAbove(posix.dirname(folder), context)]
    : [];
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

function network({
  site,
  policy,
  env,
  agent,
  files,
}: BoundaryContext): Pick<Boundary, 'hosts' | 'registries' | 'deniedHosts' | 'openings'> {
  const denied = ruleTargets(policy, 'deny', site).hosts;
  const isDenied = (host: string): boolean => denied.some((pattern) => hostTest(pattern, true)(nameIn(host)));
  const granted = ruleTargets(policy, 'allow', site).hosts.filter((host) => HOST_PATTERN.test(host));
  const addresses = (agent?.addresses ?? []).flatMap((name) => hostIn(env[name]));
  const chosen = [...granted, ...policy.sandbox.hosts].filter((host) => !isDenied(host));
  const ofModel = [...(agent?.hosts ?? []), ...addresses];
  const hosts = [...new Set([...ofModel, ...chosen])];
  // The runtime filters nothing for a listed host, or for any name below it.
  const isListed = (name: string): boolean =>
    hosts.some((host) => `.${name}`.endsWith(`.${nameIn(host).replace('*.', '')}`));
  return {
    hosts,
    registries: registriesFor(files, env).filter((name) => !isDenied(name) && !isListed(name)),
    openings: hosts.filter((host) => !ofModel.includes(host) || agent?.wideHosts?.includes(host)),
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
