import { touchesMovedWork } from '../../../analysis/files/misplaced-work.ts';
import { type Effect, type EffectOf, isReversible, sharesFiles } from '../../../core/effect.ts';
import type { Machine } from '../../../core/machine.ts';
import { isPattern } from '../../../core/paths/glob.ts';
import { describeUndo } from '../../../core/render.ts';
import { isLiteral } from '../../../core/text/holes.ts';
import { messageOf } from '../../../core/util/errors.ts';
import type { Verdict } from '../../../core/verdict.ts';
import { PLATFORM } from '../../../platform/locations.ts';
import type { Damage, Saved, SaveRequest } from './save.ts';

function isDamage(effect: Effect, machine: Machine): effect is Damage {
  if (!sharesFiles(effect.place)) return false;
  if (effect.kind === 'write') return overwrites(effect, machine);
  if (effect.kind === 'delete') return effect.erases || effect.loss !== 'nothing' || effect.target.zone === 'workspace';
  return effect.kind === 'git' && (effect.action === 'discard' || effect.drops !== undefined);
}

/** In a temp folder, only a repository holds work, and what was moved there. */
function overwrites({ mode, target: { real, zone } }: EffectOf<'write'>, machine: Machine): boolean {
  if ((mode !== 'replace' && mode !== 'edit') || zone === 'remote') return false;
  if (zone === 'temp' && !machine.repository(real) && !touchesMovedWork(real, machine, PLATFORM)) return false;
  // A name that is not UTF-8 has lost bytes here, so it cannot be looked up.
  return isPattern(real) || !isLiteral(real) || real.includes('\uFFFD') || machine.entry(real) !== undefined;
}

/**
 * Saves what a call would lose, and notes in the verdict how that went. A call that would go ahead unsaved
 * becomes an ask. If the person has approved it already, or the loss is only a guess, they get a warning instead.
 */
export async function withLossesSaved(
  verdict: Verdict,
  request: SaveRequest,
): Promise<{ verdict: Verdict; warning?: string }> {
  if (request.limits.callMiB === 0) return { verdict };
  const damage = request.effects.filter((effect) => isDamage(effect, request.machine));
  if (damage.every((effect) => effect.kind !== 'write' && isReversible(effect))) return { verdict };
  const { isStored, gaps, losesWork, isGuess } = await import('./save.ts')
    .then(({ saveLosses }) => saveLosses(damage, request))
    .catch((error): Saved => ({ isStored: false, gaps: [`saving failed (${messageOf(error)})`], losesWork: true }));
  const undo = { isStored, gaps };
  const noted = { ...verdict, undo };
  if (gaps.length === 0) return { verdict: isStored && !isGuess ? noted : verdict };
  if (verdict.decision === 'ask') return { verdict: noted };
  const { cause, effect, effects } = verdict;
  const isApproved = cause.kind === 'approved' || cause.kind === 'answered';
  if (isApproved || !losesWork) return { verdict: noted, warning: describeUndo(undo) };
  const ask = { decision: 'ask', layer: 'person', rule: 'gate.unsaved', retry: 'after-approval' } as const;
  return { verdict: { ...ask, cause: { kind: 'unsaved', undo }, effect, effects } };
}
