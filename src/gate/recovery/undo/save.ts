import { basename, posix } from 'node:path';
import { Files } from '../../../analysis/files/files.ts';
import { type Call, subjectOf } from '../../../core/call.ts';
import type { Dropped, Effect, EffectOf } from '../../../core/effect.ts';
import type { Machine } from '../../../core/machine.ts';
import { covers, isPattern, matchesText, patternBase, segmentsOf } from '../../../core/paths/glob.ts';
import { isLiteral, isResolved } from '../../../core/text/holes.ts';
import { toNative, toPortable } from '../../../platform/locations.ts';
import { createRedactor } from '../../../state/redaction/redact.ts';
import { type Limits, Store } from '../../../state/saves/store.ts';
import { Checkout } from './checkout.ts';
import { isGarbled } from './names.ts';
import { makeRoom } from './prune.ts';
import { saveCommits } from './save-commits.ts';
import { Saving } from './saving.ts';
import { Survey, type Taking } from './survey.ts';

/** An effect that may destroy something. */
export type Damage = EffectOf<'write' | 'delete' | 'git'>;

export interface Scene {
  /** The home that holds the gate's state. */
  readonly home: string;
  readonly call: Call;
  readonly machine: Machine;
  readonly limits: Limits;
  /** All that the call does. */
  readonly effects: readonly Effect[];
}

export interface Saved {
  readonly isStored: boolean;
  /** Why the call may lose more than is stored. */
  readonly gaps: readonly string[];
  /** Whether one of the gaps is more than a guess at what the call reaches. */
  readonly losesWork: boolean;
  /** Set if the call picks some files itself, so that it is not known whether all of them are stored. */
  readonly isGuess?: boolean;
}

const SAVE_MS = 4000;
const SUBJECT_LENGTH = 500;
const UNTOLD = 'what it acts on cannot be told beforehand';

/**
 * Saves what some effects would lose, as far as room and time allow. Those that lose nothing count too: a branch does not
 * keep commits safe if it goes as well, and a restore is whole only with the committed files.
 */
export async function saveLosses(effects: readonly Damage[], scene: Scene, timeMs = SAVE_MS): Promise<Saved> {
  const { home, call, machine, limits } = scene;
  const signal = AbortSignal.timeout(timeMs);
  const saving = new Saving(home, limits, signal);
  const survey = new Survey(saving, scene, AbortSignal.timeout(timeMs / 2));
  const files = new Files(machine, call.platform);
  const dropped = effects.flatMap((effect) => (effect.kind === 'git' ? droppedBy(effect, machine, saving) : []));

  for (const { part } of dropped)
    if (part.kind === 'files') survey.add(part.paths, { index: part.index, source: part.source });
  const guesses = effects.flatMap((effect) => (effect.kind === 'write' ? addWrite(survey, effect, files, scene) : []));
  for (const effect of effects) if (effect.kind === 'delete') addDelete(survey, saving, effect, files, scene);
  await survey.save();
  const history = dropped.filter(({ part }) => part.kind !== 'files');
  for (const root of new Set(history.map((item) => item.root))) {
    const parts = history.flatMap((item) => (item.root === root ? item.part : []));
    const checkout = new Checkout(toNative(home), toNative(root), signal);
    await saving.attempt('its commits', () => saveCommits(saving, checkout, parts));
  }
  if (!saving.isEmpty) await survey.complete();

  const subject = createRedactor().text(subjectOf(call), SUBJECT_LENGTH).text;
  const save = saving.finish({ session: call.session, cwd: toNative(call.cwd), subject });
  // The save is made, whatever becomes of the older ones.
  if (save) await makeRoom(new Store(home), save, limits).catch(() => undefined);
  return {
    isStored: save !== undefined,
    gaps: saving.shortGaps(),
    losesWork: saving.losesWork,
    isGuess: guesses.includes(true),
  };
}

