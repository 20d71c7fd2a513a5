import type { RenderedVerdict } from './verdict.ts';

/** What a host's adapter knows of whether an ask would reach a person. */
export interface Presence {
  /** Whether a person is there to answer, or a way to find out once there is an ask. Left out if that cannot be told. */
  readonly attended?: boolean | (() => Promise<boolean>);
  /**
   * Set if the host has no reliable prompt, and might even run the call on an ask. Other hosts refuse an ask that
   * nobody answers.
   */
  readonly asking?: 'none';
  /** Puts an ask to the person while the gate waits. It gives `undefined`, or rejects, if nobody answered. */
  readonly ask?: (verdict: RenderedVerdict) => Promise<boolean | undefined>;
}

/** Whether an ask can be left to the host. If not, the call is denied until the person approves it in their terminal. */
export async function canPrompt({ attended = true, asking }: Presence): Promise<boolean> {
  return asking !== 'none' && (typeof attended === 'boolean' ? attended : attended().catch(() => false));
}
