import { randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
import { chmod, mkdtemp, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { MINUTE_MS } from '../../../core/text/units.ts';
import { messageOf } from '../../../core/util/errors.ts';
import { memoised } from '../../../core/util/memo.ts';
import { attempt, PRIVATE_FILE } from '../../../platform/files.ts';
import { toNative } from '../../../platform/locations.ts';
import { blobId, isBlob } from '../../../platform/work-tree.ts';
import { type ItemOf, itemsOf, type Save, type SavedFile, type SavedItem } from '../../../state/saves/format.ts';
import { SaveStore, type UndoLimits } from '../../../state/saves/store.ts';
import { GitClient } from './git-client.ts';
import { statsOf, toBytes } from './names.ts';
import { restoreTip } from './restore-commits.ts';
import { Folders } from './restore-folders.ts';
import { bytesAt, modeOf, SaveBuilder } from './save-builder.ts';
import { labelOf, tipLabel } from './summary.ts';

export interface RestoreStep {
  /** `present` was never lost, or is back already; `newer` was left alone, as other work is in its place. */
  readonly status: 'restored' | 'present' | 'newer' | 'failed';
  readonly what: string;
  readonly detail?: string;
}

type Result = Omit<RestoreStep, 'what'>;

interface Request {
  readonly home: string;
  readonly limits: UndoLimits;
  readonly save: Save;
  /** Which of the save's items. */
  readonly items: readonly SavedItem[];
  /** Replace newer work, after saving it. */
  readonly force: boolean;
}

/** What a replaced file holds is attributed to the call if it was written within this time of the save. */
const CALL_MS = 10 * MINUTE_MS;

/** Puts saved items back. `replaced` is a new save, with what they overwrote. */
export async function restore(request: Request): Promise<{ steps: RestoreStep[]; replaced?: Save }> {
  const restorer = new Restorer(request);
  const { items } = request;
  // Moving a branch back changes files, so that comes first. Git is asked for files last, as its store may be among the saved ones.
  for (const item of itemsOf(items, 'commits')) await restorer.commits(item);
  const replaced = await restorer.saveWhatIsReplaced();
  // What git has put back may stand where a saved file or folder was.
  for (const item of itemsOf(items, 'staged-deletion'))
    await restorer.step(labelOf(item), () => restorer.stagedDeletion(item));
  for (const item of itemsOf(items, 'folder')) await restorer.step(labelOf(item), () => restorer.folder(item));
  for (const item of itemsOf(items, 'file', 'link')) await restorer.step(labelOf(item), () => restorer.file(item));
  for (const item of itemsOf(items, 'staged')) await restorer.step(labelOf(item), () => restorer.staged(item));
  await restorer.committed(itemsOf(items, 'committed'));
  restorer.folders.finish();
  return { steps: restorer.steps, replaced };
}

class Restorer {
  readonly steps: RestoreStep[] = [];
  readonly folders: Folders;
  /** The files whose present content has been saved, and so may be replaced. */
  private readonly secured = new Set<string>();
  private readonly request: Request;
  private readonly store: SaveStore;
  private readonly repoAt = memoised((root) => new GitClient(toNative(this.request.home), root));

  constructor(request: Request) {
    this.request = request;
    this.folders = new Folders(request.save);
    this.store = new SaveStore(request.home);
  }

  async step(what: string, action: () => Promise<Result>): Promise<void> {
    const result = await action().catch((error): Result => ({ status: 'failed', detail: messageOf(error) }));
    this.steps.push({ ...result, what });
  }

  async commits({ path, tips, content }: ItemOf<'commits'>): Promise<void> {
    const repo = this.repoAt(path);
    let unpacked: Promise<unknown> | undefined;
    // The oldest stash goes back first, so that they end up in their old order.
    for (const tip of [...tips].reverse())
      await this.step(tipLabel(tip), async () => {
        unpacked ??= repo.run(['index-pack', '--stdin'], {
          input: this.store.read(this.request.save, content),
        });
        await unpacked;
        const detail = await restoreTip(repo, tip);
        return { status: detail ? 'restored' : 'present', detail };
      });
  }

  /** Saves what the call itself wrote, and with `force` all newer work. Throws before any file is overwritten, unless that is safe. */
  async saveWhatIsReplaced(): Promise<Save | undefined> {
    const { home, limits, save, items, force } = this.request;
    const builder = new SaveBuilder(home, { ...limits, callMiB: limits.storeMiB });
    for (const item of itemsOf(items, 'file', 'link')) {
      const stats = statsOf(item.path);
      if (!stats?.isFile() && !stats?.isSymbolicLink()) continue;
      if (!force && !(item.replaced && stats.mtimeMs - Date.parse(save.time) < CALL_MS)) continue;
      await builder.attempt(item.path, async () => {
        if ((await this.compare(item, stats)) !== 'newer') return;
        // So that restoring this new save takes the restore back.
        const older = [blobId(this.store.read(save, item.content))];
        await builder.keepFile(item.path, stats, { older });
        this.secured.add(item.path);
      });
    }
    for (const item of force ? itemsOf(items, 'staged', 'staged-deletion') : []) {
      if (await this.hasNewerEntry(item).catch(() => false))
        await builder.attempt(item.path, () => builder.keepStaged(this.repoAt(item.root), item.path, []));
    }
    const replaced = builder.finish({
      cwd: save.cwd,
      subject: `gatehouse undo restore ${save.id}${force ? ' --force' : ''}`,
    });
    if (builder.losesWork)
      throw new Error(`No file was overwritten, as the newer work is not safe: ${builder.shortGaps().join('; ')}.`);
    return replaced;
  }

  async folder({ path, mode }: ItemOf<'folder'>): Promise<Result> {
    await this.clearCommitted(path);
    if (statsOf(path))
      return this.folders.narrow(path, mode) ? { status: 'restored', detail: 'its mode' } : { status: 'present' };
    this.folders.make(path);
    return { status: 'restored' };
  }

  /** Removes a file that git has put in the place of a saved folder, if it is still as committed. */
  private async clearCommitted(path: string): Promise<void> {
    const stats = statsOf(path);
    if (!stats?.isFile()) return;
    let root = dirname(path);
    while (!statsOf(join(root, '.git')) && root !== dirname(root)) root = dirname(root);
    const entry = await this.repoAt(root).entry(path, 'HEAD');
    this.folders.make(dirname(path));
    if (entry && isBlob(await bytesAt(path, stats), entry.id)) await rm(toBytes(path));
  }

  async file(item: SavedFile): Promise<Result> {
    const { kind, path, mode, content } = item;
    this.folders.make(dirname(path));
    const stats = statsOf(path);
    if (stats && !stats.isFile() && !stats.isSymbolicLink())
      throw new Error('something that is no file is in its place');
    const found = stats && (await this.compare(item, stats));
    if (found === 'same') return { status: 'present' };
    if (found === 'newer' && !this.secured.has(path)) return { status: 'newer' };

    const bytes = this.store.read(this.request.save, content);
    const draft = toBytes(join(dirname(path), `.${randomUUID()}.tmp`));
    try {
      if (kind === 'link') await symlink(bytes, draft);
      else await writeFile(draft, bytes, { mode: PRIVATE_FILE, flag: 'wx' }).then(() => chmod(draft, mode));
      await rename(draft, toBytes(path));
    } finally {
      await rm(draft, { force: true });
    }
    return { status: 'restored' };
  }

  async staged(item: ItemOf<'staged'>): Promise<Result> {
    const { path, root, entry, content } = item;
    const repo = this.repoAt(root);
    const now = await repo.entry(path);
    if (now?.id === entry.id && now.mode === entry.mode) return { status: 'present' };
    if (!this.request.force && (await this.hasNewerEntry(item))) return { status: 'newer' };
    const input = this.store.read(this.request.save, content);
    await repo.run(['hash-object', '-w', '--no-filters', '--stdin'], { input });
    await repo.setEntries([{ path, entry }]);
    return { status: 'restored' };
  }

  /** The file itself goes only if git has its content. */
  async stagedDeletion(item: ItemOf<'staged-deletion'>): Promise<Result> {
    const { path, root, isGone, older } = item;
    const repo = this.repoAt(root);
    const now = await repo.entry(path);
    if (!this.request.force && (await this.hasNewerEntry(item))) return { status: 'newer' };
    if (!now) return { status: 'present' };
    const stats = isGone ? statsOf(path) : undefined;
    const bytes = stats && !stats.isDirectory() ? await bytesAt(path, stats) : undefined;
    const isCommitted = bytes !== undefined && older.some((id) => isBlob(bytes, id));
    if (stats && !isCommitted && !this.request.force) return { status: 'newer' };
    await repo.setEntries([{ path, entry: { ...now, mode: '0' } }]);
    if (isCommitted) {
      this.folders.make(dirname(path));
      await rm(toBytes(path));
      this.folders.removeEmpty(dirname(path));
    }
    return { status: 'restored' };
  }

  /** Has git check out the files that are missing, through an index of their own. */
  async committed(items: readonly ItemOf<'committed'>[]): Promise<void> {
    const missing = items.filter(({ path }) => !statsOf(path));
    for (const root of new Set(missing.map((item) => item.root))) {
      const own = missing.filter((item) => item.root === root);
      const repo = this.repoAt(root);
      // Git would give the folders a mode of its own. One that cannot be made shows below, as a file that is missing.
      for (const { path } of own) attempt(() => this.folders.make(dirname(path)));
      const scratch = await mkdtemp(join(tmpdir(), 'gatehouse-undo-'));
      const env = { GIT_INDEX_FILE: join(scratch, 'index') };
      const complaint = await repo
        .setEntries(own, env)
        .then(() => repo.run(['checkout-index', '--all'], { env }))
        .then(() => undefined, messageOf);
      await rm(scratch, { recursive: true });
      for (const item of own)
        await this.step(labelOf(item), async () => {
          const stats = statsOf(item.path);
          if (!stats) throw new Error(complaint);
          if (stats.isFile()) await chmod(toBytes(item.path), item.mode);
          return { status: 'restored', detail: 'from git' };
        });
    }
  }

  /** `older` is what a discard or a truncation leaves: replacing it loses nothing. */
  private async compare(item: SavedFile, stats: Stats): Promise<'same' | 'older' | 'newer'> {
    const bytes = await bytesAt(item.path, stats);
    const isLink = stats.isSymbolicLink();
    const isEqual = isLink === (item.kind === 'link') && bytes.equals(this.store.read(this.request.save, item.content));
    if (isEqual && (isLink || modeOf(stats) === item.mode)) return 'same';
    return isEqual || bytes.length === 0 || item.older.some((id) => isBlob(bytes, id)) ? 'older' : 'newer';
  }

  private async hasNewerEntry(item: ItemOf<'staged'> | ItemOf<'staged-deletion'>): Promise<boolean> {
    const { root, path, older } = item;
    const repo = this.repoAt(root);
    const now = await repo.entry(path);
    const known = item.kind === 'staged' ? [item.entry.id, ...older] : older;
    return now ? !known.includes(now.id) : repo.hasConflict(path);
  }
}
