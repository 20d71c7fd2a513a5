import { factsOf } from '../../analysis/analyse-call.ts';
import type { Call } from '../../core/call.ts';
import type { PolicyRule } from '../../core/policy/policy.ts';
import { createMachine } from '../../platform/machine.ts';
import type { Grant } from '../../state/approvals/grants.ts';
import { readVerdicts } from '../../state/ledger/ledger.ts';
import type { VerdictRecord } from '../../state/ledger/record.ts';
import { loadPolicy } from '../../state/policy/files.ts';
import { loadMemory } from '../../state/session/memory.ts';
import { judge } from '../judge.ts';
import { compileGrant, holdsAt } from './grant-rules.ts';

interface Preview {
  /** Recent calls that the grant would turn into an allow. */
  readonly freed: readonly VerdictRecord[];
  /** Recent calls that it would cover in part, and that would still not be allowed. */
  readonly stopped: readonly VerdictRecord[];
}

const MOST_RECORDS = 5000;
const MOST_CALLS = 200;

/** Judges the latest calls that were not allowed again, with and without a grant. It throws if the grant is no rule. */
export function previewGrant(home: string, grant: Grant): Preview {
  const rule = compileGrant(home, grant);
  const outcomes = recentCalls(home, grant).map(([call, record]) => ({ record, outcome: outcomeOf(home, call, rule) }));
  const having = (wanted: keyof Preview): VerdictRecord[] =>
    outcomes.flatMap(({ record, outcome }) => (outcome === wanted ? [record] : []));
  return { freed: having('freed'), stopped: having('stopped') };
}

function outcomeOf(home: string, call: Call, rule: PolicyRule): keyof Preview | undefined {
  const policy = loadPolicy({ ...call, home });
  const machine = createMachine(call, loadMemory(home, call));
  const { effects, verdict } = judge(call, { ...policy, allow: [...policy.allow, rule] }, machine);
  const facts = factsOf(call, machine);
  if (!effects.some((effect) => rule.matches(effect, facts))) return undefined;
  if (verdict.decision !== 'allow') return 'stopped';
  return judge(call, policy, machine).verdict.decision === 'allow' ? undefined : 'freed';
}

function recentCalls(home: string, grant: Grant): [Call, VerdictRecord][] {
  const calls = new Map<string, [Call, VerdictRecord]>();
  let seen = 0;
  for (const record of readVerdicts(home, { newestFirst: true })) {
    if (++seen > MOST_RECORDS || calls.size >= MOST_CALLS) break;
    const { call, session, subject, decision } = record;
    if (!call || decision === 'allow' || !holdsAt(grant, call, session)) continue;
    calls.set(JSON.stringify([call.tool, subject]), [call, record]);
  }
  return [...calls.values()];
}
