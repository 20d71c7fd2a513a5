import type { Call, Site } from '../../core/call.ts';
import { type Effect, isReadOnly } from '../../core/effect.ts';
import { isWithin } from '../../core/paths/path.ts';
import defer * as compiler from '../../core/policy/compile.ts';
import defer * as effectRules from '../../core/policy/match/effect-rule.ts';
import type { Policy, PolicyRule } from '../../core/policy/policy.ts';
import { attempt } from '../../platform/files.ts';
import { worktreesOf } from '../../platform/workspace.ts';
import { type Grant, grantFile, readGrants } from '../../state/approvals/grants.ts';

/** The policy, with the person's grants that hold at a site after its own allow rules. */
export function withGrants(policy: Policy, home: string, site: Site & Pick<Call, 'session'>): Policy {
  if (policy.managedOnly) return policy;
  const rules = readGrants(home).flatMap(({ grant }) =>
    grant && holdsAt(grant, site, site.session) ? (attempt(() => compileGrant(home, grant)) ?? []) : [],
  );
  return { ...policy, allow: [...policy.allow, ...rules] };
}

/** A project's grant holds in all of its worktrees. */
export function holdsAt({ scope }: Grant, site: Site, session?: string): boolean {
  if (scope.kind === 'session') return scope.session === session;
  if (scope.kind === 'always') return true;
  const holdsStart = (project: string): boolean => isWithin(site.workspace, project, site.platform);
  return holdsStart(scope.project) || worktreesOf(site).counterparts(scope.project).some(holdsStart);
}

/** Throws a `RuleError` if the grant's subject is no rule. */
export function compileGrant(home: string, grant: Grant): PolicyRule {
  const { id, subject, readOnly, secrets, expires, scope } = grant;
  const context = { restricts: false, project: scope.kind === 'project' ? scope.project : undefined };
  const rule = compiler.compileRule(subject, context);
  const forSecrets =
    typeof subject === 'string' ? rule : compiler.compileRule({ ...subject, effect: ['secret', 'read'] }, context);
  return {
    ...rule,
    text: describeGrant(grant),
    scope: 'user',
    file: grantFile(home, id),
    line: 1,
    grant: id,
    expires: expires === undefined ? undefined : Date.parse(expires),
    matches: (effect, facts) =>
      revealsSecret(effect)
        ? secrets && forSecrets.matches(effect, facts)
        : (!readOnly || effectRules.onlyLooks(effect)) && rule.matches(effect, facts),
  };
}

/** What a grant covers, such as `read-only on host logs-1`. */
export function describeGrant({ subject, readOnly, secrets }: Grant): string {
  const parts =
    typeof subject === 'string'
      ? [subject]
      : [subject.program && `by program ${subject.program}`, subject.host && `on host ${subject.host}`];
  const extent = readOnly ? 'read-only' : typeof subject !== 'string' && 'anything';
  return [extent, ...parts].filter(Boolean).join(' ') + (secrets ? ', secrets included' : '');
}

function revealsSecret(effect: Effect): boolean {
  return effect.kind === 'secret' || (effect.kind === 'read' && !isReadOnly(effect));
}
