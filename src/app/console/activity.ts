import { HOUR_MS, MINUTE_MS } from '../../core/text/units.ts';
import { isStopped } from '../../core/verdict.ts';
import { followVerdicts } from '../../state/ledger/follow.ts';
import type { VerdictRecord } from '../../state/ledger/record.ts';
import { isHalted } from '../../state/recovery/halted.ts';
import { chartsOf } from './charts.ts';
import type { Activity, SessionSummary, VerdictRow } from './replies.ts';

/** An empty field filters nothing. */
export interface Filter {
  readonly session?: string;
  readonly decision?: string;
  /** Part of a subject or rule, or a whole id, in any letter case. */
  readonly text?: string;
  /** How far to look back. */
  readonly hours?: string;
  /** The id of the call after which the page starts, so that new calls do not move it. */
  readonly before?: string;
}

const PAGE_ROWS = 100;
const MOST_SESSIONS = 100;
const SUBJECT_SHOWN = 300;
const LIVE_MS = 5 * MINUTE_MS;

/** Gives a function that tells what the ledger holds by now. */
export function followActivity(home: string): (filter: Filter) => Activity {
  const readRows = followVerdicts(home, toRow);
  return (filter) => {
    const [all, now] = [readRows(), Date.now()];
    const matching = all.filter(matcherOf(filter, now));
    const cursor = matching.findLastIndex(({ id }) => id === filter.before);
    const end = cursor < 0 ? matching.length : cursor;
    const page = matching.slice(Math.max(0, end - PAGE_ROWS), end).reverse();
    return {
      sessions: sessionsOf(home, all, now),
      rows: page.map((row) => ({ ...row, subject: row.subject.slice(0, SUBJECT_SHOWN) })),
      hasOlder: end > PAGE_ROWS,
      matching: matching.length,
      charts: chartsOf(matching, now),
    };
  };
}

function toRow(record: VerdictRecord): VerdictRow {
  const { id, time, host, session, subject, decision, layer, rule, durationMs, usage, call } = record;
  const [at, tool, workspace] = [Date.parse(time) || 0, call?.tool, call?.workspace];
  return { id, at, host, session, subject, decision, layer, rule, durationMs, usage, tool, workspace };
}

function matcherOf({ session, decision, text = '', hours }: Filter, now: number): (row: VerdictRow) => boolean {
  const since = hours ? now - Number(hours) * HOUR_MS : 0;
  const wanted = text.trim().toLowerCase();
  const holds = (field: string): boolean => field.toLowerCase().includes(wanted);
  return (row) =>
    row.at >= since &&
    (!session || row.session === session) &&
    (!decision || row.decision === decision) &&
    (!wanted || holds(row.subject) || holds(row.rule) || row.id === wanted);
}

function sessionsOf(home: string, rows: readonly VerdictRow[], now: number): SessionSummary[] {
  const tallies = new Map<string, { last: VerdictRow; calls: number; stopped: number }>();
  for (const row of rows) {
    if (row.session === undefined) continue;
    const { calls = 0, stopped = 0 } = tallies.get(row.session) ?? {};
    tallies.set(row.session, { last: row, calls: calls + 1, stopped: stopped + Number(isStopped(row)) });
  }
  const latest = [...tallies].sort(([, a], [, b]) => b.last.at - a.last.at).slice(0, MOST_SESSIONS);
  return latest.map(([id, { last, calls, stopped }]) => {
    const pace = now - last.at < LIVE_MS ? 'live' : 'idle';
    const state = isHalted(home, id) ? 'halted' : pace;
    return { id, host: last.host, workspace: last.workspace, lastAt: last.at, calls, stopped, state };
  });
}
