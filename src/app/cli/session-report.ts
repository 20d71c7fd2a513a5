import type { Site } from '../../core/call.ts';
import { showHoles } from '../../core/text/holes.ts';
import type { Refuser } from '../../core/verdict.ts';
import { holdsAt } from '../../gate/person/grant-rules.ts';
import { readGrants, type StoredGrant } from '../../state/approvals/grants.ts';
import { type BlockCounts, openApprovalHistory } from '../../state/approvals/history.ts';
import { type Pin, pinsOf } from '../../state/classifier/pins.ts';
import { readVerdicts } from '../../state/ledger/ledger.ts';
import type { VerdictRecord } from '../../state/ledger/record.ts';
import { refuserOf } from '../../state/ledger/refusals.ts';
import { openMarks } from '../../state/session/marks.ts';
import type { SessionStart } from '../../state/session/session.ts';

/** One call that was denied, by one party under one rule. `id` and `time` are those of its latest record. */
export interface Refusal extends Pick<VerdictRecord, 'id' | 'time' | 'rule' | 'subject'> {
  readonly by: Refuser;
  readonly tool?: string | undefined;
  readonly times: number;
}

/** All that bears on a session's verdicts, beside the policy. */
export interface SessionReport extends SessionStart {
  readonly pins: readonly Pick<Pin, 'time' | 'subject' | 'blocks' | 'severity' | 'category'>[];
  readonly blocks: BlockCounts;
  /** Calls whose effects the person has confirmed. */
  readonly confirmed: readonly string[];
  readonly grants: readonly StoredGrant[];
  /** Shared by all sessions, as it describes the files. */
  readonly downloaded: readonly string[];
  readonly refusals: readonly Refusal[];
}

export function sessionReport(site: Site, session: SessionStart): SessionReport {
  const { home } = site;
  const history = openApprovalHistory(home, session.id);
  const there = { ...site, workspace: session.workspace };
  return {
    ...session,
    pins: pinsOf(home, session.id).map(({ time, subject, blocks, severity, category }) => ({
      time,
      subject,
      blocks,
      severity,
      category,
    })),
    blocks: history.blocks(),
    confirmed: history.confirmed(),
    grants: readGrants(home).filter(({ grant }) => grant && holdsAt(grant, there, session.id)),
    downloaded: openMarks(home)
      .all()
      .flatMap(({ kind, mark }) => (kind === 'downloaded' && mark ? [showHoles(mark.path)] : [])),
    refusals: refusalsIn(home, session.id),
  };
}

function refusalsIn(home: string, session: string): Refusal[] {
  const refusals = new Map<string, Refusal>();
  for (const record of readVerdicts(home, { holding: `"session":${JSON.stringify(session)}` })) {
    const by = record.session === session ? refuserOf(record) : undefined;
    if (!by) continue;
    const { id, time, rule, subject, call } = record;
    const key = JSON.stringify([rule, call?.tool, subject]);
    refusals.set(key, { by, rule, tool: call?.tool, subject, times: (refusals.get(key)?.times ?? 0) + 1, id, time });
  }
  return [...refusals.values()];
}
