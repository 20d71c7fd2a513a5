import type { Effect, EffectOf, FileFilter } from '../../core/effect.ts';
import { isPattern, overlaps, patternBase } from '../../core/paths/glob.ts';
import { isLiteral } from '../../core/text/holes.ts';

const IGNORE_FILE = /(?:\/\.\w*ignore|\/git\/ignore|\/info\/exclude)$/i;
/** Past this many writes, any glob is taken to meet one. */
const MAX_WRITES = 100;

/** What is on disk now says nothing about a call that may itself change it, so there its reads take more files. */
export function withoutStaleFilters(effects: readonly Effect[]): readonly Effect[] {
  const dependsOnDisk = (effect: Effect): effect is EffectOf<'read'> =>
    effect.kind === 'read' &&
    (effect.fileFilter?.skipsIgnored === true ||
      effect.fileFilter?.skipsHidden === true ||
      isPattern(effect.target.real));
  if (!effects.some(dependsOnDisk)) return effects;
  const unignores = effects.some(mayUnignore);
  const written = effects.flatMap((effect) => (effect.kind === 'write' ? effect.target.real : []));
  const changesGlobbing = effects.some((effect) => effect.kind === 'unknown' && /glob/i.test(effect.what));
  const mayGrow = (glob: string): boolean =>
    changesGlobbing ||
    written.length > MAX_WRITES ||
    written.some((path) => !isLiteral(path) || overlaps(glob, patternBase(path)));
  return effects.map((effect) => {
    if (!dependsOnDisk(effect)) return effect;
    const { real } = effect.target;
    const fileFilter: FileFilter = {
      ...effect.fileFilter,
      ...(unignores && { skipsIgnored: false, skipsHidden: false }),
      ...(isPattern(real) && mayGrow(real) && { mayGrow: true }),
    };
    return { ...effect, fileFilter };
  });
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
