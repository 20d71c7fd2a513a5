import type { Call } from '../core/call.ts';
import type { Effect } from '../core/effect.ts';
import type { Machine } from '../core/machine.ts';
import { isPattern } from '../core/paths/glob.ts';
import type { Policy } from '../core/policy/policy.ts';
import type { GateContext } from './context.ts';
import type { Origin } from './interface.ts';
import { type JudgedCall, judge } from './judge.ts';

interface PendingCall extends Pick<GateContext, 'home' | 'env'> {
  readonly call: Call;
  readonly policy: Policy;
  readonly machine: Machine;
  /** When the gate got the call, in milliseconds since 1970. Time limits count from then, as the host's does. */
  readonly started: number;
}

/** A call with the ladder's verdict on it, and all that the model and the person need to take it from there. */
export type CallUnderReview = PendingCall & JudgedCall;

export function judgeCall(pending: PendingCall): CallUnderReview {
  return { ...pending, ...judge(pending.call, pending.policy, pending.machine) };
}

/**
 * Judges a call from a host. Folders that the host's command line adds to the workspace (`--add-dir`) are slow to find,
 * so they are looked up, and the call is judged again, only if they could matter.
 */
export async function judgeInHost(
  { home, env, policyAt, machineFor }: GateContext,
  call: Call,
  origin: Origin,
  started: number,
): Promise<CallUnderReview> {
  const first = judgeCall({ home, env, call, policy: policyAt(call), machine: machineFor(call, origin), started });
  const damagesTemp = first.effects.some((effect) => damagesTempFile(effect, first.machine));
  const added = first.verdict.decision !== 'allow' || damagesTemp ? await origin.findFolders?.() : undefined;
  return added?.length ? judgeCall({ ...first, machine: machineFor(call, origin, added) }) : first;
}

/** An added folder may lie in a temp folder, and its files are then work that has to be saved. */
function damagesTempFile(effect: Effect, machine: Machine): boolean {
  if ((effect.kind !== 'delete' && effect.kind !== 'write') || effect.target.zone !== 'temp') return false;
  const { real } = effect.target;
  if (effect.kind === 'delete') return true;
  return (
    effect.mode !== 'create' && (isPattern(real) || (machine.entry(real) !== undefined && !machine.isOwnFile?.(real)))
  );
}
