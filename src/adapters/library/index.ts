import { isStopped } from '../../core/verdict.ts';
import type * as Api from './api.d.ts';
import { claudeAgentOptions } from './claude-agent.ts';
import { Session } from './session.ts';

export class DeniedError extends Error implements Api.DeniedError {
  override readonly name = 'DeniedError';
  readonly verdict: Api.Verdict;

  constructor(verdict: Api.Verdict) {
    super(verdict.message);
    this.verdict = verdict;
  }
}

export function createGate(options: Api.GateOptions = {}): Api.Gate {
  const session = new Session(options);
  return {
    check: (call) => session.check(call),
    decide: (call) => session.decide(call),
    inspect: (call, result) => session.inspect(call, result),
    wrap: (tool, run) => wrap(session, tool, run),
    claudeAgentOptions: () => claudeAgentOptions(session),
  };
}

function wrap<Args extends unknown[], Result>(
  session: Session,
  tool: string | ((...args: Args) => Api.ToolCall),
  run: (...args: Args) => Result,
): (...args: Args) => Promise<Awaited<Result>> {
  return async function (this: unknown, ...args): Promise<Awaited<Result>> {
    const call = typeof tool === 'function' ? tool(...args) : { tool, input: args[0] ?? {} };
    const verdict = await session.decide(call);
    if (isStopped(verdict)) throw new DeniedError(verdict);
    const result = await run.apply(this, args);
    await session.inspect(call, result);
    return result;
  };
}
