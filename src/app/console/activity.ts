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
  readonly rule?: string;
  /** Words that a call must all have, in any order and letter case. */
  readonly text?: string;
  /** How far to look back. */
  readonly hours?: string;
  /** The id of the last call to list, so that new calls move no page. */
  readonly upto?: string;
  readonly page?: string;
}

const PAGE_ROWS = 100;
const MOST_SESSIONS = 100;
const SUBJECT_SHOWN = 300;
/** A shorter word would be found in ids and tools' names by chance. */
const SHORTEST_PART = 4;
const LIVE_MS = 5 * MINUTE_MS;

/** Gives a function that tells what the ledger holds by now. */
export function followActivity(home: string): (filter: Filter) => Activity {
  const readRows = followVerdicts(home, toRow);
  return (filter) => {
    const [{ kept: all, damaged }, now] = [readRows(), Date.now()];
    const matches = matcherOf(filter, now);
    const matching = all.filter(matches);
    const last = filter.upto ? all.findLastIndex(({ id }) => id === filter.upto) : -1;
    const arrived = last < 0 ? 0 : all.slice(last + 1).filter(matches).length;
    const listed = matching.length - arrived;
    const pages = Math.max(1, Math.ceil(listed / PAGE_ROWS));
    const page = Math.min(pages, Math.max(1, Math.floor(Number(filter.page)) || 1));
    const end = listed - (page - 1) * PAGE_ROWS;
    const rows = matching.slice(Math.max(0, end - PAGE_ROWS), end).reverse();
    return {
      ...sessionsOf(home, all, now, filter.session),
      rows: rows.map((row) => ({ ...row, subject: row.subject.slice(0, SUBJECT_SHOWN) })),
      page,
      pages,
      upto: all.at(last)?.id,
      arrived,
      matching: matching.length,
      charts: chartsOf(matching, now),
      damaged,
    };
  };
}

function toRow(record: VerdictRecord): VerdictRow {
  const { id, time, host, session, subject, decision, layer, rule, durationMs, usage, call } = record;
  const [at, tool, workspace] = [Date.parse(time) || 0, call?.tool, call?.workspace];
  return { id, at, host, session, subject, decision, layer, rule, durationMs, usage, tool, workspace };
}

function matcherOf({ session, decision, rule, text = '', hours }: Filter, now: number): (row: VerdictRow) => boolean {
  const since = Number(hours) ? now - Number(hours) * HOUR_MS : 0;
  const words = text.toLowerCase().match(/\S+/g) ?? [];
  return (row) =>
    row.at >= since &&
    (!session || row.session === session) &&
    (!decision || row.decision === decision) &&
    (!rule || row.rule === rule) &&
    words.every((word) => hasWord(row, word));
}

function hasWord({ id, subject, rule, tool = '', session = '' }: VerdictRow, word: string): boolean {
  const holds = (field: string): boolean => field.toLowerCase().includes(word);
  if (holds(subject) || holds(rule)) return true;
  if (word.length < SHORTEST_PART) return tool.toLowerCase() === word || session.toLowerCase() === word;
  return id.startsWith(word) || holds(tool) || holds(session);
}

function sessionsOf(
  home: string,
  rows: readonly VerdictRow[],
  now: number,
  chosen?: string,
): Pick<Activity, 'sessions' | 'sessionCounts'> {
  const tallies = new Map<string, { last: VerdictRow; calls: number; stopped: number }>();
  for (const row of rows) {
    if (row.session === undefined) continue;
    const { calls = 0, stopped = 0 } = tallies.get(row.session) ?? {};
    tallies.set(row.session, { last: row, calls: calls + 1, stopped: stopped + Number(isStopped(row)) });
  }
  const all = [...tallies].map(([id, { last, calls, stopped }]): SessionSummary => {
    const pace = now - last.at < LIVE_MS ? 'live' : 'idle';
    const state = isHalted(home, id) ? 'halted' : pace;
    return { id, host: last.host, workspace: last.workspace, lastAt: last.at, calls, stopped, state };
  });
  return {
    sessions: all.sort((a, b) => b.lastAt - a.lastAt).filter(({ id }, index) => index < MOST_SESSIONS || id === chosen),
    sessionCounts: { all: all.length, live: all.filter(({ state }) => state === 'live').length },
  };
}
