import { basename, posix } from 'node:path';
import { Files } from '../../../analysis/files/files.ts';
import { type Call, subjectOf } from '../../../core/call.ts';
import type { Dropped, Effect, EffectOf } from '../../../core/effect.ts';
import type { Machine } from '../../../core/machine.ts';
import { covers, isPattern, matchesText, patternBase, segmentsOf } from '../../../core/paths/glob.ts';
import { isLiteral, isResolved } from '../../../core/text/holes.ts';
import { toNative, toPortable } from '../../../platform/locations.ts';
import { createRedactor } from '../../../state/redaction/redact.ts';
import type { Save } from '../../../state/saves/format.ts';
import { SaveStore, type UndoLimits } from '../../../state/saves/store.ts';
import { GitClient } from './git-client.ts';
import type { Impact } from './impact.ts';
import { LossFinder } from './loss-finder.ts';
import { isGarbled } from './names.ts';
import { makeRoom } from './prune.ts';
import { SaveBuilder } from './save-builder.ts';
import { saveCommits } from './save-commits.ts';

/** An effect that may destroy something. */
export type Damage = EffectOf<'write' | 'delete' | 'git'>;

export interface SaveRequest {
  /** The home that holds the gate's state. */
  readonly home: string;
  readonly call: Call;
  readonly machine: Machine;
  readonly limits: UndoLimits;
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

export const SAVE_MS = 4000;
const SUBJECT_LENGTH = 500;
const UNKNOWN_TARGET = 'what it acts on cannot be told beforehand';

/**
 * Saves what some effects would lose, as far as room and time allow. Those that lose nothing count too: a branch does not
 * keep commits safe if it goes as well, and a restore is whole only with the committed files.
 */
export async function saveLosses(effects: readonly Damage[], request: SaveRequest, timeMs = SAVE_MS): Promise<Saved> {
  const { home, call, machine, limits } = request;
  const signal = AbortSignal.timeout(timeMs);
  const builder = new SaveBuilder(home, limits, signal);
  const finder = new LossFinder(builder, request, AbortSignal.timeout(timeMs / 2));
  const files = new Files(machine, call.platform);
  const dropped = effects.flatMap((effect) => (effect.kind === 'git' ? droppedBy(effect, machine, builder) : []));

  for (const { part } of dropped)
    if (part.kind === 'files') finder.add(part.paths, { index: part.index, source: part.source });
  const guesses = effects.flatMap((effect) =>
    effect.kind === 'write' ? addWrite(finder, effect, files, request) : [],
  );
  for (const effect of effects) if (effect.kind === 'delete') addDelete(finder, builder, effect, files, request);
  await finder.find();
  await finder.keep();
  const history = dropped.filter(({ part }) => part.kind !== 'files');
  for (const root of new Set(history.map((item) => item.root))) {
    const parts = history.flatMap((item) => (item.root === root ? item.part : []));
    const repo = new GitClient(toNative(home), toNative(root), signal);
    await builder.attempt('its commits', () => saveCommits(builder, repo, parts));
  }
  if (!builder.isEmpty) await finder.complete();

  const save = await storeSave(builder, request);
  return {
    isStored: save !== undefined,
    gaps: builder.shortGaps(),
    losesWork: builder.losesWork,
    isGuess: guesses.includes(true),
  };
}

/** Stores what a builder holds for a call, unless that is nothing, and makes room for it. */
export async function storeSave(
  builder: SaveBuilder,
  { home, call, limits }: Pick<SaveRequest, 'home' | 'call' | 'limits'>,
): Promise<Save | undefined> {
  const subject = createRedactor().text(subjectOf(call), SUBJECT_LENGTH).text;
  const save = builder.finish({ session: call.session, cwd: toNative(call.cwd), subject });
  // A failure to prune does not undo the save.
  if (save) await makeRoom(new SaveStore(home), save, limits).catch(() => undefined);
  return save;
}

function droppedBy(effect: EffectOf<'git'>, machine: Machine, builder: SaveBuilder): { root: string; part: Dropped }[] {
  const { root, parts = [] } = effect.drops ?? {};
  // Where git could not list the changes, the files are not among the parts.
  const repository = root === undefined ? undefined : machine.repository(root);
  const isKnown = repository?.isReadable() && parts.every((part) => part.kind !== 'files' || !part.isIncomplete);
  if (root !== undefined && isKnown) return parts.map((part) => ({ root, part }));
  builder.addGap(UNKNOWN_TARGET, effect.definiteOnly || effect.action !== 'discard' || effect.loss === 'nothing');
  return [];
}

/** The effects of the same command. */
function siblingsOf({ invocation }: Effect, { effects }: SaveRequest): Effect[] {
  return effects.filter((effect) => effect.invocation === invocation);
}

function addDelete(
  finder: LossFinder,
  builder: SaveBuilder,
  effect: EffectOf<'delete'>,
  files: Files,
  request: SaveRequest,
): void {
  const { target, origins = [], loss, erases } = effect;
  const isHarmless = loss === 'nothing';
  const isMoved = isHarmless && siblingsOf(effect, request).some(({ kind }) => kind === 'write');
  if (erases && !isHarmless) builder.addGap('no copy is kept of what is erased', true);
  for (const pattern of [target.real, ...origins]) {
    const isKnown = isResolved(pattern) && target.zone !== 'unresolved';
    if (isKnown && erases) finder.spare(...matching(pattern, files));
    else if (isKnown) finder.add(...matching(pattern, files, { isHarmless, isMoved }));
    else if (!erases) builder.addGap(UNKNOWN_TARGET, isHarmless || effect.definiteOnly);
  }
}

/** Says whether it had to guess which files are written. */
function addWrite(finder: LossFinder, write: EffectOf<'write'>, files: Files, request: SaveRequest): boolean {
  const { real, zone, roles } = write.target;
  const siblings = siblingsOf(write, request);
  // A discard says for itself which files it takes, and what is erased must leave no copy.
  if (siblings.some((one) => (one.kind === 'git' && one.action === 'discard') || (one.kind === 'delete' && one.erases)))
    return false;
  const replaced = write.mode === 'edit' ? 'edit' : 'replace';
  if (zone === 'unresolved' || !isResolved(real)) {
    if (!write.definiteOnly) addComputed(finder, real, { replaced, picks: 'sources' }, request);
    return true;
  }
  const isBuilt = roles.length === 0 && siblings.some((effect) => effect.kind === 'run' && effect.code === 'project');
  const picks = replaced === 'edit' || isBuilt ? picksOf(real, files) : undefined;
  finder.add(...matching(real, files, { replaced, picks, isBuilt }));
  return picks !== undefined;
}

/** An edit or a build that is given a folder picks its own files there. */
function picksOf(target: string, files: Files): Impact['picks'] {
  if (target.endsWith('/**')) return 'most';
  return files.isDirectory(target) ? 'sources' : undefined;
}

/** A name that is computed while the call runs is most often that of a file in the project. What is known of it narrows the choice. */
function addComputed(finder: LossFinder, path: string, how: Impact, { call, machine, effects }: SaveRequest): void {
  const pattern = [...path].map((character) => (isLiteral(character) ? character : '*')).join('');
  const base = patternBase(pattern);
  // The call may also work in a worktree, in an added folder, or above the starting folder.
  const visited = [...new Set(effects.map(({ invocation }) => invocation.cwd))].filter(
    (cwd) => isLiteral(cwd) && !isPattern(cwd),
  );
  const folders = base === '/' ? [...new Set([call.workspace, ...visited])] : [base];
  const only = (file: string): boolean => matchesText(posix.basename(pattern), basename(file));
  finder.add(
    folders.filter((folder) => machine.repository(folder)),
    { ...how, only },
  );
}

/** The paths that a pattern names. If they are too many to list, its folder stands in, with a test for each file below. */
function matching(pattern: string, files: Files, how: Impact = {}): [string[], Impact] {
  if (isGarbled(pattern) && !isPattern(pattern)) return [[pattern], how];
  const paths = files.matches(pattern.replace(/(?<=.)\/\*\*$/, ''), { hidden: true });
  if (paths) return [paths, how];
  const segments = segmentsOf(pattern);
  return [[patternBase(pattern)], { ...how, only: (path) => covers(segments, segmentsOf(toPortable(path))) }];
}
