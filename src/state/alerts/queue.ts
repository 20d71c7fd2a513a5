import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { safeParse } from 'valibot';
import { ALERT_EVENTS } from '../../core/alert.ts';
import type { AlertChannel } from '../../core/policy/schema.ts';
import { channel as channelSchema } from '../../core/policy/schema.ts';
import { MIB, MINUTE_MS } from '../../core/text/units.ts';
import { makePrivateFolder, namesIn, PRIVATE_FILE } from '../../platform/files.ts';
import { nameFor } from '../../platform/hash.ts';
import { jsonFile } from '../../platform/json-file.ts';
import { locationsOf } from '../../platform/locations.ts';
import * as is from '../../platform/shape.ts';

/** As a `webhook` or `command` channel gets it. Each text is one short line without secrets. */
const ALERT = is.object({
  v: is.oneOf(1),
  event: is.oneOf(...ALERT_EVENTS, 'test'),
  /** ISO 8601, in UTC. */
  time: is.string,
  /** Fixed for each event, so it holds nothing that an agent wrote. */
  title: is.string,
  machine: is.string,
  session: is.optional(is.string),
  call: is.optional(is.string),
  reason: is.optional(is.string),
  /** The commands to run next, the likeliest first. */
  next: is.array(is.string),
});
export type Alert = is.TypeOf<typeof ALERT>;

/** One alert on its way to one channel. The file is removed once the channel has taken it, or if it is damaged. */
export const DELIVERY_FILE = jsonFile(
  is.object({
    v: is.oneOf(1),
    channel: (value): value is AlertChannel => safeParse(channelSchema, value).success,
    alert: ALERT,
    /** Why the last try failed. */
    failure: is.optional(is.string),
  }),
  { maxBytes: MIB, ifDamaged: 'ignore' },
);

/** Time is cut into periods, and an alert is a repeat if it was raised in this one or the one before. */
const PERIOD_MS = 5 * MINUTE_MS;
/** Of one event, session and channel within those two periods. */
const MOST_ALERTS = 10;

/** Notes an alert, and returns whether to send it. If several hooks raise the same one at once, only one gets `true`. */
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

/** Returns the path of the delivery's file. */
export function enqueue(home: string, channel: AlertChannel, alert: Alert): string {
  const file = join(queueOf(home), `${Date.now()}.${randomUUID()}.json`);
  DELIVERY_FILE.write(file, { v: 1, channel, alert });
  return file;
}

/** Oldest first. */
export function queuedFiles(home: string): string[] {
  return namesIn(queueOf(home))
    .filter((name) => name.endsWith('.json'))
    .sort()
    .map((name) => join(queueOf(home), name));
}

function queueOf(home: string): string {
  return join(locationsOf(home).alerts, 'queue');
}
