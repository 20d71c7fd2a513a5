// The whole public interface of the package. It is shipped as it stands, so it imports nothing.

/**
 * Makes a gate for one agent session. It follows the same policy files, and writes the same ledger, as the hook.
 *
 * @example
 * const gate = createGate({ workspace: '/work/shop' });
 * const shell = gate.wrap('Bash', ({ command }) => runInShell(command));
 */
export function createGate(options?: GateOptions): Gate;

/** A wrapped tool was not run. The message is written for the agent. */
export class DeniedError extends Error {
  constructor(verdict: Verdict);
  readonly verdict: Verdict;
}

export interface GateOptions {
  /** The project that the agent works in. Default: the current folder. */
  readonly workspace?: string;
  /** The home that holds the user's policy and the gate's state. Default: that of the process. */
  readonly home?: string;
  /** Names the session in the ledger and for `gatehouse halt`. Default: a random id. */
  readonly session?: string;
  /** Where a configured model finds its key. Default: `process.env`. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /**
   * Puts a call to a person: `true` runs it once, and `false` refuses it. With any other result, with a failure, and
   * without this option, the call is denied with an id for `gatehouse approve`.
   */
  readonly ask?: (call: ToolCall, verdict: Verdict) => boolean | undefined | Promise<boolean | undefined>;
  /** Gets what the person should know, such as that the ledger cannot be written. Default: `process.emitWarning`. */
  readonly warn?: (message: string) => void;
}

/** A call in Claude Code's tool names and input shapes, such as `Bash` with `{ command }`. Any other tool is unknown. */
export interface ToolCall {
  readonly tool: string;
  readonly input: object;
  /** An absolute path. Default: the workspace. */
  readonly cwd?: string;
}

export interface Verdict {
  /** `pass` is no opinion: nothing in the call is known to be harmful, and not all of it is understood. */
  readonly decision: 'allow' | 'pass' | 'ask' | 'deny';
  readonly layer: 'floor' | 'person' | 'grant' | 'routine' | 'classifier';
  /** A stable id. */
  readonly rule: string;
  readonly reason: string;
  /** On an ask or deny: whether trying again can help. */
  readonly retry?: 'never' | 'after-approval' | 'later';
  /** The whole verdict as one line for the agent, with what can be done next. */
  readonly message: string;
  /** What the call would do, a line for each effect. */
  readonly effects: readonly string[];
  /** For `gatehouse approve`. */
  readonly approval?: string;
  /** For `gatehouse why`, if the verdict was recorded. */
  readonly id?: string;
}

/** Input that is no call, and any fault inside the gate, gives a `deny` rather than a rejection. */
export interface Gate {
  /** Judges a call that will not run. Nobody is asked and nothing is recorded. */
  check(call: ToolCall): Promise<Verdict>;
  /** Judges and records a call that is about to run. An ask is settled first, so the decision is never `ask`. */
  decide(call: ToolCall): Promise<Verdict>;
  /** Looks for injected instructions in what a call returned, and gives a warning to show the agent beside it. */
  inspect(call: ToolCall, result: unknown): Promise<string | undefined>;
  /**
   * Gives a function that runs `run` on an `allow` or a `pass`, and otherwise rejects with a `DeniedError`.
   * `tool` is a name, if the first argument is the tool's input, or else makes the call of the arguments.
   */
  wrap<Args extends unknown[], Result>(
    tool: string | ((...args: NoInfer<Args>) => ToolCall),
    run: (...args: Args) => Result,
  ): (...args: Args) => Promise<Awaited<Result>>;
  /** Options to spread into those of the Claude Agent SDK's `query`. */
  claudeAgentOptions(): ClaudeAgentOptions;
}

export interface ClaudeAgentOptions {
  readonly hooks: Record<string, { hooks: ((input: object) => Promise<object>)[]; timeout: number }[]>;
  readonly canUseTool: (
    tool: string,
    input: Record<string, unknown>,
    context?: { readonly toolUseID?: string; readonly matchedAskRule?: unknown },
  ) => Promise<{ behavior: 'allow'; updatedInput: Record<string, unknown> } | { behavior: 'deny'; message: string }>;
}
