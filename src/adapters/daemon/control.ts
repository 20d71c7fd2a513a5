import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { LOOPBACK } from '../../core/address.ts';
import { processTable } from '../../platform/processes/table.ts';
import type { Runtime } from '../../platform/runtime.ts';
import { type Address, CLAIM_MS, claimStart, dropAddress, dropClaim, PROCESS_TITLE, readAddress } from './address.ts';
import { spawnDaemon } from './start.ts';

const PATIENCE_MS = 2000;
const POLL_MS = 25;

/** The process id of the user's daemon, if one runs and proves itself. */
export async function findDaemon(home: string): Promise<number | undefined> {
  const address = readAddress(home);
  const socket = address && (await greet(address));
  socket?.destroy();
  return socket && address?.pid;
}

/** Gives the process id of the daemon once it answers, whoever started it. */
export async function startDaemon(home: string, runtime: Runtime): Promise<number> {
  for (const deadline = Date.now() + 2 * CLAIM_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    const pid = await findDaemon(home);
    if (pid !== undefined) return pid;
    if (claimStart(home)) spawnDaemon(home, runtime);
  }
  throw new Error('The daemon did not start. Hooks judge each call by themselves, which only takes longer.');
}

/** Ends the daemon, and says whether one ran. One that does not answer leaves by itself, as its address is gone. */
export async function stopDaemon(home: string): Promise<boolean> {
  dropClaim(home);
  const address = readAddress(home);
  const socket = address && (await greet(address));
  dropAddress(home);
  if (!address || !socket) return false;
  const closed = new Promise((resolve) => socket.once('close', resolve));
  // A container can share the home and the network, and give that id to another process.
  const [found] = await processTable.read([address.pid]).catch(() => []);
  if (found?.args[0] === PROCESS_TITLE) process.kill(found.pid);
  else socket.destroy();
  await closed;
  return true;
}

/** A connection to the daemon. An address can outlive it, and its port and process id can then be anyone's. */
async function greet({ port, knock, proof }: Address): Promise<Socket | undefined> {
  let socket: Socket | undefined;
  try {
    socket = connect(port, LOOPBACK).on('error', () => {});
    socket.write(`${knock}\n`);
    const [heard] = await once(socket, 'data', { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (String(heard) === proof) return socket;
  } catch {
    // Whatever is there, if anything, is not the daemon.
  }
  socket?.destroy();
  return undefined;
}
