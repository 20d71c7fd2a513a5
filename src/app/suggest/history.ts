import type { Call } from '../../core/call.ts';
import { memoised } from '../../core/util/memo.ts';
import { ANSWER_RULES } from '../../core/verdict.ts';
import { openApprovalHistory } from '../../state/approvals/history.ts';
import { readVerdicts } from '../../state/ledger/ledger.ts';
import type { VerdictRecord } from '../../state/ledger/record.ts';
import { isRefusalRecord, refuserOf } from '../../state/ledger/refusals.ts';
import { SESSION_KEPT_MS } from '../../state/session/session.ts';

/** What became of a call, each time that it was made. */
export interface Outcomes {
  readonly call: Call;
  approvals: number;
  passes: number;
  /** Times that it was refused or blocked, or was asked about at the host's prompt and did not run. */
  refusals: number;
}

interface History {
  readonly calls: readonly Outcomes[];
  /** The asks that the person saw, and how many of those they approved. */
  readonly asks: number;
  readonly approved: number;
}

const MOST_CALLS = 5000;

/** The latest calls that needed somebody, as far back as answers at a host's prompt are kept. */
export function readHistory(home: string): History {
  const calls = new Map<string, Outcomes>();
  const acceptedIn = memoised((session) => openApprovalHistory(home, session).accepted());
  /** Sessions in which the person refused a call that the host did not name. It is taken for the one before. */
  const refusing = new Set<string | undefined>();
  let [asks, approved] = [0, 0];

  function outcomeOf(record: VerdictRecord): Exclude<keyof Outcomes, 'call'> | undefined {
    const { decision, rule, session, subject } = record;
    if (rule === ANSWER_RULES.approved) return 'approvals';
    if (decision === 'allow' || refuserOf(record) === 'absent-person') return undefined;
    if (decision === 'deny') return 'refusals';
    const isRefused = refusing.delete(session);
    if (decision === 'pass') return isRefused ? 'refusals' : 'passes';
    const accepted = session === undefined ? [] : acceptedIn(session);
    const index = accepted.indexOf(subject);
    if (index < 0) return 'refusals';
    accepted.splice(index, 1);
    return 'approvals';
  }

  for (const record of readVerdicts(home, { newestFirst: true })) {
    if (Date.now() - Date.parse(record.time) > SESSION_KEPT_MS || calls.size >= MOST_CALLS) break;
    const { call, session, subject, decision } = record;
    const isPersonsNo = isRefusalRecord(record) && refuserOf(record) === 'person';
    if (isPersonsNo && !call) refusing.add(session);
    const outcome = call && outcomeOf(record);
    if (!call || !outcome) continue;
    if (outcome === 'approvals') approved += 1;
    if (outcome === 'approvals' || decision === 'ask' || isPersonsNo) asks += 1;
    const key = JSON.stringify([call.tool, subject, call.cwd, call.workspace]);
    const known = calls.get(key) ?? { call: { ...call, planning: undefined }, approvals: 0, passes: 0, refusals: 0 };
    known[outcome] += 1;
    calls.set(key, known);
  }
  return { calls: [...calls.values()], asks, approved };
}
