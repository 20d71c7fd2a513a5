import * as is from '../../platform/shape.ts';

/** The stored form of what one call would have lost. Paths are native, absolute, free of links, and spelt as in `names.ts`. */

/** Version 1 is the same without `replaced`, `changed`, `stamp`, `parents` and staged deletions. */
export const VERSION = 2;
export const STASH = 'refs/stash';
export const BRANCHES = 'refs/heads/';
export const TAGS = 'refs/tags/';
const SHORT_ID = 8;

/** Bytes in the store. */
const CONTENT = is.object({ sha256: is.string, size: is.number });
export type Content = is.TypeOf<typeof CONTENT>;

const path = is.string;
const mode = is.number;
/** The top of the work tree. */
const root = is.string;
const entry = is.object({ mode: is.string, id: is.string });
/** Ids of the blobs that git had for the path. A restore may overwrite one of these, as it is no newer work. */
const older = is.array(is.string);

const FILE = is.object({
  kind: is.oneOf('file', 'link'),
  path,
  mode,
  /** For a link, its target. */
  content: CONTENT,
  older,
  /** Set if the call leaves other content here, with the mode of its write. */
  replaced: is.optional(is.oneOf('edit', 'replace')),
  /** For such a file, when it last changed, in milliseconds since 1970. */
  changed: is.optional(is.number),
  /** Stays the same for as long as the file is not lost. */
  stamp: is.optional(is.string),
});
export type SavedFile = is.TypeOf<typeof FILE>;
export type Overwrite = NonNullable<SavedFile['replaced']>;

const TIP = is.object({
  /** The full name of a branch or tag, `refs/stash`, or `HEAD` for a commit that had no name. */
  ref: is.string,
  id: is.string,
  /** A stash's message, or a commit's subject. */
  title: is.string,
  /** The commit to which the call moves the ref. */
  movedTo: is.optional(is.string),
});
export type Tip = is.TypeOf<typeof TIP>;

const ITEM = is.either(
  FILE,
  is.object({ kind: is.oneOf('folder'), path, mode }),
  /** A committed file that goes with a deleted folder. Git has its content, so only its name is kept. */
  is.object({ kind: is.oneOf('committed'), path, mode, root, entry }),
  is.object({ kind: is.oneOf('staged'), path, root, entry, content: CONTENT, older }),
  /** A committed file that the index lacks, as after a staged rename. With `isGone`, the work tree lacks it too. */
  is.object({ kind: is.oneOf('staged-deletion'), path, root, isGone: is.boolean, older }),
  /** A git pack with the objects of `tips` that no lasting ref reaches. */
  is.object({ kind: is.oneOf('commits'), path: root, tips: is.array(TIP), content: CONTENT }),
);
export type SavedItem = is.TypeOf<typeof ITEM>;
export type ItemOf<Kind extends SavedItem['kind']> = SavedItem & { kind: Kind };

export const SAVE = is.object({
  v: is.oneOf(1, VERSION),
  type: is.oneOf('save'),
  id: is.string,
  time: is.string,
  session: is.optional(is.string),
  cwd: is.string,
  /** The call, redacted. */
  subject: is.string,
  items: is.array(ITEM),
  /** The modes of the folders above the items, for those that have to be made again. */
  parents: is.optional(is.record(mode)),
  /** Why the call would lose more than this. */
  gaps: is.array(is.string),
});
export type Save = is.TypeOf<typeof SAVE>;

export function shortId({ id }: Tip): string {
  return id.slice(0, SHORT_ID);
}

export function contentsOf(items: readonly SavedItem[]): Content[] {
  return items.flatMap((item) => ('content' in item ? [item.content] : []));
}

export function itemsOf<Kind extends SavedItem['kind']>(items: readonly SavedItem[], ...kinds: Kind[]): ItemOf<Kind>[] {
  return items.filter((item): item is ItemOf<Kind> => kinds.some((kind) => kind === item.kind));
}

/** The files of a save that holds nothing but what a call writes over; none for a delete or a discard. */
export function overwrittenIn({ items }: Pick<Save, 'items'>): SavedFile[] {
  const files = itemsOf(items, 'file', 'link');
  const takesAway = files.some(({ replaced }) => !replaced);
  return takesAway || itemsOf(items, 'staged', 'staged-deletion', 'commits').length > 0 ? [] : files;
}
