import defer * as crypto from 'node:crypto';
import { rmdirSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Provenance } from '../../core/effect.ts';
import { foldPath } from '../../core/paths/path.ts';
import { isLiteral } from '../../core/text/holes.ts';
import { DAY_MS, KIB } from '../../core/text/units.ts';
import { attempt, inspect, inspectStrictly, isMissing, namesIn, writeAtomically } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { jsonFile } from '../../platform/json-file.ts';
import { locationsOf, PLATFORM, toNative } from '../../platform/locations.ts';
import * as is from '../../platform/shape.ts';

/**
 * A mark records where the files at a path came from, such as a download. Each marked path has a folder named by its
 * hash, so a look-up costs the same however many there are. Each mark is a file that never changes, so hooks need no
 * lock. Its kind is in its file name, where damage to the content cannot hide it.
 */

/** `edited` is for what an agent has put among the person's skills, or into build output. */
export type MarkKind = Provenance | 'adopted' | 'edited';

const MARK = is.object({
  v: is.oneOf(1),
  /** It may hold holes and glob characters. */
  path: is.string,
  /** In milliseconds since 1970. */
  time: is.number,
  /** Set if the mark is only for files that appeared from then on, and not for everything that `path` covers. */
  since: is.optional(is.number),
});
export type Mark = is.TypeOf<typeof MARK>;

/** A damaged mark still counts, by its file name: see `StoredMark`. */
const MARK_FILE = jsonFile(MARK, { maxBytes: 64 * KIB, ifDamaged: 'ignore' });

export interface StoredMark {
  readonly file: string;
  readonly kind: MarkKind;
  /** `undefined` if the file is damaged. */
  readonly mark: Mark | undefined;
}

interface MarkStore {
  /** Whether anything was ever marked. It throws if the store is there but cannot be read. */
  exists(): boolean;
  /** The marks whose anchor is this very path. */
  at(anchor: string): StoredMark[];
  all(): StoredMark[];
  /** Adds marks, each in place of an earlier one of its kind and path. It throws if they cannot all be kept. */
  add(marks: readonly (readonly [MarkKind, Mark])[]): void;
  remove(stored: StoredMark): void;
  /** Drops the marks of paths that are gone, unless that was done in the last day. */
  tidy(): void;
}

const MOST_PATHS = 10_000;
/** A call may wait this long for approval before it creates the path that was marked for it. */
const GRACE_MS = DAY_MS;
const MARK_NAME = /^(downloaded|credential|adopted|edited)\.[\w-]+\.json$/;
const LAST_SWEEP = 'swept';

/** The text of a path before its first unknown part and after its last, or `undefined` if all of it is known. */
export function knownEnds(path: string): { readonly head: string; readonly tail: string } | undefined {
  const isOpen = (character: string): boolean => '*?[]'.includes(character) || !isLiteral(character);
  const characters = path.split('');
  const first = characters.findIndex(isOpen);
  return first < 0 ? undefined : { head: path.slice(0, first), tail: path.slice(characters.findLastIndex(isOpen) + 1) };
}

/** The path under which a mark is filed: the path itself, or its deepest known folder (`/a` for `/a/*.sh`). */
function anchorOf(path: string): string {
  const ends = knownEnds(path);
  return ends ? posix.dirname(`${ends.head}.`) : path;
}

export function openMarks(home: string): MarkStore {
  const root = locationsOf(home).provenance;
  const folderOf = (anchor: string): string => join(root, nameFor(foldPath(anchor, PLATFORM)));
  const all = (): StoredMark[] =>
    namesIn(root).flatMap((name) => (name.startsWith(LAST_SWEEP) ? [] : marksIn(join(root, name))));

  function sweep(): void {
    for (const stored of all()) {
      const { mark } = stored;
      if (mark && Date.now() - mark.time > GRACE_MS && isGone(anchorOf(mark.path))) remove(stored);
    }
    writeAtomically(join(root, LAST_SWEEP), '');
  }

  function addOne(kind: MarkKind, mark: Mark): void {
    const folder = folderOf(anchorOf(mark.path));
    const earlier = marksIn(folder).filter(
      (stored) =>
        stored.kind === kind &&
        stored.mark?.path === mark.path &&
        (stored.mark.since === undefined) === (mark.since === undefined),
    );
    const since = mark.since && Math.min(mark.since, ...earlier.map((stored) => stored.mark?.since ?? mark.time));
    const write = (): void => MARK_FILE.write(join(folder, `${kind}.${crypto.randomUUID()}.json`), { ...mark, since });
    try {
      write();
    } catch (error) {
      // Another hook can remove the folder in the moment when it is empty.
      if (!isMissing(error)) throw error;
      write();
    }
    earlier.forEach(remove);
  }

  return {
    exists: () => isFolder(root),
    at: (anchor) => marksIn(folderOf(anchor)),
    all,
    add(marks) {
      const isFull = (): boolean => namesIn(root).length + marks.length > MOST_PATHS;
      if (isFull()) sweep();
      if (isFull() && marks.some(([kind]) => kind !== 'adopted')) {
        throw new Error(`no more than ${MOST_PATHS} paths can be marked; adopt or delete old downloads`);
      }
      for (const [kind, mark] of marks) addOne(kind, mark);
    },
    remove,
    tidy() {
      if (isFolder(root) && Date.now() - (inspect(join(root, LAST_SWEEP))?.mtimeMs ?? 0) > GRACE_MS) sweep();
    },
  };
}

/** `false` only if nothing is there. A store that cannot be read must not pass for an empty one. */
function isFolder(path: string): boolean {
  const stats = inspectStrictly(path);
  if (stats && !stats.isDirectory()) throw new Error(`${path} should be a folder; move it away`);
  return stats !== undefined;
}

function isGone(path: string): boolean {
  return attempt(() => inspectStrictly(toNative(path)) === undefined) ?? false;
}

function marksIn(folder: string): StoredMark[] {
  if (!isFolder(folder)) return [];
  return namesIn(folder).flatMap((name) => {
    const kind = name.match(MARK_NAME)?.[1] as MarkKind | undefined;
    const file = join(folder, name);
    return kind ? [{ file, kind, mark: MARK_FILE.read(file) }] : [];
  });
}

function remove({ file }: StoredMark): void {
  rmSync(file, { force: true });
  attempt(() => rmdirSync(join(file, '..')));
}
