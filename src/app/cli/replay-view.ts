import { counted, figure } from '../../core/text/counts.ts';
import { DECISIONS, type Decision } from '../../core/verdict.ts';
import type { CallSummary } from '../replay/rejudge.ts';
import type { CallGroup, Report } from '../replay/report.ts';
import { fitted, paint, visible } from './terminal.ts';
import { showDecision, titleOf } from './verdict-view.ts';

export const AS_OF_TODAY =
  'Files, git state and policy are judged as they are today, not as they were when each call was made.';

const MEANINGS: Readonly<Record<Decision, string>> = {
  allow: 'settled without a prompt',
  pass: "left to the host's own rules or prompt",
  ask: 'put to you',
  deny: 'blocked',
};
const BAR_WIDTH = 24;

export function showReport(report: Report, draft?: string): string[] {
  const { calls, files, decisions, stopped, flips } = report;
  const width = figure(calls).length;
  const shares = DECISIONS.map((decision) => {
    const share = `${((100 * decisions[decision]) / calls).toFixed(1)}%`.padStart('100.0%'.length);
    return `  ${showDecision(decision)}  ${figure(decisions[decision]).padStart(width)}  ${share}  ${MEANINGS[decision]}`;
  });
  const title = `${counted(calls, 'call')} in ${counted(files, 'file')}${draft ? `, under ${visible(draft)}` : ''}`;
  const groups = flips
    ? showGroups(flips, 'would get another verdict', 'No verdict would change.')
    : showGroups(stopped, 'would have been stopped', 'Nothing would have been stopped.');
  return [paint('bold', title), ...(calls > 0 ? ['', ...shares, '', ...groups] : []), '', ...notesOn(report)];
}

export function showProgress(share: number, calls: number): string {
  const bar = '#'.repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '-');
  return `[${bar}] ${Math.floor(share * 100)}%, ${counted(calls, 'call')}`;
}

function showGroups(groups: readonly CallGroup[], fate: string, none: string): string[] {
  const total = groups.reduce((sum, { count }) => sum + count, 0);
  if (total === 0) return [none];
  const lines = groups.flatMap(({ decision, rule, was, count, examples }) => {
    const [from, former] = was ? [`${showDecision(was.decision)} -> `, ` (was ${was.rule})`] : ['', ''];
    return [
      `  ${from}${showDecision(decision)}  ${counted(count, 'call')}  ${paint('dim', rule + former)}`,
      ...examples.map(showExample),
    ];
  });
  return [paint('bold', `${counted(total, 'call')} ${fate}`), ...lines];
}

/** A long command is mostly harmless, so only the part that decided it is shown. */
function showExample({ tool, subject, part }: CallSummary): string {
  const [before, after] = [subject.startsWith(part) ? '' : '… ', subject.endsWith(part) ? '' : ' …'];
  return fitted(`         ${titleOf(tool, before + part + after)}`);
}

function notesOn(report: Report): string[] {
  const { callsInMissingFolders, copiedCalls, opaqueCalls, unreadableLines, firstUnreadable: first } = report;
  const where = first ? ` The first is ${first.file}:${first.line}: ${first.cause}.` : '';
  return [
    AS_OF_TODAY,
    'Nothing was run, stored or sent, and no model was asked.',
    callsInMissingFolders > 0 &&
      `Made in a folder that is gone, where the gate has to assume unsaved work: ${counted(callsInMissingFolders, 'call')}.`,
    copiedCalls > 0 && `Left out as copies from another file: ${counted(copiedCalls, 'call')}.`,
    opaqueCalls > 0 &&
      `Not judged, as the file does not spell them out or no hook sees them: ${counted(opaqueCalls, 'call')}.`,
    `${figure(unreadableLines)} of ${counted(report.lines, 'line')} could not be read.${where}`,
    ...report.unreadableFiles.map(({ file, cause }) => `${file} could not be read (${cause}).`),
  ].flatMap((note) => (note ? [visible(note)] : []));
}
