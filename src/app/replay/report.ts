import { type Decision, isStopped, strictness } from '../../core/verdict.ts';
import type { CallSummary, Rejudged, RuleDecision } from './rejudge.ts';

export interface TranscriptLine {
  readonly file: string;
  readonly line: number;
}

/** The calls with the same decision and rule, both now and before the draft policy. */
export interface CallGroup extends RuleDecision {
  readonly was?: RuleDecision;
  count: number;
  /** The first few whose deciding parts differ. */
  readonly examples: (CallSummary & TranscriptLine)[];
}

/** What `replay --json` prints. */
export interface Report {
  files: number;
  lines: number;
  calls: number;
  readonly decisions: Record<Decision, number>;
  /** The share of calls that are allowed, from 0 to 1. */
  settled: number;
  readonly stopped: CallGroup[];
  /** Set if a draft policy was tried. */
  readonly flips?: CallGroup[];
  callsInMissingFolders: number;
  /** Calls that an earlier file holds too. */
  copiedCalls: number;
  /** Calls that their row does not spell out, or that no hook would see. */
  opaqueCalls: number;
  unreadableLines: number;
  firstUnreadable?: TranscriptLine & { readonly cause: string };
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

export function countCall(report: Report, call: Rejudged, place: TranscriptLine, mostExamples: number): void {
  const { outcome, was, shown, isFolderGone } = call;
  report.calls += 1;
  report.decisions[outcome.decision] += 1;
  report.settled = report.decisions.allow / report.calls;
  if (isFolderGone) report.callsInMissingFolders += 1;
  if (!shown) return;

  const groups = [
    isStopped(outcome) && groupIn(report.stopped, outcome),
    was && groupIn(report.flips ?? [], outcome, was),
  ];
  for (const group of groups) {
    if (!group) continue;
    group.count += 1;
    const { examples } = group;
    const isSame = ({ tool, part }: CallSummary): boolean => tool === shown.tool && part === shown.part;
    if (examples.length < mostExamples && !examples.some(isSame)) examples.push({ ...shown, ...place });
  }
}

/** Puts the strictest first, and among equals the most frequent. */
export function sortGroups({ stopped, flips = [] }: Report): void {
  for (const groups of [stopped, flips]) {
    groups.sort((a, b) => strictness(b.decision) - strictness(a.decision) || b.count - a.count);
  }
}

function groupIn(groups: CallGroup[], outcome: RuleDecision, was?: RuleDecision): CallGroup {
  const isSame = (a?: RuleDecision, b?: RuleDecision): boolean => a?.decision === b?.decision && a?.rule === b?.rule;
  const known = groups.find((group) => isSame(group, outcome) && isSame(group.was, was));
  if (known) return known;
  const group = { ...outcome, was, count: 0, examples: [] };
  groups.push(group);
  return group;
}
