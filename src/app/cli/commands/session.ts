import type { Command } from 'commander';
import { BLOCK_LIMITS } from '../../../gate/person/channel.ts';
import { currentSite } from '../../../platform/locations.ts';
import { openApprovalHistory } from '../../../state/approvals/history.ts';
import { clearPins } from '../../../state/classifier/pins.ts';
import { findSession } from '../../../state/session/session.ts';
import { showGrantLine } from '../grant-view.ts';
import { type Refusal, type SessionReport, sessionReport } from '../session-report.ts';
import { field, firstPart, localTime, paint, print, printJson, visible } from '../terminal.ts';
import { showDecision, titleOf } from '../verdict-view.ts';

const WHICH = "the session's id, or its start (default: this project's latest)";
const CALL_WIDTH = 70;
const REFUSER_WIDTH = 'absent-person'.length;

export function addSessionCommand(program: Command): void {
  const session = program.command('session').description("Show or reset what bears on one session's verdicts");
  session
    .command('show')
    .description('List pinned verdicts, counts, grants, downloaded paths and who said no to what')
    .argument('[id]', WHICH)
    .option('--json', 'print the report as JSON')
    .action(show);
  session
    .command('reset')
    .description("Clear a session's pinned verdicts, counts of blocks and confirmations")
    .argument('[id]', WHICH)
    .action(reset);
}

function show(id: string | undefined, { json }: { readonly json?: boolean }): void {
  const site = currentSite();
  const report = sessionReport(site, findSession(site, id));
  if (json) printJson({ ...report, grants: report.grants.map(({ grant }) => grant) });
  else print(...showReport(report));
}

function reset(id?: string): void {
  const site = currentSite();
  const session = findSession(site, id);
  clearPins(site.home, session.id);
  openApprovalHistory(site.home, session.id).clear();
  print(visible(`Session ${session.id} has no pinned verdicts, blocks or confirmations now. Grants stay.`));
}

function showReport(report: SessionReport): string[] {
  const { id, workspace, began, pins, blocks, confirmed, grants, downloaded, refusals } = report;
  const limits = `they become prompts after ${BLOCK_LIMITS.inRow} or ${BLOCK_LIMITS.inAll}`;
  return [
    field('Id', id),
    field('Began', `${localTime(began)}, in ${workspace}`),
    field('Blocks', `${blocks.inRow} in a row, ${blocks.inAll} in all; ${limits}`),
    ...section('Pinned verdicts', pins.map(showPin)),
    ...section(
      'Confirmed',
      confirmed.map((subject) => firstPart(subject, CALL_WIDTH)),
    ),
    ...section('Grants', grants.map(showGrantLine)),
    ...section('Downloaded, in any session', downloaded.map(visible)),
    ...section('Who said no', refusals.map(showRefusal)),
  ];
}

function section(heading: string, rows: readonly string[]): string[] {
  return ['', paint('dim', heading), ...(rows.length > 0 ? rows : ['none']).map((row) => `  ${row}`)];
}

function showPin({ blocks, subject, severity, category }: SessionReport['pins'][number]): string {
  const rating = paint('dim', visible(`severity ${severity}, ${category}`));
  return [showDecision(blocks ? 'deny' : 'allow'), firstPart(subject, CALL_WIDTH), rating].join('  ');
}

function showRefusal({ by, id, rule, tool, subject, times }: Refusal): string {
  const call =
    (tool ? firstPart(titleOf(tool, subject), CALL_WIDTH) : '(no call was named)') +
    (times > 1 ? ` (${times} times)` : '');
  return [by.padEnd(REFUSER_WIDTH), visible(id), call, paint('dim', visible(rule))].join('  ');
}
