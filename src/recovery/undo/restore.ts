import { randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
import { chmod, mkdir, mkdtemp, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { followLinks, inspect, PRIVATE_FILE } from '../../machine/files.ts';
import { toNative } from '../../machine/locations.ts';
import { isBlob } from '../../machine/work-tree.ts';
import { messageOf } from '../../model/errors.ts';
import { memoised } from '../../model/memo.ts';
import { Checkout } from './checkout.ts';
import {
  type CommittedFile,
  type Item,
  itemsOf,
  type Save,
  type SavedCommits,
  type SavedFile,
  type StagedFile,
} from './format.ts';
import { restoreTip } from './restore-commits.ts';
import { bytesAt, modeOf, Saving } from './saving.ts';
import { type Limits, Store } from './store.ts';
import { labelOf, tipLabel } from './summary.ts';

export interface Step {
  /** `present` was never lost, or is back already; `newer` was left alone, as other work is in its place. */
  readonly status: 'restored' | 'present' | 'newer' | 'failed';
  readonly what: string;
  readonly detail?: string;
}

type Result = Omit<Step, 'what'>;

interface Request {
  readonly home: string;
  readonly limits: Limits;
  readonly save: Save;
  /** Which of the save's items. */
  readonly items: readonly Item[];
  /** Replace newer work, after saving it. */
  readonly force: boolean;
}

/** Puts saved items back. `replaced` is a new save, with the newer work that `force` has overwritten. */
export async function restore(request: Request): Promise<{ steps: Step[]; replaced?: Save }> {
  const restoring = new Restoring(request);
  const { items } = request;
  // Moving a branch back changes files, so that comes first. Git is asked for files last, as its store may be among the saved ones.
  for (const item of itemsOf(items, 'commits')) await restoring.commits(item);
  const replaced = request.force ? await restoring.saveNewerWork() : undefined;
  const folders = itemsOf(items, 'folder').filter(({ path }) => !inspect(path));
  for (const item of folders) await restoring.step(labelOf(item), () => makeFolder(item.path));
  for (const item of itemsOf(items, 'file', 'link')) await restoring.step(labelOf(item), () => restoring.file(item));
  for (const item of itemsOf(items, 'staged')) await restoring.step(labelOf(item), () => restoring.staged(item));
  await restoring.committed(itemsOf(items, 'committed'));
  for (const { path, mode } of folders.reverse())
    if (followLinks(path) === path && inspect(path)) await chmod(path, mode);
  return { steps: restoring.steps, replaced };
}

/** Makes a folder and its parents, unless a link now leads the path elsewhere. */
async function makeFolder(path: string): Promise<Result> {
  let existing = path;
  while (!inspect(existing) && existing !== dirname(existing)) existing = dirname(existing);
  if (followLinks(existing) !== existing || !inspect(existing)?.isDirectory())
    throw new Error(`a link or a file has taken the place of the folder ${existing}`);
  await mkdir(path, { recursive: true });
  return { status: 'restored' };
}

class Restoring {
  readonly steps: Step[] = [];
  private readonly request: Request;
  private readonly store: Store;
  private readonly checkoutAt = memoised((root) => new Checkout(toNative(this.request.home), root));

  constructor(request: Request) {
    this.request = request;
    this.store = new Store(request.home);
  }

  async step(what: string, action: () => Promise<Result>): Promise<void> {
    const result = await action().catch((error): Result => ({ status: 'failed', detail: messageOf(error) }));
    this.steps.push({ ...result, what });
  }

  async commits({ path, tips, content }: SavedCommits): Promise<void> {
    const checkout = this.checkoutAt(path);
    let unpacked: Promise<unknown> | undefined;
    // The oldest stash goes back first, so that they end up in their old order.
    for (const tip of [...tips].reverse())
      await this.step(tipLabel(tip), async () => {
        unpacked ??= checkout.run(['index-pack', '--stdin'], {
          input: await this.store.read(this.request.save, content),
        });
        await unpacked;
        const detail = await restoreTip(checkout, tip);
        return { status: detail ? 'restored' : 'present', detail };
      });
  }

  /** Throws before any file is overwritten, unless all newer work is safe. */
  async saveNewerWork(): Promise<Save | undefined> {
    const { home, limits, save, items } = this.request;
    const saving = new Saving(home, { ...limits, callMiB: limits.storeMiB });
    for (const item of itemsOf(items, 'file', 'link')) {
      const stats = inspect(item.path);
      if (!stats?.isFile() && !stats?.isSymbolicLink()) continue;
      await saving.attempt(item.path, async () => {
        if ((await this.compare(item, stats)) === 'newer') await saving.keepFile(item.path, stats);
      });
    }
    for (const item of itemsOf(items, 'staged')) {
      if (await this.hasNewerEntry(item).catch(() => false))
        await saving.attempt(item.path, () => saving.keepStaged(this.checkoutAt(item.root), item.path, []));
    }
    const replaced = await saving.finish({ cwd: save.cwd, subject: `gatehouse undo restore ${save.id} --force` });
    if (saving.gaps.size > 0)
      throw new Error(`No file was overwritten, as the newer work is not safe: ${saving.shortGaps().join('; ')}.`);
    return replaced;
  }

  async file(item: SavedFile): Promise<Result> {
    const { kind, path, mode, content } = item;
    await makeFolder(dirname(path));
    const stats = inspect(path);
    if (stats && !stats.isFile() && !stats.isSymbolicLink())
      throw new Error('something that is no file is in its place');
    const found = stats && (await this.compare(item, stats));
    if (found === 'same') return { status: 'present' };
    if (found === 'newer' && !this.request.force) return { status: 'newer' };

    const bytes = await this.store.read(this.request.save, content);
    const draft = join(dirname(path), `.${randomUUID()}.tmp`);
    try {
      if (kind === 'link') await symlink(bytes, draft);
      else await writeFile(draft, bytes, { mode: PRIVATE_FILE, flag: 'wx' }).then(() => chmod(draft, mode));
      await rename(draft, path);
    } finally {
      await rm(draft, { force: true });
    }
    return { status: 'restored' };
  }

  async staged(item: StagedFile): Promise<Result> {
    const { path, root, entry, content } = item;
    const checkout = this.checkoutAt(root);
    const now = await checkout.entry(path);
    if (now?.id === entry.id && now.mode === entry.mode) return { status: 'present' };
    if (!this.request.force && (await this.hasNewerEntry(item))) return { status: 'newer' };
    const input = await this.store.read(this.request.save, content);
    await checkout.run(['hash-object', '-w', '--no-filters', '--stdin'], { input });
    await checkout.run(['update-index', '--add', '--cacheinfo', entry.mode, entry.id, checkout.nameOf(path)]);
    return { status: 'restored' };
  }

  /** Has git check out the files that are missing, through an index of their own. */
  async committed(items: readonly CommittedFile[]): Promise<void> {
    const missing = items.filter(({ path }) => !inspect(path));
    for (const root of new Set(missing.map((item) => item.root))) {
      const own = missing.filter((item) => item.root === root);
      const checkout = this.checkoutAt(root);
      const input = own.map(({ path, entry }) => `${entry.mode} ${entry.id}\t${checkout.nameOf(path)}\0`).join('');
      const scratch = await mkdtemp(join(tmpdir(), 'gatehouse-undo-'));
      const env = { GIT_INDEX_FILE: join(scratch, 'index') };
      const complaint = await checkout
        .run(['update-index', '-z', '--index-info'], { input, env })
        .then(() => checkout.run(['checkout-index', '--all'], { env }))
        .then(() => undefined, messageOf);
      await rm(scratch, { recursive: true });
      for (const item of own)
        await this.step(labelOf(item), async () => {
          const stats = inspect(item.path);
          if (!stats) throw new Error(complaint);
          if (stats.isFile()) await chmod(item.path, item.mode);
          return { status: 'restored', detail: 'from git' };
        });
    }
  }

  /** `older` is what a discard or a truncation leaves: replacing it loses nothing. */
  private async compare(item: SavedFile, stats: Stats): Promise<'same' | 'older' | 'newer'> {
    const bytes = await bytesAt(item.path, stats);
    const isLink = stats.isSymbolicLink();
    const isEqual =
      isLink === (item.kind === 'link') && bytes.equals(await this.store.read(this.request.save, item.content));
    if (isEqual && (isLink || modeOf(stats) === item.mode)) return 'same';
    return isEqual || bytes.length === 0 || item.older.some((id) => isBlob(bytes, id)) ? 'older' : 'newer';
  }

  private async hasNewerEntry({ root, path, entry, older }: StagedFile): Promise<boolean> {
    const checkout = this.checkoutAt(root);
    const now = await checkout.entry(path);
    return now ? now.id !== entry.id && !older.includes(now.id) : checkout.hasConflict(path);
  }
}
