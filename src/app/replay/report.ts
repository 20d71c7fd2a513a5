import { type Decision, isStopped, strictness } from '../../core/verdict.ts';
import type { DecisionAndRule, Rejudged, Shown } from './rejudge.ts';

export interface Place {
  readonly file: string;
  readonly line: number;
}

/** The calls that got one ruling, or went from one ruling to another. */
export interface Group extends DecisionAndRule {
  readonly was?: DecisionAndRule;
  count: number;
  /** The first few whose deciding parts differ. */
  readonly examples: (Shown & Place)[];
}

/** What `replay --json` prints. */
export interface Report {
  files: number;
  lines: number;
  calls: number;
  readonly decisions: Record<Decision, number>;
  /** The share of calls that are allowed, from 0 to 1. */
  settled: number;
  readonly stopped: Group[];
  /** Set if a draft policy was tried. */
  readonly flips?: Group[];
  callsInMissingFolders: number;
  /** Calls that an earlier file holds too. */
  copiedCalls: number;
  /** Calls that their row does not spell out, or that no hook would see. */
  opaqueCalls: number;
  unreadableLines: number;
  firstUnreadable?: Place & { readonly cause: string };
  readonly unreadableFiles: { readonly file: string; readonly cause: string }[];
}

export function emptyReport(hasDraft: boolean): Report {
  return {
    files: 0,
    lines: 0,
    calls: 0,
    decisions: { allow: 0, pass: 0, ask: 0, deny: 0 },
    settled: 0,
    stopped: [],
    flips: hasDraft ? [] : undefined,
    callsInMissingFolders: 0,
    copiedCalls: 0,
    opaqueCalls: 0,
    unreadableLines: 0,
    unreadableFiles: [],
  };
}

export function countCall(report: Report, call: Rejudged, place: Place, mostExamples: number): void {
  const { ruling, was, shown, isFolderGone } = call;
  report.calls += 1;
  report.decisions[ruling.decision] += 1;
  report.settled = report.decisions.allow / report.calls;
  if (isFolderGone) report.callsInMissingFolders += 1;
  if (!shown) return;

  const groups = [
    isStopped(ruling) && groupIn(report.stopped, ruling),
    was && groupIn(report.flips ?? [], ruling, was),
  ];
  for (const group of groups) {
    if (!group) continue;
    group.count += 1;
    const { examples } = group;
    const isSame = ({ tool, part }: Shown): boolean => tool === shown.tool && part === shown.part;
    if (examples.length < mostExamples && !examples.some(isSame)) examples.push({ ...shown, ...place });
  }
}

/** Puts the strictest first, and among equals the most frequent. */
export function sortGroups({ stopped, flips = [] }: Report): void {
  for (const groups of [stopped, flips]) {
    groups.sort((a, b) => strictness(b.decision) - strictness(a.decision) || b.count - a.count);
  }
}

function groupIn(groups: Group[], ruling: DecisionAndRule, was?: DecisionAndRule): Group {
  const isSame = (a?: DecisionAndRule, b?: DecisionAndRule): boolean =>
    a?.decision === b?.decision && a?.rule === b?.rule;
  const known = groups.find((group) => isSame(group, ruling) && isSame(group.was, was));
  if (known) return known;
  const group = { ...ruling, was, count: 0, examples: [] };
  groups.push(group);
  return group;
}
