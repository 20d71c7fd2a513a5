import { type Effect, isReversible, sharesFiles } from '../../model/effect.ts';
import { messageOf } from '../../model/errors.ts';
import type { Verdict } from '../../model/verdict.ts';
import type { Removal, Saved, Scene } from './save.ts';

function takesAway(effect: Effect): effect is Removal {
  if (!sharesFiles(effect.place)) return false;
  if (effect.kind === 'delete') return effect.loss !== 'nothing' || effect.target.zone === 'workspace';
  return effect.kind === 'git' && (effect.action === 'discard' || effect.drops !== undefined);
}

/**
 * Saves what a call would lose, and says in the verdict's reason how that went. The decision never depends on it. Where
 * something stays unsaved and no prompt will show the reason, there is a warning for the person.
 */
export async function withLossesSaved(
  verdict: Verdict,
  effects: readonly Effect[],
  scene: Scene,
): Promise<{ verdict: Verdict; warning?: string }> {
  const removals = effects.filter(takesAway);
  if (removals.every(isReversible) || scene.limits.callMiB === 0) return { verdict };
  const { isStored, gaps } = await import('./save.ts')
    .then(({ saveLosses }) => saveLosses(removals, scene))
    .catch((error): Saved => ({ isStored: false, gaps: [`saving failed (${messageOf(error)})`] }));
  const noting = (note: string): Verdict => ({ ...verdict, reason: `${verdict.reason} ${note}` });
  if (gaps.length === 0) return { verdict: isStored ? noting('A copy is saved for "gatehouse undo".') : verdict };
  const warning = `${isStored ? 'Only part of this can' : 'This cannot'} be undone: ${gaps.join('; ')}.`;
  return { verdict: noting(warning), ...(verdict.decision !== 'ask' && { warning }) };
}
