/** What a person can be alerted to. */
export const ALERT_EVENTS = ['floor', 'termination', 'host-denial', 'injection', 'blocks', 'approval'] as const;
export type AlertEvent = (typeof ALERT_EVENTS)[number];

/** A paired phone's topics have a form of their own, so that one is known wherever it turns up. The group is the secret. */
export const PHONE_TOPIC = /gatehouse-phone-([\da-f]{32})/;

export function phoneTopic(secret: string): string {
  return `gatehouse-phone-${secret}`;
}
