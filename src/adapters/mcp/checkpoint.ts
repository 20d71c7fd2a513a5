import { messageFor } from '../../core/render.ts';
import { badInput, isStopped } from '../../core/verdict.ts';
import type { Gate, Origin } from '../../gate/gate.ts';
import { asOneCall } from '../hosts/translate.ts';

/** Which server runs, and where. Paths are native. */
export interface Placement {
  readonly command: readonly string[];
  /** What rules call the server. Without it, no rule for one server's name lets a call through. */
  readonly name?: string;
  readonly cwd: string;
  readonly workspace: string;
  /** Tells the person something, outside the protocol. */
  warn(message: string): void;
}

export interface McpToolCall {
  readonly name: string;
  readonly input: unknown;
}

const UNNAMED = 'server';

/** The gate for the calls to one MCP server. */
export class Checkpoint {
  readonly #gate: Gate;
  readonly #placement: Placement;
  readonly #origin: Origin;
  #givenName?: string;

  constructor(gate: Gate, placement: Placement, session: string) {
    this.#gate = gate;
    this.#placement = placement;
    this.#origin = { host: 'mcp', session, server: placement.command, asking: 'none' };
  }

  /** Throws if the server is on the known-bad list, may be, or cannot be looked up. */
  async refuseKnownBad(): Promise<void> {
    const verdict = await this.#gate.screen(this.#callOf({ name: 'start', input: {} }), this.#origin);
    if (!verdict) return;
    const outcome = await this.#gate.refuse(verdict, { ...this.#origin, event: 'start' });
    throw new Error(`The MCP server is not started. ${messageFor(outcome)}`);
  }

  /** Takes the name that the server gives for itself. */
  introduce(name: string): void {
    this.#givenName ??= name;
  }

  /** Gives the reason why a call must not run, if there is one. A `pass` runs, as the client has already permitted it. */
  async objection(call: McpToolCall, person: Pick<Origin, 'needsPerson' | 'ask'>): Promise<string | undefined> {
    const outcome = await this.#gate.decide(this.#callOf(call), { ...this.#origin, ...person, event: 'tools/call' });
    if (outcome.warning) this.#placement.warn(outcome.warning);
    return isStopped(outcome.verdict) ? messageFor(outcome) : undefined;
  }

  /** Records the refusal of a call that cannot be read, and gives the reason. */
  async unreadable(cause: string): Promise<string> {
    return messageFor(await this.#gate.refuse(badInput(cause), { ...this.#origin, event: 'tools/call' }));
  }

  /** Runs the injection probe, and gives what the agent should be told beside the result. */
  async inspect(call: McpToolCall, result: unknown): Promise<string | undefined> {
    const notice = await this.#gate.observe({ kind: 'result', call: this.#callOf(call), result }, this.#origin);
    if (notice.forPerson) this.#placement.warn(notice.forPerson);
    return notice.forAgent;
  }

  /** A name that the server gave itself may tighten a verdict and never loosen one, so the call is also judged without. */
  #callOf({ name, input }: McpToolCall): object {
    const { cwd, workspace, name: chosen } = this.#placement;
    const names = chosen === undefined ? [this.#givenName, UNNAMED] : [chosen];
    // Two underscores would end the server's part of the tool's name.
    const servers = new Set(names.map((server) => server?.match(/[a-z\d-]+/gi)?.join('_') ?? UNNAMED));
    return { ...asOneCall([...servers].map((server) => ({ tool: `mcp__${server}__${name}`, input }))), cwd, workspace };
  }
}
