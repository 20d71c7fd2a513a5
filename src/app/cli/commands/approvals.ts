import type { Command } from 'commander';
import {
  answerRequest,
  caveatsOf,
  findRequest,
  pendingRequests,
  requireAnswerable,
} from '../../../gate/person/answers.ts';
import { currentHome } from '../../../platform/locations.ts';
import { type ApprovalRequest, idOf } from '../../../state/approvals/requests.ts';
import { showRequestLine } from '../record-view.ts';
import { confirm, field, localTime, paint, print, printJson, requireTerminal, visible } from '../terminal.ts';
import { showVerdict } from '../verdict-view.ts';

export function addApprovalCommands(program: Command): void {
  program
    .command('pending')
    .description('List the calls that wait for your approval')
    .option('--json', 'print one request a line, as JSON')
    .action(({ json }: { readonly json?: boolean }) => listPending(json));
  program
    .command('approve')
    .description('Let a waiting call run once')
    .argument('<id>', 'the id that the agent or "gatehouse pending" gave, or its start')
    .addHelpText('after', '\nIt shows the call and asks first, so it needs a terminal.')
    .action(approve);
  program
    .command('reject')
    .description('Refuse a waiting call, or withdraw an approval that is not yet used')
    .argument('<id>', 'the id that the agent or "gatehouse pending" gave, or its start')
    .action(reject);
}

function listPending(json = false): void {
  const waiting = pendingRequests(currentHome());
  if (json) {
    for (const { key, expires, record, input, atPrompt } of waiting) {
      const { time, host, session, subject, call, layer, rule, reason, effects } = record;
      const request = { id: idOf(key), time, expires: new Date(expires), host, session, subject, atPrompt };
      printJson({ ...request, call: { ...call, input }, layer, rule, reason, effects });
    }
  } else if (waiting.length === 0) print('No call is waiting.');
  else {
    const rows = waiting.map(showRequestLine);
    print(
      ...rows,
      '',
      'Answer with "gatehouse approve ID", which shows the whole call first, or "gatehouse reject ID".',
    );
  }
}

async function approve(id: string): Promise<void> {
  requireTerminal('gatehouse approve');
  const home = currentHome();
  const request = findRequest(home, id);
  requireAnswerable(home, request);
  print(...showRequest(home, request), '');
  if (!(await confirm('Let this exact call run once?'))) throw new Error('Nothing was approved.');
  const expires = answerRequest(home, request, 'approved');
  print(`Approved. It runs once, if the agent makes the call again by ${localTime(expires)}.`);
}

function reject(id: string): void {
  const home = currentHome();
  const request = findRequest(home, id);
  const expires = answerRequest(home, request, 'rejected');
  print(
    `Rejected ${idOf(request.key)}. Until ${localTime(expires)}, the agent is told so if it makes this call, or one with the same effects.`,
  );
}

function showRequest(home: string, request: ApprovalRequest): string[] {
  const { record, input } = request;
  const { subject, call, host, session, time } = record;
  return [
    ...showVerdict(subject, { ...record, retry: undefined, next: undefined }),
    '',
    paint('dim', 'Input'),
    ...Object.entries(input).flatMap(([name, value]) => showArgument(name, value)),
    '',
    field('Call', `${call?.tool} in ${call?.cwd}`),
    field('From', [host, session && `session ${session}`, localTime(time)].filter(Boolean).join(', ')),
    ...caveatsOf(home, request).map((caveat) => field('Also', caveat)),
  ];
}

/** Every line of a value stands behind a bar, so that none can pose as the gate's own. */
function showArgument(name: string, value: unknown): string[] {
  const text = typeof value === 'string' ? value : JSON.stringify(value, null, 2);
  return [`  ${visible(name)}`, ...text.split('\n').map((line) => `  ${paint('dim', '│')} ${visible(line)}`)];
}
