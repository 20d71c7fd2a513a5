import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, inspect, makePrivateFolder, PRIVATE_FILE, readTextFile } from '../../platform/files.ts';
import { locationsOf } from '../../platform/locations.ts';

/**
 * Where a user's daemon listens. Whoever wants one started first creates a file as a claim, and the new daemon turns
 * that very file into its address. So hooks that race start one daemon, and removing the claim calls a start off.
 */

export interface Address {
  readonly pid: number;
  readonly port: number;
  readonly knock: string;
  readonly proof: string;
}

export const PROCESS_TITLE = 'gatehouse-daemon';
/** After this long a claim is taken to have failed. It also spaces the starts of a daemon that cannot run. */
export const CLAIM_MS = 10_000;
const ADDRESS_BYTES = 200;
const ADDRESS = /^1 (\d+) (\d+) (\w+) (\w+)\n$/;

const addressFile = (home: string): string => join(locationsOf(home).daemon, 'address');
const claimFile = (home: string): string => join(locationsOf(home).daemon, 'claim');

export function readAddress(home: string): Address | undefined {
  const [, pid, port, knock, proof] = ADDRESS.exec(readTextFile(addressFile(home), ADDRESS_BYTES) ?? '') ?? [];
  return knock && proof ? { pid: Number(pid), port: Number(port), knock, proof } : undefined;
}

/** Whether the caller is the one to start a daemon. It throws if the state cannot be written. */
export function claimStart(home: string): boolean {
  const file = claimFile(home);
  const earlier = inspect(file);
  if (earlier && Math.abs(Date.now() - earlier.mtimeMs) < CLAIM_MS) return false;
  if (earlier) rmSync(file, { force: true, recursive: true });
  makePrivateFolder(locationsOf(home).daemon);
  try {
    // The content reserves disk space for the address, so that a full disk starts no daemon.
    writeFileSync(file, '\n', { flag: 'wx', mode: PRIVATE_FILE });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

/** Whether a daemon was asked for and never came. */
export function hasFailedToStart(home: string): boolean {
  return Date.now() - (inspect(claimFile(home))?.mtimeMs ?? Infinity) > CLAIM_MS;
}

/** It throws if there is no claim. */
export function publishAddress(home: string, { pid, port, knock, proof }: Address): void {
  writeFileSync(claimFile(home), `1 ${pid} ${port} ${knock} ${proof}\n`, { flag: 'r+' });
  renameSync(claimFile(home), addressFile(home));
}

export function dropClaim(home: string): void {
  attempt(() => rmSync(claimFile(home)));
}

export function dropAddress(home: string): void {
  attempt(() => rmSync(addressFile(home)));
}
