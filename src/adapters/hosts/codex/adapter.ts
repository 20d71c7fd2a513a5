import { isStopped } from '../../../core/verdict.ts';
import type { Adapter, Answer, HookContext, HostEvent, Payload } from '../adapter.ts';
import {
  eventOf,
  noOpinion,
  observing,
  permissionReply,
  promptIn,
  refusingReply,
  stopReply,
  text,
} from '../protocol.ts';
import { foreign, onFile, patchCalls, renamed, type Translation, translate, unchanged } from '../translate.ts';
import { codexTranscript } from './transcript.ts';
import { workspaceOf } from './workspace.ts';

const HOST = 'codex';

const readFile = onFile('path', renamed('Read', { file_path: 'path' }));

/** The items of its prompt may name local files. */
const spawnAgent: Translation = (input) => {
  const files = [input.items]
    .flat()
    .map(Object)
    .filter(({ path }) => text(path)?.includes('://') === false);
  return [...renamed('Agent', { prompt: 'message', subagent_type: 'agent_type' })(input), ...files.flatMap(readFile)];
};

const TOOLS = new Map<unknown, Translation>([
  ['Bash', renamed('Bash', { command: 'command' })],
  ['apply_patch', ({ command }) => patchCalls(command)],
  ['view_image', readFile],
  ['spawn_agent', spawnAgent],
  ['collaborationspawn_agent', spawnAgent],
  ['update_plan', renamed('TodoWrite')],
]);

export const codexAdapter: Adapter = { host: HOST, read, fallbackReply: replyToCall };

function read(payload: Payload, context: HookContext): HostEvent {
  const event = eventOf(payload);
  const { tool_name: name, cwd } = payload;
  const file = text(payload.transcript_path);
  const subagent = text(payload.agent_type) ?? text(payload.agent_id);
  // This is how a payload names the approval policy `never`, under which Codex refuses what it would have asked about.
  const isLocked = payload.permission_mode === 'bypassPermissions' && String(name).startsWith('mcp__');
  const origin = {
    event,
    session: text(payload.session_id),
    subagent,
    planning: payload.permission_mode === 'plan' || undefined,
    callId: text(payload.tool_use_id),
    // A subagent's file ascribes its prompt, which a model wrote, to the person.
    transcript: file && !subagent ? codexTranscript(file) : undefined,
    asking: 'none',
    typesUnseen: true,
    findLock: async () => (isLocked ? "Codex's approval policy is never" : undefined),
  } as const;
  const workspace = workspaceOf(payload, context, event === 'UserPromptSubmit' && !subagent);
  const isMcp = String(name).startsWith('mcp__');
  const translation = isMcp ? unchanged(String(name)) : (TOOLS.get(name) ?? foreign(HOST, name));
  const call = { ...translate(translation, payload.tool_input), cwd, workspace };
  // Codex drops a reply with a field that it does not know.
  const observed = observing(origin, (notice) => refusingReply(event, 'block')({ ...notice, facts: undefined }));

  switch (event) {
    case 'PreToolUse':
      return { kind: 'call', call, origin, reply: replyToCall };
    case 'PermissionRequest':
      return { kind: 'permission', call, origin, reply: (answer) => replyToRequest(answer, isMcp && !isLocked) };
    case 'UserPromptSubmit':
      return subagent ? { kind: 'other' } : observed(promptIn(payload, workspace));
    case 'PostToolUse':
      return observed({ kind: 'result', call, result: payload.tool_response, output: 'replaceable' });
    case 'Stop':
      return observing(origin, stopReply)({ kind: 'stop' });
    default:
      return { kind: 'other' };
  }
}

/** Codex takes an ask or an allow for a failure of the hook. */
function replyToCall(answer: Answer): string {
  return isStopped(answer) ? permissionReply('PreToolUse')({ ...answer, decision: 'deny' }) : noOpinion(answer);
}

/** A request for anything but an MCP tool may be one to leave the sandbox, which the payload does not show. */
function replyToRequest(answer: Answer, isMcp: boolean): string {
  const reply = (decision: object): string =>
    JSON.stringify({ hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } });
  if (isStopped(answer)) return reply({ behavior: 'deny', message: answer.message });
  return answer.decision === 'allow' && isMcp ? reply({ behavior: 'allow' }) : '';
}
