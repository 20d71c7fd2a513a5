import type { Command } from 'commander';
import { counted } from '../../../core/text/counts.ts';
import { DAY_MS } from '../../../core/text/units.ts';
import { pendingRequests } from '../../../gate/person/answers.ts';
import { currentHome } from '../../../platform/locations.ts';
import { type Absence, comeBack, goAway, isAway, readAbsence } from '../../../state/approvals/away.ts';
import { readVerdicts } from '../../../state/ledger/ledger.ts';
import type { VerdictRecord } from '../../../state/ledger/record.ts';
import { refuserOf } from '../../../state/ledger/refusals.ts';
import { SaveStore } from '../../../state/saves/store.ts';
import { durationOf } from '../arguments.ts';
import { showRecordLine, showRequestLine, showSaveLine } from '../record-view.ts';
import { localTime, paint, print } from '../terminal.ts';

const LONGEST_DAYS = 30;
const MOST_SHOWN = 15;

export function addAwayCommand(program: Command): void {
  program
    .command('away')
    .description('Hold every ask for later, so that agents go on working while you are away')
    .argument('[duration]', 'such as 90m, 8h or 2d; "off" ends it, and shows what happened')
    .action((typed?: string) => {
      const home = currentHome();
      if (typed === undefined) showState(home);
      else if (typed.trim().toLowerCase() === 'off') end(home);
      else start(home, typed);
    });
}

function start(home: string, typed: string): void {
  const ms = durationOf(typed);
  if (!ms || ms > LONGEST_DAYS * DAY_MS)
    throw new Error(`away takes "off" or a time such as 90m, 8h or 2d, up to ${LONGEST_DAYS}d, but not "${typed}".`);
  goAway(home, Date.now() + ms);
  showState(home);
}

function showState(home: string): void {
  const absence = readAbsence(home);
  if (!absence) print('You are not away: an ask opens a prompt.');
  else if (isAway(home))
    print(
      `You are away until ${localTime(absence.until)}. Each ask is held, and the agent goes on with other work.`,
      '"gatehouse pending" lists what waits, and "gatehouse away off" ends this.',
    );
  else print(`You were away until ${localTime(absence.until)}. "gatehouse away off" shows what happened.`);
}

function end(home: string): void {
  const absence = readAbsence(home);
  comeBack(home);
  print(...(absence ? summaryOf(home, absence) : ['You were not away.']));
}

function summaryOf(home: string, { since }: Absence): string[] {
  const records = recordsSince(home, since);
  const having = (decision: string): VerdictRecord[] => records.filter((record) => record.decision === decision);
  const [allowed, passed] = [having('allow'), having('pass')];
  const approved = allowed.filter(({ approval }) => approval);
  const denied = having('deny').filter((record) => refuserOf(record) !== 'absent-person');
  const saves = new SaveStore(home).list().saves.filter(({ time }) => Date.parse(time) >= since);
  const sessions = new Set(records.map(({ session }) => session)).size;
  return [
    `Since ${localTime(since)}, in ${counted(sessions, 'session')}: ${counted(allowed.length, 'call')} ran, and ${passed.length} went to the host's own rules.`,
    ...section('Ran with your approval', approved.map(showRecordLine), 'gatehouse log'),
    ...section('Waiting for you', pendingRequests(home).map(showRequestLine), 'gatehouse approve ID, or reject ID'),
    ...section('Denied', denied.map(showRecordLine), 'gatehouse why ID'),
    ...section('Saved before it was deleted or replaced', saves.reverse().map(showSaveLine), 'gatehouse undo'),
  ];
}

/** Oldest first. */
function recordsSince(home: string, since: number): VerdictRecord[] {
  const records: VerdictRecord[] = [];
  for (const record of readVerdicts(home, { newestFirst: true })) {
    if (Date.parse(record.time) < since) break;
    records.push(record);
  }
  return records.reverse();
}

function section(heading: string, lines: readonly string[], command: string): string[] {
  if (lines.length === 0) return ['', `${paint('bold', heading)}: nothing`];
  const earlier = lines.length > MOST_SHOWN ? [`${lines.length - MOST_SHOWN} earlier ones are left out.`] : [];
  return ['', `${paint('bold', heading)}: ${lines.length} (${command})`, ...earlier, ...lines.slice(-MOST_SHOWN)];
}
