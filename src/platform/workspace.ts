import { basename, dirname, join, posix, resolve } from 'node:path';
import type { Site } from '../core/call.ts';
import type { Worktrees } from '../core/machine.ts';
import { foldPath, isWithin } from '../core/paths/path.ts';
import { memoised, once } from '../core/util/memo.ts';
import { attempt, followLinks, inspect, namesIn } from './files.ts';
import { PLATFORM, toNative, toPortable } from './locations.ts';
import { readPointer, workTreeAt } from './work-tree.ts';

/** The repository that holds a starting folder, and its worktrees. It is read from git's own files, with no git process. */

/** Paths have their links followed. */
export interface Checkout {
  readonly root: string;
  /**
   * The shared git folder, which lists the worktrees. Left out unless git's links confirm that it belongs to this
   * checkout.
   */
  readonly store?: string;
}

/** Below home, the folders from which programs load their settings and plugins. */
const SETTINGS_FOLDER = /^\/(?:\.|Library\/|AppData\/)/i;
const KEPT_FOR_WORKTREES = /worktree|workspace/i;

/** The checkout that holds the starting folder; `undefined` if there is none, or if it holds the home too. */
export function checkoutOf({ workspace, home }: Pick<Site, 'workspace' | 'home'>): Checkout | undefined {
  const realHome = real(home);
  for (let root = real(workspace); !isWithin(realHome, root, PLATFORM); root = posix.dirname(root)) {
    const stats = inspect(toNative(`${root}/.git`));
    if (!stats) continue;
    const tree = workTreeAt(toNative(root));
    if (!tree || readPointer(join(tree.gitDir, 'HEAD')) === undefined) return undefined;
    const isSound = stats.isDirectory() ? tree.commonDir === tree.gitDir : isLinked(root, tree.commonDir);
    return isSound ? { root, store: toPortable(tree.commonDir) } : { root };
  }
  return undefined;
}

/** `find` is called when the first question is asked. */
export function worktreesOf(site: Site, find = (): Checkout | undefined => checkoutOf(site)): Worktrees {
  const checkout = once(find);
  const home = once(() => real(site.home));
  const main = once(() => {
    const { root, store } = checkout() ?? {};
    if (store === undefined) return root;
    const holder = posix.dirname(store);
    return posix.basename(store) === '.git' && !isWithin(home(), holder, PLATFORM) ? holder : undefined;
  });
  const listed = once(() => {
    const store = checkout()?.store;
    const folder = store && toNative(`${store}/worktrees`);
    return folder ? (attempt(() => namesIn(folder)) ?? []).flatMap((name) => listedRoot(join(folder, name)) ?? []) : [];
  });
  const candidates = once(() =>
    [...new Set([checkout()?.root, main(), ...listed()])]
      .filter((root) => root !== undefined)
      .sort((a, b) => b.length - a.length),
  );
  const counts = memoised((root) => {
    if (root === checkout()?.root || root === main()) return true;
    const inHome = isWithin(root, home(), PLATFORM) ? root.slice(home().length) : '';
    const mayBeLoaded = SETTINGS_FOLDER.test(inHome) && !KEPT_FOR_WORKTREES.test(inHome);
    return !mayBeLoaded && !isWithin(home(), root, PLATFORM) && isLinked(root, toNative(checkout()?.store ?? ''));
  });
  const holding = (path: string): string | undefined =>
    candidates().find((root) => isWithin(path, root, PLATFORM) && counts(root));
  return {
    main,
    listed,
    holding,
    counterparts(path) {
      if (candidates().length < 2) return [];
      const followed = real(path);
      const own = holding(followed);
      const others = own === undefined ? [] : candidates().filter((root) => root !== own && counts(root));
      return others.map((root) => root + followed.slice(own?.length));
    },
  };
}

/** For a starting folder in a linked worktree, the same place in the main one. */
export function inMainWorktree(site: Site): string | undefined {
  // In the usual case `.git` is a folder, and one `stat` settles it.
  if (inspect(toNative(`${site.workspace}/.git`))?.isDirectory()) return undefined;
  const checkout = checkoutOf(site);
  const main = worktreesOf(site, () => checkout).main();
  if (!checkout || main === undefined || main === checkout.root) return undefined;
  return main + real(site.workspace).slice(checkout.root.length);
}

function real(path: string): string {
  return toPortable(followLinks(toNative(path)));
}

/**
 * The worktree root that an entry of `.git/worktrees` names. Git records the real path, so no link in it is followed.
 */
function listedRoot(entry: string): string | undefined {
  const pointer = readPointer(join(entry, 'gitdir'));
  return pointer && basename(pointer) === '.git' ? toPortable(dirname(resolve(entry, pointer))) : undefined;
}

/**
 * Whether a folder's `.git` file names a worktree entry in the git folder `store`, and that entry names the folder in
 * turn.
 */
function isLinked(root: string, store: string): boolean {
  const tree = inspect(toNative(`${root}/.git`))?.isFile() && real(root) === root && workTreeAt(toNative(root));
  if (!tree || tree.commonDir !== store || dirname(tree.gitDir) !== join(store, 'worktrees')) return false;
  return foldPath(listedRoot(tree.gitDir) ?? '', PLATFORM) === foldPath(root, PLATFORM);
}
