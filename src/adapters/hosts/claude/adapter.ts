import type { PermissiveMode } from '../../../core/call.ts';
import type { Notice } from '../../../core/observation.ts';
import { toPortable } from '../../../platform/locations.ts';
import type { Adapter, Answer, HookContext, HostEvent, Payload, ReplyFormatter } from '../adapter.ts';
import { eventOf, noticeReply, observing, permissionReply, promptIn, stopReply, text } from '../protocol.ts';
import { claudeLocks } from './lock.ts';
import defer * as masking from './maskable.ts';
import { ATTENDED, HOST, PROJECT_PLACEHOLDER } from './names.ts';
import { claudeTranscript } from './transcript.ts';
import defer * as wiring from './wiring.ts';

export const PERMISSIVE_MODES = new Map<unknown, PermissiveMode>([
  ['bypassPermissions', 'bypass'],
  ['auto', 'auto'],
]);

const ATTENDANCE = new Map<unknown, boolean>([
  ['1', true],
  ['0', false],
]);

/** Their prompts take more than a yes or a no. */
const DIALOG_TOOLS: readonly unknown[] = ['AskUserQuestion', 'ExitPlanMode'];

export const claudeAdapter: Adapter = { host: HOST, read, fallbackReply: permissionReply('PreToolUse') };

function read(payload: Payload, context: HookContext): HostEvent {
  const event = eventOf(payload);
  const workspace = workspaceIn(context);
  const project = workspace ?? text(payload.cwd) ?? context.home;
  const file = text(payload.transcript_path);
  const callId = text(payload.tool_use_id);
  const agentId = text(payload.agent_id);
  const attended = ATTENDANCE.get(context.env[ATTENDED]);
  const origin = {
    event,
    session: text(payload.session_id),
    subagent: text(payload.agent_type) ?? agentId,
    planning: payload.permission_mode === 'plan' || undefined,
    mode: PERMISSIVE_MODES.get(payload.permission_mode),
    callId,
    transcript: file ? claudeTranscript({ file, callId: payload.prompt_id ? callId : undefined, agentId }) : undefined,
    attended,
    ...claudeLocks({ mode: payload.permission_mode, attended, caller: context.caller }),
  };
  const call = { tool: payload.tool_name, input: payload.tool_input, cwd: payload.cwd, workspace };
  const observed = observing(origin, noticeReply(event));
  const reply: ReplyFormatter = (answer) =>
    (answer.needsMasking ? masking.maskableReply(payload, context, project) : permissionReply(event))(answer);

  switch (event) {
    case 'PreToolUse':
      return { kind: 'call', call, origin: { ...origin, takesNotice: true }, reply };
    case 'PreSkillShellCommand':
      return { kind: 'call', call, origin: { ...origin, asking: 'none' }, reply };
    case 'ConfigChange': {
      const cause = wiring.objectionToReload(context, project, payload.source === 'user_settings');
      return cause ? { kind: 'unwiring', cause, origin, reply: blockingReply } : { kind: 'other' };
    }
    case 'UserPromptSubmit':
      return observed(promptIn(payload, project));
    case 'PostToolUse': {
      const result = payload.tool_response;
      const { interrupted, backgroundTaskId } = Object(result);
      const succeeded = interrupted === false && backgroundTaskId === undefined;
      return observed({ kind: 'result', call, result, output: 'replaceable', succeeded });
    }
    case 'PostToolUseFailure':
      return observed({ kind: 'result', call, result: payload.error, output: 'final' });
    case 'PermissionRequest':
      // With nobody present there is no prompt, and the run would stand still behind this hook.
      return context.waitSeconds && attended && !DIALOG_TOOLS.includes(call.tool)
        ? observing(origin, promptReply)({ kind: 'prompt-opened', call, waitMs: context.waitSeconds * 1000 })
        : { kind: 'other' };
    case 'PermissionDenied':
      return observed({ kind: 'refusal', by: 'host', call, reason: text(payload.reason) });
    case 'Notification':
      // It comes only once a prompt has been open for some seconds without a key being pressed.
      return payload.notification_type === 'permission_prompt' ? observed({ kind: 'wait' }) : { kind: 'other' };
    case 'DirectoryAdded':
      return payload.source === 'slash_command' && typeof payload.directory === 'string'
        ? observed({ kind: 'folder', path: toPortable(payload.directory), workspace: toPortable(project) })
        : { kind: 'other' };
    case 'Stop':
      return observing(origin, stopReply)({ kind: 'stop' });
    case 'SessionEnd':
      return observed({ kind: 'end' });
    case 'Interrupt':
      return payload.reason === 'permission_denied' ? observed({ kind: 'refusal', by: 'person' }) : { kind: 'other' };
    default:
      return { kind: 'other' };
  }
}

/** The folder that the run began in. The payload's `cwd` follows the agent's `cd`. */
function workspaceIn({ env }: HookContext): string | undefined {
  return env.CLAUDE_PROJECT_DIR === PROJECT_PLACEHOLDER ? undefined : text(env.CLAUDE_PROJECT_DIR);
}

function promptReply({ answer, forPerson: systemMessage }: Notice): string {
  const decision =
    answer === 'approved'
      ? { behavior: 'allow' }
      : { behavior: 'deny', message: 'The person refused this call from their phone. Go on without it.' };
  const hookSpecificOutput = answer && { hookEventName: 'PermissionRequest', decision };
  return hookSpecificOutput || systemMessage ? JSON.stringify({ hookSpecificOutput, systemMessage }) : '';
}

function blockingReply({ message, warning }: Answer): string {
  return JSON.stringify({ decision: 'block', reason: message, systemMessage: warning ?? message });
}
