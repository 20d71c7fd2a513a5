import type { EffectOf } from '../../core/effect.ts';
import type { Command } from '../engine/command.ts';

/** Adds what a handler has found out to the service effect that the entry has reported for a line. */
export function amend({ analysis: { effects }, frame }: Command, facts: Partial<EffectOf<'service'>>): undefined {
  const effect = effects.soFar.findLast(
    ({ kind, invocation }) => kind === 'service' && invocation === frame.invocation,
  );
  if (effect?.kind === 'service') effects.replace(effect, { ...effect, ...facts });
}
