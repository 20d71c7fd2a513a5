import type { Notice, Observation } from '../../core/observation.ts';
import { BadInput } from '../../core/read-call.ts';
import { MASK_NOTE } from '../../core/secrets/mask.ts';
import { toPortable } from '../../platform/locations.ts';
import type { Answer, HostEvent, HostOrigin, Payload, ReplyFormatter } from './adapter.ts';

/** The parts of Claude Code's hook protocol that other hosts have taken over. */

const LONGEST_REASON = 40_000;

export function text(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function eventOf(payload: Payload): string {
  const event = text(payload.hook_event_name);
  if (!event) throw new BadInput('"hook_event_name" is missing');
  return event;
}

export function promptIn(payload: Payload, workspace: string): Observation {
  return { kind: 'prompt', text: text(payload.prompt) ?? '', workspace: toPortable(workspace) };
}

/** Builds the events that the gate records and does not judge. */
export function observing(
  origin: HostOrigin,
  reply: (notice: Notice) => string,
): (observation: Observation) => HostEvent {
  return (observation) => ({ kind: 'observation', observation, origin, reply });
}

/** Leaves a call to the host. */
export function noOpinion({ warning, forAgent }: Answer): string {
  return noticeReply('PreToolUse')({ forPerson: warning, forAgent });
}

/** With `updatedInput`, the tool runs on that in place of the agent's. */
export function permissionReply(hookEventName: string, updatedInput?: Payload): ReplyFormatter {
  return (answer) => {
    const { decision, message, warning, forAgent } = answer;
    if (decision === 'pass') return noOpinion(answer);
    const hookSpecificOutput = {
      hookEventName,
      permissionDecision: decision,
      permissionDecisionReason: message,
      updatedInput,
      additionalContext: forAgent,
    };
    return JSON.stringify({ hookSpecificOutput, systemMessage: warning });
  };
}

export function noticeReply(hookEventName: string): (notice: Notice) => string {
  return (notice) => {
    const { forPerson: systemMessage, facts, masked: updatedToolOutput } = notice;
    const additionalContext = noteFor(notice);
    const classifierContext = hookEventName === 'PostToolUse' ? facts : undefined;
    const hookSpecificOutput = (additionalContext ?? classifierContext) && {
      hookEventName,
      additionalContext,
      classifierContext,
      updatedToolOutput,
    };
    return hookSpecificOutput || systemMessage ? JSON.stringify({ hookSpecificOutput, systemMessage }) : '';
  };
}

/** For the end of a turn, where the agent hears only the reason for which it may not stop yet. */
export function stopReply({ forAgent, forPerson: systemMessage }: Notice): string {
  return forAgent ? JSON.stringify({ decision: 'block', reason: forAgent, systemMessage }) : '';
}

/** All that the agent is told beside a result. */
export function noteFor({ masked, forAgent }: Notice): string | undefined {
  return masked === undefined ? forAgent : [MASK_NOTE, forAgent].filter(Boolean).join(' ');
}

/**
 * For a host in which a hook replaces a result by refusing it: the reason is all that the model gets. The host does not
 * cut a reason as it does an output.
 */
export function refusingReply(hookEventName: string, decision: string): (notice: Notice) => string {
  return (notice) => {
    if (notice.masked === undefined) return noticeReply(hookEventName)(notice);
    const output = typeof notice.masked === 'string' ? notice.masked : JSON.stringify(notice.masked);
    const half = LONGEST_REASON / 2;
    const shown = output.length > LONGEST_REASON ? `${output.slice(0, half)}\n[…]\n${output.slice(-half)}` : output;
    return JSON.stringify({ decision, reason: `${noteFor(notice)}\n\n${shown}`, systemMessage: notice.forPerson });
  };
}
