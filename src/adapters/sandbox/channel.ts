import defer * as crypto from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, inspect, namesIn, writeAtomically } from '../../platform/files.ts';
import { jsonFile } from '../../platform/json-file.ts';
import { locationsOf } from '../../platform/locations.ts';
import * as is from '../../platform/shape.ts';

/**
 * How a hook finds the gate of the sandbox that it is in. Its environment is emptied, so it goes by two files for each
 * run, which no sandbox can write: `ID.json` holds the way to the gate, and `ID.mark` is hidden from that run alone.
 * `daemon/client.sh` makes the same test.
 */

const CHANNEL = is.object({
  v: is.oneOf(1),
  proxy: is.object({ port: is.number, credentials: is.string }),
  /** Where the gate listens, on the loopback interface outside. */
  port: is.number,
  /** Keeps the machine's other users from that port. */
  secret: is.string,
  /** Checks the gate's signature on a reply: if the bridge to the proxy ever ends, any process inside can take its port. */
  publicKey: is.string,
});
export type SandboxChannel = is.TypeOf<typeof CHANNEL>;
export type ProxyAccess = SandboxChannel['proxy'];

/** A request is this, as a line of JSON, and then the hook's payload. */
export interface Envelope {
  /** Keeps an earlier reply from passing for this one. */
  readonly nonce: string;
  /** The words after `hook`. */
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string | undefined>>;
}

export const SECRET_HEADER = 'x-gatehouse-secret';
export const SIGNATURE_HEADER = 'x-gatehouse-signature';
/** A hook inside a sandbox must not go on as if it were outside. */
const CHANNEL_FILE = jsonFile(CHANNEL, { maxBytes: 4096, ifDamaged: 'throw' });

/** What the gate signs: a reply, as the answer to one request. */
export function signedPart(request: Buffer, reply: string): Buffer {
  return Buffer.concat([crypto.createHash('sha256').update(request).digest(), Buffer.from(reply)]);
}

/** The channel of the sandbox that this process is in, if it is in one. */
export function findChannel(home: string): SandboxChannel | undefined {
  const folder = locationsOf(home).sandboxes;
  for (const name of attempt(() => namesIn(folder))?.filter((file) => file.endsWith('.json')) ?? []) {
    if (inspect(join(folder, name.replace(/json$/, 'mark')))?.isFile()) continue;
    // The mark is made first and removed last, so outside the sandbox this file is gone by now.
    const channel = CHANNEL_FILE.read(join(folder, name));
    if (channel) return channel;
  }
  return undefined;
}

/** How the names of a run's files begin. */
export function nameOfRun(pid: number): string {
  return `${pid}-${crypto.randomBytes(4).toString('hex')}`;
}

export function isOfLiveRun(name: string): boolean {
  return attempt(() => process.kill(Number.parseInt(name, 10), 0)) ?? false;
}

interface Announcement {
  readonly mark: string;
  publish(channel: SandboxChannel): void;
  withdraw(): void;
}

/** Makes the mark of a new run, and clears away the files of runs that were killed. */
export function announce(home: string, pid: number): Announcement {
  const folder = locationsOf(home).sandboxes;
  for (const name of namesIn(folder).sort()) {
    if (!isOfLiveRun(name)) rmSync(join(folder, name), { force: true });
  }
  const stem = join(folder, nameOfRun(pid));
  const [file, mark] = [`${stem}.json`, `${stem}.mark`];
  writeAtomically(mark, 'outside\n');
  return {
    mark,
    publish: (channel) => CHANNEL_FILE.write(file, channel),
    withdraw() {
      for (const path of [file, mark]) rmSync(path, { force: true });
    },
  };
}
