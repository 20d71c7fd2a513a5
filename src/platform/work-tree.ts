import defer * as crypto from 'node:crypto';
import { join, resolve } from 'node:path';
import { MIB } from '../core/text/units.ts';
import { followLinks, inspectTarget, readRegularFile } from './files.ts';

/** Where a checkout keeps its parts, as native paths. */
export interface WorkTree {
  readonly root: string;
  /** Holds this checkout's `HEAD` and index. */
  readonly gitDir: string;
  /** Holds the objects and refs, which linked work trees share. */
  readonly commonDir: string;
}

const POINTER_BYTES = 8192;
const COMPARED_BYTES = 32 * MIB;
const SHA1_LENGTH = 40;

/** The content of one of git's one-line files, such as `HEAD`. */
export function readPointer(path: string): string | undefined {
  return readRegularFile(path, POINTER_BYTES)?.toString().trimEnd();
}

/** The work tree whose root is this very folder. With a broken `.git` it is still one, of which nothing can be read. */
export function workTreeAt(root: string): WorkTree | undefined {
  const dotGit = join(root, '.git');
  const stats = inspectTarget(dotGit);
  if (!stats) return undefined;
  const pointer = stats.isFile() ? readPointer(dotGit)?.match(/^gitdir: (.+)$/)?.[1] : undefined;
  const gitDir = followLinks(pointer === undefined ? dotGit : resolve(followLinks(root), pointer));
  return { root, gitDir, commonDir: resolve(gitDir, readPointer(join(gitDir, 'commondir')) ?? '.') };
}

/** Whether a regular file holds the blob with this id, as it is stored or as it is checked out with CRLF line ends. */
export function holdsBlob(path: string, id: string): boolean {
  const content = readRegularFile(path, COMPARED_BYTES);
  return content !== undefined && isBlob(content, id);
}

/** The same for content that is already read. */
export function isBlob(content: Buffer, id: string): boolean {
  return (
    hasBlobId(content, id) || hasBlobId(Buffer.from(content.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'), id)
  );
}

/** Whether git would store exactly these bytes under this id. */
export function hasBlobId(bytes: Buffer, id: string): boolean {
  return blobId(bytes, id.length === SHA1_LENGTH ? 'sha1' : 'sha256') === id;
}

export function blobId(bytes: Buffer, algorithm: 'sha1' | 'sha256' = 'sha1'): string {
  return crypto.createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}
