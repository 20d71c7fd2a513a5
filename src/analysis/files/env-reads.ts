import type { Effect, EffectOf } from '../../core/effect.ts';
import { isEnvFile } from '../../core/secrets/variables.ts';
import type { Analysis } from '../engine/analysis.ts';
import defer * as dotenv from '../programs/dotenv/reads.ts';

/** Whether an effect may show an env file that holds secrets. */
export function showsEnvFile(effect: Effect): effect is EffectOf<'read'> {
  const isShown = effect.kind === 'read' && effect.access === 'content' && effect.target.roles.includes('credential');
  return isShown && isEnvFile(effect.target.real.replace(/\*$/, ''));
}

/** Turns each read that shows only the names or plain settings of an env file into a use of it. */
export function settleEnvReads(analysis: Analysis): void {
  for (const effect of analysis.effects.soFar)
    if (showsEnvFile(effect) && dotenv.showsNoSecret(analysis, effect))
      analysis.effects.replace(effect, { ...effect, access: 'use' });
}
