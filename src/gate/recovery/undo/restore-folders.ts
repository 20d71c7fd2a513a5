import { chmodSync, mkdirSync, realpathSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { itemsOf, type Save } from '../../../state/saves/format.ts';
import { asText, childrenOf, fromBytes, statsOf, toBytes } from './names.ts';
import { modeOf } from './save-builder.ts';

const OWNER = 0o700;
const OTHERS = 0o077;

function isFolder(path: string): boolean {
  return statsOf(path)?.isDirectory() === true && fromBytes(realpathSync.native(toBytes(path), 'buffer')) === path;
}

/** The folders of one restore. Each that is made stays private and writable until `finish` gives it its old mode. */
export class Folders {
  private readonly modes: ReadonlyMap<string, number>;
  private readonly made: [path: string, mode: number][] = [];

  constructor({ items, parents = {} }: Save) {
    const own = itemsOf(items, 'folder').map(({ path, mode }) => [path, mode] as const);
    this.modes = new Map([...Object.entries(parents), ...own]);
  }

  /** Makes a folder and its parents, unless a link now leads the path elsewhere. */
  make(path: string): void {
    if (statsOf(path) || path === dirname(path)) {
      if (!isFolder(path)) throw new Error(`a link or a file has taken the place of the folder ${asText(path)}`);
      return;
    }
    this.make(dirname(path));
    const mode = this.modes.get(path);
    mkdirSync(toBytes(path), mode === undefined ? undefined : OWNER);
    if (mode !== undefined) this.made.push([path, mode]);
  }

  /** Tightens the mode of a folder that was recreated with wider permissions than it had. Returns whether it did. */
  narrow(path: string, mode: number): boolean {
    const stats = statsOf(path);
    const extra = stats && isFolder(path) ? stats.mode & ~mode & OTHERS : 0;
    if (stats && extra !== 0) chmodSync(toBytes(path), modeOf(stats) & ~extra);
    return extra !== 0;
  }

  /** Removes the empty folders from a path upwards that were not there at the time of the save. */
  removeEmpty(path: string): void {
    for (let folder = path; !this.modes.has(folder) && childrenOf(folder).length === 0; folder = dirname(folder))
      rmdirSync(toBytes(folder));
  }

  finish(): void {
    for (const [path, mode] of this.made.toReversed()) if (isFolder(path)) chmodSync(toBytes(path), mode);
  }
}
