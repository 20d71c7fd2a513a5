import type { Call } from '../core/call.ts';
import type { Effect } from '../core/effect.ts';
import type { Machine } from '../core/machine.ts';
import { isPattern } from '../core/paths/glob.ts';
import type { Policy } from '../core/policy/policy.ts';
import type { Origin } from './interface.ts';
import { type JudgedCall, judge } from './judge.ts';
import type { Setting } from './setting.ts';

/** Judges a call, and again with the folders on the host's command line if they could matter. A routine call reads no process. */
export async function judgeInHost(
  setting: Setting,
  call: Call,
  policy: Policy,
  origin: Origin,
): Promise<{ judgement: JudgedCall; machine: Machine }> {
  const judgeWith = (added: readonly string[]): { judgement: JudgedCall; machine: Machine } => {
    const machine = setting.machineFor(call, origin, added);
    return { machine, judgement: judge(call, policy, machine) };
  };
  const first = judgeWith([]);
  const { verdict, effects } = first.judgement;
  const damagesTemp = effects.some((effect) => damagesTempFile(effect, first.machine));
  const added = verdict.decision !== 'allow' || damagesTemp ? await origin.findFolders?.() : undefined;
  return added?.length ? judgeWith(added) : first;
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
