import { isUtf8 } from 'node:buffer';
import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt, isMissing } from '../../../platform/files.ts';

/**
 * A file name is bytes, which need not be UTF-8. In such a name each byte above 127 is spelt as a lone surrogate, as
 * Python does it. The path stays a string, survives JSON, and still names its file.
 */

const ESCAPES = 0xdc00;
const ESCAPED = /([\udc80-\udcff])/u;
const REPLACEMENT = '\uFFFD';

/** Reads a path, or a listing of git's that holds many. */
export function fromBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString('latin1').replace(/[^/\0]+/g, (name) => {
    const own = Buffer.from(name, 'latin1');
    if (isUtf8(own)) return own.toString();
    return name.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(ESCAPES + byte.charCodeAt(0)));
  });
}

export function toBytes(text: string): Buffer {
  const parts = text.split(ESCAPED);
  return Buffer.concat(parts.map((part, at) => (at % 2 ? Buffer.of(part.charCodeAt(0) - ESCAPES) : Buffer.from(part))));
}

/** The path as the rest of the gate reads it, and as it is shown: with U+FFFD for what is not UTF-8. */
export function asText(path: string): string {
  return ESCAPED.test(path) ? toBytes(path).toString() : path;
}

/** Whether a path that was read as text may have lost bytes. */
export function isGarbled(text: string): boolean {
  return text.includes(REPLACEMENT);
}

/** The paths on disk that read as this text. */
export function pathsReadAs(text: string): string[] {
  if (!isGarbled(text)) return [text];
  return pathsReadAs(dirname(text)).flatMap((folder) =>
    (attempt(() => childrenOf(folder)) ?? []).filter((path) => asText(basename(path)) === basename(text)),
  );
}

export function childrenOf(folder: string): string[] {
  return readdirSync(toBytes(folder), 'buffer')
    .map((name) => join(folder, fromBytes(name)))
    .sort();
}

/** What is at a path, without following a final link. */
export function statsOf(path: string): Stats | undefined {
  return attempt(() => strictStatsOf(path));
}

/** The same, but `undefined` only if nothing is there. Any other failure is thrown. */
export function strictStatsOf(path: string): Stats | undefined {
  try {
    return lstatSync(toBytes(path), { throwIfNoEntry: false });
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}
