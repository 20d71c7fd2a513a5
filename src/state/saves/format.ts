import type { GitEntry } from '../../platform/git.ts';
import type { StoredRecord } from '../../platform/json-lines.ts';

/** The stored form of what one call would have lost. Paths are native, absolute, free of links, and spelt as in `names.ts`. */

/** Version 1 is the same without `replaced`, `changed`, `stamp`, `parents` and staged deletions. */
export const VERSION = 2;
export const STASH = 'refs/stash';
export const BRANCHES = 'refs/heads/';
export const TAGS = 'refs/tags/';
const SHORT_ID = 8;

/** Bytes in the store. */
export interface Content {
  readonly sha256: string;
  readonly size: number;
}

export interface SavedFile {
  readonly kind: 'file' | 'link';
  readonly path: string;
  readonly mode: number;
  /** Of a link, its target. */
  readonly content: Content;
  /** Ids of the blobs that git had for this path. To find one of them there later is to find no newer work. */
  readonly older: readonly string[];
  /** Set if the call leaves other content here, with the mode of its write. */
  readonly replaced?: Overwrite;
  /** Of such a file, when it last changed, in milliseconds since 1970. */
  readonly changed?: number;
  /** Stays the same for as long as the file is not lost. */
  readonly stamp?: string;
}

export type Overwrite = 'edit' | 'replace';

export interface SavedFolder {
  readonly kind: 'folder';
  readonly path: string;
  readonly mode: number;
}

/** A committed file that goes with a deleted folder. Git has its content, so only its name is kept. */
export interface CommittedFile {
  readonly kind: 'committed';
  readonly path: string;
  readonly mode: number;
  readonly root: string;
  readonly entry: GitEntry;
}

export interface StagedFile {
  readonly kind: 'staged';
  readonly path: string;
  readonly root: string;
  readonly entry: GitEntry;
  readonly content: Content;
  readonly older: readonly string[];
}

/** A committed file that the index lacks. A staged rename is one of these and a `StagedFile`. */
export interface StagedDeletion {
  readonly kind: 'staged-deletion';
  readonly path: string;
  readonly root: string;
  /** Whether the work tree lacks the file too. */
  readonly isGone: boolean;
  readonly older: readonly string[];
}

export interface Tip {
  /** The full name of a branch or tag, `refs/stash`, or `HEAD` for a commit that had no name. */
  readonly ref: string;
  readonly id: string;
  /** Of a stash, its message; of a commit, its subject. */
  readonly title: string;
  /** The commit to which the call moves the ref. */
  readonly movedTo?: string;
}

/** A git pack with the objects of `tips` that no lasting ref reaches. */
export interface SavedCommits {
  readonly kind: 'commits';
  /** The top of the work tree. */
  readonly path: string;
  readonly tips: readonly Tip[];
  readonly content: Content;
}

export type Item = SavedFile | SavedFolder | CommittedFile | StagedFile | StagedDeletion | SavedCommits;

export interface Save extends StoredRecord {
  readonly type: 'save';
  readonly id: string;
  readonly time: string;
  readonly session?: string;
  readonly cwd: string;
  /** The call, redacted. */
  readonly subject: string;
  readonly items: readonly Item[];
  /** The modes of the folders above the items, for those that have to be made again. */
  readonly parents?: Readonly<Record<string, number>>;
  /** Why the call would lose more than this. */
  readonly gaps: readonly string[];
}

export function shortId({ id }: Tip): string {
  return id.slice(0, SHORT_ID);
}

export function contentsOf(items: readonly Item[]): Content[] {
  return items.flatMap((item) => ('content' in item ? [item.content] : []));
}

export function itemsOf<Kind extends Item['kind']>(
  items: readonly Item[],
  ...kinds: Kind[]
): (Item & { kind: Kind })[] {
  return items.filter((item): item is Item & { kind: Kind } => kinds.some((kind) => kind === item.kind));
}

/** The files of a save that holds nothing but what a call writes over; none for a delete or a discard. */
export function overwrittenIn({ items }: Pick<Save, 'items'>): SavedFile[] {
  const files = itemsOf(items, 'file', 'link');
  const takesAway = files.some(({ replaced }) => !replaced);
  return takesAway || itemsOf(items, 'staged', 'staged-deletion', 'commits').length > 0 ? [] : files;
}
