/** A hook event that reports something, as opposed to a call that needs a verdict. */
export type Observation =
  /** Text that starts or joins a turn. Who wrote it cannot be told from this alone. */
  | { readonly kind: 'prompt'; readonly text: string; readonly workspace: string }
  | CallResult
  | PromptOpened
  /** The host's permission prompt has gone unanswered for a while. */
  | { readonly kind: 'wait' }
  /** The agent is about to end its turn, or its session is over. */
  | { readonly kind: 'stop' | 'end' }
  /** The person has added a folder to the workspace. `workspace` is the starting folder. */
  | { readonly kind: 'folder'; readonly path: string; readonly workspace: string }
  | HostRefusal;

/** A call has run. `call` is in the form that the gate takes, and `result` has any shape. */
export interface CallResult {
  readonly kind: 'result';
  readonly call: unknown;
  readonly result: unknown;
  /** Whether the host lets a hook replace the result. Left out, it is not searched for secrets. */
  readonly output?: 'replaceable' | 'final';
  /** Set if the host says that the call's command has ended, with status 0. */
  readonly succeeded?: boolean;
}

/** The host has opened a prompt for a call, and takes an answer from the hook for as long as it is open. */
export interface PromptOpened {
  readonly kind: 'prompt-opened';
  readonly call: unknown;
  /** How long the hook may take. */
  readonly waitMs: number;
}

/** A call was refused in the host: by its own classifier, or by the person at its prompt. The host may not say which call. */
export interface HostRefusal {
  readonly kind: 'refusal';
  readonly by: 'host' | 'person';
  readonly call?: unknown;
  readonly reason?: string;
}

/** The gate's response to an observation. */
export interface Notice {
  readonly forAgent?: string;
  readonly forPerson?: string;
  /** The person's answer to an open prompt, from their phone. */
  readonly answer?: 'approved' | 'rejected';
  /** For the host's own classifier: what the gate established, and never anyone's intent. */
  readonly facts?: string;
  /** Whether a result looks like injected instructions. */
  readonly isInjection?: boolean;
  /** What the agent is to get in place of a result that holds secrets. It has the same shape. */
  readonly masked?: unknown;
}
