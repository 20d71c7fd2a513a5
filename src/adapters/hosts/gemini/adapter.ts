import { isStopped } from '../../../core/verdict.ts';
import { isAway } from '../../../state/approvals/away.ts';
import type { Adapter, Answer, HookContext, HostEvent, Payload } from '../adapter.ts';
import { eventOf, noOpinion, observing, promptIn, refusingReply, stopReply, text } from '../protocol.ts';
import { folderOf, translate } from '../translate.ts';
import { HOST, SHELL, translationFor } from './tools.ts';
import { geminiTranscript, isInTerminal, withoutFiles } from './transcript.ts';

export const geminiAdapter: Adapter = { host: HOST, read, fallbackReply: reply };

function read(payload: Payload, { home }: HookContext): HostEvent {
  const event = eventOf(payload);
  const { cwd: workspace, tool_input: input } = payload;
  const file = text(payload.transcript_path);
  const origin = {
    event,
    session: text(payload.session_id),
    transcript: file ? geminiTranscript(file) : undefined,
    // An ask would end a headless run.
    attended: file ? () => isInTerminal(file) : false,
  };
  const cwd = payload.tool_name === SHELL ? folderOf(workspace, Object(input).dir_path) : workspace;
  const call = { ...translate(translationFor(payload), input), cwd, workspace };
  const observed = observing(origin, refusingReply(event, 'deny'));

  switch (event) {
    case 'BeforeTool':
      return { kind: 'call', call, origin, reply };
    case 'BeforeAgent':
      return observed(promptIn({ prompt: withoutFiles(payload.prompt) }, text(workspace) ?? home));
    case 'AfterTool':
      return observed({ kind: 'result', call, result: forModel(payload.tool_response), output: 'replaceable' });
    case 'AfterAgent':
      return observing(origin, stopReply)({ kind: 'stop' });
    case 'Notification':
      // It comes as soon as a prompt opens, so it does not show that nobody is answering.
      return payload.notification_type === 'ToolPermission' && isAway(home)
        ? observed({ kind: 'wait' })
        : { kind: 'other' };
    default:
      return { kind: 'other' };
  }
}

/** A result also holds what the person is shown. */
function forModel(response: unknown): unknown {
  const { llmContent, error } = Object(response);
  return error ? { llmContent, error } : (llmContent ?? response);
}

/** An allow would not skip Gemini CLI's own prompt, so none is given. */
function reply(answer: Answer): string {
  if (!isStopped(answer)) return noOpinion(answer);
  const { decision, message, warning } = answer;
  // Its prompt shows the system message, and not the reason.
  const systemMessage = decision === 'ask' ? [message, warning].filter(Boolean).join(' ') : warning;
  return JSON.stringify({ decision, reason: message, systemMessage });
}
