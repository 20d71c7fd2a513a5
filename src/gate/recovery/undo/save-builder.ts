import { constants, type Stats } from 'node:fs';
import { readFile, readlink } from 'node:fs/promises';
import { dirname } from 'node:path';
import { MIB } from '../../../core/text/units.ts';
import { messageOf } from '../../../core/util/errors.ts';
import { readRegularFile } from '../../../platform/files.ts';
import { hasBlobId } from '../../../platform/work-tree.ts';
import {
  type Content,
  itemsOf,
  type Overwrite,
  type Save,
  type SavedFile,
  type SavedItem,
} from '../../../state/saves/format.ts';
import { footprint, SaveStore, type UndoLimits } from '../../../state/saves/store.ts';
import { type GitClient, TooLarge } from './git-client.ts';
import { asText, statsOf, toBytes } from './names.ts';

/** An allowance for an item's line in the manifest. */
const ITEM_BYTES = 512;
const GAPS_SHOWN = 3;
/** This many steps are taken however late it is, so that a slow git or a busy machine does not cost a few small files. */
const ASSURED_STEPS = 32;
const PERMISSIONS = 0o7777;

export function modeOf(stats: Stats): number {
  return stats.mode & PERMISSIONS;
}

/** A regular file's content, or a link's target. */
export function bytesAt(path: string, stats: Stats): Promise<Buffer> {
  if (stats.isSymbolicLink()) return readlink(toBytes(path), 'buffer');
  return readFile(toBytes(path), { flag: constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW });
}

/** Changes when a file is made anew, and for one that is to be written over, also when it is changed in place. */
export function fileStamp(stats: Stats, replaced: Overwrite | undefined): string {
  return `${stats.ino} ${replaced ? `${stats.size} ${stats.ctimeMs}` : stats.birthtimeMs}`;
}

interface Attempt {
  readonly signal?: AbortSignal;
  /** It is not known that the call reaches this, so a lack of room or time is no reason to stop it. */
  readonly isGuess?: boolean;
}

/** Builds one save. It tracks what it holds so far, what it had to leave out, and the room and time that are left. */
export class SaveBuilder {
  readonly signal: AbortSignal | undefined;
  /** Whether something that the call is known to destroy has been left out. */
  losesWork = false;
  private readonly gaps = new Set<string>();
  private readonly steps = new Map<AbortSignal | undefined, number>();
  private room: number;
  private readonly items: SavedItem[] = [];
  private readonly store: SaveStore;
  private readonly draft: string;
  private readonly limitMiB: number;

  constructor(home: string, { callMiB, storeMiB }: UndoLimits, signal?: AbortSignal) {
    this.signal = signal;
    this.store = new SaveStore(home);
    this.draft = this.store.newDraft();
    this.limitMiB = Math.min(callMiB, storeMiB);
    this.room = this.limitMiB * MIB;
  }

  /** Whether it holds nothing that git lacks. */
  get isEmpty(): boolean {
    return this.items.every(({ kind }) => kind === 'folder' || kind === 'committed');
  }

  get hasGaps(): boolean {
    return this.gaps.size > 0;
  }

  /** With `isHarmless`, the person is told of the gap, but it is no reason to stop the call. */
  addGap(reason: string, isHarmless = false): void {
    this.gaps.add(reason);
    this.losesWork ||= !isHarmless;
  }

  add(item: SavedItem): void {
    this.room -= ITEM_BYTES;
    this.items.push(item);
  }

  /** Bounds git's output by the room that is left. */
  within(): { maxBytes: number } {
    return { maxBytes: Math.max(1, this.room) };
  }

  hasRoomFor(size: number): boolean {
    return footprint(size) + ITEM_BYTES <= this.room;
  }

  private reserve(size: number): void {
    if (!this.hasRoomFor(size)) throw new TooLarge();
  }

  keep(bytes: Buffer): Content {
    this.reserve(bytes.length);
    this.room -= footprint(bytes.length);
    return this.store.add(this.draft, bytes);
  }

  async keepFile(path: string, stats: Stats, facts: Pick<SavedFile, 'older' | 'replaced'>): Promise<void> {
    this.reserve(stats.size);
    const content = this.keep(await bytesAt(path, stats));
    const [stamp, changed] = [fileStamp(stats, facts.replaced), facts.replaced && stats.ctimeMs];
    this.add({
      kind: stats.isSymbolicLink() ? 'link' : 'file',
      path,
      mode: modeOf(stats),
      content,
      ...facts,
      stamp,
      changed,
    });
  }

  async keepStaged(repo: GitClient, path: string, older: readonly string[]): Promise<void> {
    const entry = await repo.entry(path);
    if (!entry) {
      if (older.length > 0 && !(await repo.hasConflict(path)))
        this.add({ kind: 'staged-deletion', path, root: repo.root, isGone: !statsOf(path), older });
      return;
    }
    // Most staged files are unchanged since, and reading one is far quicker than starting git.
    const onDisk = readRegularFile(path, this.room);
    const isSame = onDisk !== undefined && hasBlobId(onDisk, entry.id);
    const content = this.keep(isSame ? onDisk : await repo.run(['cat-file', 'blob', entry.id], this.within()));
    this.add({ kind: 'staged', path, root: repo.root, entry, content, older });
  }

  /** Does one part of the work, if `signal` leaves time. A failure becomes a gap, and the other parts go on. */
  async attempt(
    what: string,
    part: () => Promise<void>,
    { signal = this.signal, isGuess }: Attempt = {},
  ): Promise<void> {
    const steps = (this.steps.get(signal) ?? 0) + 1;
    this.steps.set(signal, steps);
    try {
      if (steps > ASSURED_STEPS) signal?.throwIfAborted();
      await part();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (error instanceof TooLarge)
        this.addGap(`it is too large to save (the limit is ${this.limitMiB} MiB)`, isGuess);
      else if (signal?.aborted) this.addGap('it is too large to save in time', isGuess);
      else this.addGap(`${asText(what)} cannot be saved (${code ?? messageOf(error)})`, isGuess && code === 'EACCES');
    }
  }

  /** Stores the save, unless it is empty. */
  finish(call: Pick<Save, 'session' | 'cwd' | 'subject'>): Save | undefined {
    try {
      if (this.isEmpty) return undefined;
      return this.store.commit(this.draft, {
        ...call,
        items: this.items,
        parents: this.parents(),
        gaps: this.shortGaps(),
      });
    } finally {
      this.store.discard(this.draft);
    }
  }

  private parents(): Record<string, number> {
    const known = new Set(itemsOf(this.items, 'folder').map(({ path }) => path));
    const modes: Record<string, number> = {};
    for (const { path } of this.items) {
      for (let folder = dirname(path); !known.has(folder); folder = dirname(folder)) {
        known.add(folder);
        const stats = statsOf(folder);
        if (stats?.isDirectory()) modes[folder] = modeOf(stats);
      }
    }
    return modes;
  }

  /** The first few gaps: a folder that cannot be read may have one for each file. */
  shortGaps(): string[] {
    const shown = [...this.gaps].slice(0, GAPS_SHOWN);
    const rest = this.gaps.size - GAPS_SHOWN;
    return rest > 0 ? [...shown, `and ${rest} more`] : shown;
  }
}
