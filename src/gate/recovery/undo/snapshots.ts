import type { Tip } from '../../../state/saves/format.ts';
import { SaveStore } from '../../../state/saves/store.ts';
import type { GitClient } from './git-client.ts';
import { LossFinder } from './loss-finder.ts';
import { SAVE_MS, type SaveRequest, storeSave } from './save.ts';
import { SaveBuilder } from './save-builder.ts';
import { detachedHeadsOf, keepTips, refsOf, stashesOf } from './save-commits.ts';

type SnapshotRequest = Omit<SaveRequest, 'effects'>;

/** Commits that a save of this run holds. */
interface SavedTips {
  readonly save: string;
  readonly root: string;
  readonly tips: readonly Tip[];
}

/** Saves all the unsaved work in some folders, before a call of which nobody knows what it changes. */
export class Snapshots {
  private readonly roots: readonly string[];
  private readonly spared: readonly string[];
  private saved: SavedTips[] = [];

  /** `spared` are files in the folders that hold no work. */
  constructor(roots: readonly string[], spared: readonly string[]) {
    this.roots = roots;
    this.spared = spared;
  }

  /** Says whether all of it is now in the store. It never rejects. */
  take(request: SnapshotRequest): Promise<boolean> {
    return this.save(request).catch(() => false);
  }

  private async save(request: SnapshotRequest): Promise<boolean> {
    const signal = AbortSignal.timeout(SAVE_MS);
    const builder = new SaveBuilder(request.home, request.limits, signal);
    const finder = new LossFinder(builder, request, signal);
    finder.add(this.roots, { replaced: 'edit' });
    finder.spare(this.spared, {});
    await finder.find();
    await finder.findStaged();
    if (builder.hasGaps || !builder.hasRoomFor(finder.foundBytes)) return false;
    // Worktrees share their refs. The files come last, so that they are what `undo restore last` brings back.
    const stores = new Map(finder.workTrees.map(({ repo }) => [repo.tree?.commonDir, repo]));
    for (const repo of stores.values()) if (!(await this.saveCommits(repo, request))) return false;
    await finder.keep();
    await storeSave(builder, request);
    return !builder.hasGaps;
  }

  /** Git's store can be written too, so stashes and commits that no remote has are saved, each once in a run. */
  private async saveCommits(repo: GitClient, request: SnapshotRequest): Promise<boolean> {
    const store = new SaveStore(request.home);
    // A later pack builds on the earlier ones.
    if (!this.saved.every(({ save }) => store.has(save))) this.saved = [];
    const earlier = this.saved.filter(({ root }) => root === repo.root).flatMap(({ tips }) => tips);
    const [refs, stashes, heads] = await Promise.all([refsOf(repo), stashesOf(repo), detachedHeadsOf(repo)]);
    const shared = refs.filter(({ ref }) => ref.startsWith('refs/remotes/'));
    const lasting = [...shared, ...earlier].map(({ id }) => id);
    const tips = [...refs, ...stashes, ...heads].filter(({ id }) => !lasting.includes(id));
    if (tips.length === 0) return true;

    const builder = new SaveBuilder(request.home, request.limits);
    await builder.attempt('its commits', () => keepTips(builder, repo, tips, lasting));
    const save = await storeSave(builder, request);
    // Git may have pruned an earlier tip, which the next attempt then does without.
    if (save) this.saved.push({ save: save.id, root: repo.root, tips });
    else this.saved = [];
    return save !== undefined;
  }
}
