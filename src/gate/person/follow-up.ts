import type { Call } from '../../core/call.ts';
import { approvalNotice } from '../../core/render.ts';
import { attempt } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { type ApprovalRequest, idOf, openRequests } from '../../state/approvals/requests.ts';
import { EVERY_SESSION, isHalted } from '../../state/recovery/halted.ts';
import type { Origin } from '../interface.ts';
import defer * as matching from './matching.ts';

/** Keeps a session's requests up to date as it goes on. Only `putRequest` throws, as nothing else here decides a call. */

/** Tells a call by its text alone. Unlike its identity, that takes no analysis. A command's options are left out. */
export function spellingOf({ tool, input, cwd, needsPerson = false }: Call): string {
  return nameFor(JSON.stringify([tool, cwd, tool === 'Bash' ? input.command : input, needsPerson]));
}

const OCCASIONS = ['working', 'stopping'] as const;
export type Occasion = (typeof OCCASIONS)[number];

function requestsOf(home: string, session: string | undefined): ApprovalRequest[] {
  return attempt(() => openRequests(home).ofSession(session)) ?? [];
}

function withdraw(home: string, requests: readonly ApprovalRequest[]): void {
  for (const { key, state } of requests) openRequests(home).take(key, state);
}

/** A call is no longer stopped, so it has no use for an answer. An approval that was left would let it run again. */
export function withdrawRequestsFor(home: string, call: Call): void {
  const requests = requestsOf(home, call.session);
  withdraw(
    home,
    requests.filter(({ spelling, state }) => state !== 'rejected' && spelling === spellingOf(call)),
  );
}

/** Lists a call as waiting, in place of the session's request for the same text with other commits or scripts. */
export function putRequest(home: string, request: ApprovalRequest): void {
  const requests = openRequests(home);
  for (const earlier of requestsOf(home, request.session)) {
    if (earlier.spelling !== request.spelling || earlier.key === request.key) continue;
    if (earlier.state === 'pending') requests.take(earlier.key, 'pending');
    // The agent has made the call again, and the approval did not fit, so it is no news any more.
    else for (const occasion of OCCASIONS) requests.announce(earlier, occasion);
  }
  const waiting = requests.find(request.key, 'pending');
  const isRepeat = waiting !== undefined && waiting.atPrompt === request.atPrompt;
  requests.put({ ...request, since: isRepeat ? waiting.since : Date.now() });
}

/** A result may come with another folder or input than its call had. */
function isFor({ callId, spelling, record }: ApprovalRequest, call: Call, resultId: string | undefined): boolean {
  if (callId !== undefined && resultId !== undefined) return callId === resultId;
  return spelling !== undefined && call.tool === 'Bash'
    ? spelling === spellingOf(call)
    : record.call?.tool === call.tool;
}

/** A call has run. If that was after the host's prompt, it no longer waits there, nor for a run that has ended. */
export async function noteRun(home: string, call: Call, callId: string | undefined): Promise<void> {
  const prompt = requestsOf(home, call.session).find((request) => request.atPrompt && isFor(request, call, callId));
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

/** The session has a new message, so it is not over, even if it once was. */
export function noteMessage(home: string, session: string | undefined): void {
  closePrompts(home, session);
  for (const request of requestsOf(home, session)) openRequests(home).resume(request);
}

/**
 * What to tell the agent of its approved calls. It hears of each once as it works, and once more before it ends its turn.
 * A subagent hears only of its own, and a halted session of none.
 */
export function announceApprovals(home: string, { session, subagent }: Origin, occasion: Occasion): string | undefined {
  const approved = requestsOf(home, session).filter(
    (request) =>
      request.state === 'approved' &&
      (subagent === undefined || subagent === request.record.subagent) &&
      attempt(() => isHalted(home, session ?? EVERY_SESSION)) === false &&
      openRequests(home).announce(request, occasion),
  );
  return approved.map(({ key, record }) => approvalNotice(idOf(key), record.subject)).join(' ') || undefined;
}
