import defer * as childProcess from 'node:child_process';
import type { AlertEvent } from '../../../core/alert.ts';
import type { AlertChannel } from '../../../core/policy/schema.ts';
import { attempt } from '../../../platform/files.ts';
import { locationsOf, toNative } from '../../../platform/locations.ts';
import { gateProgram } from '../../../platform/runtime.ts';
import defer * as alertQueue from '../../../state/alerts/queue.ts';
import { loadHomePolicy } from '../../../state/policy/files.ts';
import { type AlertContext, alertFor } from './alert.ts';

/** The user's and the managed channels. */
export function channelsOf(home: string): readonly AlertChannel[] {
  return loadHomePolicy(home).alerts;
}

/** Queues one alert for each channel, as the first of `events` that it takes. It neither waits nor throws. */
export function raiseAlert(home: string, events: readonly AlertEvent[], context: AlertContext): void {
  if (events.length === 0) return;
  attempt(() => {
    const queued = channelsOf(home).flatMap((channel) => {
      const event = events.find((candidate) => channel.events?.includes(candidate) ?? true);
      const alert = event && alertFor(event, context);
      return alert && (context.isNews || alertQueue.isNews(home, channel, alert))
        ? alertQueue.enqueue(home, channel, alert)
        : [];
    });
    if (queued.length > 0) startDelivery(home);
  });
}

/** It runs apart from the hook, and inherits nothing: a project can set the hook's environment. */
export function startDelivery(home: string): void {
  const program = gateProgram();
  if (!program) return;
  // An Electron app that uses the library would otherwise start itself again.
  const env = { HOME: toNative(home), USERPROFILE: toNative(home), ELECTRON_RUN_AS_NODE: '1' };
  const options = { env, cwd: locationsOf(home).state, detached: true, stdio: 'ignore', windowsHide: true } as const;
  // If it cannot start, the alerts stay queued, which `doctor` reports.
  childProcess
    .spawn(process.execPath, [program, 'alerts', 'deliver'], options)
    .on('error', () => {})
    .unref();
}
