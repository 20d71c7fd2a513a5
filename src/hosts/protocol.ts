import { toPortable } from '../machine/locations.ts';
import type { Notice, Observation } from '../model/observation.ts';
import { BadInput } from '../model/read-call.ts';
import type { Answer, Payload, Reply } from './adapter.ts';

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

/** Whether a call must not run. An ask counts, for the hosts that cannot be trusted with one. */
export function stops({ decision }: Answer): boolean {
  return decision === 'deny' || decision === 'ask';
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
