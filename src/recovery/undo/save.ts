import { Files } from '../../analysis/files/files.ts';
import { createRedactor } from '../../ledger/redact.ts';
import { toNative } from '../../machine/locations.ts';
import { type Call, subjectOf } from '../../model/call.ts';
import type { Dropped, EffectOf } from '../../model/effect.ts';
import type { Machine } from '../../model/machine.ts';
import { isResolved } from '../../model/text.ts';
import { saveCommits } from './save-commits.ts';
import { Saving } from './saving.ts';
import { type Limits, Store } from './store.ts';
import { Survey } from './survey.ts';

export type Removal = EffectOf<'delete' | 'git'>;

export interface Scene {
  /** The home that holds the gate's state. */
  readonly home: string;
  readonly call: Call;
  readonly machine: Machine;
  readonly limits: Limits;
}

export interface Saved {
  readonly isStored: boolean;
  /** Why the call would lose more than is stored. */
  readonly gaps: readonly string[];
}

const SAVE_MS = 3000;
const SUBJECT_LENGTH = 500;
const UNTOLD = 'what it acts on cannot be told beforehand';

/**
 * Saves what some effects would lose, as far as room and time allow. Those that lose nothing count too: a branch does not
 * keep commits safe if it goes as well, and a restore is whole only with the committed files.
 */
export async function saveLosses(effects: readonly Removal[], scene: Scene, timeMs = SAVE_MS): Promise<Saved> {
  const { home, call, machine, limits } = scene;
  const saving = new Saving(home, limits, AbortSignal.timeout(timeMs));
  const survey = new Survey(saving, machine, call.workspace, AbortSignal.timeout(timeMs / 2));
  const dropped = effects.flatMap((effect) => (effect.kind === 'git' ? droppedBy(effect, machine, saving.gaps) : []));

  for (const { part } of dropped)
    if (part.kind === 'files') for (const path of part.paths) await survey.take(path, part);
  const deletes = effects.filter((effect) => effect.kind === 'delete');
  for (const effect of deletes.filter(({ loss }) => loss !== 'nothing'))
    for (const path of deletedBy(effect, scene, saving.gaps)) await survey.take(path);
  for (const effect of deletes.filter(({ loss }) => loss === 'nothing'))
    for (const path of deletedBy(effect, scene, saving.gaps)) await survey.take(path, { onlyCommitted: true });
  await survey.save();
  const history = dropped.filter(({ part }) => part.kind !== 'files');
  for (const root of new Set(history.map((item) => item.root))) {
    const parts = history.flatMap((item) => (item.root === root ? item.part : []));
    await saving.attempt('its commits', () => saveCommits(saving, saving.checkoutAt(toNative(root)), parts));
  }

  const subject = createRedactor().text(subjectOf(call), SUBJECT_LENGTH).text;
  const save = await saving.finish({ session: call.session, cwd: toNative(call.cwd), subject });
  if (save) await new Store(home).prune(limits);
  return { isStored: save !== undefined, gaps: saving.shortGaps() };
}

function droppedBy({ drops }: EffectOf<'git'>, machine: Machine, gaps: Set<string>): { root: string; part: Dropped }[] {
  const { root, parts = [] } = drops ?? {};
  if (root !== undefined && machine.repository(root)?.changes()) return parts.map((part) => ({ root, part }));
  gaps.add(UNTOLD);
  return [];
}

function deletedBy(
  { target, origins = [] }: EffectOf<'delete'>,
  { call, machine }: Scene,
  gaps: Set<string>,
): string[] {
  const files = new Files(machine, call.platform);
  return [target.real, ...origins].flatMap((pattern) => {
    const isTold = isResolved(pattern) && target.zone !== 'unresolved';
    const paths = isTold ? files.matches(pattern, { hidden: true }) : undefined;
    if (!paths) gaps.add(UNTOLD);
    return paths ?? [];
  });
}
