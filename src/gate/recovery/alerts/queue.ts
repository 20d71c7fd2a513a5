import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AlertChannel } from '../../../core/policy/schema.ts';
import { MIB, MINUTE_MS } from '../../../core/text/units.ts';
import { makePrivateFolder, namesIn, PRIVATE_FILE, readJson, writeAtomically } from '../../../platform/files.ts';
import { nameFor } from '../../../platform/hash.ts';
import { locationsOf } from '../../../platform/locations.ts';
import type { Alert } from './alert.ts';

/** One alert on its way to one channel. It is a file, which is removed once the channel has taken it. */
interface Delivery {
  readonly v: 1;
  readonly channel: AlertChannel;
  readonly alert: Alert;
  /** Why the last try failed. */
  readonly failure?: string;
}

/** Time is cut into periods, and an alert is a repeat if it was raised in this one or the one before. */
const PERIOD_MS = 5 * MINUTE_MS;
/** Of one event, session and channel within those two periods. */
const MOST_ALERTS = 10;
const DELIVERY_BYTES = MIB;

/** Notes an alert, and says whether it is worth sending. Of hooks that raise the same one at once, one is told so. */
export function isNews(home: string, channel: AlertChannel, { event, session, call }: Alert): boolean {
  const folder = join(locationsOf(home).alerts, 'raised');
  const period = Math.floor(Date.now() / PERIOD_MS);
  const kind = nameFor(JSON.stringify([channel, event, session]));
  const identity = `${kind}.${nameFor(event === 'blocks' ? '' : (call ?? ''))}`;
  const names = namesIn(folder);
  const recent = names.filter((name) => Math.abs(period - Number.parseInt(name, 10)) <= 1);
  for (const name of names) if (!recent.includes(name)) rmSync(join(folder, name), { force: true });

  const alike = recent.filter((name) => name.includes(kind));
  if (alike.length >= MOST_ALERTS || alike.some((name) => name.endsWith(identity))) return false;
  makePrivateFolder(folder);
  try {
    writeFileSync(join(folder, `${period}.${identity}`), '', { flag: 'wx', mode: PRIVATE_FILE });
    return true;
  } catch {
    return false;
  }
}

/** Gives the delivery's file. */
export function enqueue(home: string, channel: AlertChannel, alert: Alert): string {
  const file = join(queueOf(home), `${Date.now()}.${randomUUID()}.json`);
  saveDelivery(file, { v: 1, channel, alert });
  return file;
}

/** Oldest first. */
export function queuedFiles(home: string): string[] {
  return namesIn(queueOf(home))
    .filter((name) => name.endsWith('.json'))
    .sort()
    .map((name) => join(queueOf(home), name));
}

export function saveDelivery(file: string, delivery: Delivery): void {
  writeAtomically(file, JSON.stringify(delivery));
}

/** `undefined` if it is gone or damaged. */
export function readDelivery(file: string): Delivery | undefined {
  const delivery = readJson<Delivery>(file, DELIVERY_BYTES);
  return delivery?.v === 1 && delivery.channel && delivery.alert ? delivery : undefined;
}

function queueOf(home: string): string {
  return join(locationsOf(home).alerts, 'queue');
}
