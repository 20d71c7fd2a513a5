import { posix } from 'node:path';

/**
 * Inside the gate every path is a *portable path*: absolute, with forward slashes, and with a Windows drive written as
 * Git Bash does (`C:\Users` is `/c/Users`). It becomes a *native path* again only to touch the real machine.
 */

export const PLATFORMS = ['linux', 'darwin', 'win32'] as const;
export type Platform = (typeof PLATFORMS)[number];

/** The system refuses to look up a longer path. */
export const LONGEST_PATH: Readonly<Record<Platform, number>> = { linux: 4096, darwin: 4096, win32: 32_767 };

/** The root for Windows network shares: `\\host\share` becomes `/UNC/host/share`. */
export const NETWORK_ROOT = '/UNC';

/**
 * Rewrites the separators and drive of a path, leaving it relative if it was, and leaving `..` in place. It drops what
 * Windows ignores: dots and blanks at the end of a name, and the name of a file's default stream.
 */
export function portablePath(path: string, platform: Platform): string {
  if (platform !== 'win32') return path;
  return path
    .replaceAll('\\', '/')
    .replace(/^\/(?:\/[?.]|\?\?)\/(?:(?=[a-z]:)|UNC(\/))/i, '$1$1')
    .replace(/^\/\/(?:localhost|127\.0\.0\.1)\/([a-z])\$(?=\/|$)/i, '$1:')
    .replace(/^\/\/(?=[^/?.][^/]*\/)/, `${NETWORK_ROOT}/`)
    .replace(/:(?:\$I30)?:\$(?:DATA|INDEX_ALLOCATION)(?=\/|$)/gi, '')
    .replace(/(?<=[^./ ])[. ]+(?=\/|$)/g, '')
    .replace(/^(?:([a-z]):|\/(?:mnt\/|cygdrive\/)?([a-z]))(?=\/|$)/i, (_, drive?: string, mount?: string) =>
      `/${drive ?? mount}`.toLowerCase(),
    );
}

/**
 * Completes a partly qualified Windows path. `\Users` gets the working folder's drive. `C:name` starts at the working
 * folder if that is on drive C, and else at the drive's root.
 */
export function anchorPath(path: string, cwd: string, platform: Platform): string {
  if (platform !== 'win32') return path;
  const drive = /^\/([a-z])(?:\/|$)/.exec(cwd)?.[1] ?? 'c';
  return path
    .replace(/^\\(?![\\/]|\?\?\\)/, `${drive}:\\`)
    .replace(/^([a-z]):(?=[^\\/])/i, (typed, named: string) => (named.toLowerCase() === drive ? './' : `${typed}/`));
}

/** The path as the platform's own programs write it. */
export function nativePath(path: string, platform: Platform): string {
  if (platform !== 'win32') return path;
  return path.replace(/^\/([a-z])(?:\/|$)/, (_, drive: string) => `${drive.toUpperCase()}:/`).replaceAll('/', '\\');
}

/** Expands a leading `~` or `~/`. With `backslash`, also `~\`. */
export function expandHome(path: string, home: string, { backslash = false } = {}): string {
  return (backslash ? /^~(?:[/\\]|$)/ : /^~(?:\/|$)/).test(path) ? home + path.slice(1) : path;
}

/** Resolves `path` against the absolute folder `base`, by text alone. */
export function resolvePath(base: string, path: string, platform: Platform): string {
  const portable = portablePath(path, platform);
  return tidyPath(portable.startsWith('/') ? portable : `/${base}/${portable}`);
}

const UNTIDY = /\/\.{0,2}(?:\/|$)/;

/** An absolute path without `.`, `..` or a needless slash. Most are that already, which is far quicker to tell. */
export function tidyPath(path: string): string {
  return UNTIDY.test(path) ? posix.resolve(path) : path;
}

const DATA_VOLUME = /^\/(?:System\/Volumes\/Data|Volumes\/Macintosh HD(?: - Data)?)(\/[^/]+)$/i;
const PRIVATE_FOLDER = /^\/private(\/(?:etc|tmp|var))$/i;

/**
 * For a macOS path that is an alias of a top-level folder, returns that folder. macOS joins the two with a firmlink,
 * which looks like a plain folder. `/private/etc` is mapped to `/etc` only when a Mac's call is judged on another
 * system: on the Mac itself, `/etc` is an ordinary link to it.
 */
export function firmlinkTarget(path: string, judgedOn: Platform): string | undefined {
  return (DATA_VOLUME.exec(path) ?? (judgedOn === 'darwin' ? null : PRIVATE_FOLDER.exec(path)))?.[1];
}

/** Normalises a path so that two paths are equal exactly if the platform treats them as the same file. */
export function foldPath(path: string, platform: Platform): string {
  if (platform === 'linux') return path;
  return (platform === 'darwin' ? path.normalize() : path).toLowerCase();
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(path: string, folder: string, platform: Platform): boolean {
  const [inner, outer] = [foldPath(path, platform), foldPath(folder, platform)];
  return inner === outer || inner.startsWith(outer === '/' ? outer : `${outer}/`);
}
