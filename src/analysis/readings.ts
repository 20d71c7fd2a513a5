import type { Call } from '../core/call.ts';
import { type Effect, effectKey, isPastLimit, LOCAL } from '../core/effect.ts';
import { LIMITS } from '../core/limits.ts';
import type { Machine } from '../core/machine.ts';
import { type Analysis, wholeCall } from './engine/analysis.ts';
import type { Reading, ShellKind } from './engine/reading.ts';
import type { FileSystem } from './files/file-system.ts';
import { effectsOfChanges } from './scripts/authorship.ts';

/**
 * Some facts cannot be known before a call runs: whether its shell is zsh, and whether a `$(...)` fails. Others only show by
 * comparison: what the changed lines of a script do. So a call is read again, under other assumptions, if an earlier reading
 * met something that they affect. Each reading covers the whole call, since what one writes is not there for another.
 */

/** Follows the call once. `shells` is the set that its `Alternatives` share. */
type Read = (reading: Reading, shells: Set<ShellKind>) => Analysis;

/** What a call does with one choice of shells, and the files as it leaves them. */
export interface Findings {
  readonly effects: readonly Effect[];
  readonly fileSystem: FileSystem;
}

/** The effects of the call under changed assumptions. */
type Reread = (changes: Partial<Reading>) => readonly Effect[];

/** Each reads the call again if the main reading gives cause, and returns the effects that only show then. */
const REREADINGS = [withFailedSubstitutions, withChangedScripts];

/** From the surest to be zsh. Each reading takes one more of these for it. */
const MAYBE_ZSH: readonly ShellKind[] = ['zsh', 'login', 'host'];

/** The findings with every shell read as Bash, followed by those with zsh if they differ, as they seldom do. */
export function inEveryReading(call: Call, machine: Machine, read: Read): Findings[] {
  const deadline = machine.now() + LIMITS.verdictMs;
  const shells = new Set<ShellKind>();
  const findingsWith = (zsh: readonly ShellKind[]): Findings => {
    const reading: Reading = { deadline, zsh, substitutionsFail: false, changedScripts: 'project', isMain: true };
    const main = read(reading, shells);
    const reread: Reread = (changes) => read({ ...reading, ...changes, isMain: false }, shells).effects.soFar;
    // A call that runs out of steps or time is stopped for that, and would only run out again.
    const further = main.isExhausted ? [] : REREADINGS.flatMap((rereading) => rereading(main, reread));
    const fileSystem = main.fileSystem(LOCAL);
    const shortfalls = [machine.gitShortfall?.(), fileSystem.shortfall].flatMap((shortfall): Effect[] =>
      shortfall ? [{ ...wholeCall(call), kind: 'unknown', ...shortfall }] : [],
    );
    return { effects: [...main.effects.soFar, ...further, ...shortfalls], fileSystem };
  };

  const all = [findingsWith([])];
  for (const [index, kind] of MAYBE_ZSH.entries()) {
    if (!shells.has(kind) || (kind === 'host' && !hostMayRunZsh(call, machine))) continue;
    if (all.some(({ effects }) => effects.some(isPastLimit))) break;
    const next = findingsWith(MAYBE_ZSH.slice(0, index + 1));
    if (!all.some(({ effects }) => areSame(effects, next.effects))) all.push(next);
  }
  return all;
}

/** All effects of the first list, and of each later one those that no list before it has. */
export function merged(lists: readonly (readonly Effect[])[]): readonly Effect[] {
  return lists.reduce((earlier, effects) => {
    const known = new Set(earlier.map(effectKey));
    return earlier.concat(effects.filter((effect) => !known.has(effectKey(effect))));
  });
}

function areSame(first: readonly Effect[], second: readonly Effect[]): boolean {
  return first.length === second.length && first.map(effectKey).join() === second.map(effectKey).join();
}

function hostMayRunZsh({ platform, input }: Call, machine: Machine): boolean {
  const isNamed = typeof input.shell === 'string' && input.shell.includes('zsh');
  return platform === 'darwin' || isNamed || (machine.mayRunZsh?.() ?? false);
}

/** What the changed lines of scripts do: the difference between the scripts as they are and as they were. */
function withChangedScripts({ alternatives: { revisions } }: Analysis, reread: Reread): Effect[] {
  if (revisions.length === 0) return [];
  return effectsOfChanges(reread({ changedScripts: 'present' }), reread({ changedScripts: 'original' }), revisions);
}

/** The further damage if substitutions fail and print nothing: `rm -rf /tmp/$(…)` then takes all of `/tmp`. */
function withFailedSubstitutions(main: Analysis, reread: Reread): Effect[] {
  if (!main.alternatives.hasFallibleSubstitution) return [];
  const known = new Set(main.effects.soFar.flatMap((effect) => damageOf(effect) ?? []));
  if (known.size === 0) return [];
  const effects = reread({ substitutionsFail: true });
  const further = effects.filter((effect) => {
    const damage = damageOf(effect);
    return damage !== undefined && !known.has(damage) && hitsSomething(effect, main.fileSystem(LOCAL));
  });
  return [...further, ...effects.filter(isPastLimit)];
}

/** A key for what an effect destroys; `undefined` if it destroys nothing. */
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
