import { summarise } from '../../gate/recovery/undo/summary.ts';
import { type ApprovalRequest, idOf } from '../../state/approvals/requests.ts';
import type { VerdictRecord } from '../../state/ledger/record.ts';
import type { Save } from '../../state/saves/format.ts';
import { field, firstPart, localTime, paint, visible } from './terminal.ts';
import { showDecision, showVerdict, titleOf } from './verdict-view.ts';

const SUBJECT_WIDTH = 70;
const SESSION_WIDTH = 12;

/** A record as one row of a list. */
export function showRecordLine({ id, time, decision, rule, call, subject }: VerdictRecord): string {
  const title = call ? titleOf(call.tool, subject) : '(no readable call)';
  const cells = [visible(id), paint('dim', localTime(time)), showDecision(decision), firstPart(title, SUBJECT_WIDTH)];
  return [...cells, paint('dim', visible(rule))].join('  ');
}

/** A waiting call as one row. Two sessions may wait with the same call, so it names its own. */
export function showRequestLine({ key, record, session, atPrompt }: ApprovalRequest): string {
  const notes = [session && `session ${firstPart(session, SESSION_WIDTH)}`, atPrompt && "at the agent's own prompt"];
  return `${showRecordLine({ ...record, id: idOf(key) })}  ${paint('dim', notes.filter(Boolean).join(', '))}`;
}

export function showSaveLine(save: Save): string {
  const holds = `${summarise(save)}${save.gaps.length > 0 ? ', incomplete' : ''}`;
  const aside = paint('dim', visible(`(${holds}; in ${save.cwd})`));
  return [paint('bold', save.id), paint('dim', localTime(save.time)), visible(save.subject), aside].join('  ');
}

/** The lines that explain a recorded verdict, and say when and where it was given. */
export function showRecord(record: VerdictRecord): string[] {
  const { id, time, durationMs, host, event, session, subagent, call, omittedEffects } = record;
  const origin = [host, event, session && `session ${session}`, subagent && `subagent ${subagent}`];
  return [
    ...showVerdict(record.subject, record),
    ...(omittedEffects ? [`  and ${omittedEffects} more, which were not recorded`] : []),
    '',
    field('Id', id),
    field('When', `${localTime(time)}, judged in ${durationMs} ms`),
    field('From', origin.filter(Boolean).join(', ')),
    ...(call ? [field('Call', `${call.tool} in ${call.cwd}`)] : []),
  ];
}
