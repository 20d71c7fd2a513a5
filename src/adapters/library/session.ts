import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { messageFor } from '../../core/render.ts';
import { createGate, type Gate, type Origin, type Outcome } from '../../gate/gate.ts';
import { attempt } from '../../platform/files.ts';
import type * as Api from './api.d.ts';

/** The gate as one library user has set it up, in the public types. */
export class Session {
  readonly gate: Gate;
  readonly home: string;
  readonly workspace: string;
  readonly isAttended: boolean;
  readonly #options: Api.GateOptions;
  readonly #origin: Origin;

  constructor(options: Api.GateOptions) {
    this.home = resolve(options.home ?? homedir());
    this.workspace = resolve(options.workspace ?? '.');
    this.isAttended = options.ask !== undefined;
    this.gate = createGate({ home: this.home, env: options.env ?? process.env });
    this.#options = options;
    this.#origin = { host: 'library', session: options.session ?? randomUUID() };
  }

  async check(call: Api.ToolCall): Promise<Api.Verdict> {
    return publish({ verdict: await this.gate.check(this.#located(call)) });
  }

  async decide(call: Api.ToolCall, known: Partial<Origin> = {}): Promise<Api.Verdict> {
    const ask: Origin['ask'] = async (verdict) => {
      const answer = await this.#options.ask?.(call, publish({ verdict }));
      return typeof answer === 'boolean' ? answer : undefined;
    };
    const outcome = await this.gate.decide(this.#located(call), { ...this.#origin, ...known, asking: 'none', ask });
    this.warn(outcome.warning);
    return publish(outcome);
  }

  async inspect(call: Api.ToolCall, result: unknown): Promise<string | undefined> {
    const notice = await this.gate.observe({ kind: 'result', call: this.#located(call), result }, this.#origin);
    this.warn(notice.forPerson);
    return notice.forAgent;
  }

  warn(message?: string): void {
    if (message) attempt(() => (this.#options.warn ?? process.emitWarning)(message));
  }

  /** Only these keys are taken: a call that an agent shaped must not choose its own home or workspace. */
  #located(call?: Api.ToolCall): object {
    const { home, workspace } = this;
    return { tool: call?.tool, input: call?.input, cwd: call?.cwd ?? workspace, home, workspace };
  }
}

function publish(outcome: Outcome): Api.Verdict {
  const { decision, layer, rule, reason, retry, approval, effects } = outcome.verdict;
  const summaries = effects.map(({ summary }) => summary);
  return {
    decision,
    layer,
    rule,
    reason,
    retry,
    message: messageFor(outcome),
    effects: summaries,
    approval,
    id: outcome.id,
  };
}
