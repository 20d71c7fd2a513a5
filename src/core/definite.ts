import { isLoopback } from './address.ts';
import type { Act } from './effect.ts';
import { isResolved } from './text/holes.ts';

/**
 * Whether an act falls short of definite harm: it is not understood, its target is computed, or it only fetches or
 * starts something. Such an act does not count against code that the project already had.
 */
export function isIndefinite(act: Act): boolean {
  switch (act.kind) {
    case 'unknown':
      return act.cause !== 'limit' && act.cause !== 'time';
    case 'read':
    case 'write':
    case 'delete': {
      const { zone, roles } = act.target;
      return roles.length === 0 && (zone === 'unresolved' || (act.kind === 'write' && act.mode === 'create'));
    }
    case 'run':
      return act.code !== 'downloaded' && act.code !== 'project';
    case 'network':
      return (
        !isResolved(act.host) ||
        isLoopback(act.host) ||
        (act.direction === 'fetch' && (act.carries === 'nothing' || act.carries === 'unknown'))
      );
    case 'service':
      return act.service === 'HTTP' && act.action !== 'merge' && !isResolved(act.host ?? '');
    case 'install':
      return act.scope !== 'global';
    case 'signal':
      return act.target === 'id';
    default:
      return false;
  }
}
