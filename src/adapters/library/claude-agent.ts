import { isDeepStrictEqual } from 'node:util';
import { type Decision, isStopped } from '../../core/verdict.ts';
import type { Gate, Origin } from '../../gate/gate.ts';
import { attempt } from '../../platform/files.ts';
import { claudeAdapter } from '../hosts/claude/adapter.ts';
import { ATTENDED } from '../hosts/claude/names.ts';
import { EVENTS, NOTED_EVENTS } from '../hosts/claude/wiring.ts';
import { answerHook } from '../hosts/hook.ts';
import { TIMEOUT_SECONDS } from '../hosts/launch.ts';
import type { ClaudeAgentOptions, ToolCall } from './api.d.ts';
import type { Session } from './session.ts';

/** What the hook knew of a call. The SDK tells `canUseTool` neither its folder nor its session. */
interface Seen {
  readonly cwd?: string;
  readonly origin: Origin;
  readonly decision: Decision;
  /** The input, if the hook used up the person's approval of it. */
  readonly approved?: object;
}

const CALLS_KEPT = 1000;

/** The hooks see every call, as Claude Code's own do. `canUseTool` gets those for which the SDK wants a person. */
export function claudeAgentOptions(session: Session): ClaudeAgentOptions {
  const seen = new Map<string | undefined, Seen>();
  const env = { CLAUDE_PROJECT_DIR: session.workspace, [ATTENDED]: session.isAttended ? '1' : '0' };
  const context = { home: session.home, env, name: 'library' };
  const gate: Gate = {
    ...session.gate,
    async decide(call, origin) {
      const outcome = await session.gate.decide(call, origin);
      const { cwd, input } = call as ToolCall;
      const { decision, layer } = outcome.verdict;
      const approved = layer === 'person' && !isStopped(outcome.verdict) ? input : undefined;
      if (origin.callId) seen.set(origin.callId, { cwd, origin, decision, approved });
      if (seen.size > CALLS_KEPT) seen.delete(seen.keys().next().value);
      return outcome;
    },
  };

  async function hook(input: object): Promise<object> {
    // The SDK runs a call whose hook has thrown, so what cannot be written goes on as an empty payload, to be denied.
    const payload = Buffer.from(attempt(() => JSON.stringify(input)) ?? '');
    const reply = JSON.parse((await answerHook(gate, claudeAdapter, payload, context)) || '{}');
    session.warn(reply.systemMessage);
    return reply;
  }

  const events = [...EVENTS.managed, ...NOTED_EVENTS];
  return {
    hooks: Object.fromEntries(events.map((event) => [event, [{ hooks: [hook], timeout: TIMEOUT_SECONDS }]])),

    async canUseTool(tool, input, { toolUseID, matchedAskRule } = {}) {
      const { cwd, origin, decision, approved } = seen.get(toolUseID) ?? {};
      seen.delete(toolUseID);
      if (approved && isDeepStrictEqual(approved, input)) return { behavior: 'allow', updatedInput: input };
      // Past the hook, only the gate's own ask or the SDK's insistence leads here.
      // Without it, a marked MCP tool looks like any other.
      const isInsisted = decision === undefined ? tool.startsWith('mcp__') : decision !== 'ask';
      const needsPerson = isInsisted || matchedAskRule !== undefined;
      const call = { tool, input, cwd };
      const known = { ...origin, event: 'canUseTool' };
      const first = await session.decide(call, { ...known, needsPerson });
      // The SDK's own rules have not let the call through, so no opinion leaves it to the person.
      const isLeft = first.decision === 'pass' && first.layer !== 'person';
      const last = isLeft ? await session.decide(call, { ...known, needsPerson: true }) : first;
      return isStopped(last) ? { behavior: 'deny', message: last.message } : { behavior: 'allow', updatedInput: input };
    },
  };
}
