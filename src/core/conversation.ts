import type { ToolUse } from './call.ts';

export type PastCall = ToolUse & { readonly cwd?: string };

/** What a model may know of a session. It has no form for a tool's result, the agent's prose or a denial of the gate. */
export type Turn =
  | { readonly kind: 'message'; readonly text: string }
  /** The agent wrote `question`, and the person `text`. */
  | { readonly kind: 'answer'; readonly question: string; readonly text: string }
  /** The person said no to a call, perhaps with a remark. */
  | { readonly kind: 'refusal'; readonly call: PastCall; readonly text?: string }
  /** A call that ran. */
  | { readonly kind: 'call'; readonly call: PastCall };

/** Reads a host's transcript, oldest turn first. Its messages are those that the host ascribes to the person. */
export type Transcript = (signal: AbortSignal) => Promise<Turn[]>;
