import { toPortable } from '../machine/locations.ts';
import type { Notice, Observation } from '../model/observation.ts';
import { BadInput } from '../model/read-call.ts';
import type { Answer, HostEvent, HostOrigin, Payload, Reply } from './adapter.ts';

/** The parts of Claude Code's hook protocol that other hosts have taken over. */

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

/** Makes the events of which the gate only takes note. */
export function observing(
  origin: HostOrigin,
  reply: (notice: Notice) => string,
): (observation: Observation) => HostEvent {
  return (observation) => ({ kind: 'observation', observation, origin, reply });
}

/** Leaves a call to the host. */
export function noOpinion({ warning }: Answer): string {
  return warning ? JSON.stringify({ systemMessage: warning }) : '';
}

export function permissionReply(hookEventName: string): Reply {
  return (answer) => {
    const { decision, message, warning } = answer;
    if (decision === 'pass') return noOpinion(answer);
    const hookSpecificOutput = { hookEventName, permissionDecision: decision, permissionDecisionReason: message };
    return JSON.stringify({ hookSpecificOutput, systemMessage: warning });
  };
}

export function noticeReply(hookEventName: string): (notice: Notice) => string {
  return ({ forAgent: additionalContext, forPerson: systemMessage, facts }) => {
    const classifierContext = hookEventName === 'PostToolUse' ? facts : undefined;
    const hookSpecificOutput = (additionalContext ?? classifierContext) && {
      hookEventName,
      additionalContext,
      classifierContext,
    };
    return hookSpecificOutput || systemMessage ? JSON.stringify({ hookSpecificOutput, systemMessage }) : '';
  };
}
