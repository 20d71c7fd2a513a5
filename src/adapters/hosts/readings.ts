import { DECISIONS } from '../../core/verdict.ts';
import { attempt } from '../../platform/files.ts';
import type { Installer } from './installer.ts';

/** For the canary: the payload that a host sends for a shell command, and how it reads the reply. */

export function shellPayload(event: string, tool: string): Installer['payloadFor'] {
  return (command, cwd) => ({ hook_event_name: event, cwd, tool_name: tool, tool_input: { command } });
}

export const readPermission: Installer['readReply'] = (output) => {
  const reply = attempt(() => JSON.parse(output).hookSpecificOutput);
  return reading(reply?.permissionDecision, reply?.permissionDecisionReason);
};

export const readDecision: Installer['readReply'] = (output) => {
  const reply = attempt(() => JSON.parse(output));
  return reading(reply?.decision, reply?.reason);
};

function reading(decision: unknown, reason: unknown): ReturnType<Installer['readReply']> {
  return { decision: DECISIONS.find((known) => known === decision) ?? 'pass', message: String(reason ?? '') };
}