function droppedBy(effect: EffectOf<'git'>, machine: Machine, saving: Saving): { root: string; part: Dropped }[] {
  const { root, parts = [] } = effect.drops ?? {};
  // Where git could not list the changes, the files are not among the parts.
  const repository = root === undefined ? undefined : machine.repository(root);
  const isKnown = repository?.isReadable() && parts.every((part) => part.kind !== 'files' || !part.isIncomplete);
  if (root !== undefined && isKnown) return parts.map((part) => ({ root, part }));
  saving.addGap(UNTOLD, effect.definiteOnly || effect.action !== 'discard' || effect.loss === 'nothing');
  return [];
}

/** The effects of the same command. */
function siblingsOf({ invocation }: Effect, { effects }: Scene): Effect[] {
  return effects.filter((effect) => effect.invocation === invocation);
}

function addDelete(survey: Survey, saving: Saving, effect: EffectOf<'delete'>, files: Files, scene: Scene): void {
  const { target, origins = [], loss, erases } = effect;
  const isHarmless = loss === 'nothing';
  const isMoved = isHarmless && siblingsOf(effect, scene).some(({ kind }) => kind === 'write');
  if (erases && !isHarmless) saving.addGap('no copy is kept of what is erased', true);
  for (const pattern of [target.real, ...origins]) {
    const isTold = isResolved(pattern) && target.zone !== 'unresolved';
    if (isTold && erases) survey.spare(...matching(pattern, files));
    else if (isTold) survey.add(...matching(pattern, files, { isHarmless, isMoved }));
    else if (!erases) saving.addGap(UNTOLD, isHarmless || effect.definiteOnly);
  }
}

/** Says whether it had to guess which files are written. */
function addWrite(survey: Survey, write: EffectOf<'write'>, files: Files, scene: Scene): boolean {
  const { real, zone, roles } = write.target;
  const siblings = siblingsOf(write, scene);
  // A discard says for itself which files it takes, and what is erased must leave no copy.
  if (siblings.some((one) => (one.kind === 'git' && one.action === 'discard') || (one.kind === 'delete' && one.erases)))
    return false;
  const replaced = write.mode === 'edit' ? 'edit' : 'replace';
  if (zone === 'unresolved' || !isResolved(real)) {
    if (!write.definiteOnly) addComputed(survey, real, { replaced, reach: 'sources' }, scene);
    return true;
  }
  const isBuilt = roles.length === 0 && siblings.some((effect) => effect.kind === 'run' && effect.code === 'project');
  const reach = replaced === 'edit' || isBuilt ? reachOf(real, files) : undefined;
  survey.add(...matching(real, files, { replaced, reach, isBuilt }));
  return reach !== undefined;
}

/** An edit or a build that is given a folder picks its own files there. */
function reachOf(target: string, files: Files): Taking['reach'] {
  if (target.endsWith('/**')) return 'most';
  return files.isDirectory(target) ? 'sources' : undefined;
}

/** A name that is computed while the call runs is most often that of a file in the project. What is known of it narrows the choice. */
function addComputed(survey: Survey, path: string, how: Taking, { call, machine, effects }: Scene): void {
  const pattern = [...path].map((character) => (isLiteral(character) ? character : '*')).join('');
  const base = patternBase(pattern);
  // The call may also work in a worktree, in an added folder, or above the starting folder.
  const visited = [...new Set(effects.map(({ invocation }) => invocation.cwd))].filter(
    (cwd) => isLiteral(cwd) && !isPattern(cwd),
  );
  const folders = base === '/' ? [...new Set([call.workspace, ...visited])] : [base];
  const only = (file: string): boolean => matchesText(posix.basename(pattern), basename(file));
  survey.add(
    folders.filter((folder) => machine.repository(folder)),
    { ...how, only },
  );
}

/** The paths that a pattern names. If they are too many to list, its folder stands in, with a test for each file below. */
function matching(pattern: string, files: Files, how: Taking = {}): [string[], Taking] {
  if (isGarbled(pattern) && !isPattern(pattern)) return [[pattern], how];
  const paths = files.matches(pattern.replace(/(?<=.)\/\*\*$/, ''), { hidden: true });
  if (paths) return [paths, how];
  const segments = segmentsOf(pattern);
  return [[patternBase(pattern)], { ...how, only: (path) => covers(segments, segmentsOf(toPortable(path))) }];
}
