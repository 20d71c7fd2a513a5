import type { Effect } from '../../core/effect.ts';
import { type BareCall, effectIdentity } from '../../core/ladder/identity.ts';
import type { Verdict } from '../../core/verdict.ts';
import { nameFor } from '../../platform/hash.ts';
import { processTable } from '../../platform/processes/table.ts';
import { type ApprovalRequest, keyFor, openRequests } from '../../state/approvals/requests.ts';
import { readHookParents } from '../../state/recovery/hook-parents.ts';
import { listSessions } from '../../state/session/session.ts';

/** Which requests, and so which of the person's answers, belong to a call. */

/** The requests that a session may use: its own, and then those of sessions that have ended. */
export async function usableBy(
  home: string,
  session: string | undefined,
  requests: readonly ApprovalRequest[],
): Promise<ApprovalRequest[]> {
  const usable = requests.filter((request) => request.session === session);
  for (const request of requests) {
    if (request.session !== session && (await hasEnded(home, request, session))) usable.push(request);
  }
  return usable;
}

/** Whether the session that made a request is over, as far as the host has said so or its processes show it. */
async function hasEnded(home: string, request: ApprovalRequest, successor: string | undefined): Promise<boolean> {
  const requests = openRequests(home);
  if (request.session === undefined || requests.isLeft(request)) return true;
  const agents = readHookParents(home).filter(({ session, isAgent }) => session === request.session && isAgent);
  const running = agents.length > 0 && (await processTable.read(agents.map(({ pid }) => pid)).catch(() => undefined));
  if (running) return !running.some((process) => agents.some(({ start }) => start === process.start));
  // With neither sign, a run counts as a later one if it began after the request and has not made the same one itself.
  const began = listSessions(home).find(({ id }) => id === successor)?.began ?? '';
  return began > request.record.time && !requests.find(keyFor(identityOf(request), successor), 'pending');
}

/** The identity of a request's call. It is the key of a request that was stored without one. */
export function identityOf({ identity, key }: ApprovalRequest): string {
  return identity ?? key;
}

/** The identities of the effects that keep a call from being allowed. A rejection covers every call that has them all. */
export function objectionsTo(bare: BareCall, { effects }: Verdict): string[] {
  const identity = (effect: Effect): string =>
    nameFor(effectIdentity(bare, effect.kind === 'push' ? { ...effect, commits: undefined } : effect));
  return [...new Set(effects.flatMap(({ effect, ruling }) => (ruling.decision === 'allow' ? [] : identity(effect))))];
}

export function coversEffects({ objections = [], record }: ApprovalRequest, bare: BareCall, own: string[]): boolean {
  const isSameWorkspace = record.call?.workspace === bare.call.workspace;
  return isSameWorkspace && objections.length > 0 && objections.every((each) => own.includes(each));
}
