import type { Verdict } from './verdict.ts';

/** What a host's adapter knows of whether an ask would reach a person. */
export interface Presence {
  /** Whether a person is there to answer. Left out if that cannot be told. */
  readonly attended?: boolean;
  /**
   * What the host does with an ask. By default it prompts, and with nobody there refuses the call and goes on.
   * `prompt-or-exit` ends the run if nobody is there. `none` has no prompt to rely on, and may even run the call.
   */
  readonly asking?: 'prompt-or-exit' | 'none';
  /** Puts an ask to the person while the gate waits. It gives `undefined`, or rejects, if nobody answered. */
  readonly ask?: (verdict: Verdict) => Promise<boolean | undefined>;
}

/** Whether an ask can be left to the host. If not, the call is denied until the person approves it in their terminal. */
export function canPrompt({ attended, asking }: Presence): boolean {
  return asking !== 'none' && (attended ?? asking !== 'prompt-or-exit');
}
