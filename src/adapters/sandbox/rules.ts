import { posix } from 'node:path';
import type { Site } from '../../core/call.ts';
import { anchor } from '../../core/policy/match/path.ts';
import { EDITORS, parseToolRule, READERS } from '../../core/policy/match/tool-rule.ts';
import type { Policy } from '../../core/policy/policy.ts';
import type { EffectRule, RuleEntry } from '../../core/policy/schema.ts';

/** The policy's rules that an operating system can enforce: those on nothing but a path or a host. */

interface RuleTargets {
  /** Absolute patterns. */
  readonly read: readonly string[];
  readonly write: readonly string[];
  readonly hosts: readonly string[];
}

type Access = keyof RuleTargets;

export function ruleTargets(policy: Policy, list: 'allow' | 'deny', site: Site): RuleTargets {
  const restricts = list === 'deny';
  const live = policy[list].filter(({ expires }) => expires === undefined || expires > Date.now());
  const named = (access: Access): string[] =>
    live.flatMap((rule) => {
      const subject = subjectOf(rule.entry, access, restricts);
      if (subject === undefined) return [];
      if (access === 'hosts') return [subject.toLowerCase()];
      const project = rule.scope === 'project' ? posix.join(rule.file, '../..') : undefined;
      const { folders, glob } = anchor(subject, { restricts, project }, site);
      return folders.map((folder) => posix.resolve(folder, glob).replace(/\/\*\*$/, ''));
    });
  return { read: named('read'), write: named('write'), hosts: named('hosts') };
}

/** The path or host on which a rule gives or denies that access in full. */
function subjectOf(entry: RuleEntry, access: Access, restricts: boolean): string | undefined {
  if (typeof entry !== 'string') return subjectOfEffectRule(entry, access, restricts);
  const { tool, specifier } = parseToolRule(entry);
  if (access === 'hosts') return tool === 'WebFetch' ? specifier?.match(/^domain\s*:\s*(.*)/)?.[1] : undefined;
  return (access === 'read' ? READERS : EDITORS).includes(tool) ? specifier : undefined;
}

function subjectOfEffectRule(entry: EffectRule, access: Access, restricts: boolean): string | undefined {
  const { host, program, path, effect, readOnly } = entry;
  const kind = access === 'hosts' ? 'network' : access;
  if (program !== undefined || ![effect ?? kind].flat().includes(kind)) return undefined;
  // A connection cannot be held to reading, so a rule that tells reads from changes says nothing of its host.
  if (readOnly === !restricts && !(restricts && access === 'write')) return undefined;
  if (access === 'hosts') return path === undefined ? host : undefined;
  return host === undefined ? path?.replace(/^\/+/, '//') : undefined;
}
