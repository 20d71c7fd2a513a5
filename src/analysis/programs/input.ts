import type { EffectOf } from '../../core/effect.ts';
import { UNKNOWN } from '../../core/text/holes.ts';
import type { Command } from '../engine/command.ts';

/** Input of which nothing is known is most likely the file that was read last. This is a guess, fit only to find harm. */
export function likelyInputFile({ stdin, analysis, frame }: Command): EffectOf<'read'> | undefined {
  const source = analysis.effects.soFar.findLast(({ invocation }) => invocation !== frame.invocation);
  return stdin === UNKNOWN && source?.kind === 'read' && source.access === 'content' ? source : undefined;
}
