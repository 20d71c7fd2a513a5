import { randomUUID } from 'node:crypto';
import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { counted } from '../../core/text/counts.ts';
import { makePrivateFolder, PRIVATE_FILE } from '../../platform/files.ts';
import { Batch } from './batch.ts';
import { readDocument } from './documents.ts';
import { download } from './download.ts';
import type { FeedState } from './format.ts';
import { OSV_ECOSYSTEMS } from './osv.ts';
import { readList } from './reader.ts';
import { readOpenFile } from './sources.ts';
import { findDamage, type Merge, mergeBatch } from './store.ts';

export const DEFAULT_FEEDS: readonly string[] = [...OSV_ECOSYSTEMS.keys()].map(
  (ecosystem) => `https://storage.googleapis.com/osv-vulnerabilities/${ecosystem}/all.zip`,
);

/** With more changes than this, the whole archive is the quicker way. */
const MOST_CHANGES = 2000;
const PARALLEL_REQUESTS = 8;
const ABSENT = [403, 404];

type Progress = (message: string) => void;

interface Fetched extends Merge {
  readonly batch: Batch;
}

/** Brings one feed's records up to date, and returns what was read. If it throws, the list is as it was. */
export async function updateFeed(file: string, feed: string, progress: Progress): Promise<Batch> {
  const state = findDamage(file) ? undefined : readList(file, ({ header }) => header.feeds[feed]);
  const { batch, ...merge } =
    (await fetchChanges(feed, state, progress)) ?? (await fetchWhole(feed, state, dirname(file), progress));
  await mergeBatch(file, batch, merge);
  return batch;
}

/** Beside OSV's `all.zip` lie an index of changes and each record's own file. `undefined` if they cannot serve. */
async function fetchChanges(
  feed: string,
  state: FeedState | undefined,
  progress: Progress,
): Promise<Fetched | undefined> {
  if (!state?.newest || !new URL(feed).pathname.endsWith('/all.zip')) return undefined;
  const changes = await changesSince(new URL('modified_id.csv', feed), state.newest);
  if (!changes) return undefined;
  const batch = new Batch(feed);
  for (let done = 0; done < changes.length; done += PARALLEL_REQUESTS) {
    progress(`fetching record ${done + 1} of ${changes.length}`);
    const found = await Promise.all(
      changes.slice(done, done + PARALLEL_REQUESTS).map(({ url }) => fetchRecord(batch, url)),
    );
    if (found.includes(false) || batch.counts.unreadable > 0) return undefined;
  }
  return { batch, feed: stateAt(Math.max(state.newest, ...changes.map(({ modified }) => modified)), state.etag) };
}

async function fetchRecord(batch: Batch, url: URL): Promise<boolean> {
  const { status, body } = await download(url, [200, ...ABSENT]);
  if (status === 200) readDocument(batch, url.href, await buffer(body));
  return status === 200;
}

/** The index has lines of `time,id`, newest first, so only its start is fetched. */
async function changesSince(index: URL, since: number): Promise<{ url: URL; modified: number }[] | undefined> {
  const { status, body } = await download(index, [200, ...ABSENT]);
  if (status !== 200) return undefined;
  const input = Readable.from(body);
  const changes: { url: URL; modified: number }[] = [];
  try {
    for await (const line of createInterface({ input })) {
      const [time = '', id] = line.split(',');
      const modified = Date.parse(time);
      if (!id || Number.isNaN(modified) || changes.length === MOST_CHANGES) return undefined;
      if (modified <= since) return changes;
      changes.push({ url: new URL(`./${id.split('/').map(encodeURIComponent).join('/')}.json`, index), modified });
    }
    return changes.length > 0 ? changes : undefined;
  } finally {
    input.destroy();
  }
}

async function fetchWhole(
  feed: string,
  state: FeedState | undefined,
  folder: string,
  progress: Progress,
): Promise<Fetched> {
  const batch = new Batch(feed);
  const url = new URL(feed);
  const { status, headers, body } = state?.etag
    ? await download(url, [200, 304], { 'if-none-match': state.etag })
    : await download(url, [200]);
  if (status === 304) return { batch, feed: stateAt(state?.newest, state?.etag) };

  const descriptor = openNameless(folder);
  try {
    const total = headers.has('content-length') ? ` of ${megabytes(Number(headers.get('content-length')))}` : '';
    let received = 0;
    for await (const chunk of body) {
      writeFileSync(descriptor, chunk);
      received += chunk.length;
      progress(`downloaded ${megabytes(received)}${total} MB`);
    }
    await readOpenFile(batch, url.origin + url.pathname, descriptor, (files) =>
      progress(`read ${counted(files, 'file')}`),
    );
  } finally {
    closeSync(descriptor);
  }
  if (batch.isEmpty) throw new Error(batch.problems[0] ?? `${feed} holds no records`);
  // What could not be read may be a record that is still in force, and is worth trying again.
  if (batch.counts.unreadable > 0) return { batch, feed: stateAt(batch.newest, undefined) };
  return { batch, replaces: true, feed: stateAt(batch.newest, headers.get('etag') ?? undefined) };
}

/** A record dated in the future must not hide the changes before that date. */
function stateAt(newest: number | undefined, etag: string | undefined): FeedState {
  const checked = Date.now();
  return { checked, newest: newest && Math.min(newest, checked), etag };
}

/** A scratch file that is gone when the process is, however it ends. The system's temp folder may be held in memory. */
function openNameless(folder: string): number {
  makePrivateFolder(folder);
  const path = join(folder, `${randomUUID()}.tmp`);
  const descriptor = openSync(path, 'wx+', PRIVATE_FILE);
  rmSync(path, { force: true });
  return descriptor;
}

function megabytes(bytes: number): string {
  return (bytes / 1e6).toFixed(1);
}
