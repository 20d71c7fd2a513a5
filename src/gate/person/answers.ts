import { render } from '../../core/render.ts';
import { findById } from '../../core/util/ids.ts';
import { attempt } from '../../platform/files.ts';
import { openApprovalHistory } from '../../state/approvals/history.ts';
import { type ApprovalRequest, idOf, openRequests } from '../../state/approvals/requests.ts';
import { recordVerdict } from '../../state/ledger/ledger.ts';
import { EVERY_SESSION, isHalted } from '../../state/recovery/halted.ts';
import { readHookParents } from '../../state/recovery/hook-parents.ts';
import { isRedacted } from '../../state/redaction/redact.ts';
import { createContext } from '../context.ts';
import { judge } from '../judge.ts';
import { isRunning } from './matching.ts';
import { rejected } from './verdicts.ts';

/** The requests that the person can see: for each call, its answer if it has one. */
function listRequests(home: string): ApprovalRequest[] {
  const requests = openRequests(home).list();
  const answered = new Set(requests.flatMap(({ key, state }) => (state === 'pending' ? [] : [key])));
  return requests.filter(({ key, state }) => state !== 'pending' || !answered.has(key));
}

/** Those that still wait for an answer. */
export function pendingRequests(home: string): ApprovalRequest[] {
  return listRequests(home).filter(
    (request) =>
      request.state === 'pending' &&
      !(request.atPrompt ? isAbandoned(home, request) : isConfirmed(home, request) || isGranted(home, request)),
  );
}

/** A host that is killed, or whose window is closed, does not say that its prompt is gone. */
function isAbandoned(home: string, { session }: ApprovalRequest): boolean {
  const agents = readHookParents(home).filter((parent) => parent.session === session && parent.isAgent);
  return agents.length > 0 && !agents.some(({ pid }) => isRunning(pid));
}

/** Whether the approval of another call has let the same effects through for the session. */
function isConfirmed(home: string, { session, confirms }: ApprovalRequest): boolean {
  return session !== undefined && confirms !== undefined && openApprovalHistory(home, session).isConfirmed(confirms);
}

/** Whether a grant or an allow rule has come to cover a held call, so that no answer would make a difference. */
function isGranted(home: string, { record, input, session, atPrompt }: ApprovalRequest): boolean {
  if (!record.call || atPrompt || record.layer !== 'classifier') return false;
  const call = { ...record.call, input, session };
  const { policyAt, machineFor } = createContext({ home });
  const verdict = attempt(() => judge(call, policyAt(call), machineFor(call)).verdict);
  // A model may block a pass again, as it did before.
  const isThrough = verdict?.decision === 'allow' || (verdict?.decision === 'pass' && !record.model);
  return isThrough && verdict.effects.some(({ ruling }) => ruling.layer === 'grant');
}

/** The one request whose id starts with `typed`. It throws if there is none, or more than one. */
export function findRequest(home: string, typed: string): ApprovalRequest {
  const found = findById(listRequests(home), typed, ({ key }) => key);
  if (!found) {
    throw new Error(`No call with the id "${typed}" is waiting: it may have run or expired. See "gatehouse pending".`);
  }
  return found;
}

/** Throws if an answer to the request would change nothing. */
export function requireAnswerable(home: string, request: ApprovalRequest): void {
  const id = idOf(request.key);
  if (request.atPrompt) throw new Error(`${id} waits at the agent's own prompt. Answer it there.`);
  if (isGranted(home, request))
    throw new Error(`A grant or an allow rule now covers ${id}, so it needs no answer. See "gatehouse grants".`);
}

/** Gives the person's answer, in place of any earlier one, and tells when it expires. */
export function answerRequest(home: string, shown: ApprovalRequest, state: 'approved' | 'rejected'): number {
  requireAnswerable(home, shown);
  const requests = openRequests(home);
  const request = requests.take(shown.key, shown.state);
  if (!request) throw new Error(`${idOf(shown.key)} has run, expired or been answered in the meantime.`);
  const { key, validMs, session, confirms, record } = request;
  const expires = Date.now() + validMs;
  requests.put({ ...request, state, expires });

  if (session !== undefined && confirms) {
    const history = openApprovalHistory(home, session);
    if (state === 'approved') history.confirm(confirms, record.subject);
    else history.unconfirm(confirms);
  }
  if (state === 'rejected') {
    const { host, subagent, call, span, effects } = record;
    const verdict = { ...render(rejected({ effects: [] }, idOf(key))), span, effects };
    recordVerdict(home, { host, subagent, session, call, verdict, durationMs: 0 });
  }
  return expires;
}

/** What a person should know before approving, besides the call itself. */
export function caveatsOf(home: string, { input, confirms, session }: ApprovalRequest): string[] {
  return [
    isHalted(home, session ?? EVERY_SESSION) &&
      'Its session is halted. The call can run once you resume that session, or in a later one.',
    isRedacted(input) &&
      'What looks like a secret is hidden. The agent chose that text, and it could be a host, a file or a program.',
    confirms !== undefined && 'Its effects can be undone, so they will also pass for the rest of that session.',
  ].filter((caveat) => caveat !== false);
}
