/** What a person can be alerted to. */
export const ALERT_EVENTS = ['floor', 'termination', 'host-denial', 'injection', 'blocks', 'approval'] as const;
export type AlertEvent = (typeof ALERT_EVENTS)[number];
