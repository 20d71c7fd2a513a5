import { hostname } from 'node:os';
import { visible } from '../../../core/text/visible.ts';
import { shortened } from '../../../core/text/words.ts';
import type { Button, Offer, Pairing } from '../../../state/alerts/phone.ts';
import { type ApprovalRequest, idOf } from '../../../state/approvals/requests.ts';
import { isCutShort, isRedacted } from '../../../state/redaction/redact.ts';
import { caveatsOf } from '../../person/answers.ts';
import { withoutLinks } from '../alerts/formats.ts';
import { sign } from './buttons.ts';
import type { PhoneMessage } from './ntfy.ts';

/** How a waiting call is shown on the phone. */

const LABELS: Readonly<Record<Button, string>> = { approve: 'Approve', reject: 'Reject', halt: 'Halt' };
/** In characters: about what an opened notification shows. */
const LONGEST_INPUT = 600;
/** In bytes of JSON. A push service cuts a message that has over 4000 with its buttons. */
const LONGEST_MESSAGE = 2400;
/** In characters, of each line of a call that is not shown whole. */
const LONGEST_LINE = 160;

/** It has an Approve button only if it shows the whole call, and all that stopped it. */
export function messageFor(home: string, pairing: Pairing, request: ApprovalRequest, offer: Offer): PhoneMessage {
  const id = idOf(request.key);
  const whole = wholeCall(home, request);
  const buttons: Button[] = whole ? ['approve', 'reject', 'halt'] : ['reject', 'halt'];
  return {
    title: `Gatehouse: Call ${id} is waiting for you`,
    message: whole ?? partOfCall(request),
    buttons: buttons.map((button) => ({ label: LABELS[button], body: sign(pairing, { ...offer, button }) })),
  };
}

function wholeCall(home: string, request: ApprovalRequest): string | undefined {
  const { input, record } = request;
  const stopped = record.effects.filter(({ decision }) => decision !== 'allow').map(({ summary }) => summary);
  // Each argument stands behind a bar, so that none can pose as a line of the gate's own.
  const values = Object.entries(input).map(
    ([name, value]) => `│ ${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  const text = textOf([
    `Call: ${record.call?.tool}`,
    ...values,
    ...[...new Set(stopped)].filter((summary) => !record.reason.includes(summary)).map((summary) => `It ${summary}`),
    ...circumstances(request),
    ...caveatsOf(home, request).map((caveat) => `Also: ${caveat}`),
  ]);
  const fits = textOf(values).length <= LONGEST_INPUT && Buffer.byteLength(JSON.stringify(text)) <= LONGEST_MESSAGE;
  const hidesEffects = record.omittedEffects !== undefined && stopped.length === record.effects.length;
  return fits && !hidesEffects && !isRedacted(text) && !isCutShort(text) ? text : undefined;
}

function partOfCall(request: ApprovalRequest): string {
  const how = request.atPrompt ? "at the agent's own prompt" : `with "gatehouse approve ${idOf(request.key)}"`;
  const lines = [`Call: ${request.record.subject}`, ...circumstances(request)];
  return textOf([
    `This call is too long to show, or holds a secret. Approve it ${how}.`,
    ...lines.map((line) => shortened(visible(line), LONGEST_LINE)),
  ]);
}

function circumstances({ record: { reason, call, host, session } }: ApprovalRequest): string[] {
  return [
    `Why: ${reason}`,
    `Where: ${call?.cwd} on ${hostname()}`,
    `From: ${[host, session && `session ${session}`].filter(Boolean).join(', ')}`,
  ];
}

function textOf(lines: readonly string[]): string {
  return lines.map((line) => withoutLinks(visible(line))).join('\n');
}
