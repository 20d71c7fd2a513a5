import type { Effect } from '../../core/effect.ts';
import { type BareCall, callIdentity, effectIdentity } from '../../core/ladder/identity.ts';
import { isStopped, type Verdict } from '../../core/verdict.ts';
import { attempt } from '../../platform/files.ts';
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
  if (request.proxy !== undefined) return !isRunning(request.proxy);
  const agents = readHookParents(home).filter(({ session, isAgent }) => session === request.session && isAgent);
  const running = agents.length > 0 && (await processTable.read(agents.map(({ pid }) => pid)).catch(() => undefined));
  if (running) return !running.some((process) => agents.some(({ start }) => start === process.start));
  // With neither sign, a run counts as a later one if it began after the request and has not made the same one itself.
  const began = listSessions(home).find(({ id }) => id === successor)?.began ?? '';
  return began > request.record.time && !requests.find(keyFor(identityOf(request), successor), 'pending');
}

export function isRunning(pid: number): boolean {
  return attempt(() => process.kill(pid, 0)) ?? false;
}

/** The identity of a request's call. It is the key of a request that was stored without one. */
export function identityOf({ identity, key }: ApprovalRequest): string {
  return identity ?? key;
}

/** What an approval is bound to. For a push whose commits are not known yet, that includes what they will be made from. */
export function boundIdentity(bare: BareCall): string {
  const sources = bare.effects.flatMap((effect) => (effect.kind === 'push' && effect.dependsOn) || []);
  const states = [...new Set(sources.map(({ root }) => root))].map((root) =>
    bare.machine.repository(root)?.fingerprint(sources.some((each) => each.root === root && each.files)),
  );
  return callIdentity(bare) + (states.length > 0 ? nameFor(JSON.stringify(states)) : '');
}

/** The key of a request that was stored without an identity. It says nothing of a push's address and commits. */
export function unboundIdentity(bare: BareCall): string {
  const unbound = { addresses: undefined, commits: undefined, dependsOn: undefined };
  const effects = bare.effects.map((effect) => (effect.kind === 'push' ? { ...effect, ...unbound } : effect));
  return callIdentity({ ...bare, effects });
}

/** The identities of the effects that stop a call. A rejection covers every call that has them all. */
export function objectionsTo(bare: BareCall, { effects }: Verdict): string[] {
  const stopping = effects.filter(({ ruling }) => isStopped(ruling));
  // A model blocks a call as a whole, for effects on which the ladder has no opinion.
  const faulted = stopping.length > 0 ? stopping : effects.filter(({ ruling }) => ruling.decision === 'pass');
  return [...new Set(faulted.map(({ effect }) => objectionTo(bare, effect)))];
}

export function coversEffects({ objections = [], record }: ApprovalRequest, bare: BareCall, verdict: Verdict): boolean {
  if (objections.length === 0 || record.call?.workspace !== bare.call.workspace) return false;
  const own = verdict.effects.flatMap(({ effect }): Effect[] =>
    effect.kind === 'push' && effect.mode === 'force' ? [effect, { ...effect, mode: 'update' }] : [effect],
  );
  const identities = new Set(own.map((effect) => objectionTo(bare, effect)));
  return objections.every((each) => identities.has(each));
}

/** A push is the same whatever it sends, and whatever the name of its remote. */
function objectionTo(bare: BareCall, effect: Effect): string {
  if (effect.kind === 'push') {
    const remote = effect.addresses?.length ? '' : effect.remote;
    return nameFor(effectIdentity(bare, { ...effect, remote, commits: undefined, dependsOn: undefined }));
  }
  // What is published or applied depends on the folder, and what an MCP tool acts on is in its input.
  const { tool, input } = bare.call;
  const target = tool.startsWith('mcp__') ? input : effect.kind === 'service' && effect.invocation.cwd;
  return nameFor(JSON.stringify([effectIdentity(bare, effect), target]));
}
