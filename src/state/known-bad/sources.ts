import { closeSync, fstatSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { MIB } from '../../core/text/units.ts';
import { messageOf } from '../../core/util/errors.ts';
import { isMissing } from '../../platform/files.ts';
import type { Batch } from './batch.ts';
import { readDocument } from './documents.ts';
import { zipMembers } from './zip.ts';

/** A JSON or CSV file is read whole. A zip may be of any size. */
const DOCUMENT_MIB = 128;
const MEMBERS_PER_REPORT = 2000;

const DOCUMENT = /\.(?:jsonc?|[ct]sv)$/i;
const WORKBOOK = /\.(?:xls[xmb]?|ods|numbers)$/i;
/** Includes the `._name` twins that macOS puts in an archive. */
const HIDDEN = /(?:^|\/)\.[^/.]/;

/** Told how many files of an archive have been read. */
type OnRead = (files: number) => void;

/** Reads a file, a zip, or a folder with all below it. */
export async function readPath(batch: Batch, path: string, onRead: OnRead): Promise<void> {
  if (!isFolder(path)) return readFile(batch, path, onRead);
  const items = readdirSync(path, { withFileTypes: true }).filter(({ name }) => !HIDDEN.test(name));
  for (const item of items) {
    const inner = join(path, item.name);
    if (item.isDirectory()) await readPath(batch, inner, onRead);
    else if (DOCUMENT.test(inner) || /\.zip$/i.test(inner)) await readFile(batch, inner, onRead);
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    throw isMissing(error) ? new Error(`${path} does not exist.`) : error;
  }
}

async function readFile(batch: Batch, path: string, onRead: OnRead): Promise<void> {
  if (WORKBOOK.test(path)) throw new Error(`${path} is a workbook. Save the sheet as CSV, and import that.`);
  if (!statSync(path).isFile()) throw new Error(`${path} is not a regular file.`);
  const descriptor = openSync(path, 'r');
  try {
    await readOpenFile(batch, path, descriptor, onRead);
  } finally {
    closeSync(descriptor);
  }
}

/** Reads a zip, JSON or CSV file. A damaged zip throws, as there is no telling what it has lost. */
export async function readOpenFile(batch: Batch, name: string, descriptor: number, onRead: OnRead): Promise<void> {
  const start = (length: number): Buffer => {
    const bytes = Buffer.alloc(length);
    readSync(descriptor, bytes, 0, length, 0);
    return bytes;
  };
  if (/\.zip$/i.test(name) || start(4).toString('latin1') === 'PK\x03\x04') {
    await readZip(batch, name, descriptor, onRead).catch((error) => {
      throw new Error(`${name} is not a readable zip file: ${messageOf(error)}`);
    });
    return;
  }
  const { size } = fstatSync(descriptor);
  if (fits(batch, name, size)) readDocument(batch, name, start(size));
}

async function readZip(batch: Batch, name: string, descriptor: number, onRead: OnRead): Promise<void> {
  let count = 0;
  for await (const member of zipMembers(descriptor)) {
    const where = `${name}/${member.name}`;
    if (!DOCUMENT.test(member.name) || HIDDEN.test(member.name) || !fits(batch, where, member.size)) continue;
    readDocument(batch, where, await member.read());
    if (++count % MEMBERS_PER_REPORT > 0) continue;
    onRead(count);
    // Node frees each member's zlib state only when the event loop turns.
    await setImmediate();
  }
}

function fits(batch: Batch, name: string, size: number): boolean {
  const isSmall = size <= DOCUMENT_MIB * MIB;
  if (!isSmall) batch.addProblem(name, `over the limit of ${DOCUMENT_MIB} MiB for one file; split it`);
  return isSmall;
}
