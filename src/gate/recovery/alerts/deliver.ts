import { rmSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import defer * as lockfile from 'proper-lockfile';
import { DAY_MS } from '../../../core/text/units.ts';
import { messageOf } from '../../../core/util/errors.ts';
import { DELIVERY_FILE, queuedFiles } from '../../../state/alerts/queue.ts';
import { send } from './channels.ts';

/** The waits between one delivery's tries. What fails them all is tried again with the next alert. */
const RETRY_SECONDS = [1, 5, 30, 120];
const KEPT_MS = DAY_MS;

/** Sends every queued alert that no other process is sending. A slow channel holds up no other. */
export async function deliverQueued(home: string): Promise<void> {
  await Promise.all(
    queuedFiles(home).map(async (file) => {
      // A lock that is lost, as when the machine sleeps, can only lead to an alert being sent twice.
      const release = await lockfile.lock(file, { realpath: false, onCompromised: () => {} }).catch(() => undefined);
      if (release) await deliver(file).finally(() => release().catch(() => {}));
    }),
  );
}

async function deliver(file: string, tries = 0): Promise<void> {
  const delivery = DELIVERY_FILE.read(file);
  try {
    if (delivery && Date.now() - Date.parse(delivery.alert.time) < KEPT_MS)
      await send(delivery.channel, delivery.alert);
    rmSync(file, { force: true });
  } catch (error) {
    if (!delivery || !DELIVERY_FILE.read(file)) return;
    DELIVERY_FILE.write(file, { ...delivery, failure: messageOf(error) });
    const seconds = RETRY_SECONDS[tries];
    if (seconds === undefined) return;
    await pause(seconds * 1000);
    await deliver(file, tries + 1);
  }
}
