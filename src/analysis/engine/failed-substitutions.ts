import type { Effect } from '../../core/effect.ts';
import type { FileSystem } from '../files/file-system.ts';

/**
 * A substitution that fails prints nothing, and `rm -rf /tmp/$(…)` then takes all of `/tmp`. So a call that changes files
 * is followed a second time, with every substitution that may fail left empty.
 */

export function mayDamageFiles(effect: Effect): boolean {
  return damageOf(effect) !== undefined;
}

/** What the second reading damages and the first does not. */
export function furtherDamage(first: readonly Effect[], second: readonly Effect[], fileSystem: FileSystem): Effect[] {
  const known = new Set([undefined, ...first.map(damageOf)]);
  return second.filter((effect) => !known.has(damageOf(effect)) && hitsSomething(effect, fileSystem));
}

/** Tells one piece of damage from another. */
function damageOf(effect: Effect): string | undefined {
  if (effect.kind === 'git')
    return effect.action === 'discard' ? JSON.stringify([effect.loss, effect.drops]) : undefined;
  const damages = effect.kind === 'delete' || (effect.kind === 'write' && effect.mode !== 'create');
  return damages ? `${effect.kind} ${effect.target.real}` : undefined;
}

/** A path at which there is nothing is no loss, and content cannot be written to a folder. */
function hitsSomething(effect: Effect, { files }: FileSystem): boolean {
  if (effect.kind !== 'delete' && effect.kind !== 'write') return 'loss' in effect && effect.loss === 'unsaved';
  const { real, zone } = effect.target;
  if (zone === 'unresolved' || zone === 'remote') return zone === 'remote';
  const writesContent = effect.kind === 'write' && effect.mode !== 'attributes';
  return files.matches(real, { hidden: true })?.length !== 0 && !(writesContent && files.isDirectory(real));
}
