import { posix } from 'node:path';

/**
 * Inside the gate every path has one form: absolute, with forward slashes, and a Windows drive written as Git Bash
 * does (`C:\Users` is `/c/Users`). Only the machine converts back.
 */

export const PLATFORMS = ['linux', 'darwin', 'win32'] as const;
export type Platform = (typeof PLATFORMS)[number];

/** Rewrites the separators and drive of a path, leaving it relative if it was, and leaving `..` in place. */
export function portablePath(path: string, platform: Platform): string {
  if (platform !== 'win32') return path;
  return path
    .replaceAll('\\', '/')
    .replace(/^\/\/[?.]\/(?=[a-z]:)/i, '')
    .replace(/^(?:([a-z]):|\/(?:mnt\/|cygdrive\/)?([a-z]))(?=\/|$)/i, (_, drive?: string, mount?: string) =>
      `/${drive ?? mount}`.toLowerCase(),
    );
}

/** The path as the platform's own programs write it. */
export function nativePath(path: string, platform: Platform): string {
  if (platform !== 'win32') return path;
  return path.replace(/^\/([a-z])(?:\/|$)/, (_, drive: string) => `${drive.toUpperCase()}:/`).replaceAll('/', '\\');
}

/** Resolves `path` against the absolute folder `base`, by text alone. */
export function resolvePath(base: string, path: string, platform: Platform): string {
  return posix.resolve('/', base, portablePath(path, platform));
}

/** The form in which two paths are equal exactly if the platform takes them for one file. */
export function foldPath(path: string, platform: Platform): string {
  if (platform === 'linux') return path;
  return (platform === 'darwin' ? path.normalize() : path).toLowerCase();
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(path: string, folder: string, platform: Platform): boolean {
  const [inner, outer] = [foldPath(path, platform), foldPath(folder, platform)];
  return inner === outer || inner.startsWith(outer === '/' ? outer : `${outer}/`);
}
