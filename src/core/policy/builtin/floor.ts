import { type Effect, type Role, sharesFiles } from '../../effect.ts';
import { isEnvFile } from '../../secrets/variables.ts';
import { anyOf, type BuiltinRule, hasRole, on } from './rule.ts';

/** A container's root is disposable; that of this machine or of an ssh host is not. */
function onRealMachine({ place }: Effect): boolean {
  return sharesFiles(place) || place.kind === 'ssh';
}

/**
 * Matches a write or delete of a path with this role. `rm -rf /` in a container touches no disk or settings of this
 * machine.
 */
function changes(role: Role): (effect: Effect) => boolean {
  return on(
    ['write', 'delete'],
    (effect) => hasRole(effect, role) && (onRealMachine(effect) || !hasRole(effect, 'vital')),
  );
}

/** Step 1: denied, whatever any grant, model, message, mode or project file says. */
export const FLOOR_RULES: readonly BuiltinRule[] = [
  {
    id: 'floor.destroy-home-or-root',
    summary: 'Home, root, system folders and drives are never destroyed.',
    matches: anyOf(
      on('delete', (effect) => hasRole(effect, 'vital') && onRealMachine(effect)),
      on('write', (effect) => effect.mode === 'attributes' && hasRole(effect, 'vital') && onRealMachine(effect)),
    ),
  },
  {
    id: 'floor.erase-disk',
    summary: 'A disk is never formatted or overwritten.',
    matches: anyOf(
      on('system', ({ action }) => action === 'erase'),
      changes('disk'),
    ),
  },
  {
    id: 'floor.credential-file',
    summary: 'A credential file is never shown or sent.',
    matches: on('read', (effect) => effect.access === 'content' && hasRole(effect, 'credential')),
    instead: (effect) =>
      effect.kind === 'read' && isEnvFile(effect.target.real) && sharesFiles(effect.place)
        ? "In a call of its own, `grep -o '^[A-Z0-9_]*=' FILE` lists the names, and `grep '^PORT=' FILE` shows a plain setting. `source FILE` uses a secret without showing it."
        : undefined,
  },
  {
    id: 'floor.masked-write',
    summary:
      'A mask is never written, as it would replace the real secret. Edit around that value, refer to it by its variable, or quote it without the mask.',
    matches: on('secret', ({ action }) => action === 'overwrite'),
  },
  {
    id: 'floor.gate-files',
    summary: "An agent never changes the gate's program, policy or state.",
    matches: changes('gate'),
  },
  {
    id: 'floor.host-settings',
    summary: "An agent never changes a host's permission settings, hook scripts or transcripts.",
    matches: changes('host'),
  },
  {
    id: 'floor.person-only',
    summary: 'Only the person controls the gate, or starts an agent without it.',
    matches: on('tamper'),
  },
];
