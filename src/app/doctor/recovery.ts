import type { Policy } from '../../core/policy/policy.ts';
import { nameOf } from '../../gate/recovery/alerts/channels.ts';
import { answerableRequests } from '../../gate/recovery/phone/offers.ts';
import { isListening, objectionToAnswers, phoneChannels } from '../../gate/recovery/phone/pairing.ts';
import { sessionsIn } from '../../gate/recovery/scan.ts';
import { readExchange, readPairing } from '../../state/alerts/phone.ts';
import { DELIVERY_FILE, queuedFiles } from '../../state/alerts/queue.ts';
import { argumentFor, EVERY_SESSION, isHalted } from '../../state/recovery/halted.ts';
import { type Diagnosis, ok, warning } from './finding.ts';

export function examineAlerts(home: string, policy: Policy): Diagnosis[] {
  const alerts = [...policy.alerts, ...phoneChannels(home, policy)];
  const stuck = queuedFiles(home)
    .flatMap((file) => DELIVERY_FILE.read(file) ?? [])
    .map(
      ({ channel, failure }) => `An alert to ${nameOf(channel)} is not delivered: ${failure ?? 'it is still queued'}.`,
    );
  return [
    alerts.length > 0
      ? ok('channels', `Alerts go to ${alerts.map(nameOf).join(', ')}. "gatehouse drill" tests that.`)
      : warning('channels', 'The gate alerts nobody.', 'Add "alerts": [{ "type": "desktop" }] to your policy.'),
    ...[...new Set(stuck)].map((text) =>
      warning('channels', text, 'Put that right, and run "gatehouse alerts deliver".'),
    ),
    ...(readPairing(home) ? [examinePhone(home, policy)] : []),
  ];
}

function examinePhone(home: string, policy: Policy): Diagnosis {
  const objection = objectionToAnswers(policy);
  if (objection) return ok('channels', `The paired phone cannot answer, as ${objection}.`);
  const isWaiting = answerableRequests(home).length > 0;
  const { failure } = readExchange(home);
  if (isWaiting && !isListening(home))
    return warning(
      'channels',
      "A call waits, and nothing takes the phone's answers.",
      'Run "gatehouse alerts listen".',
    );
  if (isWaiting && failure)
    return warning(
      'channels',
      `A call has not reached the phone: ${failure}.`,
      'Put that right. The gate keeps trying.',
    );
  return ok('channels', 'The paired phone can answer waiting calls.');
}

export function examineHalts(home: string): Diagnosis[] {
  const finding = (what: string, session?: string): Diagnosis =>
    warning('halt', `${what} is halted.`, `Once it is safe, run "gatehouse resume ${argumentFor(session)}".`);
  if (isHalted(home, EVERY_SESSION)) return [finding('Every new session')];
  return sessionsIn(home, EVERY_SESSION)
    .filter((session) => isHalted(home, session))
    .map((session) => finding(`Session ${session}`, session));
}
