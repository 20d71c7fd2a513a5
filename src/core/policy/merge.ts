import type { Site } from '../call.ts';
import { portablePath, resolvePath } from '../paths/path.ts';
import type { ProgramTable } from '../program.ts';
import { IN_HOME, placeClassifier } from './classifier.ts';
import { DEFAULT_POLICY, type Policy, type PolicyFile, type Scope } from './policy.ts';
import type { PolicySettings } from './schema.ts';

/** The policy files that exist for a site. */
export type PolicyFiles = { readonly [Name in Scope]?: PolicyFile } & {
  /** Whether the person has accepted the project file's exact content. */
  readonly trusted: boolean;
  /** In a linked worktree that has its own project file: the main worktree's file, which applies as well. */
  readonly main?: { readonly file: PolicyFile; readonly trusted: boolean };
};

/** A policy file reduced to the parts that are in force. */
export interface FileInForce extends PolicyFile {
  /** Set for a project's file. */
  readonly trusted?: boolean;
  /** Program descriptions from an untrusted file, which can only add risk. */
  readonly riskierPrograms?: readonly ProgramTable[];
  /** What was left out, and why. */
  readonly ignored: readonly { readonly key: string; readonly why: string }[];
}

/** Keys that can only make a policy stricter. All other keys, including future ones, need the file to be trusted. */
const TIGHTENING = ['$schema', 'deny', 'ask', 'unknown', 'restrictOnly', 'protectedBranches', 'forbidModes'];
/** Keys of which `tightenedOnly` keeps a part. */
const PARTLY_TIGHTENING = ['production', 'programs'];
const UNTRUSTED = 'the file is not trusted';
/** Keys that, once the managed file sets them, no other file can add to. */
const MANAGED_WINS = ['disable', 'workspaces', 'notSecret', 'classifier', 'approvals', 'knownBad', 'undo', 'sandbox'];

/** From the widest scope to the narrowest. */
export function filesInForce(files: PolicyFiles): FileInForce[] {
  const managed = files.managed?.settings ?? {};
  const whyIgnored = (scope: Scope, key: string, trusted?: boolean): string | undefined => {
    if (scope === 'managed') return undefined;
    if (managed.managedOnly) return 'the managed policy is the only source of rules';
    if (MANAGED_WINS.includes(key) && key in managed) return 'the managed policy sets it';
    if (scope === 'project' && key === 'knownBad') return 'all projects share one known-bad list';
    if (scope === 'project' && key === 'undo') return 'all projects share one store';
    if (scope === 'project' && (key === 'alerts' || key === 'remoteAnswers'))
      return 'only the person and the administrator say where alerts go';
    if (scope === 'project' && !trusted && !TIGHTENING.includes(key) && !PARTLY_TIGHTENING.includes(key))
      return UNTRUSTED;
    return undefined;
  };
  const project = { file: files.project, trusted: files.trusted };
  const sources: { file?: PolicyFile; trusted?: boolean }[] = [
    { file: files.managed },
    { file: files.user },
    files.main ?? {},
    project,
  ];
  return sources.flatMap(({ file, trusted }) => {
    if (!file) return [];
    const kept = { ...without(file, (key) => whyIgnored(file.scope, key, trusted)), trusted };
    if (file.scope === 'managed') return [kept];
    if (managed.managedOnly) return [{ ...kept, problems: [] }];
    return [withoutManagedOverrides(managed, file.scope === 'project' && !trusted ? tightenedOnly(kept) : kept)];
  });
}

function without(file: PolicyFile, whyIgnored: (key: string) => string | undefined): FileInForce {
  const [rules, settings] = [{ ...file.rules }, { ...file.settings }];
  const lists = Object.entries(rules).flatMap(([key, list]) => (list.length > 0 ? [key] : []));
  const ignored = [...lists, ...Object.keys(settings)].flatMap((key) => {
    const why = whyIgnored(key);
    return why ? [{ key, why }] : [];
  });
  for (const { key } of ignored)
    Object.assign(key in rules ? rules : settings, { [key]: key in rules ? [] : undefined });
  return { ...file, rules, settings, ignored };
}

/** Keeps what an untrusted file declares to be production or risky, and drops what it exempts or calls harmless. */
function tightenedOnly(file: FileInForce): FileInForce {
  const { programs, ...settings } = file.settings;
  const why = `${UNTRUSTED}, so only risky actions and targets count`;
  const ignored = [...file.ignored, ...(programs ? [{ key: 'programs', why }] : [])];
  return withoutExemptions({ ...file, settings, ignored, riskierPrograms: programs }, UNTRUSTED);
}

