import { randomUUID } from 'node:crypto';
import { link, lstat, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { inspect, makePrivateFolder, namesIn, PRIVATE_FILE } from '../../machine/files.ts';
import { nameFor, sha256 } from '../../machine/hash.ts';
import { parseRecord } from '../../machine/json-lines.ts';
import { locationsOf } from '../../machine/locations.ts';
import { DAY_MS, MIB, MINUTE_MS } from '../../model/units.ts';
import type { Policy } from '../../policy/policy.ts';
import { type Content, contentsOf, type Save, VERSION } from './format.ts';

/**
 * A save is a folder with a manifest and a file for each content, named by its hash. Equal content is one file on disk,
 * hard-linked through a pool. A save thus owns all that it needs, and processes can add and remove saves without a lock.
 */

export type Limits = Policy['undo'];

const MANIFEST = 'save.json';
const ID_LENGTH = 10;
const BLOCK = 4096;
/** A draft as old as this was left by a process that died. */
const ABANDONED_MS = 10 * MINUTE_MS;

/** The room that a file takes on a usual disk. */
export function footprint(size: number): number {
  return Math.max(1, Math.ceil(size / BLOCK)) * BLOCK;
}

export function succeeds(operation: Promise<unknown>): Promise<boolean> {
  return operation.then(
    () => true,
    () => false,
  );
}

export class Store {
  private readonly saves: string;
  private readonly drafts: string;
  private readonly pool: string;

  constructor(home: string) {
    const { undo } = locationsOf(home);
    this.saves = join(undo, 'saves');
    this.drafts = join(undo, 'drafts');
    this.pool = join(undo, 'pool');
  }

  /** Names a folder for a new save. It is made when the first content arrives. */
  newDraft(): string {
    return join(this.drafts, randomUUID());
  }

  async add(draft: string, bytes: Buffer): Promise<Content> {
    const content = { sha256: sha256(bytes), size: bytes.length };
    const [own, shared] = [join(draft, content.sha256), join(this.pool, content.sha256)];
    if (inspect(own)) return content;
    for (const folder of [draft, this.pool]) makePrivateFolder(folder);
    const pooled = await readFile(shared).catch(() => undefined);
    if (pooled?.equals(bytes) && (await succeeds(link(shared, own)))) return content;
    await writeFile(own, bytes, { mode: PRIVATE_FILE, flag: 'wx' });
    // Where there are no hard links, each save keeps a copy of its own.
    await succeeds(link(own, shared));
    return content;
  }

  /** Makes a draft a save in one step. The same loss has the same id, so a call that is tried again only renews its save. */
  async commit(draft: string, fields: Omit<Save, 'v' | 'type' | 'id' | 'time'>): Promise<Save> {
    const id = nameFor(JSON.stringify(fields.items)).slice(0, ID_LENGTH);
    const save: Save = { v: VERSION, type: 'save', id, time: new Date().toISOString(), ...fields };
    makePrivateFolder(this.saves);
    await writeFile(join(draft, MANIFEST), JSON.stringify(save), { mode: PRIVATE_FILE, flush: true });
    if (await succeeds(rename(draft, join(this.saves, id)))) return save;
    await rename(join(draft, MANIFEST), join(this.saves, id, MANIFEST));
    return save;
  }

  /** The saves that can be read, the newest first, and the ids of those that cannot. */
  async list(): Promise<{ saves: Save[]; damaged: string[] }> {
    const [saves, damaged]: [Save[], string[]] = [[], []];
    for (const id of namesIn(this.saves)) {
      const text = await readFile(join(this.saves, id, MANIFEST), 'utf8').catch(() => '');
      const save = parseRecord(text) as Save | undefined;
      if (save?.v === VERSION && save.id === id && Array.isArray(save.items)) saves.push(save);
      else damaged.push(id);
    }
    return { saves: saves.sort((a, b) => Date.parse(b.time) - Date.parse(a.time)), damaged };
  }

  async read({ id }: Save, content: Content): Promise<Buffer> {
    const bytes = await readFile(join(this.saves, id, content.sha256)).catch(() => undefined);
    if (!bytes || sha256(bytes) !== content.sha256) throw new Error('its saved copy is damaged');
    return bytes;
  }

  async remove(id: string): Promise<void> {
    const doomed = this.newDraft();
    makePrivateFolder(this.drafts);
    if (await succeeds(rename(join(this.saves, id), doomed))) await this.discard(doomed);
  }

  /** Removes a draft, and the content that only it had. */
  async discard(draft: string): Promise<void> {
    for (const name of namesIn(draft)) {
      await rm(join(draft, name), { force: true });
      const shared = join(this.pool, name);
      if ((await lstat(shared).catch(() => undefined))?.nlink === 1) await rm(shared, { force: true });
    }
    await rm(draft, { recursive: true, force: true });
  }

  /** Removes what is too old, and the oldest saves for which there is no room. */
  async prune({ storeMiB, days }: Limits): Promise<void> {
    const ageOf = (path: string): number => Date.now() - (inspect(path)?.ctimeMs ?? Date.now());
    const { saves, damaged } = await this.list();
    const counted = new Set<string>();
    let used = 0;
    for (const [index, save] of saves.entries()) {
      used += BLOCK + footprint(Buffer.byteLength(JSON.stringify(save)));
      for (const { sha256, size } of contentsOf(save.items)) {
        if (!counted.has(sha256)) used += footprint(size);
        counted.add(sha256);
      }
      const isOld = Date.now() - Date.parse(save.time) > days * DAY_MS;
      if (isOld || (index > 0 && used > storeMiB * MIB)) await this.remove(save.id);
    }
    for (const id of damaged) if (ageOf(join(this.saves, id)) > days * DAY_MS) await this.remove(id);
    for (const draft of namesIn(this.drafts).map((name) => join(this.drafts, name)))
      if (ageOf(draft) > ABANDONED_MS) await this.discard(draft);
  }
}
