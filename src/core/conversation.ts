import type { ToolUse } from './call.ts';

export type PastCall = ToolUse & { readonly cwd?: string };

/**
 * One event of a session, as a model may see it. Tool results, the agent's prose and the gate's denials are left out by
 * design.
 */
export type Turn =
  | { readonly kind: 'message'; readonly text: string }
  /** The agent wrote `question`, and the person `text`. */
  | { readonly kind: 'answer'; readonly question: string; readonly text: string }
  /** The person said no to a call, perhaps with a remark. */
  | { readonly kind: 'refusal'; readonly call: PastCall; readonly text?: string }
  /** A call that ran. */
  | { readonly kind: 'call'; readonly call: PastCall };

/**
 * Reads a host's transcript, oldest turn first. The only messages in it are those that the host attributes to the
 * person.
 */
export type Transcript = (signal: AbortSignal) => Promise<Turn[]>;
