import { type Effect, type Role, sharesFiles } from './effect.ts';

/**
 * Labels for searching the ledger after an incident. An effect makes or runs a `download`; runs `foreign-code`, which
 * is downloaded or hidden; talks to a `host`; changes a file `outside` the workspace; sets up `persistence`; may give
 * away a `credential`; or shows a deployment's `settings` or logs.
 */
export type Tag = 'download' | 'foreign-code' | 'host' | 'outside' | 'persistence' | 'credential' | 'settings';

const RUNS_LATER: readonly Role[] = ['startup', 'autorun'];

/** `undefined` if it has none. */
export function tagsOf(effect: Effect): Tag[] | undefined {
  const tags = ownTags(effect).filter((tag) => tag !== false);
  if (effect.place.kind === 'ssh' && !tags.includes('host')) tags.push('host');
  return tags.length > 0 ? tags : undefined;
}

function ownTags(effect: Effect): (Tag | false)[] {
  switch (effect.kind) {
    case 'read':
      return [effect.access === 'content' && effect.target.roles.includes('credential') && 'credential'];
    case 'write':
      return [
        effect.provenance === 'downloaded' && 'download',
        effect.provenance === 'credential' && 'credential',
        effect.target.zone !== 'workspace' && sharesFiles(effect.place) && 'outside',
        effect.target.roles.some((role) => RUNS_LATER.includes(role)) && 'persistence',
      ];
    case 'delete':
      return [effect.target.zone !== 'workspace' && sharesFiles(effect.place) && 'outside'];
    case 'run':
      return effect.code === 'project' || effect.code === 'outside' ? [] : ['download', 'foreign-code'];
    case 'install':
    case 'restore':
      return ['download', 'foreign-code'];
    case 'network':
      return ['host', effect.carries === 'secret' && 'credential'];
    case 'push':
      return ['host'];
    case 'service':
      return [effect.host !== undefined && 'host', effect.showsSettings === true && 'settings'];
    case 'system':
      return [effect.action === 'persist' && 'persistence'];
    case 'secret':
      return ['credential'];
    default:
      return [];
  }
}
