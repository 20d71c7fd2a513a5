import type { PermissiveMode } from '../call.ts';
import type { CallFacts } from '../call-facts.ts';
import type { Effect, Span } from '../effect.ts';
import type { ProgramTable } from '../program.ts';
import type { ClassifierSettings } from './classifier.ts';
import type { Production } from './production.ts';
import type { AlertChannel, PolicySettings, RuleEntry, RuleList } from './schema.ts';

export type Scope = 'managed' | 'user' | 'project';

/** One entry of a policy's `deny`, `ask` or `allow` list, ready to match. */
export interface PolicyRule {
  /** The entry as it was written. */
  readonly text: string;
  readonly entry: RuleEntry;
  readonly scope: Scope;
  readonly file: string;
  readonly line: number;
  /** Milliseconds since 1970, after which the rule no longer holds. */
  readonly expires?: number;
  /** The id of the person's grant, if the rule is one rather than an entry of a policy. */
  readonly grant?: string;
  /** Set on an entry of `softAllow`, which never overrides an ask. */
  readonly soft?: boolean;
  matches(effect: Effect, facts: CallFacts): boolean;
  /** Whether the rule could hold for work that the gate cannot see. `siblings` are the effects of the same command. */
  mayMatch?(effect: Effect, siblings: readonly Effect[], facts: CallFacts): boolean;
  /** The part of a call's command line that a deny or ask rule matches as it was typed. */
  findTyped?(facts: CallFacts): Span | undefined;
}

export function ruleText(entry: RuleEntry): string {
  return typeof entry === 'string' ? entry : JSON.stringify(entry);
}

/** A fault in a policy file. */
export interface PolicyProblem {
  readonly file: string;
  readonly line: number;
  readonly message: string;
}

export function describeProblem({ file, line, message }: PolicyProblem): string {
  return `${file}:${line}: ${message}${message.endsWith('?') ? '' : '.'}`;
}

export interface PolicySource {
  readonly scope: Scope;
  readonly file: string;
  /** The folder that a project policy belongs to. */
  readonly project?: string;
}

/** What could be read of one policy file. */
export interface PolicyFile extends PolicySource {
  readonly rules: Readonly<Record<RuleList, readonly PolicyRule[]>>;
  readonly settings: PolicySettings;
  readonly problems: readonly PolicyProblem[];
}

/** The policies of all scopes, merged. */
export interface Policy {
  readonly deny: readonly PolicyRule[];
  readonly ask: readonly PolicyRule[];
  readonly allow: readonly PolicyRule[];
  /** Ids of built-in rules that are switched off. The floor ignores it. */
  readonly disabled: ReadonlySet<string>;
  /** What becomes of a call on which the gate has no opinion. */
  readonly unknown: 'pass' | 'ask';
  /** Set if the gate gives no `allow` at all: the file that says so. */
  readonly restrictOnly?: string;
  /** Names or globs of branches that only a person pushes to. */
  readonly protectedBranches: readonly string[];
  /** Absolute paths of more folders that count as the workspace. */
  readonly workspaces: readonly string[];
  /** Absolute paths of files that look like credentials and are not. */
  readonly notSecret: readonly string[];
  /** The user's descriptions of their own programs. */
  readonly programs: readonly ProgramTable[];
  /** The user's descriptions plus an untrusted project's. They can add risk to any program, but never remove any. */
  readonly riskierPrograms: readonly ProgramTable[];
  readonly production: Production;
  readonly classifier: ClassifierSettings;
  readonly approvals: Required<NonNullable<PolicySettings['approvals']>>;
  readonly alerts: readonly AlertChannel[];
  /** The policy files that hold a channel's URL, and so are credentials. */
  readonly alertFiles: readonly string[];
  /** Whether a paired phone may answer. */
  readonly remoteAnswers: boolean;
  /** Whether the managed policy is the only source of rules, which also voids the person's grants. */
  readonly managedOnly: boolean;
  /** A host's modes in which every call is denied, each with the file that says so. */
  readonly forbiddenModes: readonly { readonly mode: PermissiveMode; readonly file: string }[];
  /** What `known-bad update` fetches, if not the default feeds. */
  readonly knownBadFeeds?: readonly string[];
  readonly undo: Required<NonNullable<PolicySettings['undo']>>;
  /** Its paths are absolute. */
  readonly sandbox: Required<NonNullable<PolicySettings['sandbox']>>;
  /** While the policy has a problem, the floor still denies and everything else asks. */
  readonly problems: readonly PolicyProblem[];
}

export const DEFAULT_POLICY: Policy = {
  deny: [],
  ask: [],
  allow: [],
  disabled: new Set(),
  unknown: 'pass',
  protectedBranches: ['main', 'master', 'trunk', 'develop', 'production', 'prod', 'stable', 'release', 'release/*'],
  workspaces: [],
  notSecret: [],
  programs: [],
  riskierPrograms: [],
  production: { declared: [], exempt: [] },
  classifier: { backend: 'none' },
  approvals: { blocks: 'deny', waitSeconds: 0, validMinutes: 60 },
  alerts: [],
  alertFiles: [],
  remoteAnswers: true,
  managedOnly: false,
  forbiddenModes: [],
  undo: { callMiB: 100, storeMiB: 1024, days: 14 },
  sandbox: { hosts: [], write: [], read: [], env: [] },
  problems: [],
};
