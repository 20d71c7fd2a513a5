import type { Policy } from '../../../core/policy/policy.ts';
import type { AlertChannel } from '../../../core/policy/schema.ts';
import { inspect } from '../../../platform/files.ts';
import { listenerLock, type Pairing, readPairing } from '../../../state/alerts/phone.ts';

/** What the policy lets a paired phone do. */

const HEARTBEAT_MS = 3000;

/** Why no answer is taken from a phone, if none is. A policy that cannot be read may be one that forbids it. */
export function objectionToAnswers({ remoteAnswers, managedOnly, problems }: Policy): string | undefined {
  if (!remoteAnswers) return 'the policy sets "remoteAnswers" to false';
  if (managedOnly) return 'the managed policy alone says where alerts go';
  return problems.length > 0 ? 'the policy is broken' : undefined;
}

/** The pairing, if its phone may answer. */
export function answeringPhone(home: string, policy: Policy): Pairing | undefined {
  return objectionToAnswers(policy) ? undefined : readPairing(home);
}

/** The phone as a channel for alerts without buttons, if one is paired. */
export function phoneChannels(home: string, { managedOnly }: Policy): AlertChannel[] {
  const pairing = managedOnly ? undefined : readPairing(home);
  return pairing ? [{ type: 'ntfy', url: `${pairing.server}/${pairing.alertTopic}` }] : [];
}

export function isListening(home: string): boolean {
  return Date.now() - (inspect(listenerLock(home))?.mtimeMs ?? 0) < HEARTBEAT_MS;
}
