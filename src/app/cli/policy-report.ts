import type { Site } from '../../core/call.ts';
import { type FileInForce, filesInForce, mergePolicy } from '../../core/policy/merge.ts';
import {
  describeProblem,
  type PolicyProblem,
  type PolicyRule,
  ruleText,
  type Scope,
} from '../../core/policy/policy.ts';
import { type PolicyWarning, reviewPolicy } from '../../core/policy/review.ts';
import {
  type AlertChannel,
  type PolicySettings,
  RULE_LISTS,
  type RuleEntry,
  type RuleList,
} from '../../core/policy/schema.ts';
import { judge } from '../../gate/judge.ts';
import { holdsAt } from '../../gate/person/grant-rules.ts';
import { locationsOf } from '../../platform/locations.ts';
import { createMachine } from '../../platform/machine.ts';
import { readGrants, type StoredGrant } from '../../state/approvals/grants.ts';
import { misnamedPolicies, readPolicyFiles } from '../../state/policy/files.ts';
import { showGrantLine } from './grant-view.ts';
import { paint, visible } from './terminal.ts';
import { showDecision } from './verdict-view.ts';

interface FileReport extends Pick<FileInForce, 'file' | 'ignored'> {
  readonly scope: Scope;
  /** Only for a project's file. */
  readonly trusted?: boolean;
  readonly rules: readonly (Pick<PolicyRule, 'line' | 'soft'> & {
    readonly list: RuleList;
    readonly rule: RuleEntry;
  })[];
  readonly settings: PolicySettings;
}

/** What `gatehouse policy --json` prints. */
interface PolicyReport {
  /** Where the user's policy is, or would be. */
  readonly userFile: string;
  readonly files: readonly FileReport[];
  /** The person's grants that hold here, in any session. */
  readonly grants: readonly StoredGrant[];
  readonly problems: readonly PolicyProblem[];
  readonly warnings: readonly PolicyWarning[];
}

export function policyReport(site: Site): PolicyReport {
  const files = readPolicyFiles(site);
  const [policy, machine] = [mergePolicy(files, site), createMachine(site)];
  return {
    userFile: locationsOf(site.home).userPolicy,
    files: filesInForce(files).map(({ scope, file, rules, settings, ignored, trusted }) => ({
      scope,
      file,
      trusted,
      rules: RULE_LISTS.flatMap((list) =>
        rules[list].map(({ entry, line, soft }) => ({ list, rule: entry, line, soft })),
      ),
      settings: { ...settings, alerts: settings.alerts?.map(withoutPassword) },
      ignored,
    })),
    grants: policy.managedOnly
      ? []
      : readGrants(site.home).filter(({ grant }) => !grant || grant.scope.kind === 'session' || holdsAt(grant, site)),
    problems: policy.problems,
    warnings: [
      ...misnamedPolicies(site).map((found) => ({ kind: 'dead', ...found }) as const),
      ...reviewPolicy(policy, {
        now: machine.now(),
        judge: (command) => judge({ ...site, tool: 'Bash', input: { command } }, policy, machine).verdict,
      }),
    ],
  };
}

/** The path of a channel's URL is its password. */
function withoutPassword(channel: AlertChannel): AlertChannel {
  return 'url' in channel ? { ...channel, url: `${channel.url.split('/', 3).join('/')}/[redacted]` } : channel;
}

export function showPolicyReport({ userFile, files, grants, problems, warnings }: PolicyReport): string[] {
  const noFile = `No policy file: only the built-in rules hold (see gatehouse rules). Yours goes in ${userFile}.`;
  const sections = [
    files.length === 0 && grants.length === 0 ? [visible(noFile)] : [],
    ...files.map(showFile),
    grants.length > 0 ? [paint('bold', 'grants'), ...grants.map((grant) => `  ${showGrantLine(grant)}`)] : [],
    warnings.map((warning) => `${paint('yellow', warning.kind)}  ${visible(describeProblem(warning))}`),
    problems.map((problem) => `${paint('red', 'error')}  ${visible(describeProblem(problem))}`),
    problems.length > 0 ? ['Until this is fixed, the floor still denies and every other call asks.'] : [],
  ];
  return sections.filter((lines) => lines.length > 0).map((lines, index) => (index > 0 ? '\n' : '') + lines.join('\n'));
}

function showFile({ scope, file, trusted, rules, settings, ignored }: FileReport): string[] {
  const trust = trusted === undefined ? '' : ` (${trusted ? 'trusted' : 'not trusted; see gatehouse trust'})`;
  const shown = { ...settings, $schema: undefined, programs: settings.programs?.flatMap(({ names }) => names) };
  return [
    `${paint('bold', scope)} ${visible(file)}${trust}`,
    ...rules.map(
      ({ list, rule, line, soft }) =>
        `  ${showRule(list, rule)}  ${paint('dim', `line ${line}${soft ? ', lifts no ask' : ''}`)}`,
    ),
    ...Object.entries(shown).flatMap(([key, value]) => (value ? [`  ${key}: ${visible(JSON.stringify(value))}`] : [])),
    ...ignored.map(({ key, why }) => `  ${paint('yellow', 'ignored')} "${visible(key)}": ${why}`),
  ];
}

export function showRule(list: RuleList, rule: RuleEntry): string {
  return `${showDecision(list)}  ${visible(ruleText(rule))}`;
}
