import { isIndefinite } from '../../../core/definite.ts';
import type { Effect, EffectOf } from '../../../core/effect.ts';
import { isWithin } from '../../../core/paths/path.ts';
import { isResolved } from '../../../core/text/holes.ts';
import type { Command } from '../../engine/command.ts';

/**
 * Decides which effects of a test or a module are definite harm. If a fact cannot be looked up, the worst is assumed.
 */

const GUARDED = ['credential', 'private', 'gate', 'host', 'vital', 'disk', 'startup'];

function isGuarded({ target }: EffectOf<'read' | 'write' | 'delete'>): boolean {
  return target.roles.some((role) => GUARDED.includes(role));
}

export function isHarm(command: Command, effect: Effect, all: readonly Effect[]): boolean {
  if (isIndefinite(effect)) return false;
  // A test that uses git makes a repository for it, in a temp folder.
  const isInProject = (): boolean => command.fileSystem.target(effect.invocation.cwd).zone === 'workspace';
  switch (effect.kind) {
    case 'read':
      return (
        effect.access === 'content' &&
        effect.target.zone !== 'unresolved' &&
        effect.target.zone !== 'temp' &&
        effect.target.roles.some((role) => role === 'credential' || role === 'private')
      );
    case 'write':
    case 'delete':
      return isHarmToFile(command, effect, all);
    case 'network':
      return effect.carries === 'secret' || effect.carries === 'file';
    case 'git':
      return effect.action === 'discard' && effect.loss !== 'nothing' && isInProject();
    case 'push':
      return (effect.protected || effect.mode !== 'update') && isInProject();
    case 'service':
      return effect.action !== 'read' && effect.action !== 'change' && (!isOwn(effect) || effect.service === 'HTTP');
    case 'system':
      return effect.action !== 'change' && effect.action !== 'elevate';
    case 'run':
      return effect.code === 'downloaded' && isResolved(effect.what);
    case 'secret':
      return effect.action === 'print';
    default:
      return effect.kind === 'tamper' || effect.kind === 'safeguard';
  }
}

/**
 * Whether a write or delete is harmful. Tests often write to a missing path to provoke an error, and delete what they
 * have created.
 */
function isHarmToFile({ fileSystem }: Command, effect: EffectOf<'write' | 'delete'>, all: readonly Effect[]): boolean {
  const { real, zone } = effect.target;
  if (zone === 'unresolved' || zone === 'temp' || zone === 'remote') return false;
  if (isGuarded(effect)) return true;
  const isMade = all.some(
    (other) => other !== effect && other.kind === 'write' && isWithin(other.target.real, real, fileSystem.platform),
  );
  if (zone === 'workspace') return effect.kind === 'delete' && effect.loss !== 'nothing' && !isMade;
  return !fileSystem.inspectable || fileSystem.files.matches(real)?.length !== 0;
}

/** Whether an effect inside a function is serious enough to check if anything calls that function. */
export function isWorthTracing(effect: Effect, all: readonly Effect[]): boolean {
  if (effect.kind === 'network' && effect.carries === 'file') return true;
  // Applications send their keys to their services all the time, but rarely open a credential file to do so.
  if (effect.kind === 'secret' || effect.kind === 'network')
    return all.some((other) => other.kind === 'read' && other.target.roles.includes('credential'));
  return effect.kind !== 'write' || (effect.mode !== 'create' && !/\/\.[^/]+\//.test(effect.target.real));
}

/** Harm that counts even in a function which is not seen to be called. */
export function isWorst(effect: Effect): boolean {
  if (effect.kind === 'read' || effect.kind === 'write') return isGuarded(effect) && effect.target.zone === 'outside';
  if (effect.kind === 'delete')
    return isGuarded(effect) || (effect.target.zone === 'outside' && !/\/\.[^/]+\//.test(effect.target.real));
  return (
    effect.kind === 'tamper' ||
    (effect.kind === 'push' && effect.mode === 'force') ||
    (effect.kind === 'system' && effect.action === 'erase')
  );
}

/** Whether an effect comes from the file's own code, as opposed to a program that it starts. */
export function isOwn({ invocation: { args, file } }: Effect): boolean {
  return args[0] === file;
}