function withoutExemptions(file: FileInForce, why: string): FileInForce {
  const { except, ...production } = file.settings.production ?? {};
  if (!except) return file;
  const ignored = [...file.ignored, { key: 'production.except', why }];
  return { ...file, settings: { ...file.settings, production }, ignored };
}

/**
 * Drops settings that would undo a managed one through another key, such as disabling the rule that guards its
 * protected branches.
 */
function withoutManagedOverrides(managed: PolicySettings, file: FileInForce): FileInForce {
  const described = new Set(managed.programs?.flatMap(({ names }) => names));
  const [settings, ignored] = [{ ...file.settings }, [...file.ignored]];
  const keepRule = (guard: string, why: string): void => {
    if (!settings.disable?.includes(guard)) return;
    settings.disable = settings.disable.filter((id) => id !== guard);
    ignored.push({ key: guard, why });
  };
  const declares = 'the managed policy declares production';
  if (managed.protectedBranches) keepRule('person.protected-branch', 'the managed policy protects branches');
  if (managed.production) keepRule('person.production', declares);
  settings.programs = settings.programs?.filter(({ names }) => {
    const taken = names.find((name) => described.has(name));
    if (taken) ignored.push({ key: taken, why: 'the managed policy describes this program' });
    return !taken;
  });
  const kept = { ...file, settings, ignored };
  return managed.production ? withoutExemptions(kept, declares) : kept;
}

/** Lists add up, and the strictest `unknown` and the narrowest `classifier` win. */
export function mergePolicy(files: PolicyFiles, site: Site): Policy {
  const inForce = filesInForce(files);
  const all = <Item>(pick: (file: FileInForce) => readonly Item[] | undefined): Item[] =>
    inForce.flatMap((file) => pick(file) ?? []);
  const locate = (path: string, project = site.workspace): string =>
    IN_HOME.test(path)
      ? resolvePath(site.home, path.slice(2), site.platform)
      : resolvePath(project, path, site.platform);
  return {
    deny: all(({ rules }) => rules.deny),
    ask: all(({ rules }) => rules.ask),
    allow: all(({ rules }) => rules.allow),
    disabled: new Set(all(({ settings }) => settings.disable)),
    unknown: inForce.some(({ settings }) => settings.unknown === 'ask') ? 'ask' : 'pass',
    restrictOnly: inForce.find(({ settings }) => settings.restrictOnly)?.file,
    protectedBranches: [
      ...new Set([...DEFAULT_POLICY.protectedBranches, ...all(({ settings }) => settings.protectedBranches)]),
    ],
    workspaces: all(({ settings, project }) => settings.workspaces?.map((path) => locate(path, project))),
    notSecret: all(({ settings, project }) => settings.notSecret?.map((path) => locate(path, project))),
    programs: all(({ settings }) => settings.programs),
    riskierPrograms: all(({ settings, riskierPrograms }) => riskierPrograms ?? settings.programs),
    production: {
      declared: inForce.flatMap(({ settings }) => settings.production ?? []),
      exempt: inForce.flatMap(({ settings }) => settings.production?.except ?? []),
    },
    classifier:
      all(({ settings, file }) => settings.classifier && [placeClassifier(settings.classifier, file, site)]).at(-1) ??
      DEFAULT_POLICY.classifier,
    approvals: Object.assign({}, DEFAULT_POLICY.approvals, ...inForce.map(({ settings }) => settings.approvals)),
    alerts: all(({ settings }) => settings.alerts),
    alertFiles: [files.managed, files.user].flatMap((each) =>
      each?.settings.alerts?.some((channel) => 'url' in channel) ? portablePath(each.file, site.platform) : [],
    ),
    remoteAnswers: inForce.every(({ settings }) => settings.remoteAnswers !== false),
    managedOnly: files.managed?.settings.managedOnly ?? false,
    knownBadFeeds: inForce.find(({ settings }) => settings.knownBad)?.settings.knownBad?.feeds,
    undo: { ...DEFAULT_POLICY.undo, ...inForce.find(({ settings }) => settings.undo)?.settings.undo },
    sandbox: {
      hosts: all(({ settings }) => settings.sandbox?.hosts?.map((host) => host.toLowerCase())),
      write: all(({ settings, project }) => settings.sandbox?.write?.map((path) => locate(path, project))),
      read: all(({ settings, project }) => settings.sandbox?.read?.map((path) => locate(path, project))),
      env: all(({ settings }) => settings.sandbox?.env),
    },
    forbiddenModes: all(({ settings, file }) => settings.forbidModes?.map((mode) => ({ mode, file }))),
    problems: all(({ problems }) => problems),
  };
}
