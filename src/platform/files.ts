import {
  closeSync,
  constants,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { decodeText, type Encoding } from '../core/text/decode.ts';

/** Small file operations on native paths. None of them waits on a FIFO or a device. */

export const PRIVATE_FILE = 0o600;
const PRIVATE_FOLDER = 0o700;
/** The coarsest timestamp resolution of any file system. */
export const CLOCK_TICK_MS = 2000;

/** The result of an operation, or `undefined` if it throws. */
export function attempt<Result>(operation: () => Result): Result | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}

/** Whether an error says that nothing is at a path. */
export function isMissing(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return code === 'ENOENT' || code === 'ENOTDIR';
}

/** What is at a path, without following a final link. */
export function inspect(path: string): Stats | undefined {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }));
}

/** The same, for state that must fail closed: `undefined` only if nothing is there, and any other failure is thrown. */
export function inspectStrictly(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** What a path leads to. */
export function inspectTarget(path: string): Stats | undefined {
  return attempt(() => statSync(path, { throwIfNoEntry: false }));
}

/**
 * A fingerprint that changes whenever one of the files does; `undefined` if a further change could still go unnoticed.
 */
export function stampOf(paths: readonly string[]): string | undefined {
  const found = paths.map(inspectTarget);
  if (found.some((stats) => stats && Date.now() - stats.ctimeMs < CLOCK_TICK_MS)) return undefined;
  return found.map((stats) => stats && `${stats.dev} ${stats.ino} ${stats.size} ${stats.ctimeMs}`).join();
}

/** The path with links followed; as given if it leads nowhere. */
export function followLinks(path: string): string {
  return (inspect(path) && attempt(() => realpathSync.native(path))) ?? path;
}

/** The content of a regular file of at most `limit` bytes; `undefined` for anything else. */
export function readRegularFile(path: string, limit: number): Buffer | undefined {
  const stats = inspectTarget(path);
  if (!stats?.isFile() || stats.size > limit) return undefined;
  return attempt(() => withFile(path, constants.O_RDONLY, (file) => readFileSync(file)));
}

/** The same as text. */
export function readTextFile(path: string, limit: number, encoding?: Encoding): string | undefined {
  const content = readRegularFile(path, limit);
  return content && decodeText(content, encoding);
}

/** The names in a folder; none if it does not exist. Any other failure is thrown. */
export function namesIn(folder: string): string[] {
  try {
    // Most of these folders are missing on most calls, and a `stat` is cheaper than a thrown error.
    return statSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder) : [];
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}

/** Removes those entries of a folder that have not changed for `keptMs`, nor has anything directly in them. It never throws. */
export function removeIdle(folder: string, keptMs: number): void {
  const isIdle = (path: string): boolean => Date.now() - (inspect(path)?.mtimeMs ?? Date.now()) > keptMs;
  const inside = (path: string): string[] => attempt(() => namesIn(path).map((name) => join(path, name))) ?? [];
  for (const path of inside(folder)) {
    if (isIdle(path) && inside(path).every(isIdle)) attempt(() => rmSync(path, { recursive: true }));
  }
}

/** Opens a file for the length of `use`. A file that this creates is private to the user. */
export function withFile<Result>(path: string, flags: number, use: (file: number) => Result): Result {
  const file = openSync(path, flags | constants.O_NONBLOCK, PRIVATE_FILE);
  try {
    return use(file);
  } finally {
    closeSync(file);
  }
}

/** Creates a folder and its missing parents, private to the user. */
export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
}

/** Replaces a file in one step, so that a reader sees all of the old content or all of the new. */
export function writeAtomically(path: string, content: string | Uint8Array, mode: number = PRIVATE_FILE): void {
  makePrivateFolder(dirname(path));
  // The name need not be hard to guess, because the open fails if the file exists.
  const draft = `${path}.${process.pid}${Math.random().toString(36).slice(1)}.tmp`;
  try {
    writeFileSync(draft, content, { mode, flag: 'wx', flush: true });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
