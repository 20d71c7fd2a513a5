import { constants, type Stats } from 'node:fs';
import { readFile, readlink } from 'node:fs/promises';
import { readRegularFile } from '../../machine/files.ts';
import { toNative } from '../../machine/locations.ts';
import { hasBlobId } from '../../machine/work-tree.ts';
import { messageOf } from '../../model/errors.ts';
import { memoised } from '../../model/memo.ts';
import { MIB } from '../../model/units.ts';
import { Checkout, TooLarge } from './checkout.ts';
import { type Content, contentsOf, type Item, type Save } from './format.ts';
import { footprint, type Limits, Store } from './store.ts';

/** An allowance for an item's line in the manifest. */
const ITEM_BYTES = 512;
const GAPS_SHOWN = 3;
const PERMISSIONS = 0o7777;

export function modeOf(stats: Stats): number {
  return stats.mode & PERMISSIONS;
}

/** A regular file's content, or a link's target. */
export function bytesAt(path: string, stats: Stats, signal?: AbortSignal): Promise<Buffer> {
  if (stats.isSymbolicLink()) return readlink(path, 'buffer');
  return readFile(path, { flag: constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW, signal });
}

/** One save in the making: what it holds so far, what it had to leave out, and the room and time that are left. */
export class Saving {
  readonly gaps = new Set<string>();
  private readonly signal: AbortSignal | undefined;
  readonly checkoutAt: (root: string) => Checkout;
  private room: number;
  private readonly items: Item[] = [];
  private readonly store: Store;
  private readonly draft: string;
  private readonly limitMiB: number;

  constructor(home: string, { callMiB, storeMiB }: Limits, signal?: AbortSignal) {
    this.signal = signal;
    this.checkoutAt = memoised((root) => new Checkout(toNative(home), root, signal));
    this.store = new Store(home);
    this.draft = this.store.newDraft();
    this.limitMiB = Math.min(callMiB, storeMiB);
    this.room = this.limitMiB * MIB;
  }

  add(item: Item): void {
    this.room -= ITEM_BYTES;
    this.items.push(item);
  }

  /** Bounds git's output by the room that is left. */
  within(): { maxBytes: number } {
    return { maxBytes: Math.max(1, this.room) };
  }

  private reserve(size: number): void {
    if (footprint(size) + ITEM_BYTES > this.room) throw new TooLarge();
  }

  keep(bytes: Buffer): Promise<Content> {
    this.reserve(bytes.length);
    this.room -= footprint(bytes.length);
    return this.store.add(this.draft, bytes);
  }

  async keepFile(path: string, stats: Stats, older: readonly string[] = []): Promise<void> {
    this.reserve(stats.size);
    const content = await this.keep(await bytesAt(path, stats, this.signal));
    this.add({ kind: stats.isSymbolicLink() ? 'link' : 'file', path, mode: modeOf(stats), content, older });
  }

  async keepStaged(checkout: Checkout, path: string, older: readonly string[]): Promise<void> {
    const entry = await checkout.entry(path);
    if (!entry) return;
    // Most staged files are unchanged since, and reading one is far quicker than starting git.
    const onDisk = readRegularFile(path, this.room);
    const isSame = onDisk !== undefined && hasBlobId(onDisk, entry.id);
    const content = await this.keep(
      isSame ? onDisk : await checkout.run(['cat-file', 'blob', entry.id], this.within()),
    );
    this.add({ kind: 'staged', path, root: checkout.root, entry, content, older });
  }

  /** Does one part of the work, if `signal` leaves time. A failure becomes a gap, and the other parts go on. */
  async attempt(what: string, part: () => Promise<void>, signal = this.signal): Promise<void> {
    try {
      signal?.throwIfAborted();
      await part();
    } catch (error) {
      if (signal?.aborted) this.gaps.add('it is too large to save in time');
      else if (error instanceof TooLarge) this.gaps.add(`it is too large to save (the limit is ${this.limitMiB} MiB)`);
      else this.gaps.add(`${what} cannot be saved (${(error as NodeJS.ErrnoException).code ?? messageOf(error)})`);
    }
  }

  /** Stores the save, unless it holds nothing that git lacks. */
  async finish(call: Pick<Save, 'session' | 'cwd' | 'subject'>): Promise<Save | undefined> {
    try {
      if (contentsOf(this.items).length === 0) return undefined;
      return await this.store.commit(this.draft, { ...call, items: this.items, gaps: this.shortGaps() });
    } finally {
      await this.store.discard(this.draft);
    }
  }

  /** The first few gaps: a folder that cannot be read may have one for each file. */
  shortGaps(): string[] {
    const shown = [...this.gaps].slice(0, GAPS_SHOWN);
    const rest = this.gaps.size - GAPS_SHOWN;
    return rest > 0 ? [...shown, `and ${rest} more`] : shown;
  }
}
