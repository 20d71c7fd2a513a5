import type { Effect } from '../../model/effect.ts';
import { isLiteral } from '../../model/text.ts';
import { isPattern } from './pattern.ts';

const IGNORE_FILE = /(?:\/\.\w*ignore|\/git\/ignore|\/info\/exclude)$/i;

/** What git ignores now says nothing about a call that may itself change that, so there its reads take every file. */
export function withSureSieves(effects: readonly Effect[]): readonly Effect[] {
  const isAtStake = (effect: Effect): boolean => effect.kind === 'read' && effect.sieve === 'unignored';
  if (!effects.some(isAtStake) || !effects.some(mayUnignore)) return effects;
  return effects.map((effect) => (isAtStake(effect) ? { ...effect, sieve: undefined } : effect));
}

function mayUnignore(effect: Effect): boolean {
  if (effect.kind === 'write' || effect.kind === 'delete') {
    const { real } = effect.target;
    return IGNORE_FILE.test(real) || isPattern(real) || !isLiteral(real);
  }
  const { program, args } = effect.invocation;
  if (program !== 'git' || effect.kind === 'read') return false;
  const isForced = args.some((word) => /^-[a-zA-Z]*f|^--f/.test(word) || !isLiteral(word));
  return args.includes('update-index') || (isForced && (args.includes('add') || args.includes('stage')));
}
