import { join } from 'node:path';
import type { ToolUse } from '../../../core/call.ts';
import type { Notice } from '../../../core/observation.ts';
import { PLATFORM } from '../../../platform/locations.ts';
import type { Adapter, Answer, HookContext, HostEvent, Payload } from '../adapter.ts';
import { eventOf, noOpinion, noteFor, observing, permissionReply, promptIn, stopReply, text } from '../protocol.ts';
import {
  foreign,
  joinedMcp,
  onFile,
  patchCalls,
  renamed,
  type Translation,
  translate,
  unchanged,
} from '../translate.ts';
import { copilotLock } from './lock.ts';
import { copilotTranscript, isInTerminal } from './transcript.ts';

const HOST = 'copilot';

/** Copilot CLI gives its tools Claude Code's names, and keeps its own fields. */
const TOOLS = new Map<unknown, Translation>([
  ['Bash', renamed(PLATFORM === 'win32' ? 'PowerShell' : 'Bash', { command: 'command' })],
  ['Read', onFile('path', renamed('Read', { file_path: 'path' }))],
  ['Write', onFile('path', renamed('Write', { file_path: 'path', content: 'file_text' }))],
  ['Edit', onFile('path', renamed('Edit', { file_path: 'path', old_string: 'old_str', new_string: 'new_str' }))],
  ['Grep', inEachPath(({ paths: _, ...input }) => [{ tool: 'Grep', input }])],
  ['Glob', inEachPath(renamed('Glob', { pattern: 'pattern', path: 'path' }))],
  ['WebFetch', renamed('WebFetch', { url: 'url' })],
  ['WebSearch', renamed('WebSearch', { query: 'query' })],
  ['Agent', renamed('Agent', { prompt: 'prompt', subagent_type: 'agent_type' })],
  ['AskUserQuestion', unchanged('AskUserQuestion')],
  ['skill', renamed('Skill', { skill: 'skill' })],
  // What reads the typed text may be a shell or any other program, so it is searched for harm and never allowed.
  ['write_bash', (input) => [...renamed('Bash', { command: 'input' })(input), ...foreign(HOST, 'write_bash')(input)]],
  ['read_bash', renamed('BashOutput')],
  ['list_bash', renamed('TaskList')],
  ['stop_bash', renamed('KillShell')],
]);

const FOLLOWING = /\s--follow\b|\blogs\b[^|;\n]{0,200}\s-f\b/;

const reply = permissionReply('PreToolUse');

export const copilotAdapter: Adapter = { host: HOST, read, fallbackReply: reply };

function read(payload: Payload, { home, env, caller }: HookContext): HostEvent {
  // It comes in another dialect, and for every call, which has been judged by then.
  if (payload.hookName === 'permissionRequest') return { kind: 'other' };
  const event = eventOf(payload);
  const subagent = text(payload.agent_type) ?? text(payload.agent_id);
  // A subagent has a session id of its own, which would put it out of reach of a halt of the person's session.
  const session = text(payload.parent_agent_id) ?? text(payload.session_id);
  const folder = env.COPILOT_HOME || join(home, '.copilot');
  const whereabouts = session && { folder, session };
  const attended = whereabouts ? () => isInTerminal(whereabouts) : false;
  const origin = {
    event,
    session,
    subagent,
    transcript: whereabouts ? copilotTranscript(whereabouts) : undefined,
    attended,
    findLock: copilotLock({ folder, cwd: text(payload.cwd), input: payload.tool_input, caller, attended }),
  };
  const call = { ...useIn(payload), cwd: payload.cwd };
  const observed = observing(origin, replyToNotice);

  switch (event) {
    case 'PreToolUse':
      return { kind: 'call', call, origin, reply: runsOn(payload.tool_input) ? replyUnmasked : reply };
    case 'UserPromptSubmit':
      return subagent ? { kind: 'other' } : observed(promptIn(payload, text(payload.cwd) ?? home));
    case 'PostToolUse':
      return observed({ kind: 'result', call, result: payload.tool_result, output: 'replaceable' });
    case 'Stop':
      return subagent ? { kind: 'other' } : observing(origin, stopReply)({ kind: 'stop' });
    default:
      return { kind: 'other' };
  }
}

/** Whether a command goes on in the background. When it ends, Copilot CLI hands the model its output past all hooks. */
function runsOn(input: unknown): boolean {
  const { mode = 'sync', detach, command } = Object(input);
  return mode !== 'sync' || detach === true || FOLLOWING.test(command);
}

function replyUnmasked(answer: Answer): string {
  return answer.needsMasking ? noOpinion(answer) : reply(answer);
}

function replyToNotice(notice: Notice): string {
  const { result_type: resultType, text_result_for_llm: textResultForLlm } = Object(notice.masked);
  const modifiedResult = textResultForLlm && { resultType, textResultForLlm };
  const additionalContext = noteFor(notice);
  return additionalContext ? JSON.stringify({ additionalContext, modifiedResult }) : '';
}

function useIn({ tool_name: name, tool_input: input }: Payload): ToolUse {
  if (name === 'Edit' && typeof input === 'string') return translate(() => patchCalls(input), input);
  return translate(TOOLS.get(name) ?? mcp(String(name)) ?? foreign(HOST, name), input);
}

/** An MCP tool is named `SERVER-TOOL`, and either part may hold hyphens. */
function mcp(name: string): Translation | undefined {
  const servers = [...name.matchAll(/-/g)].map(({ index }) => name.slice(0, index));
  return joinedMcp(name, servers, '-');
}

function inEachPath(translation: Translation): Translation {
  return (input) => {
    const paths = [input.paths ?? [], input.path ?? []].flat();
    return (paths.length > 0 ? paths : ['.']).flatMap((path) => onFile('path', translation)({ ...input, path }));
  };
}
