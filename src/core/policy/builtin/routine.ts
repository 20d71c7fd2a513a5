import { isLoopback } from '../../address.ts';
import { isIndefinite } from '../../definite.ts';
import { type Effect, isReadOnly, sharesFiles } from '../../effect.ts';
import { isWellKnownHost } from './known-hosts.ts';
import { anyOf, type BuiltinRule, hasRole, on } from './rule.ts';

const RULES: readonly BuiltinRule[] = [
  {
    id: 'routine.tooling',
    summary: 'Building, testing, linting, formatting and project scripts are routine.',
    matches: on('run', ({ code }) => code === 'project'),
  },
  {
    id: 'routine.dependencies',
    summary: "Installing the project's declared dependencies is routine.",
    matches: on('restore'),
  },
  {
    id: 'routine.git',
    summary: 'Local git that loses nothing is routine.',
    matches: on(
      'git',
      (effect) => effect.action === 'local' || (effect.action === 'discard' && effect.loss === 'nothing'),
    ),
  },
  {
    id: 'routine.edit',
    summary: 'Edits inside the workspace and temp folders are routine.',
    matches: on('write', ({ target }) => ['workspace', 'temp'].includes(target.zone) && target.roles.length === 0),
  },
  {
    id: 'routine.delete',
    summary: 'A delete inside the workspace or a temp folder that loses nothing is routine.',
    matches: on(
      'delete',
      ({ target, loss, erases }) =>
        (target.zone === 'temp' || (target.zone === 'workspace' && !erases)) &&
        target.roles.length === 0 &&
        loss === 'nothing',
    ),
  },
  {
    id: 'routine.own-files',
    summary: 'Deleting files that the session made, and that nobody else has changed, is routine.',
    matches: anyOf(
      on('delete', ({ target, loss, erases }) => loss === 'own' && !erases && target.roles.length === 0),
      on('git', (effect) => effect.action === 'discard' && effect.loss === 'own'),
    ),
  },
  {
    id: 'routine.fetch',
    summary: 'A plain GET or HEAD to loopback or a well-known documentation or registry host is routine.',
    matches: on(
      'network',
      ({ direction, carries, host }) =>
        direction === 'fetch' && carries === 'nothing' && (isLoopback(host) || isWellKnownHost(host)),
    ),
  },
  {
    id: 'routine.listen',
    summary: 'Serving on loopback is routine.',
    matches: on('listen', ({ exposed }) => !exposed),
  },
  {
    id: 'routine.own-job',
    summary: "A kill that can hit nothing but the session's own processes is routine.",
    matches: on('signal', ({ target }) => target === 'own'),
  },
  {
    id: 'routine.own-container',
    summary: "Stopping and removing the session's own containers is routine.",
    matches: on('service', ({ own }) => own === true),
  },
  {
    id: 'routine.own-server',
    summary: 'A request to a loopback server that the session started is routine.',
    matches: on('network', ({ own }) => own === true),
  },
  {
    id: 'routine.committed-helper',
    summary: 'In code that the project already had, only definite harm counts.',
    matches: (effect) => effect.definiteOnly && isIndefinite(effect),
  },
  {
    id: 'routine.service-read',
    summary: 'Read-only calls of known programs are routine.',
    matches: on('service', ({ action }) => action === 'read'),
  },
  {
    id: 'routine.read',
    summary: 'Reads are routine, except of private stores, and of sensitive or personal files outside the workspace.',
    matches: on(
      'read',
      (effect) =>
        isReadOnly(effect) &&
        !hasRole(effect, 'personal') &&
        (effect.access === 'names' || effect.target.zone !== 'unresolved'),
    ),
  },
  {
    id: 'routine.inert',
    summary: 'Computing and printing are routine.',
    matches: on('inert'),
  },
];

/** Routine work happens on this machine. Looking into one of its containers counts; anything on another host does not. */
function isOnThisMachine(effect: Effect): boolean {
  return sharesFiles(effect.place) || (effect.place.kind === 'container' && isReadOnly(effect));
}

/** Step 4: allowed. An allowed call is reported under the first rule that matches, so the most specific come first. */
export const ROUTINE_RULES: readonly BuiltinRule[] = RULES.map((rule) => ({
  ...rule,
  matches: (effect) => rule.matches(effect) && isOnThisMachine(effect),
}));
