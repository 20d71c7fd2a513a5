import { type Call, subjectOf } from '../../core/call.ts';
import { approvalNotice } from '../../core/render.ts';
import { attempt } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { type ApprovalRequest, idOf, openRequests } from '../../state/approvals/requests.ts';
import defer * as matching from './matching.ts';

/** Keeps a session's requests up to date as it goes on. Only `putRequest` throws, as nothing else here decides a call. */

/** Tells a call by its text alone. Unlike its identity, that takes no analysis. */
export function spellingOf(call: Call): string {
  return nameFor(JSON.stringify([call.tool, call.cwd, subjectOf(call)]));
}

function requestsOf(home: string, session: string | undefined): ApprovalRequest[] {
  return attempt(() => openRequests(home).ofSession(session)) ?? [];
}

function withdraw(home: string, requests: readonly ApprovalRequest[]): void {
  for (const { key, state } of requests) openRequests(home).take(key, state);
}

/** A call is no longer stopped, so it has no use for an answer. An approval that was left would let it run again. */
export function noteGoingAhead(home: string, call: Call): void {
  const requests = requestsOf(home, call.session);
  withdraw(
    home,
    requests.filter(({ spelling, state }) => state !== 'rejected' && spelling === spellingOf(call)),
  );
}

/** Lists a call as waiting, in place of the session's request for the same text with other commits or scripts. */
export function putRequest(home: string, request: ApprovalRequest): void {
  const isOutdated = ({ key, state, spelling }: ApprovalRequest): boolean =>
    state === 'pending' && spelling === request.spelling && key !== request.key;
  withdraw(home, requestsOf(home, request.session).filter(isOutdated));
  openRequests(home).put(request);
}

/** A call has run. If that was after the host's prompt, it no longer waits there, nor for a run that has ended. */
export async function noteRun(home: string, call: Call): Promise<void> {
  const prompt = requestsOf(home, call.session).find(
    ({ atPrompt, spelling }) => atPrompt && (spelling === undefined || spelling === spellingOf(call)),
  );
  if (!prompt) return;
  const same = (attempt(() => openRequests(home).list()) ?? []).filter(
    (request) => request.state !== 'rejected' && matching.identityOf(request) === matching.identityOf(prompt),
  );
  withdraw(home, [prompt]);
  withdraw(home, await matching.usableBy(home, call.session, same).catch(() => []));
}

/** The session has moved on, so none of its prompts is still open. */
export function closePrompts(home: string, session: string | undefined): void {
  withdraw(
    home,
    requestsOf(home, session).filter(({ atPrompt }) => atPrompt),
  );
}

/** The session is over, and a later run may take over its answers. */
export function noteSessionEnd(home: string, session: string | undefined): void {
  closePrompts(home, session);
  for (const request of requestsOf(home, session)) openRequests(home).leave(request);
}

/** What to tell the agent of its approved calls. It hears of each once as it works, and once more before it ends its turn. */
export function announceApprovals(
  home: string,
  session: string | undefined,
  occasion: 'working' | 'stopping',
): string | undefined {
  const approved = requestsOf(home, session).filter(
    (request) => request.state === 'approved' && openRequests(home).announce(request, occasion),
  );
  return approved.map(({ key, record }) => approvalNotice(idOf(key), record.subject)).join(' ') || undefined;
}
