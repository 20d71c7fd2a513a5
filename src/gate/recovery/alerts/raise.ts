import defer * as childProcess from 'node:child_process';
import type { AlertEvent } from '../../../core/alert.ts';
import type { AlertChannel } from '../../../core/policy/schema.ts';
import { attempt } from '../../../platform/files.ts';
import { locationsOf, toNative } from '../../../platform/locations.ts';
import { gateProgram } from '../../../platform/runtime.ts';
import { markUnattended } from '../../../state/alerts/prompts.ts';
import defer * as alertQueue from '../../../state/alerts/queue.ts';
import { loadHomePolicy } from '../../../state/policy/files.ts';
import defer * as phone from '../phone/pairing.ts';
import { type AlertContext, alertFor } from './alert.ts';

/** The user's and the managed channels, and the paired phone. */
export function channelsOf(home: string): readonly AlertChannel[] {
  const policy = loadHomePolicy(home);
  return [...policy.alerts, ...phone.phoneChannels(home, policy)];
}

/**
 * Queues one alert for each channel, as the first of `events` that it takes. A phone that may answer gets a waiting call
 * from the listener instead, with its buttons. It neither waits nor throws.
 */
export function raiseAlert(home: string, events: readonly AlertEvent[], context: AlertContext): void {
  const { approval, refusedBy } = context.verdict ?? {};
  const isHeld = approval !== undefined && (refusedBy === 'absent-person' || refusedBy === 'classifier');
  if (events.length === 0 && !isHeld) return;
  attempt(() => {
    const policy = loadHomePolicy(home);
    // A prompt that is left open is raised as `approval` too, but has no id.
    const waits = isHeld || (events.includes('approval') && markUnattended(home, context.session));
    const isOffered = waits && phone.answeringPhone(home, policy) !== undefined;
    if (isOffered) startListener(home);
    const queued = (isOffered ? policy.alerts : channelsOf(home)).flatMap((channel) => {
      const event = events.find((candidate) => channel.events?.includes(candidate) ?? true);
      const alert = event && alertFor(event, context);
      return alert && (context.isNews || alertQueue.isNews(home, channel, alert))
        ? alertQueue.enqueue(home, channel, alert)
        : [];
    });
    if (queued.length > 0) startDelivery(home);
  });
}

export function startDelivery(home: string): void {
  startApart(home, 'deliver');
}

export function startListener(home: string): void {
  if (!phone.isListening(home)) startApart(home, 'listen');
}

/** It runs apart from the hook, and inherits nothing: a project can set the hook's environment. */
function startApart(home: string, subcommand: 'deliver' | 'listen'): void {
  const program = gateProgram();
  if (!program) return;
  // An Electron app that uses the library would otherwise start itself again.
  const env = { HOME: toNative(home), USERPROFILE: toNative(home), ELECTRON_RUN_AS_NODE: '1' };
  const options = { env, cwd: locationsOf(home).state, detached: true, stdio: 'ignore', windowsHide: true } as const;
  // If it cannot start, the alerts or the calls stay unsent, which `doctor` reports.
  childProcess
    .spawn(process.execPath, [program, 'alerts', subcommand], options)
    .on('error', () => {})
    .unref();
}
