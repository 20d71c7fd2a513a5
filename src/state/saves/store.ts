import defer * as crypto from 'node:crypto';
import { linkSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Policy } from '../../core/policy/policy.ts';
import { KIB, MINUTE_MS } from '../../core/text/units.ts';
import { attempt, inspect, makePrivateFolder, namesIn, PRIVATE_FILE } from '../../platform/files.ts';
import { sha256 } from '../../platform/hash.ts';
import { jsonFile } from '../../platform/json-file.ts';
import { locationsOf } from '../../platform/locations.ts';
import * as is from '../../platform/shape.ts';
import { type Content, overwrittenIn, SAVE, type Save, VERSION } from './format.ts';

/**
 * A save is a folder with a manifest and a file for each content, named by its hash. Equal content is one file on disk,
 * hard-linked through a pool. A save thus owns all that it needs, and processes can add and remove saves without a lock.
 */

export type UndoLimits = Policy['undo'];

/** How much may be saved before the store is next pruned. */
const TALLY = is.object({
  limits: is.object({ storeMiB: is.number, days: is.number }),
  /** When it was last pruned, in milliseconds since 1970. */
  pruned: is.number,
  /** The bytes that may still be added. */
  room: is.number,
});
type Tally = is.TypeOf<typeof TALLY>;

/** It is only a hint: without it, the store is pruned. */
const TALLY_FILE = jsonFile(TALLY, { maxBytes: KIB, ifDamaged: 'ignore' });
/** A damaged save is listed as such, and kept for as long as any other. */
const MANIFEST_FILE = jsonFile(SAVE, { maxBytes: Number.POSITIVE_INFINITY, ifDamaged: 'ignore' });

const MANIFEST = 'save.json';
const ID_LENGTH = 10;
const BLOCK = 4096;
/** A draft as old as this was left by a process that died. */
const ABANDONED_MS = 10 * MINUTE_MS;

/** The room that a file takes on a usual disk. */
export function footprint(size: number): number {
  return Math.max(1, Math.ceil(size / BLOCK)) * BLOCK;
}

function succeeds(operation: () => void): boolean {
  try {
    operation();
    return true;
  } catch {
    return false;
  }
}

export class SaveStore {
  readonly home: string;
  private readonly saves: string;
  private readonly drafts: string;
  private readonly pool: string;
  private readonly tally: string;

  constructor(home: string) {
    const { undo } = locationsOf(home);
    this.home = home;
    this.saves = join(undo, 'saves');
    this.drafts = join(undo, 'drafts');
    this.pool = join(undo, 'pool');
    this.tally = join(undo, 'tally.json');
  }

  /** Names a folder for a new save. It is made when the first content arrives. */
  newDraft(): string {
    return join(this.drafts, crypto.randomUUID());
  }

  add(draft: string, bytes: Buffer): Content {
    const content = { sha256: sha256(bytes), size: bytes.length };
    const [own, shared] = [join(draft, content.sha256), join(this.pool, content.sha256)];
    if (inspect(own)) return content;
    for (const folder of [draft, this.pool]) makePrivateFolder(folder);
    const pooled = inspect(shared) && attempt(() => readFileSync(shared));
    if (pooled?.equals(bytes) && succeeds(() => linkSync(shared, own))) return content;
    writeFileSync(own, bytes, { mode: PRIVATE_FILE, flag: 'wx' });
    // Where there are no hard links, each save keeps a copy of its own.
    attempt(() => linkSync(own, shared));
    return content;
  }

  /** Makes a draft a save in one step. The same loss has the same id, so a call that is tried again only renews its save. */
  commit(draft: string, fields: Omit<Save, 'v' | 'type' | 'id' | 'time'>): Save {
    const id = sha256(JSON.stringify(fields.items)).slice(0, ID_LENGTH);
    const save: Save = { v: VERSION, type: 'save', id, time: new Date().toISOString(), ...fields };
    for (const folder of [draft, this.saves]) makePrivateFolder(folder);
    // An edit does not wait for the disk, and neither does its save.
    const flush = overwrittenIn(save).length === 0;
    writeFileSync(join(draft, MANIFEST), JSON.stringify(save), { mode: PRIVATE_FILE, flush });
    if (succeeds(() => renameSync(draft, join(this.saves, id)))) return save;
    renameSync(join(draft, MANIFEST), join(this.saves, id, MANIFEST));
    return save;
  }

  /** The saves that can be read, the newest first, and the ids of those that cannot. */
  list(): { saves: Save[]; damaged: string[] } {
    const [saves, damaged]: [Save[], string[]] = [[], []];
    for (const id of namesIn(this.saves)) {
      const save = MANIFEST_FILE.read(join(this.saves, id, MANIFEST));
      if (save?.id === id) saves.push(save);
      else damaged.push(id);
    }
    return { saves: saves.sort((a, b) => Date.parse(b.time) - Date.parse(a.time)), damaged };
  }

  has(id: string): boolean {
    return inspect(join(this.saves, id, MANIFEST)) !== undefined;
  }

  read({ id }: Save, content: Content): Buffer {
    const bytes = attempt(() => readFileSync(join(this.saves, id, content.sha256)));
    if (!bytes || sha256(bytes) !== content.sha256) throw new Error('its saved copy is damaged');
    return bytes;
  }

  remove(id: string): void {
    const doomed = this.newDraft();
    makePrivateFolder(this.drafts);
    if (succeeds(() => renameSync(join(this.saves, id), doomed))) this.discard(doomed);
  }

  /** Removes a draft, and the content that only it had. */
  discard(draft: string): void {
    if (!inspect(draft)) return;
    for (const name of namesIn(draft)) {
      rmSync(join(draft, name), { force: true });
      const shared = join(this.pool, name);
      if (inspect(shared)?.nlink === 1) rmSync(shared, { force: true });
    }
    rmSync(draft, { recursive: true, force: true });
  }

  /** Removes abandoned drafts, and those of some unreadable saves that are older than `keptMs`. */
  tidy(damaged: readonly string[], keptMs: number): void {
    const ageOf = (path: string): number => Date.now() - (inspect(path)?.ctimeMs ?? Date.now());
    for (const id of damaged) if (ageOf(join(this.saves, id)) > keptMs) this.remove(id);
    for (const draft of namesIn(this.drafts).map((name) => join(this.drafts, name)))
      if (ageOf(draft) > ABANDONED_MS) this.discard(draft);
  }

  readTally(): Tally | undefined {
    return TALLY_FILE.read(this.tally);
  }

  /** It is written in place, as a reader that meets half of it only prunes early. */
  writeTally(tally: Tally): void {
    attempt(() => writeFileSync(this.tally, JSON.stringify(tally), { mode: PRIVATE_FILE }));
  }
}
